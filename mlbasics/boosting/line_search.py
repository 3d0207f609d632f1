"""Choose the weight of a base algorithm: a minimisation in one variable."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.losses import Loss

MOST_PROBES = 100


@dataclass(frozen=True)
class Search:
    """The settings of a line search.

    Attributes:
        guess: The α to try first.
        bound: The greatest α allowed.
        tolerance: How far α may be from the minimum, as a share of itself.
        axis: None for one search. With 0, each column of f has a search of its own.
        precision: The numbers that the trials are computed in. Where the tolerance
            allows float32, an exponential takes a quarter of the time.
    """

    guess: Floats | float = 1.0
    bound: float = np.inf
    tolerance: float = 1e-10
    axis: int | None = None
    precision: type[np.floating[Any]] = np.float64

    def rounded(self, values: Targets) -> Targets:
        """Return `values` in the working precision; class numbers stay as they are."""
        real = values.dtype.kind == "f"
        return values.astype(self.precision, copy=False) if real else values


def line_search(
    loss: Loss, f: Floats, b: Floats, y: Targets, g: Floats, search: Search
) -> Floats:
    r"""Find how far to go from the scores `f`, where the gradient is `g`, along `b`.

    If $b$ separates the sample, the loss falls for ever, so $\alpha$ has a bound $A$.

    $$ \alpha_k = \operatorname*{argmin}_{0 \le \alpha \le A}
    \sum_{i=1}^{\ell} L\bigl(f_i + \alpha\, b_k(x_i),\, y_i\bigr) \tag{4.7} $$

    Source: thesis §4.2.
    """
    f, b, y, g = map(search.rounded, (f, b, y, g))  # float32, if that is enough
    direction = to_unit(b, search.axis)  # only the sign of the slope matters

    def slope(alpha: Floats) -> Any:
        """Differentiate the sum by α: Σ L′(f + αb, y) · b."""
        trial = f + search.rounded(alpha) * b
        return (loss.gradient(trial, y) * direction).sum(search.axis)

    return flat_point(slope, (g * direction).sum(search.axis), search)


def to_unit(b: Floats, axis: int | None = None) -> Floats:
    """Scale `b` to at most 1, so that products with it neither overflow nor vanish."""
    scaled: Floats = b / np.maximum(np.abs(b).max(axis), np.finfo(b.dtype).tiny)
    return scaled


@np.errstate(all="ignore")
def flat_point(slope: Callable[[Floats], Any], at_zero: Any, search: Search) -> Floats:
    """Return where `slope` turns from negative to positive, by the secant method.

    The turn always lies between `low` and `high`, and the search ends when they are
    close. Where the secant leads outside them, or is slow, as it is at a kink, that
    interval is halved instead. The answer is the bound if the slope is still negative
    there, and 0 if it is not negative just after 0.
    """
    low, high = np.zeros_like(at_zero, float), np.full_like(at_zero, np.inf, float)
    before, slope_before = low, at_zero
    active = at_zero < 0
    alpha = np.where(active, np.minimum(search.guess, search.bound), 0.0)
    for probe in range(MOST_PROBES):
        here = slope(alpha)  # if it has overflowed, it counts as positive
        low, high = np.where(here <= 0, alpha, low), np.where(here < 0, high, alpha)
        narrow = low >= np.minimum((1 - search.tolerance) * high, search.bound)
        stuck = high < 1e-12 * search.guess

        secant = alpha - here * ((alpha - before) / (here - slope_before))
        least, most = np.maximum(low, alpha / 16), np.minimum(high, alpha * 16)
        usable = (least <= secant) & (secant <= most)
        if probe > 5 and probe % 2 == 0:  # a slow search halves at every other probe
            usable &= narrow
        # A short step is lengthened, to pass the turn and so close the interval.
        step = np.maximum(abs(secant - alpha), 0.9 * search.tolerance * alpha * ~narrow)
        halved = np.minimum((low + high) / 2, most)
        following = np.where(usable, alpha - np.sign(here) * step, halved) * ~stuck

        before, slope_before = alpha, here
        alpha = np.where(active, np.minimum(following, search.bound), alpha)
        active &= ~(narrow | stuck)
        if not active.any():
            break
    return alpha


def balance_point(
    pulls: Callable[[Floats], Floats], shape: tuple[int, ...], guess: float
) -> Floats:
    """Return the c, of this shape, at which the rows of `pulls(c)` add up to 0.

    A number, whose size is near `guess`, takes one precise line search. A vector of
    class scores takes several rough ones.
    """

    def slope(c: Floats, b: Floats, alpha: Floats | float) -> Any:
        return np.sum(pulls(c + alpha * b) * b)

    rough, precise = Search(bound=10, tolerance=0.1), Search(guess, tolerance=1e-13)
    searches = [precise] if shape == () else [rough] * 30
    c = np.zeros(shape)
    for search in searches:
        g = pulls(c)
        # In proportion to its own pulls, a rare class moves as far as a common one.
        b = -g.sum(axis=0) / np.maximum(np.abs(g).sum(axis=0), np.finfo(float).tiny)
        if np.abs(b).max() < 1e-9:  # beyond this, a search would follow rounding
            break
        c = c + b * flat_point(partial(slope, c, b), slope(c, b, 0), search)
    return c
