"""One step of a linear classifier: on the whole sample, penalised, for many classes."""

from math import exp, log

from mlbasics.oracle.loops import Matrix, Numbers, Vector
from mlbasics.oracle.loops.linear import dL, dot


def full_gradient_step(
    X: Matrix, y: Vector, w: Vector, eta: float, loss: str
) -> Vector:
    """Step against the gradient of the mean loss."""
    g = [0.0] * len(w)
    for i in range(len(X)):
        for j in range(len(w)):
            g[j] += dL[loss](y[i] * dot(w, X[i])) * X[i][j] * y[i] / len(X)
    return [w[j] - eta * g[j] for j in range(len(w))]


def penalised_sgd_weights(
    X: Matrix,
    y: Vector,
    w: Vector,
    order: Numbers,
    eta: float,
    gamma: float,
    penalty: str,
    loss: str,
) -> Vector:
    """Take stochastic steps, each with its share γ/ℓ of the penalty."""
    for i in order:
        g = [dL[loss](y[i] * dot(w, X[i])) * X[i][j] * y[i] for j in range(len(w))]
        for j in range(1, len(w)):
            pull = {"l1": (w[j] > 0) - (w[j] < 0), "l2": 2 * w[j]}[penalty]
            g[j] += gamma / len(X) * pull
        w = [w[j] - eta * g[j] for j in range(len(w))]
    return w


def softmax_sgd_weights(
    X: Matrix, y: Numbers, W: Matrix, order: Numbers, eta: float
) -> Matrix:
    """Move each class's column by the gap between its probability and the truth."""
    W = [list(row) for row in W]
    for i in order:
        powers = [exp(dot(list(w), X[i])) for w in zip(*W, strict=True)]
        for c in range(len(powers)):
            g = (powers[c] / sum(powers) - (c == y[i])) / log(2)
            for j in range(len(W)):
                W[j][c] -= eta * g * X[i][j]
    return W


def rival_sgd_weights(
    X: Matrix, y: Numbers, W: Matrix, order: Numbers, eta: float, loss: str
) -> Matrix:
    """Move the columns of the own class and of its best rival, in opposite ways."""
    W = [list(row) for row in W]
    for i in order:
        f = [dot(list(w), X[i]) for w in zip(*W, strict=True)]
        rival = max((c for c in range(len(f)) if c != y[i]), key=f.__getitem__)
        for j in range(len(W)):
            step = eta * dL[loss](f[y[i]] - f[rival]) * X[i][j]
            W[j][y[i]] -= step
            W[j][rival] += step
    return W
