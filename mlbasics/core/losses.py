"""Losses as functions of the score f and the answer y: what training minimises.

With two classes f has shape (ℓ,) and y is ±1. With more, f has shape (ℓ, classes) and
y holds class numbers from 0.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.margin_losses import LN2, MarginLoss
from mlbasics.core.margins import class_margins, rivals
from mlbasics.core.probabilities import softmax


class Loss(Protocol):
    """What training needs from a loss.

    Newton leaves also need `curvature(f, y)`, the second derivative by each score.
    """

    def value(self, f: Floats, y: Targets) -> Floats:
        """Return each object's loss, of shape (ℓ,)."""

    def gradient(self, f: Floats, y: Targets) -> Floats:
        """Return the derivative of each object's loss by its scores, shaped like f."""


def indicators(y: Targets, classes: int) -> Floats:
    """Return [y_i = c] for each object i and class c, stored class by class."""
    table: Floats = (np.arange(classes)[:, None] == y).astype(np.float64)
    return table.T


@dataclass(frozen=True)
class TwoClass:
    r"""A loss of the margin for two classes, $y = \pm 1$.

    $$ M_i = y_i f(x_i), \quad
    \frac{\partial L}{\partial f} = L'(M_i)\, y_i \tag{3.3a} $$

    Source: thesis §3.1.
    """

    loss: MarginLoss

    def value(self, f: Floats, y: Floats) -> Floats:
        return self.loss.value(y * f)

    def gradient(self, f: Floats, y: Floats) -> Floats:
        return self.loss.derivative(y * f) * y

    def curvature(self, f: Floats, y: Floats) -> Floats:
        return _curvature(self.loss, y * f)


@dataclass(frozen=True)
class RivalMargin:
    r"""A loss of the many-class margin: raise the own class, lower the best rival.

    $$ M_i = f_{y_i}(x_i) - \max_{y \ne y_i} f_y(x_i) \tag{3.3b} $$

    Source: thesis §3.
    """

    loss: MarginLoss

    def value(self, f: Floats, y: Targets) -> Floats:
        return self.loss.value(class_margins(f, y))

    def gradient(self, f: Floats, y: Targets) -> Floats:
        return self.loss.derivative(class_margins(f, y))[:, None] * self._signs(f, y)

    def curvature(self, f: Floats, y: Targets) -> Floats:
        second = _curvature(self.loss, class_margins(f, y))
        return second[:, None] * self._signs(f, y) ** 2

    def _signs(self, f: Floats, y: Targets) -> Floats:
        """Return ∂M/∂f: +1 for the own class, −1 for the best rival, else 0."""
        return indicators(y, f.shape[1]) - indicators(rivals(f, y), f.shape[1])


class CrossEntropy:
    r"""The logistic loss for many classes: the surprise at the true class, in bits.

    $$ L(f, y) = -\log_2 p_y, \quad
    \frac{\partial L}{\partial f_c} = \frac{p_c - [y = c]}{\ln 2} \tag{3.3d} $$

    Source: not in the thesis.
    """

    def value(self, f: Floats, y: Targets) -> Floats:
        f = f - f.max(axis=1, keepdims=True)
        surprise: Floats = np.log(np.exp(f).sum(axis=1)) - f[np.arange(len(y)), y]
        return surprise / LN2

    def gradient(self, f: Floats, y: Targets) -> Floats:
        p = softmax(f)
        p[np.arange(len(y)), y] -= 1
        return p / LN2

    def curvature(self, f: Floats, y: Targets) -> Floats:
        p = softmax(f)
        return p * (1 - p) / LN2


@dataclass(frozen=True)
class OneVsRest:
    r"""One two-class problem per class: is the object of this class or not?

    $$ L(f, y) = L(f_y) + \sum_{c \ne y} L(-f_c) \tag{3.3e} $$

    Source: not in the thesis.
    """

    loss: MarginLoss

    def value(self, f: Floats, y: Targets) -> Floats:
        total: Floats = TwoClass(self.loss).value(f, self._signs(f, y)).sum(axis=1)
        return total

    def gradient(self, f: Floats, y: Targets) -> Floats:
        return TwoClass(self.loss).gradient(f, self._signs(f, y))

    def curvature(self, f: Floats, y: Targets) -> Floats:
        return TwoClass(self.loss).curvature(f, self._signs(f, y))

    def _signs(self, f: Floats, y: Targets) -> Floats:
        """Return the answer in each class's problem: +1 in the own class, else −1."""
        return 2 * indicators(y, f.shape[1]) - 1


def _curvature(loss: Any, M: Floats) -> Floats:
    if not hasattr(loss, "curvature"):
        raise ValueError(
            "A Newton step needs the loss's second derivative, and "
            f"{type(loss).__name__} has no curvature(M)."
        )
    second: Floats = loss.curvature(M)
    return second
