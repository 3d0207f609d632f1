"""Join many algorithms into one: score with each, combine the scores, then decide."""

from collections.abc import Callable

import numpy as np

from mlbasics.core.arrays import Floats, Ints, Labels, Targets
from mlbasics.core.losses import Loss


def compose(
    answers: Floats,
    correct: Callable[[Floats], Floats],
    decide: Callable[[Floats], Ints],
) -> Ints:
    r"""Combine the base algorithms' answers by $F$, and turn that into a class by $C$.

    $$ a(x) = C\bigl(F(b_1(x), \dots, b_K(x))\bigr) \tag{4.1a} $$

    Source: thesis §4.1.
    """
    return decide(correct(answers))


def simple_vote(answers: Floats) -> Floats:
    r"""Give every base algorithm the same say.

    $$ F(b_1, \dots, b_K) = \frac{1}{K} \sum_{k=1}^{K} b_k \tag{4.1b} $$

    Source: thesis §4.
    """
    mean: Floats = np.mean(answers, axis=0)
    return mean


def weighted_vote(answers: Floats, alphas: Floats) -> Floats:
    r"""Give each base algorithm a weight of its own.

    $$ F(b_1, \dots, b_K) = \sum_{k=1}^{K} \alpha_k b_k \tag{4.1c} $$

    Source: thesis §4.1.
    """
    total: Floats = np.einsum("k,k...->...", alphas, answers)
    return total


def best_class(scores: Floats) -> Ints:
    r"""Answer with the class that the weighted vote scores highest.

    $$ a(x) = \operatorname*{argmax}_{y \in Y}
    \sum_{k=1}^{K} \alpha_k b_{k,y}(x) \tag{4.2} $$

    Source: thesis §4.2.
    """
    best: Ints = scores.argmax(axis=1)
    return best


def error_count(predicted: Labels, y: Labels) -> Ints:
    r"""Count the objects that a composition of $K$ algorithms gets wrong.

    $$ Q_K = \sum_{i=1}^{\ell} [\, a(x_i) \ne y_i \,] \tag{4.3a} $$

    Source: thesis §4.2.
    """
    errors: Ints = np.count_nonzero(predicted != y, axis=0)
    return errors


def total_loss(loss: Loss, f: Floats, y: Targets) -> float:
    r"""Bound the error count by a sum that has a gradient; `f` is the weighted vote.

    $$ Q_K \le \tilde{Q}_K = \sum_{i=1}^{\ell}
    L\Bigl(\sum_{k=1}^{K} \alpha_k b_k(x_i),\, y_i\Bigr) \tag{4.3b} $$

    Source: thesis §4.2.
    """
    return float(np.sum(loss.value(f, y)))
