"""Step rules: how a gradient becomes a move of the weights.

A step rule is a function `rule(w, g, eta)` that returns the next weights. The thesis's
is `gradient_step`. Each rule here changes the gradient, and hands it to another rule.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.linear.penalties import Penalty, penalised_gradient

StepRule: TypeAlias = Callable[[Floats, Floats, float], Floats]


def penalised(rule: StepRule, penalty: Penalty, gamma: float, count: int) -> StepRule:
    """Let `rule` follow the penalised risk of a sample of `count` objects."""
    return lambda w, g, eta: rule(
        w, penalised_gradient(g, w, penalty, gamma, count), eta
    )


def with_momentum(rule: StepRule, mu: float) -> StepRule:
    r"""Keep a share $\mu$ of the last direction, and let `rule` follow the sum $v$.

    $$ v := \mu v + g, \quad w := w - \eta\, v \tag{3.14} $$

    Source: not in the thesis.
    """
    v = np.zeros(1)

    def step(w: Floats, g: Floats, eta: float) -> Floats:
        nonlocal v
        v = mu * v + g
        return rule(w, v, eta)

    return step


def preconditioned(rule: StepRule, P: Floats) -> StepRule:
    """Let `rule` follow P g."""
    return lambda w, g, eta: rule(w, P @ g, eta)


def preconditioner(X: Floats, gamma: float) -> Floats:
    r"""Return the matrix $P$ that undoes the features' correlation.

    $$ P = (S + D)^{-1}, \quad S = \frac{1}{\ell} X^\top X, \quad
    D_{jj} = 0.001\, S_{jj} + [j > 0] \frac{1 + 20 \gamma}{\ell} \tag{3.15} $$

    Source: not in the thesis.
    """
    S = X.T @ X / len(X)
    # D bounds the step along directions in which only the penalty acts.
    D = 0.001 * np.diag(S)
    D[1:] += (1 + 20 * gamma) / len(X)
    return np.asarray(np.linalg.inv(S + np.diag(D)))


def checked(rule: StepRule) -> StepRule:
    """Let a rule of the user's own change its `w` in place, and refuse other shapes."""

    def step(w: Floats, g: Floats, eta: float) -> Floats:
        moved = np.array(rule(w.copy(), g, eta), dtype=np.float64)
        if moved.shape != w.shape:
            raise ValueError(f"step must return the next weights, of shape {w.shape}.")
        return moved

    return step


def unit_rate(X: Floats, P: Floats | None, batch_size: int, cautious: bool) -> float:
    """Return the η at which a step changes a score by about 1, if |L′| is 1.

    A step changes the score of x by η L′ times the batch's mean of ⟨x, P xᵢ⟩. The
    object's own term is its leverage ⟨x, Px⟩; the others add up to at most the largest
    eigenvalue of PS. A `cautious` step allows for the greatest leverage, not the mean.
    """
    # The mean leverage is the trace of PS, which also bounds its eigenvalues.
    if P is None:
        own = others = np.vdot(X, X) / len(X)
    else:  # PS is nearly the identity
        own, others = X.shape[1], 1
    if cautious:
        own = np.einsum("ij,ij->i", X, X if P is None else X @ P).max()
    return float(1 / (others + own / batch_size))
