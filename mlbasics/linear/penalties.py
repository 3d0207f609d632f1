"""Penalties on large weights.

A penalty is any object with `value(w)` and `gradient(w)`. With `shrink(w, amount)` as
well, it can make weights exactly zero.
"""

from typing import Protocol

import numpy as np

from mlbasics.core.arrays import Floats


class Penalty(Protocol):
    """What training needs from a penalty. The weights come without w₀."""

    def value(self, w: Floats) -> float:
        """Return R(w)."""

    def gradient(self, w: Floats) -> Floats:
        """Return the derivative of R by each weight."""


class L2:
    r"""Ridge: pulls large weights hardest, and leaves small ones small.

    $$ R(w) = \sum_{j=1}^{n} w_j^2 \tag{3.6a} $$

    Source: thesis §3.
    """

    def value(self, w: Floats) -> float:
        return float(np.sum(w**2))

    def gradient(self, w: Floats) -> Floats:
        return 2 * w


class L1:
    r"""Lasso: pulls all weights alike, and so drives weak ones to zero.

    $$ R(w) = \sum_{j=1}^{n} |w_j| \tag{3.6b} $$

    Source: thesis §3.
    """

    def value(self, w: Floats) -> float:
        return float(np.sum(np.abs(w)))

    def gradient(self, w: Floats) -> Floats:
        return np.sign(w)

    def shrink(self, w: Floats, amount: float) -> Floats:
        """Move each weight `amount` towards zero, and stop there."""
        return w - np.clip(w, -amount, amount)


PENALTIES: dict[str, Penalty] = {"l1": L1(), "l2": L2()}
