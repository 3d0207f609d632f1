"""The line search of gradient boosting."""

from random import Random

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle import samples
from mlbasics.oracle.answers import Answer
from mlbasics.oracle.loops import Vector, boosting
from mlbasics.oracle.loops.linear import L, dL
from mlbasics.oracle.parameters import SIGNS, SMOOTH_LOSS, SMOOTH_LOSSES
from mlbasics.oracle.task import Arguments, Convention, Task, Values, matches
from mlbasics.oracle.tasks.statement import book_task

SHORTFALL = 1e-4
"""The share of the possible fall in the loss that may be missed: about 1 % in α."""


def _slope(edit: str) -> dict[str, str]:
    return {"dL[loss](M) * y[i] * b[i]": edit}


def _bounds(*bounds: int) -> dict[str, dict[str, str]]:
    return {
        f"α is never sought beyond {bound}": {
            "return (low + high) / 2": f"return min(low, {bound})"
        }
        for bound in bounds
    }


SEARCH_MISTAKES = {
    **_bounds(2, 5, 10, 20),
    "it takes one Newton step, not the whole search": {
        "return (low + high) / 2": "return slope(0) / (slope(0) - slope(1e-6)) / 1e6"
    },
    "it minimises Σ L′², as the thesis is misprinted, and not Σ L": _slope(
        "(dL[loss](M + 1e-5) ** 2 - dL[loss](M - 1e-5) ** 2) * y[i] * b[i]"
    ),
}


def total_loss(f: Vector, b: Vector, y: Vector, loss: str, alpha: float) -> float:
    """Return Σ L(y_i (f_i + α b_i))."""
    return sum(L[loss](y[i] * (f[i] + alpha * b[i])) for i in range(len(y)))


def clear_minimum(f: Vector, b: Vector, y: Vector, loss: str) -> float | None:
    """Return the best α, if it is positive and finite and the loss pins it down."""
    moves = np.multiply(y, b)
    slope = sum(dL[loss](y[i] * f[i]) * moves[i] for i in range(len(y)))
    bounded = loss == "squared" or moves.min() < -0.021 * moves.max()
    if slope >= -1e-3 * moves.max() or not bounded:
        return None
    alpha = boosting.line_search(f, b, y, loss)
    start, least, *near = (
        total_loss(f, b, y, loss, share * alpha) for share in (0, 1, 0.98, 1.02)
    )
    steep = min(near) - least > SHORTFALL * (start - least)
    return alpha if steep and start - least > 0.01 * start > 1e-3 else None


def _is_mild(f: Vector, b: Vector, y: Vector, loss: str) -> bool:
    return max(map(abs, b)) <= 16 and 0.02 < (clear_minimum(f, b, y, loss) or 0) < 400


def _is_near(
    task: Task, answer: Floats, expected: float, tolerance: float, arguments: Arguments
) -> bool:
    alpha, best = float(answer), expected
    if task.follows:  # a grid of tenths, or one of 50 points or more
        reach = 0.075 if abs(alpha - round(alpha, 1)) < tolerance else 0.015
        return 0 <= alpha <= 1 + tolerance and abs(alpha - best) <= reach
    if not 0 < alpha < 2 * best:
        return False
    start, least, reached = (total_loss(**arguments, alpha=a) for a in (0, best, alpha))
    allowed = SHORTFALL * (start - least) + tolerance * least
    return bool(reached - least <= allowed or abs(alpha - best) <= 1e-3)


def roughly(answer: Answer, other: Answer, tolerance: float) -> bool:
    """Tell whether two answers are the same but for the errors of a line search."""
    return matches(answer, other, 1e-2)


@book_task(
    boosting.line_search,
    parameters={"y": SIGNS, "loss": SMOOTH_LOSS},
    count=42,
    examples=[
        # (1 − α/4)² + (1 − α/8)² is least where 3/8 = 5α/64.
        (([0.0, 0.0], [0.25, -0.125], [1.0, -1.0], "squared"), 4.8),
        # The loss is exp(8 − α) + exp(α − 8), far from a parabola at 0.
        (([-8.0, -8.0], [1.0, 1.0], [1.0, -1.0], "exponential"), 8.0),
        # AdaBoost's weight for one error in three: ½ ln 2.
        (([0.0] * 3, [1.0] * 3, [1.0, 1.0, -1.0], "exponential"), 0.34657359),
    ],
    mistakes={
        **SEARCH_MISTAKES,
        **_bounds(50, 100),
        "α is always 1": {"return (low + high) / 2": "return 1"},
        "the scores so far are ignored": {"(f[i] + alpha * b[i])": "alpha * b[i]"},
    },
    conventions={
        "grid on [0, 1]": Convention(
            "α is the best of a grid on [0, 1]",
            {"return (low + high) / 2": "return min(low, 1)"},
        )
    },
    valid=_is_mild,
    accepts=_is_near,
    resembles=roughly,
)
def line_search(rng: Random, number: int) -> Values:
    """Find the weight of a base algorithm that minimises the loss.

    α = argmin over α > 0 of Σ_i L(y_i (f_i + α b_i))
    In the book: 4.7, page boosting/line-search.
    f (ℓ,): the objects' scores so far
    b (ℓ,): the new algorithm's answers
    Returns α, a number; it is finite, but may be far from 1.
    Also right: any α within about 1 % or 0.001 of the best.
    """
    size = rng.randint(2, 3 + number // 4)
    f = samples.vector(rng, size, samples.in_turn([1, 2, 0, 3, 5], number), 0.5)
    b, y = samples.vector(rng, size, 2, 0.5), samples.signs(rng, size)
    loss = samples.in_turn(SMOOTH_LOSSES, number)
    aim = samples.in_turn([0.7, 3, 0.2, 15, 0.03, 60, 250], number // 3)
    scale = float(f"{(clear_minimum(f, b, y, loss) or aim) / aim * 1.01:.0e}")
    return f, [round(scale * v, 9) for v in b], y, loss
