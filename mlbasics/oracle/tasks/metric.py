"""What the metric tasks share: mistakes in the distance, and numerical traps for it."""

from collections.abc import Iterator
from functools import partial
from random import Random

from mlbasics.oracle import samples
from mlbasics.oracle.cases import draw_case
from mlbasics.oracle.samples import scaled
from mlbasics.oracle.task import Arguments, Case, Task
from mlbasics.oracle.tasks.statement import book_task

CANCELS = "far from the origin, x² − 2xu + u² cancels; subtract the points first"
OVERFLOWS = "the squares overflow; divide the differences by the largest first"
UNDERFLOWS = "the squares underflow; divide the differences by the largest first"
FAR = 2.0**40


def _distance(formula: str) -> dict[str, str]:
    """Replace the distance by `formula`, a function of the differences d."""
    d = "[a - b for a, b in zip(x, u)]"
    return {"dist(": f"(lambda x, u: (lambda d: {formula})({d}))("}


DISTANCE_MISTAKES = {
    "the distance is Manhattan, not Euclidean": _distance("sum(map(abs, d))"),
    "the distance is the largest difference": _distance("max(map(abs, d))"),
    "the differences are added up before they are squared": _distance("abs(sum(d))"),
}
NO_ROOT = {"the distance lacks its square root": _distance("sum(v * v for v in d)")}

_LAST_ROW = {"sorted(range(len(X))": "sorted(range(len(X))[::-1]"}
_LAST_CLASS = {
    f"{v}.index({best}({v}))": f"len({v}) - 1 - {v}[::-1].index({best}({v}))"
    for v, best in [("votes", "max"), ("means", "min"), ("gamma", "max")]
}
_OPEN_WINDOW = {"z <= 1": "z < 1"}
TIES = [_LAST_ROW, _LAST_CLASS, _LAST_ROW | _LAST_CLASS, _OPEN_WINDOW]


def distance_traps(task: Task, rng: Random) -> Iterator[Case]:
    """Yield drawn samples, moved or stretched."""
    for number in range(12):
        arguments = draw_case(task, rng, number).arguments
        for trap, moved in [
            (CANCELS, _moved(arguments, 1, FAR)),
            (CANCELS, _beside_a_far_copy(task, arguments)),
            # Powers of two keep every tie as it was.
            (OVERFLOWS, _moved(arguments, 2.0**664)),
            (UNDERFLOWS, _moved(arguments, 2.0**-664)),
        ]:
            if task.is_valid(moved):
                yield task.case(list(moved.values()), trap)


def _beside_a_far_copy(task: Task, arguments: Arguments) -> Arguments:
    """Double the sample, so that no shift brings all of it near the origin."""
    doubled = dict(arguments)
    for name, parameter in task.parameters.items():
        if name in {"X", "U"}:
            doubled[name] = doubled[name] + scaled(doubled[name], 1, FAR)
        elif parameter.axes == ("ℓ",):
            doubled[name] = doubled[name] * 2
    return doubled


def _moved(arguments: Arguments, factor: float, offset: float = 0) -> Arguments:
    moved = dict(arguments)
    for name in moved.keys() & {"X", "U"}:
        moved[name] = scaled(moved[name], factor, offset)
    if "h" in moved:
        h = moved["h"]
        moved["h"] = scaled([h], factor)[0] if isinstance(h, list) else factor * h
    return moved


metric_task = partial(
    book_task,
    traps=distance_traps,
    ordinary=samples.off_grid_with_queries,
    ties=TIES,
    notes="Distances ρ are Euclidean. [·] is 1 when true, and 0 when false.",
)
