"""Metric algorithms in their usual variants. NaN marks an answer that is left open."""

from collections.abc import Callable
from itertools import pairwise
from math import dist, hypot, nan
from statistics import fmean, median, pstdev
from typing import TypeAlias

from mlbasics.oracle.loops import Matrix, Vector
from mlbasics.oracle.loops.linear import dot

Distance: TypeAlias = Callable[[Vector, Vector], float]
Weigh: TypeAlias = Callable[[Vector, int, float], Vector]
"""Takes the sorted distances, k and h. Returns the weights of the first ranks."""

DISTANCES: dict[str, Distance] = {
    "Euclidean": dist,
    "Manhattan": lambda x, u: sum(abs(a - b) for a, b in zip(x, u, strict=True)),
    "Chebyshev": lambda x, u: max(abs(a - b) for a, b in zip(x, u, strict=True)),
    "Minkowski (p = 3)": lambda x, u: (
        sum(abs(a - b) ** 3 for a, b in zip(x, u, strict=True)) ** (1 / 3)
    ),
    "cosine": lambda x, u: 1 - dot(x, u) / hypot(*x) / hypot(*u),
}


def rescale(X: Matrix, U: Matrix, scaling: str) -> tuple[Matrix, Matrix]:
    """Bring the features to z-scores or to [0, 1], by the training objects."""
    scales = [
        (fmean(v), pstdev(v)) if scaling == "z-scores" else (min(v), max(v) - min(v))
        for v in zip(*X, strict=True)
    ]
    Z = [[(v - a) / b for v, (a, b) in zip(x, scales, strict=True)] for x in X + U]
    return Z[: len(X)], Z[len(X) :]


def weighted_answers(
    X: Matrix,
    y: Vector,
    U: Matrix,
    k: int,
    h: float,
    weigh: Weigh,
    combine: Callable[[Vector, Vector], float],
    rho: Distance = dist,
    scaling: str = "",
    strangers: bool = False,
) -> Vector:
    """Weigh each query's neighbours, or only the `strangers` that differ from it."""
    if scaling:
        X, U = rescale(X, U, scaling)
    answers = []
    for u in U:
        near = sorted((rho(X[i], u), y[i]) for i in range(len(X)))
        near = [(d, label) for d, label in near if d > 0 or not strangers]
        try:
            w = weigh([d for d, _ in near], k, h)
        except (ArithmeticError, IndexError):
            w = []
        ranks = pairwise(zip(near, [*w, 0], strict=False))
        tied = any(abs(a[0] - b[0]) < 1e-9 and v != t for (a, v), (b, t) in ranks)
        labels = [label for _, label in near]
        answers.append(nan if tied or sum(w) < 1e-12 else combine(w, labels))
    return answers


def vote(w: Vector, labels: Vector) -> float:
    """Return the class with the greatest Γ, if it leads clearly."""
    gamma = dict.fromkeys(labels, 0.0)
    for weight, label in zip(w, labels, strict=False):
        gamma[label] += weight
    first, second, *_ = sorted([*gamma.values(), 0], reverse=True)
    return max(gamma, key=gamma.__getitem__) if second < 0.99 * first else nan


def vote_by_density(w: Vector, labels: Vector) -> float:
    """Divide each Γ by the size of its class, as equal priors do."""
    return vote([v / labels.count(c) for v, c in zip(w, labels, strict=False)], labels)


def weighted_mean(w: Vector, targets: Vector) -> float:
    """Return the neighbours' weighted mean."""
    return dot(w, targets) / sum(w)


def middle(w: Vector, targets: Vector) -> float:
    """Return the median of the neighbours that have a weight."""
    return median(t for v, t in zip(w, targets, strict=False) if v)
