"""Turn scores into probabilities, without overflow and without 0/0."""

import numpy as np

from mlbasics.core.arrays import Floats


def softplus(z: Floats) -> Floats:
    """Return ln(1 + eᶻ)."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def sigmoid(z: Floats) -> Floats:
    """Return 1 / (1 + e⁻ᶻ)."""
    # Below −709 the exponential overflows, and the answer is within 1e−307 of 0.
    p: Floats = 1 / (1 + np.exp(np.minimum(-z, 709.0)))
    return p


def softmax(scores: Floats) -> Floats:
    r"""Turn each row of class scores into probabilities.

    $$ p_y = \frac{e^{f_y}}{\sum_c e^{f_c}} \tag{3.3c} $$

    Source: not in the thesis.
    """
    # Subtracting the greatest score changes no ratio and keeps one power equal to 1.
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers
