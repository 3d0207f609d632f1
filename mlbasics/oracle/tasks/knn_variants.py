"""Other distances, weights by rank, and the mean distance to a class."""

from math import dist
from random import Random
from typing import Any

import numpy as np

from mlbasics.oracle import samples
from mlbasics.oracle.answers import Answer
from mlbasics.oracle.loops import neighbours
from mlbasics.oracle.samples import CLASSES, OBJECTS, QUERIES, has_rivals
from mlbasics.oracle.task import Arguments, Case, Parameter, Task
from mlbasics.oracle.tasks.metric import DISTANCE_MISTAKES, NO_ROOT, MetricTask
from mlbasics.oracle.ties import class_sets, score_bounds, tied_groups


class MinkowskiTable(Task):
    """Measure the Minkowski distance from each query to each object."""

    loop = neighbours.minkowski_table
    equations = ("2.1c",)
    page = "metric/classifier"
    formula = "ρ(u, x) = (Σ_j |u_j − x_j|^p)^(1/p)"
    parameters = {
        "X": OBJECTS,
        "U": QUERIES,
        "p": Parameter((), "the power, a finite number of at least 1"),
    }
    returns = "the distances, of shape (m, ℓ)"
    count = 20
    examples = [(([[3.0, 4.0], [0.0, -2.0]], [[0.0, 0.0]], 2.0), [[5.0, 2.0]])]
    mistakes = {
        "the p-th root is missing": {"total ** (1 / p)": "total"},
        "the root is a square root for every p": {"(1 / p)": "0.5"},
        "the sum is divided by p, as in total ** 1 / p": {"** (1 / p)": "/ p"},
    }

    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
        X, _, U = samples.metric_sample(rng, number)
        return X, U, samples.in_turn([1.0, 2.0, 3.0, 1.5, 4.0], number)


class RankedKnnScores(MetricTask):
    """Score each class by the weights of its objects' ranks among the neighbours."""

    loop = neighbours.ranked_knn_scores
    equations = ("2.2", "2.7a")
    page = "metric/variants"
    formula = "Γ_y(u) = Σ_{i ≤ k} [the i-th neighbour of u has class y] w_i"
    parameters = {
        "X": OBJECTS,
        "y": CLASSES,
        "U": QUERIES,
        "weights": Parameter(
            ("k",), "weights[i] ≥ 0 is for rank i + 1, and they need not fall; k ≤ ℓ"
        ),
    }
    returns = "Γ, of shape (m, C)"
    freedom = "objects at equal distance in any order, or sharing their weights"
    examples = [
        (
            ([[0.0], [4.0], [9.0]], [0, 1, 0], [[1.0], [5.0]], [4.0, 2.0, 1.0]),
            [[5.0, 2.0], [3.0, 4.0]],
        ),
        # Γ takes any weights: they need not fall, and a zero keeps its rank.
        (([[0.0], [4.0], [9.0]], [0, 1, 0], [[1.0]], [0.0, 2.0, 3.0]), [[3.0, 2.0]]),
    ]
    mistakes = {
        "the weights are in reverse order": {"zip(weights,": "zip(weights[::-1],"},
        "the weights start from the second": {"zip(weights,": "zip(weights[1:],"},
        "the last weight is not used": {"zip(weights,": "zip(weights[:-1],"},
        "the weights are ignored": {"+= w": "+= 1"},
        "the weights go by row number, not by rank": {"+= w": "+= weights[i]"},
        "a class keeps only its last weight, as with Γ[labels] += w in NumPy": {
            "+= w": "= w"
        },
        "the scores are divided by their sum": {"+= w": "+= w / sum(weights)"},
        "the farthest objects come first": {"(X, u), strict": "(X, u)[::-1], strict"},
        **DISTANCE_MISTAKES,
    }

    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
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

    def is_valid(self, arguments: Arguments) -> bool:
        X, y, _, weights = arguments.values()
        votes = min(weights) >= 0 and max(weights) > 0
        return has_rivals(y) and len(weights) <= len(X) and votes

    def accepts(self, case: Case, answer: Answer, tolerance: float) -> bool:
        X, y, U, weights = case.arguments.values()
        sets, w = class_sets(max(y) + 1), weights + [0] * len(X)
        for u, gamma in zip(U, answer[0], strict=True):
            least, most = score_bounds(tied_groups(X, y, u), sets, w, w)
            slack, totals = tolerance * sum(weights), sets @ gamma
            if not np.all((least - slack <= totals) & (totals <= most + slack)):
                return False
        return True


class ClassMeanDistancePredict(MetricTask):
    """Choose the class whose own k nearest objects are nearest on average."""

    loop = neighbours.class_mean_distance_predict
    equations = ("2.6",)
    page = "metric/variants"
    formula = "a(u) = argmin_y of the mean ρ from u to the k nearest objects of class y"
    parameters = {
        "X": OBJECTS,
        "y": CLASSES,
        "U": QUERIES,
        "k": Parameter((), "the number of neighbours; every class has that many"),
    }
    returns = "the classes, of shape (m,)"
    freedom = "any rule for equal means"
    count = 72
    examples = [
        (([[0.0], [9.0], [3.0], [4.0]], [0, 0, 1, 1], [[1.0], [10.0]], 2), [1, 0]),
        # The means are 3.5 and 4, but the mean squares are 18.5 and 16.
        (([[1.0], [6.0], [-4.0], [-4.0]], [0, 0, 1, 1], [[0.0]], 2), [0]),
    ]
    mistakes = {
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
    }

    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
        k = rng.randint(1, 2 if number < 12 else 5)
        X, y, U = samples.metric_sample(rng, number, most=32, least=k, asks=3)
        unit = samples.unit(number) ** 2
        return samples.scaled(X, unit), y, samples.scaled(U, unit), k

    def is_valid(self, arguments: Arguments) -> bool:
        _, y, _, k = arguments.values()
        return has_rivals(y) and all(y.count(c) >= k for c in set(y))

    def accepts(self, case: Case, answer: Answer, tolerance: float) -> bool:
        X, y, U, k = case.arguments.values()
        for u, label in zip(U, answer[0].tolist(), strict=True):
            distances = np.array([dist(x, u) for x in X])
            totals = {c: np.sort(distances[np.equal(y, c)])[:k].sum() for c in set(y)}
            if totals.get(label, np.inf) > min(totals.values()) * (1 + tolerance):
                return False
        return True
