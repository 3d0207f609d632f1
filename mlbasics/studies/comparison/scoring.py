"""Judge the answers on the test rows."""

import math

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.core.risk import error_rate


def accuracy(predicted: Ints, y: Ints) -> float:
    r"""Return the share of the $m$ test rows that are answered correctly.

    $$ A(a) = \frac{1}{m} \sum_{i=1}^{m} [a(u_i) = y_i] \tag{6.4a} $$

    Source: thesis, appendices 1-3.
    """
    return 1 - error_rate(predicted, y)


def majority_class(y: Ints) -> int:
    r"""Return the answer of the baseline, which looks at no feature.

    $$ a_0 = \operatorname*{argmax}_{y \in Y} \sum_{i=1}^{\ell} [y_i = y] \tag{6.4b} $$

    Source: not in the thesis.
    """
    return int(np.bincount(y).argmax())


def standard_error(share: float, rows: int) -> float:
    r"""Estimate how far an accuracy would move on other test rows of the same number.

    $$ s = \sqrt{A (1 - A) / m} \tag{6.4c} $$

    Source: not in the thesis.
    """
    return math.sqrt(share * (1 - share) / rows)
