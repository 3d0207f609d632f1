"""Weights that depend on a neighbour's rank alone."""

from collections.abc import Callable, Sequence
from functools import partial
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.core.checks import as_numbers
from mlbasics.core.parameters import check_number, resolve
from mlbasics.metric.settings import check_weights, for_arrays

RankWeights: TypeAlias = Callable[[Ints, int], Floats]
"""w_i, from the ranks i = 1, …, k and from k."""

RankWeightsLike: TypeAlias = str | float | Sequence[float] | Floats | RankWeights | None


def k_nearest(i: Ints, rho: Floats, k: int) -> Bools:
    r"""Give one vote to each of the k nearest objects.

    $$ w(i, u) = [i \le k] \tag{2.4} $$

    Source: thesis §2.2.
    """
    return i <= k


def ranked(i: Ints, rho: Floats, k: int, w: RankWeights) -> Floats:
    r"""Give the k nearest objects votes that fall with their rank.

    $$ w(i, u) = [i \le k]\, w_i \tag{2.7a} $$

    Source: thesis §2.2.
    """
    weights = np.zeros(len(i))
    weights[:k] = check_weights("rank_weights", w(i[:k], k), i[:k].shape)
    return weights


def linear(i: Ints, k: int) -> Floats:
    r"""Fall in equal steps. Classes can still tie: 1 + 4 = 2 + 3.

    $$ w_i = \frac{k + 1 - i}{k} \tag{2.7b} $$

    Source: thesis §2.2.
    """
    return (k + 1 - i) / k


def geometric(i: Ints, k: int, q: float = 0.8) -> Floats:
    r"""Fall by the same factor at each rank.

    $$ w_i = q^i, \quad 0 < q < 1 \tag{2.7c} $$

    Source: thesis §2.2 asks for a sequence that is not linear.
    """
    return np.power(q, i, dtype=np.float64)


RANK_WEIGHTS: dict[str, RankWeights] = {"linear": linear, "geometric": geometric}


def knn_weight(k: int, w: RankWeights | None) -> Callable[[Ints, Floats], Any]:
    """Return w(i, u) for k neighbours, with the rank weights `w` if there are any."""
    return partial(k_nearest, k=k) if w is None else partial(ranked, k=k, w=w)


def resolve_rank_weights(value: RankWeightsLike, k: int) -> RankWeights | None:
    """Turn the parameter `rank_weights` into a function that serves up to k ranks."""
    if value is None:
        return None
    if isinstance(value, Real):
        return partial(geometric, q=check_number("rank_weights", value, most=1))
    if isinstance(value, list | tuple | np.ndarray):
        listed = as_numbers(value, "rank_weights").copy()
        if listed.ndim != 1 or len(listed) < k or listed.min() < 0:
            raise ValueError(
                f"rank_weights must list a weight of at least 0 for each of {k} ranks."
            )
        return partial(_listed, weights=listed)
    own = "a ratio q, a list of weights or a function of i and k"
    function = resolve("rank_weights", value, RANK_WEIGHTS, own)
    return for_arrays(function, None, np.arange(1, k + 1), np.array(k))


def _listed(i: Ints, k: int, weights: Floats) -> Floats:
    return weights[i - 1]
