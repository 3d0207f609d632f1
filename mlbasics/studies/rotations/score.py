"""Say who has won on one data set, if either has."""

import numpy as np
from numpy.typing import ArrayLike

ROUNDING = 1e-12
"""The mean of 30 copies of 0.94 is not quite 0.94, and that must not count as a win."""


def kitov_score(rotated: ArrayLike, plain: float, gamma: float = 2) -> int:
    r"""Score a gain or a loss of accuracy that exceeds γ deviations of the restarts.

    $$ \text{score} = \begin{cases}
    +1 & \text{if } \bar{a}_{RR} - a > \gamma\, s_{RR}, \\
    -1 & \text{if } \bar{a}_{RR} - a < -\gamma\, s_{RR}, \\
    0 & \text{otherwise} \end{cases} \tag{5.5} $$

    Source: paper §3.
    """
    accuracies = np.asarray(rotated, dtype=float)
    gain = accuracies.mean() - plain
    clear = abs(gain) > gamma * accuracies.std() + ROUNDING
    return int(np.sign(gain)) if clear else 0
