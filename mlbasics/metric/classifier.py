"""The general metric classifier: neighbours vote, each with a weight w(i, u)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.core.parameters import resolve
from mlbasics.metric.base import NeighbourClassifier
from mlbasics.metric.settings import check_k, check_weights
from mlbasics.metric.ties import shared_sum
from mlbasics.search.distances import Metric
from mlbasics.search.index import Index
from mlbasics.search.neighbours import Neighbours, Queries

Weight: TypeAlias = Callable[[Ints, Floats], NDArray[Any]]
"""w(i, u), from the ranks i = 1, …, k and the sorted distances, of shape (m, k)."""


@np.errstate(divide="ignore", invalid="ignore")  # `check_weights` names the cause
def gamma(neighbours: Neighbours, weight: Weight) -> Floats:
    r"""Add up the weights of each class's neighbours. The heaviest class wins.

    $$ \Gamma_y(u) = \sum_{i=1}^{\ell} [y_u^{(i)} = y]\, w(i, u), \qquad
    a(u) = \operatorname*{argmax}_{y \in Y} \Gamma_y(u) \tag{2.2} $$

    Source: thesis §2.
    """
    i, rho = neighbours.ranks, neighbours.distances
    w = check_weights("weight", weight(i, rho), rho.shape)
    return shared_sum(neighbours, w)


def nearest_neighbour(i: Ints, rho: Floats) -> Bools:
    r"""Listen to the nearest object alone.

    $$ w(i, u) = [i = 1] \tag{2.3} $$

    Source: thesis §2.1.
    """
    return np.equal(i, 1)


def vote(index: Index, queries: Queries, weight: Weight, k: int) -> Floats:
    """Return Γ for a weight that needs no more than the k nearest objects."""
    return index.nearest(queries, k, lambda neighbours: gamma(neighbours, weight))


class WeightedVote(NeighbourClassifier):
    """A metric classifier whose Γ is a sum of non-negative weights."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return each class's share of the total weight."""
        scores = self.class_scores(X)
        scores /= scores.sum(axis=1, keepdims=True)
        return scores

    def _scores(self, queries: Queries) -> Floats:
        scores = self._votes(queries)
        if (empty := np.flatnonzero(~scores.any(axis=1))).size:
            scores[empty] = self._empty_window(queries[empty])
        return scores

    def _votes(self, queries: Queries) -> Floats:
        """Return Γ, or a multiple of it where Γ itself would underflow."""
        return self._gamma(queries)

    def _empty_window(self, queries: Queries) -> Floats:
        """Score the queries for which nothing has a weight."""
        return vote(self.index_, queries, nearest_neighbour, 1)


class NearestVote(WeightedVote):
    """A weighted vote in which only the `k_` nearest objects have a say."""

    weight_: Weight
    k_: int

    def _gamma(self, queries: Queries) -> Floats:
        return vote(self.index_, queries, self.weight_, self.k_)

    def _horizons(self, queries: Queries) -> Floats | float:
        return self.index_.kth_distance(queries, self.k_)


@dataclass(eq=False, repr=False)
class MetricClassifier(NearestVote):
    """Classify by the neighbours' votes, with any weight w(i, u).

    Args:
        weight: `"nearest"`, or a function `weight(i, rho)`. It is given the ranks
            1, …, k and the sorted distances of m queries, of shape (m, k), and returns
            non-negative weights of shape (k,) or (m, k).
        metric: `"euclidean"`, `"manhattan"`, `"chebyshev"`, `"cosine"`, `Minkowski(p)`,
            or a function `metric(u, x)` of two vectors. One that reduces with
            `axis=-1` is called on whole blocks, which is far faster.
        k: How many neighbours the weight is shown; by default all ℓ. Where later
            ranks have no weight, setting it spares sorting the whole sample.
        ties: `"share"` lets equally near objects share their ranks, so the order of
            the rows does not matter. `"first"` ranks the earlier row first.
        search: `"auto"`, or `"plain"` to measure every distance. Both find the same.
    """

    weight: str | Weight = "nearest"
    metric: str | Metric = "euclidean"
    k: int | None = None
    ties: str = "share"
    search: str = "auto"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        size = self._remember(X, y, self.ties)
        named: dict[str, Weight] = {"nearest": nearest_neighbour}
        self.weight_ = resolve("weight", self.weight, named, "a function of i and rho")
        needed = 1 if self.weight_ is nearest_neighbour else size
        self.k_ = needed if self.k is None else check_k(self.k, size)
        return self
