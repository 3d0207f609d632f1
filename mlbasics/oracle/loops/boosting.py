"""Gradient boosting on stumps, with and without rotations."""

from itertools import pairwise
from math import inf, log

from mlbasics.oracle.loops import Matrix, Vector
from mlbasics.oracle.loops.linear import dL, dot


def best_stump(X: Matrix, r: Vector, U: Matrix | None = None) -> Vector:
    """Try every split; answer for the queries `U`, or else for `X` itself."""
    least, answers = inf, []
    for j in range(len(X[0])):
        for low, high in pairwise(sorted({x[j] for x in X})):
            left = [r[i] for i in range(len(X)) if X[i][j] <= low]
            right = [r[i] for i in range(len(X)) if X[i][j] > low]
            a, b = sum(left) / len(left), sum(right) / len(right)
            error = sum((v - a) ** 2 for v in left) + sum((v - b) ** 2 for v in right)
            if error < least:
                least = error
                answers = [a if u[j] - low < high - u[j] else b for u in U or X]
    return answers


def line_search(f: Vector, b: Vector, y: Vector, loss: str) -> float:
    """Find by halving where the loss along b stops falling."""

    def slope(alpha: float) -> float:
        total = 0.0
        for i in range(len(y)):
            M = y[i] * (f[i] + alpha * b[i])
            total += dL[loss](M) * y[i] * b[i]
        return total

    low, high = 0.0, 1.0
    while slope(high) < 0:
        low, high = high, 2 * high
    while high - low > 1e-9 * (1 + high):
        middle = (low + high) / 2
        low, high = (middle, high) if slope(middle) < 0 else (low, middle)
    return (low + high) / 2


def antigradient(f: Vector, y: Vector, loss: str) -> Vector:
    """Return minus the derivative of each object's loss by its score."""
    return [-dL[loss](y[i] * f[i]) * y[i] for i in range(len(y))]


def boost_scores(
    X: Matrix, y: Vector, rounds: int, shrinkage: float, loss: str
) -> Vector:
    """Fit a stump to the antigradient, find its weight, add it, and repeat."""
    f = [0.0] * len(X)
    for _ in range(rounds):
        b = best_stump(X, antigradient(f, y, loss))
        alpha = line_search(f, b, y, loss)
        f = [f[i] + shrinkage * alpha * b[i] for i in range(len(X))]
    return f


def rotate(R: Matrix, X: Matrix) -> Matrix:
    """Return R x for each row x."""
    return [[dot(axis, x) for axis in R] for x in X]


def rotated_boost_scores(
    X: Matrix,
    y: Vector,
    U: Matrix,
    rotations: list[Matrix],
    shrinkage: float,
    loss: str,
) -> Vector:
    """Boost with one rotation a round, and score the queries along the way."""
    f, scores = [0.0] * len(X), [0.0] * len(U)
    for R in rotations:
        Z, r = rotate(R, X), antigradient(f, y, loss)
        b, answers = best_stump(Z, r), best_stump(Z, r, rotate(R, U))
        alpha = line_search(f, b, y, loss)
        f = [f[i] + shrinkage * alpha * b[i] for i in range(len(X))]
        scores = [scores[i] + shrinkage * alpha * answers[i] for i in range(len(U))]
    return scores


def best_constant(y: Vector, loss: str) -> float:
    """Return the one score for all objects that has the least loss."""
    half = log(y.count(1) / y.count(-1)) / 2
    return {"squared": sum(y) / len(y), "exponential": half, "logistic": 2 * half}[loss]


def newton_step(f: Vector, y: Vector, loss: str, leaf: list[int]) -> float:
    """Divide the antigradient's sum over a leaf by that of the second derivative."""
    M = {i: y[i] * f[i] for i in leaf}
    second = sum(dL[loss](m + 1e-5) - dL[loss](m - 1e-5) for m in M.values()) / 2e-5
    return sum(-dL[loss](M[i]) * y[i] for i in leaf) / second
