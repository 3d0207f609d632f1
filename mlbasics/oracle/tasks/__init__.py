"""The tasks, in the order of the book."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from mlbasics.oracle.task import Task
from mlbasics.oracle.tasks import (
    boosting,
    knn,
    knn_variants,
    learning,
    line_search,
    parzen,
    potentials,
    presentation,
    prototypes,
    rotated_boosting,
    rotations,
    sgd,
    steps,
    stumps,
)

TASKS: dict[str, Task] = {
    task.name: task
    for task in [
        learning.z_score_queries,
        knn_variants.minkowski_table,
        knn.knn_predict,
        knn.knn_loo,
        knn_variants.ranked_knn_scores,
        knn_variants.class_mean_distance_predict,
        parzen.parzen_scores,
        parzen.variable_parzen_scores,
        potentials.charged_scores,
        potentials.potential_charges,
        prototypes.margins,
        prototypes.margin_type_numbers,
        prototypes.stolp_choice,
        sgd.margin_loss,
        steps.full_gradient_step,
        sgd.sgd,
        steps.penalised_sgd_weights,
        steps.softmax_sgd_weights,
        steps.rival_sgd_weights,
        presentation.classes_in_turn_order,
        presentation.loss_weighted_order,
        presentation.shaken_weights,
        learning.weighted_vote_predict,
        stumps.best_stump,
        line_search.line_search,
        boosting.boost_scores,
        rotations.random_rotation,
        rotated_boosting.rotated_boost_scores,
        learning.kitov_score,
    ]
}
CHAPTERS = list(dict.fromkeys(task.chapter for task in TASKS.values()))


def select(names: Iterable[str] = (), among: Mapping[str, Task] = TASKS) -> list[Task]:
    """Return the tasks with these names or in these chapters; with no names, all."""
    texts = [names] if isinstance(names, str) else names
    wanted = [name.strip() for text in texts for name in text.split(",")] or [*among]
    known = [*among, *(task.chapter for task in among.values() if task.chapter)]
    for name in wanted:
        if name not in known:
            [near] = difflib.get_close_matches(name, known, 1, cutoff=0)
            raise ValueError(
                f"There is no task or chapter {name!r}; the nearest is {near}, and "
                "`mlbasics check --list` shows all."
            )
    return [t for t in among.values() if t.name in wanted or t.chapter in wanted]


def tasks_for(equation: str) -> list[Task]:
    """Return the tasks that check the equation with this number."""
    return [task for task in TASKS.values() if equation in task.checks]


def loop_form(equation: str) -> Callable[..., Any] | None:
    """Return the loop form to show beside an equation, if there is one."""
    shown = [task for task in TASKS.values() if equation in task.equations]
    return shown[0].loop if shown else None
