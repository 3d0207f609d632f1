"""Escape from a local minimum: jump, descend again, and keep the best."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from mlbasics.core.arrays import Floats
from mlbasics.core.risk import minimise_risk


def shake(w: Floats, radius: float, rng: Generator) -> Floats:
    r"""Move every weight at random, by up to $r$ times the largest of them.

    $$ w_j := w_j + r \max_k |w_k| \cdot \operatorname{random}(-1, 1) \tag{3.13a} $$

    Source: thesis §3.1.
    """
    size = np.abs(w).max() or 1.0  # or w = 0 could never be shaken
    return w + radius * size * rng.uniform(-1, 1, w.shape)


def descend_with_shakes(
    descend: Callable[[Floats], Floats],
    risk: Callable[[Floats], float],
    w: Floats,
    shakes: int,
    radius: float,
    rng: Generator,
) -> Floats:
    r"""Descend, then `shakes` times shake the best weights so far and descend again.

    $$ \begin{aligned}
    & w^* := \operatorname{descend}(w) \\
    & \textbf{repeat } S \text{ times:} \\
    & \quad w := \operatorname{descend}(\operatorname{shake}(w^*)) \\
    & \quad \textbf{if } Q(w) < Q(w^*) \textbf{ then } w^* := w
    \end{aligned} \tag{3.13} $$

    Source: thesis §3.1.
    """
    best = descend(w)
    for _ in range(shakes):
        w = descend(shake(best, radius, rng))
        # w = 0 classifies nothing, though its perceptron risk is the least possible.
        best = minimise_risk([best, w], lambda w: risk(w) if w.any() else np.inf)
    return best
