"""Gradient boosting: descend the risk in steps that base algorithms can follow."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.losses import Loss

Fit: TypeAlias = Callable[[Floats, Floats], tuple[Any, Floats]]
"""`fit(X, r)` returns an algorithm b of least Σ (b(xᵢ) − rᵢ)², and its answers on X."""

LineSearch: TypeAlias = Callable[[Loss, Floats, Floats, Targets, Floats], Any]
"""`line_search(loss, f, b, y, g)` returns the weight α for the answers b."""


def boost(
    X: Floats,
    y: Targets,
    f: Floats,
    loss: Loss,
    fit: Fit,
    line_search: LineSearch,
    nu: float,
    rounds: int,
) -> Iterator[tuple[Any, Any, Floats]]:
    r"""Add one term in each round, and leave the earlier ones as they are.

    A round answers the problem

    $$ \sum_{i=1}^{\ell} L\bigl(f_i + \alpha\, b(x_i),\, y_i\bigr)
    \to \min_{\alpha,\, b} \tag{4.4a} $$

    by choosing first $b$ and then $\alpha$. The thesis starts from $f_i = 0$, and has
    no shrinkage: $\nu = 1$.

    $$ \begin{aligned}
    & \text{for } k = 1, \dots, K\text{:} \\
    & \quad g_i := L'(f_i, y_i) \\
    & \quad b_k := \operatorname*{argmin}_{b} \textstyle\sum_i (b(x_i) + g_i)^2 \\
    & \quad \alpha_k := \operatorname*{argmin}_{\alpha}
      \textstyle\sum_i L(f_i + \alpha\, b_k(x_i), y_i) \\
    & \quad f_i := f_i + \nu\, \alpha_k\, b_k(x_i)
    \end{aligned} \tag{4.8} $$

    Source: thesis §4.2.
    """
    for _ in range(rounds):
        g = gradient(loss, f, y)
        algorithm, b = base_algorithm(fit, X, g)
        alpha = line_search(loss, f, b, y, g)
        f = f + nu * alpha * b
        yield algorithm, alpha, f


def gradient(loss: Loss, f: Floats, y: Targets) -> Floats:
    r"""Differentiate the total loss, as if each object's score were free to move.

    $$ g_i = L'(f_i, y_i) \tag{4.5} $$

    Source: thesis §4.2.
    """
    return loss.gradient(f, y)


def base_algorithm(fit: Fit, X: Floats, g: Floats) -> tuple[Any, Floats]:
    r"""Fit the algorithm whose answers lie nearest to the antigradient.

    $$ b_k = \operatorname*{argmin}_{b}
    \sum_{i=1}^{\ell} \bigl(b(x_i) + g_i\bigr)^2 \tag{4.6} $$

    Source: thesis §4.2.
    """
    r = -g  # so that Σ (b + g)² is the squared error Σ (b − r)², which `fit` minimises
    return fit(X, r)


@np.errstate(all="ignore")
def argmin(
    slope: Callable[[float], float],
    at_zero: float,
    bound: float = np.inf,
    tolerance: float = 1e-10,
    guess: float = 1.0,
) -> float:
    """Return the α in [0, bound] at which a function stops falling, given its slope.

    That point always lies between `low` and `high`. Each probe is placed where the line
    through the last two slopes crosses 0, or if that fails, in the middle.
    """
    if not at_zero < 0:  # uphill from the start
        return 0.0
    at_zero, bound = float(at_zero), min(bound, 1e300)
    low, high, alpha = 0.0, np.inf, min(guess, bound)
    before, slope_before = 0.0, at_zero
    for probe in range(100):
        here = float(slope(alpha))  # if it has overflowed, it counts as positive
        low, high = (alpha, high) if here < 0 else (low, alpha)
        if low == bound or abs(here) <= -1e-16 * at_zero:  # at the bound, or flat
            return alpha
        if high < 1e-12 * guess:  # the function has a kink at 0
            return 0.0

        secant = alpha - (alpha - before) * (here / (here - slope_before or np.nan))
        if low >= (1 - tolerance) * high:  # the point is enclosed closely enough
            return min(secant if low <= secant <= high else alpha, bound)
        before, slope_before = alpha, here
        least, most = max(low, alpha / 16), min(high, alpha * 16)  # no wild jumps
        slow = probe > 5 and probe % 2 == 0  # as at a kink: halve every other time
        if least <= secant <= most and not slow:
            # A short step is lengthened, to pass the point and so close the interval.
            step = max(abs(secant - alpha), 0.9 * tolerance * alpha)
            alpha = min(alpha + (step if here < 0 else -step), bound)
        else:
            alpha = min((low + high) / 2, most, bound)
    return float(alpha)


def line_search(
    loss: Loss,
    f: Floats,
    b: Floats,
    y: Targets,
    g: Floats,
    bound: float = np.inf,
    minimise: Callable[..., Any] = argmin,
    axis: int | None = None,
) -> Any:
    r"""Find how far to go from the scores `f`, where the gradient is `g`, along `b`.

    If $b$ separates the sample, the loss falls for ever, so we add a bound $A$.
    With `axis=0`, each column is a separate run of boosting and has an α of its own.

    $$ \alpha_k = \operatorname*{argmin}_{0 \le \alpha \le A}
    \sum_{i=1}^{\ell} L\bigl(f_i + \alpha\, b_k(x_i),\, y_i\bigr) \tag{4.7} $$

    Source: thesis §4.2.
    """
    size = np.abs(b).max(axis)
    direction = b / np.where(size > 0, size, 1)  # keeps the products in range

    def slope(alpha: Any) -> Any:
        """Differentiate the sum by α: Σ L′(f + αb, y) · b, up to a positive factor."""
        return (gradient(loss, f + alpha * b, y) * direction).sum(axis)

    return minimise(slope, (g * direction).sum(axis), bound)


def best_constant(loss: Loss, y: Targets, shape: tuple[int, ...]) -> Floats:
    r"""Find the score, of this shape, that is best if all objects must share it.

    $$ f_0 = \operatorname*{argmin}_{c} \sum_{i=1}^{\ell} L(c, y_i) \tag{4.4b} $$

    Source: not in the thesis.
    """
    answers, counts = np.unique(y, return_counts=True)

    def terms(c: Floats) -> Floats:
        """Return L′(c, y) for each distinct answer y, times its number of objects."""
        g = gradient(loss, np.full((len(answers), *shape), c), answers)
        return (counts * g.T).T

    def slope(alpha: float) -> float:
        return float(np.sum(terms(c + alpha * b) * b))

    # A number takes one precise search, and a vector of class scores many rough ones.
    precise, rough = (np.inf, 1e-13, np.abs(answers).max()), (10, 0.1, 1)
    c = np.zeros(shape)
    for search in [rough] * 30 if shape else [precise]:
        g = terms(c)
        # In proportion to its own terms, a rare class moves as far as a common one.
        b = -g.sum(axis=0) / np.maximum(np.abs(g).sum(axis=0), 1e-308)
        if np.abs(b).max() < 1e-9:  # beyond this, a search would follow rounding
            break
        c = c + argmin(slope, slope(0), *search) * b
    return c
