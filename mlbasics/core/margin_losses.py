"""Losses as functions of the margin: stand-ins for the error [M < 0].

A margin loss is any object with `value(M)` and `derivative(M)`. Two more methods are
optional: `curvature(M)`, the second derivative, and `log_odds(f)`, which gives the
score f a meaning as a probability.
"""

from math import log
from typing import Protocol

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.core.probabilities import sigmoid, softplus

LN2 = log(2)


class MarginLoss(Protocol):
    """What an estimator needs from a loss of the margin."""

    def value(self, M: Floats) -> Floats:
        """Return L(M)."""

    def derivative(self, M: Floats) -> Floats:
        """Return L′(M)."""


class Logistic:
    r"""The loss of logistic regression, in bits, so that it passes through (0, 1).

    $$ L(M) = \log_2(1 + e^{-M}) \tag{3.5a} $$

    Source: thesis §3.2.
    """

    def value(self, M: Floats) -> Floats:
        return softplus(-M) / LN2

    def derivative(self, M: Floats) -> Floats:
        return sigmoid(-M) / -LN2

    def curvature(self, M: Floats) -> Floats:
        p = sigmoid(-np.abs(M))  # p (1 − p) is even in M; the small p keeps its digits
        return p * (1 - p) / LN2

    def log_odds(self, f: Floats) -> Floats:
        return f


class Hinge:
    r"""The loss of the support vector machine.

    $$ L(M) = (1 - M)_+ \tag{3.5b} $$

    Source: not in the thesis.
    """

    def value(self, M: Floats) -> Floats:
        return np.maximum(1 - M, 0)

    def derivative(self, M: Floats) -> Floats:
        return np.where(M < 1, -1.0, 0.0)


class Exponential:
    r"""The loss of AdaBoost.

    $$ L(M) = e^{-M} \tag{3.5c} $$

    Source: not in the thesis.
    """

    def value(self, M: Floats) -> Floats:
        return np.exp(-M)

    def derivative(self, M: Floats) -> Floats:
        return -np.exp(-M)

    def curvature(self, M: Floats) -> Floats:
        return np.exp(-M)

    def log_odds(self, f: Floats) -> Floats:
        return 2 * f


class Squared:
    r"""The loss of least squares, which also punishes a margin above 1.

    $$ L(M) = (1 - M)^2 \tag{3.5d} $$

    Source: not in the thesis.
    """

    def value(self, M: Floats) -> Floats:
        return (1 - M) ** 2

    def derivative(self, M: Floats) -> Floats:
        return -2 * (1 - M)

    def curvature(self, M: Floats) -> Floats:
        return np.full_like(M, 2.0)


class Sigmoid:
    r"""A smoothed step: bounded, so outliers cost little, but not convex.

    $$ L(M) = \frac{2}{1 + e^{M}} \tag{3.5e} $$

    Source: not in the thesis.
    """

    def value(self, M: Floats) -> Floats:
        return 2 * sigmoid(-M)

    def derivative(self, M: Floats) -> Floats:
        p = sigmoid(-np.abs(M))  # p (1 − p) is even in M; the small p keeps its digits
        return -2 * p * (1 - p)


class Perceptron:
    r"""Rosenblatt's loss. It is 0 at $M = 0$, so it is no bound on the error.

    $$ L(M) = (-M)_+ \tag{3.5f} $$

    Source: not in the thesis.
    """

    def value(self, M: Floats) -> Floats:
        return np.maximum(-M, 0)

    def derivative(self, M: Floats) -> Floats:
        # −1 at the kink, or training would never leave w = 0.
        return np.where(M <= 0, -1.0, 0.0)


MARGIN_LOSSES: dict[str, MarginLoss] = {
    "logistic": Logistic(),
    "hinge": Hinge(),
    "exponential": Exponential(),
    "squared": Squared(),
    "sigmoid": Sigmoid(),
    "perceptron": Perceptron(),
}
