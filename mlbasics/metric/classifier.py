"""The general metric classifier: neighbours vote, each with a weight w(i, u).

For m queries, `i` holds the ranks 1, …, k and `rho` the neighbours' distances, of shape
(m, k). `Y`, of shape (m, k, classes), holds the brackets [y_u^(i) = y].
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlbasics.core import margins
from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.core.estimator import Classifier
from mlbasics.core.parameters import check_choice, resolve
from mlbasics.fast.neighbours.blocks import thread_count
from mlbasics.fast.neighbours.index import Queries
from mlbasics.metric.checks import check_k, check_weights
from mlbasics.metric.distances import Metric, resolve_metric
from mlbasics.metric.neighbours import Sample

Weight: TypeAlias = Callable[[Ints, Floats], NDArray[Any]]
"""w(i, u), from `i` and `rho`; of shape (m, k), or (k,) if all queries share it."""


def gamma(w: Floats, Y: Floats) -> Floats:
    r"""Add up the weights of each class's neighbours. The heaviest class wins.

    $$ \Gamma_y(u) = \sum_{i=1}^{\ell} [y_u^{(i)} = y]\, w(i, u), \qquad
    a(u) = \operatorname*{argmax}_{y \in Y} \Gamma_y(u) \tag{2.2} $$

    Source: thesis §2.
    """
    # For each query, its row of k weights times its k × C table of brackets.
    return (w[:, None, :] @ Y)[:, 0]


def nearest_neighbour(i: Ints, rho: Floats) -> Bools:
    r"""Listen to the nearest object alone.

    $$ w(i, u) = [i = 1] \tag{2.3} $$

    Source: thesis §2.1.
    """
    return np.equal(i, 1)


@np.errstate(all="ignore")  # `check_weights` names the cause
def vote(weight: Weight, rho: Floats, Y: Floats) -> Floats:
    """Weigh the neighbours, and return Γ of shape (m, classes)."""
    i = np.arange(1, rho.shape[1] + 1)
    return gamma(check_weights("weight", weight(i, rho), rho.shape), Y)


def level(Gamma: Floats) -> Floats:
    """Raise to the best score any that only rounding keeps below it: 1 + 2/3 is 5/3.

    `argmax` then gives every tie to the first of its classes.
    """
    Gamma = np.asfortranarray(Gamma)  # NumPy is slow along a short last axis
    best = Gamma.max(axis=-1, keepdims=True)
    return np.where(Gamma >= best - 1e-12 * np.abs(best), best, Gamma)


@np.errstate(all="ignore")
def ranks_needed(weight: Weight, k: int, size: int) -> int:
    """Return k if a trial shows that the weight ignores later ranks; else `size`."""
    i = np.arange(1, min(4 * k + 64, size) + 1)
    rho = np.sqrt(i)[None]
    w = np.broadcast_to(weight(i, rho), rho.shape)
    try:
        same = (weight(i[:k], rho[:, :k]) == w[:, :k]).all()
    except IndexError:
        same = False
    return k if same and not w[:, k:].any() else size


def nearest_vote(sample: Sample, queries: Queries) -> Floats:
    """Return Γ of the nearest neighbour rule."""
    k = ranks_needed(nearest_neighbour, 1, len(sample))
    return sample.nearest(queries, k, partial(vote, nearest_neighbour))


class NeighbourClassifier(Classifier):
    """A classifier that keeps its sample and scores each class by Γ."""

    metric: str | Metric
    search: str
    n_jobs: int | None
    index_: Sample

    def gamma(self, X: ArrayLike) -> Floats:
        """Return Γ exactly as the formula has it, of shape (m, classes)."""
        return self._gamma(self._queries(X))

    def class_scores(self, X: ArrayLike) -> Floats:
        """Return Γ, made fit to decide by.

        Where Γ is 0 for every class, the nearest objects vote instead. Where Gaussian
        weights underflow, they are taken relative to the greatest.
        """
        return level(self._scores(self._queries(X)))

    def loo_gamma(self) -> Floats:
        """Return Γ at each training object, with that object left out.

        What was learned, such as k, h or the other objects' charges, stays as it is.
        """
        self._check_fitted()
        return self._gamma(self._left_out())

    def loo_margins(self) -> Floats:
        """Return the margin of each training object, with that object left out."""
        return margins.class_margins(level(self.loo_gamma()), self.index_.y)

    def neighbours(self, X: ArrayLike, k: int) -> tuple[Floats, Ints]:
        """Return the distances and the rows of the k nearest training objects.

        Both have the shape (m, k). Among equally near objects the earlier row is first.
        """
        queries = self._queries(X)
        return self.index_.nearest_rows(queries, check_k(k, len(self.index_)))

    @abstractmethod
    def _gamma(self, queries: Queries) -> Floats:
        """Return Γ for each query and class."""

    def _scores(self, queries: Queries) -> Floats:
        """Return Γ, or what stands in for it where it cannot decide."""
        return self._gamma(queries)

    def _remember(self, X: Floats, y: Ints, ties: str = "share") -> int:
        """Keep a checked sample as `index_`, and return its size ℓ."""
        check_choice("ties", ties, ["share", "first"])
        check_choice("search", self.search, ["auto", "plain"])
        thread_count(self.n_jobs)
        distance, classes = resolve_metric(self.metric, X), len(self.classes_)
        fast, shared = self.search == "auto", ties == "share"
        self.index_ = Sample(X, y, classes, distance, fast, shared)
        return len(X)

    def _queries(self, X: ArrayLike) -> Queries:
        return Queries(self._query_features(X), n_jobs=self.n_jobs)

    def _left_out(self, **more: Any) -> Queries:
        """Return the training objects as queries, each hidden from its own search."""
        X = self.index_.objects()
        return Queries(X, np.arange(len(X)), n_jobs=self.n_jobs, **more)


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
            scores[empty] = self._if_empty(queries[empty])
        return scores

    def _votes(self, queries: Queries) -> Floats:
        """Return Γ, or a multiple of it where Γ itself would underflow."""
        return self._gamma(queries)

    def _if_empty(self, queries: Queries) -> Floats:
        """Score the queries for which nothing has a weight."""
        return nearest_vote(self.index_, queries)


class RankVote(WeightedVote):
    """A vote with the weight `weight_`, which is shown the `ranks_` nearest objects."""

    weight_: Weight
    ranks_: int

    def _gamma(self, queries: Queries) -> Floats:
        return self.index_.nearest(queries, self.ranks_, partial(vote, self.weight_))


@dataclass(eq=False, repr=False)
class MetricClassifier(RankVote):
    """Classify by the neighbours' votes [@2.2], with any weight w(i, u).

    Args:
        weight: `"nearest"` for the nearest neighbour [@2.3], or a function
            `weight(i, rho)`. It is given the ranks 1, …, k and the sorted distances of
            m queries, of shape (m, k), and returns weights of shape (k,) or (m, k).
        metric: The distance: `"euclidean"` [@2.1a], `"manhattan"` [@2.1b],
            `Minkowski(p)` [@2.1c], `"chebyshev"` [@2.1d], `"cosine"` [@2.1e], or a
            function `metric(u, x)` of two vectors. One that reduces with `axis=-1` is
            called on whole blocks, which is far faster.
        k: How many neighbours the weight is shown; by default all ℓ. Where later
            ranks have no weight, setting it spares sorting the whole sample.
        ties: `"share"` lets equally near objects share their ranks [@2.15], so the
            order of the rows does not matter. `"first"` ranks the earlier row first.
        search: `"auto"`, or `"plain"` to measure every distance. Both find the same.
        n_jobs: How many threads search; −1 is one for each core. It changes no answer.

    Attributes:
        k_: The number of neighbours that the weight is shown.
        weight_: The weight, as a function of `i` and `rho`.
        classes_: The classes, in the order of the columns of Γ.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
    """

    weight: str | Weight = "nearest"
    metric: str | Metric = "euclidean"
    k: int | None = None
    ties: str = "share"
    search: str = "auto"
    n_jobs: int | None = -1

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        size = self._remember(*self._training_sample(X, y), self.ties)
        named: dict[str, Weight] = {"nearest": nearest_neighbour}
        self.weight_ = resolve("weight", self.weight, named, "a function of i and rho")
        self.k_ = size if self.k is None else check_k(self.k, size)
        if self.k is None and self.weight_ is nearest_neighbour:
            self.k_ = ranks_needed(self.weight_, 1, size)
        self.ranks_ = self.k_
        return self
