"""Trees of any depth, and boosting on them, in their usual variants."""

import functools
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import exp, inf, isnan, log, nan, sqrt
from statistics import fmean, median

from mlbasics.oracle.loops import Matrix, Numbers, Vector
from mlbasics.oracle.loops.boosting import line_search

Column = tuple[float, ...]
Split = tuple[int, float, float]
"""A feature, and the values on either side of the gap."""


def shares(y: Sequence[float]) -> Vector:
    """Return the share of each class."""
    return [y.count(c) / len(y) for c in set(y)]


def variance(y: Sequence[float]) -> float:
    """Return the mean squared deviation from the mean."""
    mean = sum(y) / len(y)
    return sum((v - mean) ** 2 for v in y) / len(y)


IMPURITY: dict[str, Callable[[Sequence[float]], float]] = {
    "Gini impurity": lambda y: 1 - sum(p * p for p in shares(y)),
    "entropy": lambda y: -sum(p * log(p) for p in shares(y)),
    "gain ratio": lambda y: -sum(p * log(p) for p in shares(y)),
    "error rate": lambda y: 1 - max(shares(y)),
    "squared error": variance,
    "standard deviation": lambda y: sqrt(variance(y)),
    "absolute error": lambda y: fmean(abs(v - m) for m in [median(y)] for v in y),
}


@functools.lru_cache(maxsize=4096)
def best_splits(
    X: tuple[Column, ...], y: Column, criterion: str, leaf: int
) -> tuple[float, list[Split]]:
    """Return the greatest gain, and every split with it that leaves `leaf` objects."""
    H, gains = IMPURITY[criterion], {}
    for j in range(len(X[0])):
        for low, high in pairwise(sorted({x[j] for x in X})):
            left = [y[i] for i in range(len(X)) if X[i][j] <= low]
            right = [y[i] for i in range(len(X)) if X[i][j] > low]
            p = len(left) / len(y)
            gain = H(y) - (p * H(left) + (1 - p) * H(right))
            if criterion == "gain ratio":
                gain /= -p * log(p) - (1 - p) * log(1 - p)
            if min(len(left), len(right)) >= leaf:
                gains[j, low, high] = gain
    best = max(gains.values(), default=0)
    return best, [split for split, gain in gains.items() if gain > best - 1e-9]


def leaf_values(y: Sequence[float], criterion: str) -> Vector:
    """Return what a leaf may answer: the mean or median, or any leading class."""
    if criterion in ("squared error", "standard deviation", "absolute error"):
        return [median(y) if criterion == "absolute error" else fmean(y)]
    return [c for c in set(y) if y.count(c) == max(map(y.count, y))]


def tree_answers(
    X: Matrix,
    y: Vector,
    U: Matrix,
    depth: int,
    criterion: str,
    small: int = 1,
    leaf: int = 1,
    like: Vector | None = None,
) -> Vector:
    """Grow a greedy tree. A node of `small` objects or fewer may stay a leaf.

    Of equally good trees, take the one whose answers are most `like` the given ones.
    A query in the gap of a split gets NaN: the threshold may be anywhere in there.
    """

    def misses(answers: dict[int, float]) -> int:
        return sum(abs(answers[q] - like[q]) > 0.006 for q in answers) if like else 0

    def ways(rows: Numbers, queries: Numbers, more: int) -> Iterator[dict[int, float]]:
        own = tuple(y[i] for i in rows)
        gain, splits = 0.0, list[Split]()
        if more > 0 and len(set(own)) > 1 and queries:
            objects = tuple(tuple(X[i]) for i in rows)
            gain, splits = best_splits(objects, own, criterion, leaf)
        if gain < 1e-6 or len(rows) <= small:
            yield from (dict.fromkeys(queries, v) for v in leaf_values(own, criterion))
        for j, low, high in splits:
            left = [i for i in rows if X[i][j] <= low]
            right = [i for i in rows if X[i][j] >= high]
            yield (
                dict.fromkeys(queries, nan)
                | grow((*left,), (*(q for q in queries if U[q][j] <= low),), more - 1)
                | grow((*right,), (*(q for q in queries if U[q][j] >= high),), more - 1)
            )

    @functools.cache
    def grow(
        rows: Sequence[int], queries: Sequence[int], more: int
    ) -> dict[int, float]:
        tried = []
        for answers in ways([*rows], [*queries], more):
            if not misses(answers):
                return answers
            tried.append(answers)
        return min(tried, key=misses)

    answers = grow(range(len(X)), range(len(U)), depth)
    return [answers[q] for q in range(len(U))]


def leaves(
    X: Matrix, r: Vector, rows: Numbers, depth: int, small: int
) -> list[Numbers]:
    """Return the rows in each leaf of the regression tree, if it is the only one."""
    own = tuple(r[i] for i in rows)
    if depth < 1 or len(rows) <= small or variance(own) < 1e-14:
        return [rows]
    _, splits = best_splits(tuple(tuple(X[i]) for i in rows), own, "squared error", 1)
    sides = {
        frozenset(i for i in rows if (X[i][j] <= low) == (X[rows[0]][j] <= low))
        for j, low, _ in splits
    }
    if len(sides) != 1:
        raise ArithmeticError("two splits are equally good")
    [side] = sides
    parts = sorted(side), sorted(set(rows) - side)
    return [leaf for part in parts for leaf in leaves(X, r, part, depth - 1, small)]


def boosted_answers(
    X: Matrix,
    y: Vector,
    rounds: int,
    rate: float,
    depth: int,
    loss: str,
    start: str,
    step: str,
    small: int = 1,
) -> Vector:
    """Boost trees; return the objects' values, or their probabilities of class 1."""

    def answer(score: float) -> float:
        return score if loss == "squared" else 1 / (1 + exp(-score))

    mean = fmean(y)
    best = mean if loss == "squared" else log(mean / (1 - mean))
    first = {"the best constant": best, "the mean": mean, "the median": median(y)}
    f = [first.get(start, 0.0)] * len(X)
    for t in range(rounds + (start == "a whole tree, then the rounds")):
        p = [answer(score) for score in f]
        r, b = [y[i] - p[i] for i in range(len(X))], [0.0] * len(X)
        for leaf in leaves(X, r, [*range(len(X))], depth, small):
            newton = sum(p[i] * (1 - p[i]) for i in leaf)
            size = newton if step == "Newton leaves" else len(leaf)
            for i in leaf:
                b[i] = sum(r[j] for j in leaf) / size
        alpha = 1 / rate if t == 0 and "tree" in start else 1.0
        if "line search" in step:
            alpha = line_search(f, b, [2 * c - 1 for c in y], "logistic")
            alpha = min(alpha, 1 if "[0, 1]" in step else inf)
        f = [f[i] + rate * alpha * b[i] for i in range(len(X))]
    return [answer(score) for score in f]


def weighted_stumps(X: Matrix, y: Vector, w: Vector, criterion: str) -> set[Column]:
    """Return the answers of every best stump, for classes −1 and +1."""
    rows, costs = range(len(X)), dict[Column, float]()
    for j in range(len(X[0])):
        values = sorted({x[j] for x in X})
        for t in values[criterion != "error, or a constant" :]:
            sides = [[i for i in rows if (X[i][j] >= t) == up] for up in (False, True)]
            if criterion.startswith("error"):
                for sign in (1, -1):
                    b = tuple(sign if x[j] >= t else -sign for x in X)
                    costs[b] = sum(w[i] for i in rows if b[i] != y[i])
                continue
            cost, signs = 0.0, []
            for side in sides:
                total = sum(w[i] for i in side)
                p = sum(w[i] for i in side if y[i] > 0) / total
                entropy = -sum(q * log(q) for q in (p, 1 - p) if q > 0)
                cost += total * (entropy if criterion == "entropy" else p * (1 - p))
                signs.append([s for s in (1, -1) if s * (p - 0.5) > -1e-9])
            for b in (
                tuple(up if x[j] >= t else down for x in X)
                for down in signs[0]
                for up in signs[1]
            ):
                costs[b] = min(cost, costs.get(b, inf))
    return {b for b, cost in costs.items() if cost < min(costs.values()) + 1e-7}


def adaboost_answers(
    X: Matrix,
    y: Vector,
    rounds: int,
    criterion: str,
    rate: float = 1.0,
    like: Vector | None = None,
) -> Vector:
    """Boost stumps; of equally good runs, take one whose classes are `like` these."""
    signs = [2 * c - 1 for c in y]

    def runs(f: Vector, w: Vector, more: int) -> Iterator[Vector]:
        if not more:
            yield [float(score > 0) if abs(score) > 1e-3 else nan for score in f]
            return
        for b in sorted(weighted_stumps(X, signs, w, criterion)):
            error = sum(w[i] for i in range(len(X)) if b[i] != signs[i])
            if not 1e-6 < error < 0.5 - 1e-6:
                raise ArithmeticError("textbooks differ on when to stop")
            alpha = rate * log((1 - error) / error) / 2
            v = [w[i] * exp(-alpha * signs[i] * b[i]) for i in range(len(X))]
            g = [f[i] + alpha * b[i] for i in range(len(X))]
            yield from runs(g, [weight / sum(v) for weight in v], more - 1)

    def misses(answers: Vector) -> int:
        pairs = zip(answers, like or answers, strict=True)
        return sum(not isnan(a) and a != (b > 0.5) for a, b in pairs)

    return min(runs([0.0] * len(X), [1 / len(X)] * len(X), rounds), key=misses)
