"""The running estimate of the risk, and the rules that say when to stop."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats

Stop: TypeAlias = Callable[[Sequence[float], Sequence[Floats], float], bool]
"""Takes Q and w for the last few epochs, oldest first, and the tolerance δ."""


def smooth_risk(risk: float, loss: float, smoothing: float) -> float:
    r"""Blend the newest loss into the running estimate of the risk.

    $$ Q := (1 - \lambda)\, Q + \lambda\, \varepsilon_i \tag{3.9} $$

    Source: thesis §3.1.
    """
    return (1 - smoothing) * risk + smoothing * loss


def risk_settled(Q: Sequence[float], w: Sequence[Floats], tolerance: float) -> bool:
    r"""Tell whether the last $p$ epochs have failed to lower the risk.

    $$ Q_0 - \min(Q_1, \dots, Q_p) \le \delta \max(Q_0, 0.01) \tag{3.10a} $$

    Source: thesis §3.1.
    """
    # Without the floor, a risk that tends to 0 on separable classes never settles.
    return Q[0] - min(Q[1:]) <= tolerance * max(abs(Q[0]), 0.01)


def weights_settled(Q: Sequence[float], w: Sequence[Floats], tolerance: float) -> bool:
    r"""Tell whether the last $p$ epochs have left the weights where they were.

    $$ \max_{1 \le t \le p} \| w^{(t)} - w^{(0)} \| \le \delta \| w^{(0)} \|
    \tag{3.10b} $$

    Source: thesis §3.1.
    """
    moved = max(np.linalg.norm(later - w[0]) for later in w[1:])
    return bool(moved <= tolerance * np.linalg.norm(w[0]))


def both_settled(Q: Sequence[float], w: Sequence[Floats], tolerance: float) -> bool:
    """Tell whether the risk and the weights have both settled."""
    return risk_settled(Q, w, tolerance) and weights_settled(Q, w, tolerance)


STOPS: dict[str, Stop] = {
    "risk": risk_settled,
    "weights": weights_settled,
    "both": both_settled,
}
