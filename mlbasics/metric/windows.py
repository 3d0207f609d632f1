"""Weights that depend on a neighbour's distance: Parzen windows."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.metric.classifier import Weight
from mlbasics.metric.kernels import FAINT, Kernel, gaussian
from mlbasics.metric.weights import k_nearest
from mlbasics.search.neighbours import Window


@np.errstate(over="ignore")
def parzen(rho: Floats, h: float | Floats, K: Kernel) -> Floats:
    r"""Weigh each object by its distance, in units of the width h.

    $$ w(i, u) = K\!\left( \frac{\rho(u, x_u^{(i)})}{h} \right) \tag{2.8} $$

    Source: thesis §2.3.
    """
    return K(rho / h)


def variable_parzen(i: Ints, rho: Floats, k: int, K: Kernel) -> Floats:
    r"""Stretch each query's window to its neighbour number k + 1.

    $$ w(i, u) = [i \le k]\, K\!\left( \frac{\rho(u, x_u^{(i)})}{h(u)} \right), \qquad
    h(u) = \rho(u, x_u^{(k+1)}) \tag{2.9} $$

    A window of width 0 is empty.

    Source: thesis §2.3.
    """
    h = rho[:, [min(k, len(i) - 1)]]  # neighbour k + 1, or the last if there are fewer
    inside = (i <= k) & (h > 0)
    return inside * parzen(rho, np.where(h > 0, h, 1), K)


def variable_weights(k: int, K: Kernel) -> tuple[Weight, Weight]:
    """Return the weight of a variable window, and the plain vote for an empty one."""
    return partial(variable_parzen, k=k, K=K), partial(k_nearest, k=k)


def window_gamma(window: Window, h: float, K: Kernel) -> Floats:
    """Return Γ. The weight ignores the rank, so the neighbours need no sorting."""
    return window.sum_by_class(parzen(window.distances, h, K))


def window_scores(window: Window, h: float, K: Kernel) -> Floats:
    """Return Γ, divided by the nearest object's weight where a Gaussian underflows."""
    scores = window_gamma(window, h, K)
    if K.function is gaussian and (faint := scores.max(axis=1) < FAINT).any():
        scores[faint] = window_gamma(window.beyond_nearest(), h, K)[faint]
    return scores


def narrowing_scores(window: Window, widths: Floats, K: Kernel) -> Iterator[Floats]:
    """Yield scores for descending widths, dropping objects as their weight ends."""
    reach = K.reach
    if K.function is gaussian:  # beside the nearest object's 1, e⁻⁵⁰ decides nothing
        window, reach = window.beyond_nearest(), 10
    for h in widths.tolist():
        window = window.narrowed(h * reach)
        yield window_gamma(window, h, K)
