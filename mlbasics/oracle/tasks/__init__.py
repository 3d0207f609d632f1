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
        learning.Z_SCORE_QUERIES,
        knn_variants.MINKOWSKI_TABLE,
        knn.KNN_PREDICT,
        knn.KNN_LOO,
        knn_variants.RANKED_KNN_SCORES,
        knn_variants.CLASS_MEAN_DISTANCE_PREDICT,
        parzen.PARZEN_SCORES,
        parzen.VARIABLE_PARZEN_SCORES,
        potentials.CHARGED_SCORES,
        potentials.POTENTIAL_CHARGES,
        prototypes.MARGINS,
        prototypes.MARGIN_TYPE_NUMBERS,
        prototypes.STOLP_CHOICE,
        sgd.MARGIN_LOSS,
        steps.FULL_GRADIENT_STEP,
        sgd.SGD,
        steps.PENALISED_SGD_WEIGHTS,
        steps.SOFTMAX_SGD_WEIGHTS,
        steps.RIVAL_SGD_WEIGHTS,
        presentation.CLASSES_IN_TURN_ORDER,
        presentation.LOSS_WEIGHTED_ORDER,
        presentation.SHAKEN_WEIGHTS,
        learning.WEIGHTED_VOTE_PREDICT,
        stumps.BEST_STUMP,
        line_search.LINE_SEARCH,
        boosting.BOOST_SCORES,
        rotations.RANDOM_ROTATION,
        rotated_boosting.ROTATED_BOOST_SCORES,
        learning.KITOV_SCORE,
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
