"""Choose k or h by leave-one-out. One search serves every value."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.metric.classifier import Weight, gamma, nearest_neighbour, vote
from mlbasics.metric.curve import Curve
from mlbasics.metric.kernels import Kernel, KernelFunction
from mlbasics.metric.settings import check_k, index_sample
from mlbasics.metric.ties import best_class, class_shares
from mlbasics.metric.weights import (
    RankWeights,
    RankWeightsLike,
    knn_weight,
    resolve_rank_weights,
)
from mlbasics.metric.widths import candidate_widths, check_widths
from mlbasics.metric.windows import narrowing_scores
from mlbasics.search.distances import Metric
from mlbasics.search.index import Index, Rows
from mlbasics.search.neighbours import Neighbours, Queries, Window


def leave_one_out(
    sample: Index,
    classify: Callable[[Queries], tuple[Rows, Rows]],
    parameter: str,
    values: Rows,
) -> Curve:
    r"""Classify each object by all the others, and count the errors for each value.

    $$ \mathrm{LOO}(k, X^\ell) = \sum_{i=1}^{\ell}
    \bigl[a(x_i;\, X^\ell \setminus \{x_i\},\, k) \ne y_i\bigr] \to \min_k
    \tag{2.5} $$

    Source: thesis §2.2.
    """
    answers, empty = classify(sample.left_out())  # each of shape (ℓ, values)
    wrong = answers != sample.y[:, None]
    return Curve(
        parameter,
        values,
        errors=wrong.sum(axis=0),
        empty=empty.sum(axis=0),
        strict_errors=(wrong | empty).sum(axis=0),
        size=len(sample),
    )


def loo_k(
    X: ArrayLike,
    y: ArrayLike,
    max_k: int | None = None,
    *,
    rank_weights: RankWeightsLike = None,
    metric: str | Metric = "euclidean",
    ties: str = "share",
    search: str = "auto",
) -> Curve:
    """Return the leave-one-out errors of `KNNClassifier` for k = 1, …, `max_k`.

    `max_k` is by default 50, or ℓ − 1 if that is less. The other arguments are the
    classifier's.
    """
    index = index_sample(X, y, metric, search, ties)
    max_k = largest_k(max_k, len(index) - 1)
    return knn_curve(index, max_k, resolve_rank_weights(rank_weights, max_k))


def loo_h(
    X: ArrayLike,
    y: ArrayLike,
    widths: ArrayLike | None = None,
    *,
    kernel: str | KernelFunction = "epanechnikov",
    metric: str | Metric = "euclidean",
    search: str = "auto",
) -> Curve:
    """Return the leave-one-out errors of `ParzenClassifier` for each of `widths`.

    By default the widths come from the distances between neighbours. The other
    arguments are the classifier's.
    """
    index = index_sample(X, y, metric, search)
    return width_curve(index, widths, Kernel.resolve(kernel))


def largest_k(max_k: int | None, most: int) -> int:
    """Return the largest k to try, given the most that the sample allows."""
    return check_k(max(min(50, most), 1) if max_k is None else max_k, most, "max_k")


def knn_curve(index: Index, max_k: int, w: RankWeights | None) -> Curve:
    """Count the errors of k nearest neighbours, with the rank weights `w` if any."""
    if w is not None:
        return rank_curve(index, max_k, lambda k: (knn_weight(k, w), nearest_neighbour))

    def answers(neighbours: Neighbours) -> Rows:
        # Γ for k neighbours is Γ for k − 1 and one more vote.
        votes = (shares.cumsum(axis=2) for shares in class_shares(neighbours))
        return np.concatenate([best_class(part, axis=0) for part in votes])

    def classify(objects: Queries) -> tuple[Rows, Rows]:
        found = index.nearest(objects, max_k, answers)
        return found, np.zeros(found.shape, dtype=bool)

    return leave_one_out(index, classify, "k", np.arange(1, max_k + 1))


def rank_curve(
    index: Index,
    max_k: int,
    weights: Callable[[int], tuple[Weight, Weight]],
    spare: int = 0,
) -> Curve:
    """Count the errors of any family of weights.

    Args:
        index: The training sample.
        max_k: The largest k to try.
        weights: Gives for each k the weight, and the weight for an empty window.
        spare: How many neighbours after the k-th the weight looks at.
    """

    def outcome(neighbours: Neighbours, k: int) -> Rows:
        """Return two columns: each query's answer, and whether its window is empty."""
        weight, otherwise = weights(k)
        scores = gamma(neighbours, weight)
        if (empty := ~scores.any(axis=1)).any():
            scores[empty] = gamma(neighbours, otherwise)[empty]
        return np.column_stack([best_class(scores), empty])

    def outcomes(neighbours: Neighbours) -> Rows:
        ks = range(1, max_k + 1)
        return np.dstack([outcome(neighbours.first(k + spare), k) for k in ks])

    def classify(objects: Queries) -> tuple[Rows, Rows]:
        found = index.nearest(objects, max_k + spare, outcomes)
        return found[:, 0], found[:, 1] > 0

    return leave_one_out(index, classify, "k", np.arange(1, max_k + 1))


def width_curve(index: Index, widths: ArrayLike | None, K: Kernel) -> Curve:
    """Count the errors of a Parzen window of each width."""
    if widths is None:
        widths = candidate_widths(index, K)
    hs = check_widths("widths", widths)
    widest_first = np.argsort(-hs)

    def outcomes(window: Window) -> Rows:
        """Return the answers and the empty windows, in the shape (m, 2, widths)."""
        scores = np.stack(list(narrowing_scores(window, hs[widest_first], K)), axis=1)
        found = np.stack([best_class(scores), ~scores.any(axis=2)], axis=1)
        return found[:, :, np.argsort(widest_first)]

    def classify(objects: Queries) -> tuple[Rows, Rows]:
        found = index.within(objects, float(hs.max()) * K.reach, outcomes)
        answers, empty = found[:, 0], found[:, 1] > 0
        if (lonely := np.flatnonzero(empty.any(axis=1))).size:
            nearest = best_class(vote(index, objects[lonely], nearest_neighbour, 1))
            answers[lonely] = np.where(empty[lonely], nearest[:, None], answers[lonely])
        return answers, empty

    return leave_one_out(index, classify, "h", hs)
