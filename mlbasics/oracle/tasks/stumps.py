"""The least-squares stump."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.oracle import samples
from mlbasics.oracle.cases import draw_case
from mlbasics.oracle.loops import Matrix, Vector, boosting
from mlbasics.oracle.task import Case, Task, Values
from mlbasics.oracle.tasks.statement import book_task

STUMP_MISTAKES = {
    "only the first feature is tried": {"range(len(X[0]))": "[0]"},
    "the worst split is taken": {
        "error = sum": "error = -sum",
        " + sum((v": " - sum((v",
    },
    "the two sides' variances are added without their sizes": {
        "for v in left) +": "/ len(left) for v in left) +",
        "for v in right)\n": "/ len(right) for v in right)\n",
    },
    "the split minimises the absolute error": {
        "(v - a) ** 2": "abs(v - a)",
        "(v - b) ** 2": "abs(v - b)",
    },
    "a leaf of one object is not allowed": {
        "if error < least": "error += 1e9 * (1 in (len(left), len(right)))\n"
        "            if error < least"
    },
}
STUMP_TIES = [
    {"error < least": f"error < least {slack}"} for slack in ("- 1e-12", "+ 1e-12")
]


class Splits(NamedTuple):
    """Every way to split a sample, with one entry for each in every field."""

    feature: Ints
    low: Floats
    high: Floats
    fitted: Floats
    gain: Floats
    """How much of the squared error about the mean the split removes."""


def all_splits(X: Matrix, r: Vector) -> Splits:
    """Fit a stump in each gap between two neighbouring values of each feature."""
    columns, centre = np.transpose(X), np.mean(r)
    ordered, centred = np.sort(columns), np.subtract(r, centre)
    feature, place = np.nonzero(np.diff(ordered))
    low, high = ordered[feature, place], ordered[feature, place + 1]
    left = columns[feature] <= low[:, None]
    means = [(side @ centred / side.sum(axis=1))[:, None] for side in (left, ~left)]
    fitted = np.where(left, *means)
    return Splits(feature, low, high, centre + fitted, np.sum(fitted**2, axis=1))


def can_be_split(X: Matrix) -> bool:
    """Tell whether the objects differ."""
    return any(x != X[0] for x in X)


def _is_a_best_split(
    answer: Floats, tolerance: float, trap: str, X: Matrix, r: Vector
) -> bool:
    splits = all_splits(X, r)
    size = np.ptp(r) if trap else np.abs(r).max()
    best = splits.gain >= splits.gain.max() - tolerance * len(r) * size**2
    misses = np.abs(splits.fitted[best] - answer).max(axis=1)
    return bool(misses.min() <= 10 * tolerance * size)


def _traps(task: Task, rng: Random) -> Iterator[Case]:
    trap = "the midpoint of two close values rounds onto the upper one"
    yield task.case(([[0.3], [0.1 + 0.2]], [0.0, 1.0]), trap, [0.0, 1.0])
    trap = "float32 cannot tell the two values apart"
    yield task.case(([[8e11], [8e11 + 10]], [0.0, 1.0]), trap, [0.0, 1.0])
    trap = "with targets far from 0, Σr² − (Σr)²/ℓ cancels; centre them first"
    for number in range(8):
        X, r = draw_case(task, rng, number).arguments.values()
        yield task.case((X, [v + 2.0**30 for v in r]), trap)


@book_task(
    boosting.best_stump,
    count=76,
    examples=[
        (([[0.0], [1.0], [2.0]], [1.0, 3.0, 8.0]), [2.0, 2.0, 8.0]),
        (([[0.0], [1.0], [2.0]], [8.0, 3.0, 1.0]), [8.0, 2.0, 2.0]),
        (([[0.0], [1.0], [1.0]], [0.0, 0.0, 6.0]), [0.0, 3.0, 3.0]),
        (([[0.0], [1.0]], [2.0, 2.0]), [2.0, 2.0]),
    ],
    mistakes={
        **STUMP_MISTAKES,
        "the stump is fitted to −r": {"[r[i] for": "[-r[i] for"},
        "the leaves have changed places": {
            "[a if u": "[b if u",
            "else b for": "else a for",
        },
        "a split falls between equal values": {
            "least, answers =": "X = [[v + 1e-9 * i for v in x] for i, x in "
            "enumerate(X)]; least, answers ="
        },
    },
    ties=STUMP_TIES,
    valid=can_be_split,
    accepts=_is_a_best_split,
    traps=_traps,
)
def best_stump(rng: Random, number: int) -> Values:
    """Fit the tree with one split that has the least squared error.

    b = argmin Σ_i (b(x_i) − r_i)² over all b that take one value where x_j ≤ t and
        another elsewhere
    In the book: 4.6 with 4.9a, page boosting/gradient.
    r (ℓ,): the targets
    Returns b(x_i) for each object, of shape (ℓ,).
    Also right: any of several equally good splits.
    """
    size = rng.randint(3, 4 + number // 4)
    reach, step = samples.in_turn([(9, 1), (2, 1), (30, 0.25)], number)
    X = samples.matrix(rng, size, rng.randint(1, 2 + number // 16), reach, step)
    if number >= 60:  # more values than a few quantiles can tell apart
        X = samples.matrix(rng, size := 60, rng.randint(1, 2), 30, 1 / 16)
    r = samples.vector(rng, size, 9, 1 if number < 24 else 0.25)
    if number % 6 == 5:  # uneven gaps, which a grid of thresholds steps over
        X = [[v * 2.0 ** round(abs(v) / 2 - 8) for v in x] for x in X]
    if number % 5 == 4:
        X = [[1.0, *x] for x in X]
    if number % 7 == 6:
        r = [v + 20 for v in r]
    return X, [v * samples.unit(number) ** 2 for v in r]
