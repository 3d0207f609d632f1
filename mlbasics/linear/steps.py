"""How a gradient becomes a move of the weights."""

import numpy as np

from mlbasics.core.arrays import Floats


def gradient_step(w: Floats, g: Floats, rate: float) -> Floats:
    r"""Move against the gradient `g`: the full one, or an estimate from a batch.

    $$ w := w - \eta\, Q'(w), \quad
    Q'(w) = \frac{1}{\ell} \sum_{i=1}^{\ell} L'(M_i)\, x_i y_i \tag{3.7} $$

    Source: thesis §3.1.
    """
    return w - rate * g


def add_momentum(velocity: Floats, g: Floats, momentum: float) -> Floats:
    r"""Keep a share $\mu$ of the last direction; the step then follows $v$.

    $$ v := \mu v + g, \quad w := w - \eta\, v \tag{3.14} $$

    Source: not in the thesis.
    """
    return momentum * velocity + g


def preconditioner(X: Floats, gamma: float) -> Floats:
    r"""Return the matrix $P$ that undoes the features' correlation; steps follow $Pg$.

    $$ P = (S + D)^{-1}, \quad S = \frac{1}{\ell} X^\top X, \quad
    D_{jj} = 0.001\, S_{jj} + [j > 0] \frac{1 + 20 \gamma}{\ell} \tag{3.15} $$

    Source: not in the thesis.
    """
    S = X.T @ X / len(X)
    # D bounds the step along directions in which only the penalty pulls.
    D = 0.001 * np.diag(S)
    D[1:] += (1 + 20 * gamma) / len(X)
    return np.asarray(np.linalg.inv(S + np.diag(D)))


def falling_rates(rate: float, steps: int) -> Floats:
    r"""Let the step fall to zero over the $T$ steps of an epoch, and its noise with it.

    $$ \eta_t = \eta \Bigl(1 - \frac{t}{T}\Bigr), \quad t = 0, \dots, T - 1
    \tag{3.16a} $$

    Source: not in the thesis.
    """
    return np.linspace(rate, 0, steps, endpoint=False)


def adapt_rate(rate: float, before: float, after: float) -> float:
    r"""Lengthen the step after an epoch that lowered the risk; otherwise shorten it.

    $$ \eta := \begin{cases} 1.5\, \eta, & Q \text{ fell} \\
    0.3\, \eta, & \text{otherwise} \end{cases} \tag{3.16b} $$

    Source: not in the thesis.
    """
    return rate * (1.5 if after < before else 0.3)
