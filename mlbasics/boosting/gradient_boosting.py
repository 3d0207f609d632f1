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

FLAT = 1e-16
"""A slope this much smaller than the one at α = 0 is 0, up to rounding."""

NO_STEP = 1e-12
"""An α this much smaller than the first guess is 0, up to rounding."""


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

    by choosing first $b$ and then $\alpha$. The thesis starts from $f_0 = 0$, and has
    no shrinkage: $\nu = 1$.

    $$ \begin{aligned}
    & f_i := f_0 \text{ for } i = 1, \dots, \ell \\
    & \text{for } k = 1, \dots, K\text{:} \\
    & \quad g_i := L'(f_i, y_i) \\
    & \quad b_k := \operatorname*{argmin}_{b} \textstyle\sum_i (b(x_i) + g_i)^2 \\
    & \quad \alpha_k := \operatorname*{argmin}_{0 \le \alpha \le A}
      \textstyle\sum_i L(f_i + \alpha\, b_k(x_i), y_i) \\
    & \quad f_i := f_i + \nu\, \alpha_k\, b_k(x_i)
    \end{aligned} \tag{4.8} $$

    Source: thesis §4.2.
    """
    for _ in range(rounds):  # f comes in as f₀ for every object
        g = gradient(loss, f, y)
        algorithm, b = base_algorithm(fit, X, g)  # bₖ, and its answers bₖ(xᵢ)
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


def secant(before: float, slope_before: float, alpha: float, slope: float) -> float:
    r"""Return where the line through the slopes at two probes crosses 0.

    $$ z = \alpha - (\alpha - \alpha_0)\,
    \frac{\varphi'(\alpha)}{\varphi'(\alpha) - \varphi'(\alpha_0)} \tag{4.7a} $$

    Source: not in the thesis.
    """
    if slope == slope_before:
        return np.inf  # a level line never crosses 0
    return alpha - (alpha - before) * (slope / (slope - slope_before))


def next_probe(
    alpha: float, z: float, low: float, high: float, tolerance: float, trust: bool
) -> float:
    r"""Go from `alpha`, which is `low` or `high`, to the secant's `z` if that is safe.

    τ is the `tolerance`. The first case that applies is taken.

    $$ \begin{gathered} s = \max(|z - \alpha|,\, 0.9\, \tau \alpha) \\
    \alpha := \begin{cases} \alpha \pm s, \text{ towards } z & z \text{ is safe} \\
    16\, \alpha & \text{high} = \infty \\
    (\text{low} + \text{high}) / 2 & \text{otherwise} \end{cases} \end{gathered}
    \tag{4.7b} $$

    Source: not in the thesis.
    """
    safe = trust and low <= z <= high and alpha / 16 <= z <= 16 * alpha
    if safe:
        step = max(abs(z - alpha), 0.9 * tolerance * alpha)  # a tiny one passes z
        return alpha + step if alpha == low else alpha - step
    if high == np.inf:
        return 16 * alpha
    return (low + high) / 2


@np.errstate(all="ignore")
def argmin(
    slope: Callable[[float], float],
    at_zero: float,
    bound: float = np.inf,
    tolerance: float = 1e-10,
    guess: float = 1.0,
) -> float:
    r"""Return the α in [0, bound] at which a function stops falling, given its slope.

    `slope` is φ′, `at_zero` is φ′(0), `bound` is A and `tolerance` is τ.

    $$ \begin{aligned}
    & \text{low} := 0, \quad \text{high} := \infty, \quad \alpha := \text{guess} \\
    & \text{repeat, at most 100 times:} \\
    & \quad \text{if } \varphi'(\alpha) < 0 \text{ then low} := \alpha \\
    & \quad \text{else high} := \alpha \\
    & \quad z := \text{the secant's zero} \\
    & \quad \text{if low} \ge (1 - \tau)\, \text{high, return } z \\
    & \quad \alpha := \min(\text{the next probe},\, A)
    \end{aligned} \tag{4.7c} $$

    Source: not in the thesis.
    """
    if not at_zero < 0:  # uphill from the start
        return 0.0
    at_zero, bound = float(at_zero), min(bound, 1e300)  # so that α stays finite
    low, high, alpha = 0.0, np.inf, min(guess, bound)
    before, slope_before = 0.0, at_zero
    for probe in range(100):
        slope_here = float(slope(alpha))
        if slope_here < 0:
            low = alpha
        else:  # uphill, or so far off that the slope has overflowed
            high = alpha
        if low == bound or abs(slope_here) <= FLAT * abs(at_zero):  # at A, or flat
            return alpha
        if high < NO_STEP * guess:  # a kink at 0
            return 0.0

        z = secant(before, slope_before, alpha, slope_here)
        if low >= (1 - tolerance) * high:
            return min(z, bound) if low <= z <= high else alpha
        before, slope_before = alpha, slope_here
        trust = probe < 6 or probe % 2 == 1  # in a long search, only every other time
        alpha = min(next_probe(alpha, z, low, high, tolerance, trust), bound)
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
    # Any positive multiple of the slope has the same zero; this one cannot overflow.
    size = np.abs(b).max(axis)  # axis=None: over all objects and classes
    unit_b = b / np.where(size > 0, size, 1)

    def slope(alpha: Any) -> Any:  # Σ L′(fᵢ + α bᵢ, yᵢ) bᵢ / size
        return (gradient(loss, f + alpha * b, y) * unit_b).sum(axis)

    slope_at_zero = (g * unit_b).sum(axis)
    return minimise(slope, slope_at_zero, bound)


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

    def step(c: Floats, **search: float) -> Floats:
        """Return the best move from c against the gradient."""
        g = terms(c)
        # In proportion to its own terms, a rare class moves as far as a common one.
        b: Floats = -g.sum(axis=0) / np.maximum(np.abs(g).sum(axis=0), 1e-308)
        if np.abs(b).max() < 1e-9:  # beyond this, a search would follow rounding
            return np.zeros(shape)

        def slope(alpha: float) -> float:
            return float(np.sum(terms(c + alpha * b) * b))

        return argmin(slope, slope(0), **search) * b

    c = np.zeros(shape)
    if shape == ():  # a number takes one precise search
        return step(c, tolerance=1e-13, guess=np.abs(answers).max())
    for _ in range(30):  # and a vector of class scores many rough ones
        c = c + step(c, bound=10, tolerance=0.1)
    return c
