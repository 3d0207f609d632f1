"""Empirical risk, and learning as its minimisation."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Labels

Algorithm = TypeVar("Algorithm")


def empirical_risk(losses: Floats | Bools) -> float:
    r"""Average an algorithm's losses over a sample.

    $$ Q(a, X^\ell) = \frac{1}{\ell} \sum_{i=1}^{\ell} L(a, x_i) \tag{1.1a} $$

    Source: thesis §1.
    """
    return float(np.mean(losses))


def error_rate(predicted: Labels, y: Labels) -> float:
    r"""Return the risk of a classifier that pays 1 for each wrong answer.

    $$ L(a, x_i) = [a(x_i) \ne y_i] \tag{1.1b} $$

    Source: thesis §3.
    """
    return empirical_risk(predicted != y)


def minimise_risk(
    algorithms: Iterable[Algorithm], risk: Callable[[Algorithm], float]
) -> Algorithm:
    r"""Choose the algorithm of least risk; among equals, the first.

    $$ \mu(X^\ell) = \operatorname*{argmin}_{a \in A} Q(a, X^\ell) \tag{1.2a} $$

    Source: thesis §1.
    """
    return min(algorithms, key=risk)
