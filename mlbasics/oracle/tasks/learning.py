"""Scaling, the weighted vote and Kitov's score."""

from collections.abc import Iterator
from random import Random

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle import samples
from mlbasics.oracle.loops import Matrix, Vector, learning
from mlbasics.oracle.task import Case, Convention, Task, Values
from mlbasics.oracle.tasks.statement import book_task


def _scaling_traps(task: Task, rng: Random) -> Iterator[Case]:
    trap = "the mean of a constant column is rounded, so its deviation is not 0"
    yield task.case(([[0.1]] * 3, [[0.1]]), trap, [[0.0]])
    trap = "a column in tiny units is not constant"
    yield task.case(([[1e-12], [3e-12]], [[1e-12]]), trap, [[-1.0]])
    trap = "far from the origin, mean(x²) − mean(x)² cancels"
    yield task.case(([[8e11], [8e11 + 10]], [[8e11]]), trap, [[-1.0]])


@book_task(
    learning.z_score_queries,
    count=20,
    examples=[
        (([[1.0], [5.0]], [[7.0], [2.0]]), [[2.0], [-0.5]]),
        (([[3.0], [3.0]], [[3.0], [5.0]]), [[0.0], [2.0]]),
    ],
    mistakes={
        "the queries are scaled by their own columns": {"for x in X]": "for x in U]"},
        "it divides by the variance": {"(s or 1)": "(s * s or 1)"},
    },
    conventions={
        "sample deviation": Convention(
            "the squared deviations are divided by ℓ − 1",
            {"column) / len(column))": "column) / (len(column) - 1))"},
        )
    },
    traps=_scaling_traps,
)
def z_score_queries(rng: Random, number: int) -> Values:
    """Standardise the queries by the columns of the training sample.

    z_j = (u_j − the mean of column j of X) / s_j, where s_j² is the mean squared
        deviation of that column, and s_j = 1 if it is constant
    In the book: 1.3, page learning/scaling.
    Returns the scaled queries, of shape (m, n).
    """
    return samples.metric_sample(rng, number)[::2]


def _leads(answer: Floats, tolerance: float, b: list[Matrix], alphas: Vector) -> bool:
    return all(
        label in np.flatnonzero(totals >= totals.max() - tolerance)
        for totals, label in zip(np.tensordot(alphas, b, 1), answer, strict=True)
    )


@book_task(
    learning.weighted_vote_predict,
    count=30,
    examples=[(([[[1.0, 0.0]], [[0.0, 2.0]]], [3.0, 1.0]), [0])],
    mistakes={
        "the weights are ignored": {"alphas[k] * ": ""},
        "each algorithm votes for its best class only": {
            "* b[k][i][c]": "* (c == b[k][i].index(max(b[k][i])))"
        },
    },
    ties=[
        {"total.index(max(total))": "len(total) - 1 - total[::-1].index(max(total))"}
    ],
    accepts=_leads,
)
def weighted_vote_predict(rng: Random, number: int) -> Values:
    """Classify by a weighted vote of base algorithms that score every class.

    a(x) = argmax_y Σ_k α_k b_{k,y}(x)
    In the book: 4.2 with 4.1c, page boosting/composition.
    b (K, m, C): each algorithm's class scores for each query
    alphas (K,): the algorithms' weights
    Returns the classes 0..C−1, of shape (m,).
    Also right: any rule for equal totals.
    """
    size, queries, count = (rng.randint(2, 3 + number // 8) for _ in range(3))
    b = [
        samples.matrix(rng, queries, count, 1 if number % 2 else 4) for _ in range(size)
    ]
    return b, [rng.randint(1, 12) / 4 for _ in b]


def _clear_of_the_threshold(rotated: Vector, plain: float, gamma: float) -> bool:
    if len(rotated) < 2:
        return False
    low, high = (gamma * np.std(rotated, ddof=ddof) for ddof in (0, 1))
    return not low - 1e-3 < abs(np.mean(rotated) - plain) < high + 1e-3


@book_task(
    learning.kitov_score,
    examples=[
        (([0.75, 0.875], 0.5, 2.0), 1),
        (([0.75, 0.875], 0.75, 2.0), 0),
        (([0.5, 0.5], 0.5, 1.0), 0),
    ],
    mistakes={
        "it compares with the variance": {"s = sqrt(": "s = ("},
        "it compares with the standard error of the mean": {
            "gamma * s": "gamma * s / sqrt(len(rotated))"
        },
        "γ is ignored": {"gamma * s": "s"},
        "the sign is reversed": {"mean - plain": "plain - mean"},
        "the lower threshold lacks its minus sign": {"< -gamma": "< gamma"},
    },
    ties=[{"rotated) / len(rotated))": "rotated) / (len(rotated) - 1))"}],
    valid=_clear_of_the_threshold,
)
def kitov_score(rng: Random, number: int) -> Values:
    """Score boosting with rotations against plain boosting on one data set.

    +1 if mean(rotated) − plain > γ s, −1 if it is below −γ s, else 0, where s is the
        standard deviation of rotated
    In the book: 5.5, page rotations/experiment.
    rotated (restarts,): the accuracy of each restart
    plain: the accuracy without rotations
    gamma: the number γ of deviations that counts
    Returns the score: −1, 0 or 1.
    Also right: a variance divided by the number of restarts, or by one less.
    """
    restarts = rng.randint(2, 3 + number // 2)
    rotated = [rng.randint(74, 86) / 100 for _ in range(restarts)]
    gamma = samples.in_turn([0.0, 1.0, 2.0, 3.0, 0.9], number)
    plain = rng.randint(66, 94) / 100
    if gamma == 0.9 and number > 24:  # a difference too small to count
        plain = round(float(np.mean(rotated) - np.std(rotated) / 2), 3)
    return rotated, plain, gamma
