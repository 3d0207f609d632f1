"""Make the weights that a penalty drives to zero exactly zero."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from mlbasics.core.arrays import Floats
from mlbasics.linear.objective import Objective
from mlbasics.linear.scores import linear_scores
from mlbasics.linear.steps import adapt_rate, gradient_step

Shrink: TypeAlias = Callable[[Floats, float], Floats]
"""A penalty's `shrink(w, amount)`."""


def proximal_step(
    objective: Objective, shrink: Shrink, w: Floats, rate: float
) -> Floats:
    r"""Take a full step on the loss alone, then shrink towards zero but not past it.

    $$ u := w - \eta\, \frac{1}{\ell} \sum_i L'(M_i)\, x_i y_i, \quad
    w_j := \operatorname{sign}(u_j) \Bigl(|u_j| - \frac{\eta \gamma}{\ell}\Bigr)_+
    \tag{3.6c} $$

    Source: not in the thesis.
    """
    X, y = objective.X, objective.y
    g = replace(objective, penalty=None).gradient(w, X, y, linear_scores(X, w))
    w = gradient_step(w, g, rate)
    w[1:] = shrink(w[1:], rate * objective.gamma / len(X))
    return w


def settle_zeros(objective: Objective, shrink: Shrink, w: Floats) -> Floats:
    """Finish with proximal steps: stochastic ones only jitter around a zero."""
    rate, risk = 1.0, objective.risk(w)
    for _ in range(1000):
        moved = proximal_step(objective, shrink, w, rate)
        reached = objective.risk(moved)
        rate = adapt_rate(rate, risk, reached)
        if abs(risk - reached) <= 1e-6 * risk:
            return moved
        if reached < risk:
            w, risk = moved, reached
    return w
