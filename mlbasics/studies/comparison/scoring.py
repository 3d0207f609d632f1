"""Judge the answers on the test rows."""

import math
from typing import Any

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.core.risk import error_rate

MEASURES = ("accuracy", "balanced")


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


def standard_error(share: float, rows: float) -> float:
    r"""Estimate how far an accuracy would move on other test rows of the same number.

    $$ s = \sqrt{A (1 - A) / m} \tag{6.4c} $$

    Source: not in the thesis.
    """
    return math.sqrt(share * (1 - share) / rows)


def balanced_accuracy(predicted: Ints, y: Ints) -> float:
    r"""Average over the classes the share of each one's $m_y$ rows that are right.

    $$ B(a) = \frac{1}{|Y|} \sum_{y \in Y} \frac{1}{m_y} \sum_{i:\, y_i = y}
    [a(u_i) = y] \tag{6.4d} $$

    Source: not in the thesis.
    """
    return float(np.mean([np.mean(predicted[y == c] == c) for c in np.unique(y)]))


def balanced_answers(P: Floats, p: Floats) -> Ints:
    r"""Answer with the class whose probability is furthest above its share $p_y$.

    $$ a(u) = \operatorname*{argmax}_{y \in Y} \frac{P(y \mid u)}{p_y} \tag{6.4e} $$

    Source: not in the thesis.
    """
    answers: Ints = np.argmax(P / p, axis=1)
    return answers


def answers(model: Any, U: Floats, learned: Ints, balanced: bool) -> Ints:
    """Return the classes of `U` by a model that was fitted to the classes `learned`."""
    if not balanced:
        return np.asarray(model.predict(U))
    classes, sizes = np.unique(learned, return_counts=True)
    return classes[balanced_answers(model.predict_proba(U), sizes / len(learned))]


def grouped_error(deviations: Floats, groups: Ints) -> float:
    r"""Estimate the error of a mean from its rows' deviations $d_i$, added by group.

    $$ s^2 = \frac{1}{m^2} \sum_{G} \left(\sum_{i \in G} d_i\right)^2 \tag{6.5c} $$

    Source: not in the thesis.
    """
    sums = np.bincount(groups, deviations)
    return math.sqrt(np.sum(sums**2)) / len(deviations)


def measured(
    predicted: Ints, y: Ints, balanced: bool, groups: Ints | None
) -> tuple[float, float]:
    """Return the accuracy, plain or balanced, and its standard error."""
    right = (predicted == y).astype(np.float64)
    if balanced:
        recall = np.bincount(y, right) / np.bincount(y).clip(1)
        share, d = (
            balanced_accuracy(predicted, y),
            class_weights(y)[y] * (right - recall[y]),
        )
        error = grouped_error(d, np.arange(len(y)))
    else:
        share = accuracy(predicted, y)
        d, error = right - share, standard_error(share, len(y))
    # A few groups can agree by luck, so the error is never less than without them.
    return share, error if groups is None else max(error, grouped_error(d, groups))


def class_weights(y: Ints) -> Floats:
    """Return the weight of a row of each class that makes all classes weigh alike."""
    sizes = np.bincount(y)
    weights: Floats = len(y) / (np.count_nonzero(sizes) * sizes.clip(1))
    return weights


def is_unequal(y: Ints) -> bool:
    """Tell whether a model could ignore a class and lose next to no accuracy.

    So it is if one class has five rows in six, or if a class of ten rows or more is
    ten times smaller than the next.
    """
    sizes = np.sort(np.bincount(y))
    gap = (sizes[:-1] >= 10) & (sizes[1:] >= 10 * sizes[:-1])
    return bool(6 * sizes[-1] >= 5 * len(y) or gap.any())
