"""Penalties on large weights.

A penalty is any object with `value(w)` and `gradient(w)`. With `shrink(w, amount)` as
well, it can make weights exactly zero.
"""

from collections.abc import Callable
from typing import Protocol, TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.linear.sgd import gradient_step

Shrink: TypeAlias = Callable[[Floats, float], Floats]


class Penalty(Protocol):
    """What training needs from a penalty. The weights come without w₀."""

    def value(self, w: Floats) -> float:
        """Return R(w)."""

    def gradient(self, w: Floats) -> Floats:
        """Return the derivative of R by each weight."""


class L2:
    r"""Ridge: pulls large weights hardest, and leaves small ones small.

    $$ R(w) = \sum_{j=1}^{n} w_j^2 \tag{3.6a} $$

    Source: thesis §3, as $\|w\|^p$.
    """

    def value(self, w: Floats) -> float:
        return float(np.sum(w**2))

    def gradient(self, w: Floats) -> Floats:
        return 2 * w


class L1:
    r"""Lasso: pulls all weights alike, and so drives weak ones to zero.

    $$ R(w) = \sum_{j=1}^{n} |w_j| \tag{3.6b} $$

    Source: thesis §3, as $\|w\|^p$.
    """

    def value(self, w: Floats) -> float:
        return float(np.sum(np.abs(w)))

    def gradient(self, w: Floats) -> Floats:
        return np.sign(w)

    def shrink(self, w: Floats, amount: float) -> Floats:
        """Move each weight `amount` towards zero, and stop there."""
        return w - np.clip(w, -amount, amount)


PENALTIES: dict[str, Penalty] = {"l1": L1(), "l2": L2()}


def penalised_risk(losses: Floats, w: Floats, penalty: Penalty, gamma: float) -> float:
    r"""Add the penalty to the objects' losses $L(M_i)$, and divide by their number.

    $$ Q(w) = \frac{1}{\ell}
    \Bigl( \sum_{i=1}^{\ell} L(M_i) + \gamma R(w) \Bigr) \tag{3.6} $$

    Source: thesis §3.
    """
    return float((np.sum(losses) + gamma * penalty.value(w[1:])) / len(losses))


def penalised_gradient(
    g: Floats, w: Floats, penalty: Penalty, gamma: float, count: int
) -> Floats:
    r"""Add the penalty's share to the gradient `g` of the loss; `count` is $\ell$.

    $$ g_j := g_j + \frac{\gamma}{\ell} \frac{\partial R}{\partial w_j}, \quad j > 0
    \tag{3.6d} $$

    Source: not in the thesis.
    """
    g = g.copy()
    g[1:] += gamma / count * penalty.gradient(w[1:])
    return g


def proximal_step(
    w: Floats, g: Floats, eta: float, shrink: Shrink, gamma: float, count: int
) -> Floats:
    r"""Step on the loss's gradient `g` alone, then shrink towards zero but not past it.

    $$ u := w - \eta\, g, \quad
    w_j := \operatorname{sign}(u_j) \Bigl(|u_j| - \frac{\eta \gamma}{\ell}\Bigr)_+
    \tag{3.6c} $$

    Source: not in the thesis.
    """
    u = gradient_step(w, g, eta)
    u[1:] = shrink(u[1:], eta * gamma / count)
    return u
