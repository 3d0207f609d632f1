"""The tasks, in the order of the book."""

import difflib
from collections.abc import Callable, Iterable
from typing import Any

from mlbasics.oracle.task import Task
from mlbasics.oracle.tasks import (
    boosting,
    knn,
    knn_variants,
    learning,
    line_search,
    many_classes,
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
        learning.ZScoreQueries(),
        knn_variants.MinkowskiTable(),
        knn.KnnPredict(),
        knn.KnnLoo(),
        knn_variants.RankedKnnScores(),
        knn_variants.ClassMeanDistancePredict(),
        parzen.ParzenScores(),
        parzen.VariableParzenScores(),
        potentials.ChargedScores(),
        potentials.PotentialCharges(),
        prototypes.Margins(),
        prototypes.MarginTypeNumbers(),
        prototypes.StolpChoice(),
        sgd.MarginLoss(),
        steps.FullGradientStep(),
        sgd.Sgd(),
        steps.PenalisedSgdWeights(),
        many_classes.SoftmaxSgdWeights(),
        many_classes.RivalSgdWeights(),
        presentation.ClassesInTurnOrder(),
        presentation.LossWeightedOrder(),
        presentation.ShakenWeights(),
        learning.WeightedVotePredict(),
        stumps.BestStump(),
        line_search.LineSearch(),
        boosting.BoostScores(),
        rotations.RandomRotation(),
        rotated_boosting.RotatedBoostScores(),
        learning.KitovScore(),
    ]
}
CHAPTERS = list(dict.fromkeys(task.chapter for task in TASKS.values()))


def select(names: Iterable[str] = ()) -> list[Task]:
    """Return the tasks with these names or in these chapters; with no names, all."""
    texts = [names] if isinstance(names, str) else names
    wanted = [name.strip() for text in texts for name in text.split(",")] or CHAPTERS
    for name in wanted:
        if name not in TASKS and name not in CHAPTERS:
            [near] = difflib.get_close_matches(name, [*TASKS, *CHAPTERS], 1, cutoff=0)
            raise ValueError(
                f"There is no task or chapter {name!r}; the nearest is {near}, and "
                "`mlbasics check --list` shows all."
            )
    return [t for t in TASKS.values() if t.name in wanted or t.chapter in wanted]


def tasks_for(equation: str) -> list[Task]:
    """Return the tasks that check the equation with this number."""
    return [task for task in TASKS.values() if equation in task.checks]


def loop_form(equation: str) -> Callable[..., Any] | None:
    """Return the loop form to show beside an equation, if there is one."""
    shown = [task for task in TASKS.values() if equation in task.equations]
    return type(shown[0]).loop if shown else None
