"""Other distances, weights by rank, and the mean distance to a class."""

from math import dist
from random import Random

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle import samples
from mlbasics.oracle.loops import Matrix, Numbers, Vector, neighbours
from mlbasics.oracle.parameters import Parameter
from mlbasics.oracle.task import Arguments, Values
from mlbasics.oracle.tasks.metric import DISTANCE_MISTAKES, NO_ROOT, metric_task
from mlbasics.oracle.tasks.scores import SCORE_CONVENTIONS, ScoreRule
from mlbasics.oracle.tasks.statement import book_task
from mlbasics.oracle.ties import score_bounds, tied_groups

POWERS = dict.fromkeys([1.0, 2.0, 3.0, 1.5, 4.0], "")


@book_task(
    neighbours.minkowski_table,
    parameters={"p": Parameter((), "the power", options=POWERS)},
    count=20,
    examples=[(([[3.0, 4.0], [0.0, -2.0]], [[0.0, 0.0]], 2.0), [[5.0, 2.0]])],
    mistakes={
        "the p-th root is missing": {"total ** (1 / p)": "total"},
        "the root is a square root for every p": {"(1 / p)": "0.5"},
        "the sum is divided by p, as in total ** 1 / p": {"** (1 / p)": "/ p"},
    },
    ordinary=samples.off_grid_with_queries,
)
def minkowski_table(rng: Random, number: int) -> Values:
    """Measure the Minkowski distance from each query to each object.

    ρ(u, x) = (Σ_j |u_j − x_j|^p)^(1/p)
    In the book: 2.1c, page metric/classifier.
    Returns the distances, of shape (m, ℓ).
    """
    return (*samples.metric_sample(rng, number)[::2], samples.in_turn(POWERS, number))


def _rank_bounds(
    arguments: Arguments, u: Vector, sets: Floats
) -> tuple[Floats, Floats]:
    X, y, _, weights = arguments.values()
    w = weights + [0] * len(X)
    return score_bounds(tied_groups(X, y, u), sets, w, w)


@metric_task(
    neighbours.ranked_knn_scores,
    examples=[
        (
            ([[0.0], [4.0], [9.0]], [0, 1, 0], [[1.0], [5.0]], [4.0, 2.0, 1.0]),
            [[5.0, 2.0], [3.0, 4.0]],
        ),
        # Γ takes any weights: they need not fall, and a zero keeps its rank.
        (([[0.0], [4.0], [9.0]], [0, 1, 0], [[1.0]], [0.0, 2.0, 3.0]), [[3.0, 2.0]]),
    ],
    mistakes={
        "the weights are in reverse order": {"zip(weights,": "zip(weights[::-1],"},
        "the weights start from the second": {"zip(weights,": "zip(weights[1:],"},
        "the last weight is not used": {"zip(weights,": "zip(weights[:-1],"},
        "the weights are ignored": {"+= w": "+= 1"},
        "the weights go by row number, not by rank": {"+= w": "+= weights[i]"},
        "a class keeps only its last weight, as with Γ[labels] += w in NumPy": {
            "+= w": "= w"
        },
        "the farthest objects come first": {"(X, u), strict": "(X, u)[::-1], strict"},
        **DISTANCE_MISTAKES,
    },
    conventions=SCORE_CONVENTIONS,
    valid=lambda X, weights: len(weights) <= len(X) and max(weights) > 0,
    accepts=ScoreRule(_rank_bounds),
)
def ranked_knn_scores(rng: Random, number: int) -> Values:
    """Score each class by the weights of its objects' ranks as neighbours.

    Γ_y(u) = Σ_{i ≤ k} [the i-th neighbour of u has class y] w_i
    In the book: 2.2, 2.7a, page metric/variants.
    weights (k,): weights[i] ≥ 0 is for rank i + 1; they need not fall; k ≤ ℓ
    Returns Γ, of shape (m, C).
    Also right: objects at equal distance in any order, or sharing their weights.
    """
    X, y, U = samples.metric_sample(rng, number)
    k = len(X) if number % 5 == 4 else rng.randint(1, len(X))
    q = rng.choice([0.5, 0.75])
    weights = rng.choice(
        [
            [float(k - i) for i in range(k)],
            [q ** (i + 1) for i in range(k)],
            [w / 4 for w in sorted(rng.sample(range(1, 3 * k), k), reverse=True)],
            [1.0 if i == k - 1 else rng.choice([0.0, 1.0, 3.0]) for i in range(k)],
        ]
    )
    unit = samples.unit(number) ** 2
    return samples.scaled(X, unit), y, samples.scaled(U, unit), weights


def _is_nearest(
    answer: Floats, tolerance: float, X: Matrix, y: Numbers, U: Matrix, k: int
) -> bool:
    for u, label in zip(U, answer.tolist(), strict=True):
        distances = np.array([dist(x, u) for x in X])
        totals = {c: np.sort(distances[np.equal(y, c)])[:k].sum() for c in set(y)}
        if totals.get(label, np.inf) > min(totals.values()) * (1 + tolerance):
            return False
    return True


@metric_task(
    neighbours.class_mean_distance_predict,
    count=72,
    examples=[
        (([[0.0], [9.0], [3.0], [4.0]], [0, 0, 1, 1], [[1.0], [10.0]], 2), [1, 0]),
        # The means are 3.5 and 4, but the mean squares are 18.5 and 16.
        (([[1.0], [6.0], [-4.0], [-4.0]], [0, 0, 1, 1], [[0.0]], 2), [0]),
    ],
    mistakes={
        "the farthest class wins": {"min(means)": "max(means)"},
        "the mean is over the whole class": {"sorted(own)[:k]) / k": "own) / len(own)"},
        "the distances are not sorted": {"sorted(own)[:k]": "own[:k]"},
        "the nearest object decides alone": {"sorted(own)[:k]": "sorted(own)[:1]"},
        "the k-th distance decides alone": {"(own)[:k]": "(own)[k - 1 : k]"},
        "the sum is divided by the size of the class": {"]) / k": "]) / len(own)"},
        "the k nearest are taken from all classes together": {
            "range(len(X)) if y[i] == c]": "nearest_first(X, u)[:k] if y[i] == c]",
            "sum(sorted(own)[:k]) / k": "sum(own) / len(own) if own else 1e300",
        },
        **NO_ROOT,
        **DISTANCE_MISTAKES,
    },
    valid=lambda y, k: min(map(y.count, y)) >= k,
    accepts=_is_nearest,
)
def class_mean_distance_predict(rng: Random, number: int) -> Values:
    """Choose the class whose own k nearest objects are nearest on average.

    a(u) = argmin_y of the mean ρ from u to the k nearest objects of class y
    In the book: 2.6, page metric/variants.
    k: the number of neighbours; every class has that many
    Returns the classes 0..C−1, of shape (m,).
    Also right: any rule for equal means.
    """
    k = rng.randint(1, 2 if number < 12 else 5)
    X, y, U = samples.metric_sample(rng, number, most=32, least=k, asks=3)
    unit = samples.unit(number) ** 2
    return samples.scaled(X, unit), y, samples.scaled(U, unit), k
