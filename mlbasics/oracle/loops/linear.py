"""Losses of the margin, and gradient steps on them."""

from collections.abc import Callable
from math import exp, log, log2

from mlbasics.oracle.loops import Matrix, Numbers, Vector

L: dict[str, Callable[[float], float]] = {
    "logistic": lambda M: log2(1 + exp(-M)),
    "hinge": lambda M: max(1 - M, 0),
    "exponential": lambda M: exp(-M),
    "squared": lambda M: (1 - M) ** 2,
    "sigmoid": lambda M: 2 / (1 + exp(M)),
    "perceptron": lambda M: max(-M, 0),
}
dL: dict[str, Callable[[float], float]] = {
    "logistic": lambda M: -1 / (1 + exp(M)) / log(2),
    "hinge": lambda M: -1 if M < 1 else 0,
    "exponential": lambda M: -exp(-M),
    "squared": lambda M: -2 * (1 - M),
    "sigmoid": lambda M: -2 * exp(M) / (1 + exp(M)) ** 2,
    "perceptron": lambda M: -1 if M <= 0 else 0,
}


def dot(w: Vector, x: Vector) -> float:
    """Return the inner product ⟨w, x⟩."""
    return sum(w[j] * x[j] for j in range(len(w)))


def margin_loss(loss: str, M: Vector) -> tuple[Vector, Vector]:
    """Return the loss and its derivative at each margin."""
    return [L[loss](m) for m in M], [dL[loss](m) for m in M]


def sgd(
    X: Matrix, y: Vector, w: Vector, order: Numbers, eta: float, lam: float, loss: str
) -> tuple[Vector, float]:
    """Take one step for each presented object, and smooth its loss into Q."""
    Q = sum(L[loss](y[i] * dot(w, X[i])) for i in range(len(X))) / len(X)
    for i in order:
        M = y[i] * dot(w, X[i])
        w = [w[j] - eta * dL[loss](M) * X[i][j] * y[i] for j in range(len(w))]
        Q = (1 - lam) * Q + lam * L[loss](M)
    return w, Q
