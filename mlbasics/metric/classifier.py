"""The general metric classifier: neighbours vote, each with a weight w(i, u).

For m queries, `i` holds the ranks 1, …, k and `rho` the neighbours' distances, of shape
(m, k). `Y`, of shape (m, k, classes), holds the brackets [y_u^(i) = y]; where several
objects are equally near, each class's share of them. k is ℓ, unless the later ranks
have no weight. `predict` answers with the argmax of `class_scores`.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core import margins
from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.core.estimator import Classifier
from mlbasics.core.parameters import check_choice, resolve
from mlbasics.fast.neighbours.blocks import thread_count
from mlbasics.fast.neighbours.index import Index, Queries
from mlbasics.fast.neighbours.measuring import Distance
from mlbasics.fast.neighbours.trials import Weight, ranks_needed
from mlbasics.metric.checks import check_k, check_progress, check_weights
from mlbasics.metric.distances import Metric, resolve_metric


def gamma(w: Floats, Y: Floats) -> Floats:
    r"""Add up the weights of each class's neighbours. The heaviest class wins.

    $$ \Gamma_y(u) = \sum_{i=1}^{\ell} [y_u^{(i)} = y]\, w(i, u), \qquad
    a(u) = \operatorname*{argmax}_{y \in Y} \Gamma_y(u) \tag{2.2} $$

    Source: thesis §2.
    """
    # For each query, its row of k weights times its k × C table of brackets.
    # The answer a(u) is the argmax of its row of the result.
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
    w = check_weights("weight", weight(i, rho), rho.shape)  # spread to a row per query
    return gamma(w, Y)


def level(Gamma: Floats) -> Floats:
    """Raise to the best score any that only rounding keeps below it: 1 + 2/3 is 5/3.

    `argmax` then gives every tie to the first of its classes.
    """
    by_class = np.moveaxis(Gamma, -1, 0).copy()  # NumPy is slow along a short axis
    best = by_class.max(axis=0)
    np.copyto(by_class, best, where=by_class >= best - 1e-12 * np.abs(best))
    return np.moveaxis(by_class, 0, -1)


class NeighbourClassifier(Classifier):
    """What all metric classifiers share: they keep the sample, and score classes by Γ.

    Unless a classifier has a `_gamma` of its own, its `ranks_` nearest objects vote
    with the weight `weight_`.
    """

    metric: str | Metric
    search: str
    n_jobs: int | None
    weight_: Weight
    ranks_: int

    def _gamma(self, queries: Queries) -> Floats:
        # The search measures and sorts, and hands `rho` and `Y` to the vote.
        return self.index_.nearest(queries, self.ranks_, partial(vote, self.weight_))

    def gamma(self, X: ArrayLike) -> Floats:
        """Return Γ exactly as the formula has it, of shape (m, classes)."""
        return self._gamma(self._queries(X))

    def class_scores(self, X: ArrayLike) -> Floats:
        """Return Γ, made fit to decide by.

        Where Γ is 0 for every class, the nearest objects vote instead. Where Gaussian
        weights underflow, they are taken relative to the greatest.
        """
        queries = self._queries(X)
        Gamma = self._scores(queries)
        if (empty := np.flatnonzero(~Gamma.any(axis=1))).size:
            Gamma[empty] = self._if_empty(queries[empty])
        return level(Gamma)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return each class's share of the total weight."""
        scores = self.class_scores(X)
        scores /= scores.sum(axis=1, keepdims=True)
        return scores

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
        k = check_k(k, len(self.index_))
        both = self.index_.nearest(queries, k, lambda *two: np.dstack(two), rows=True)
        return both[..., 0], both[..., 1].astype(np.intp)

    def _scores(self, queries: Queries) -> Floats:
        """Return Γ, or a multiple of it where Γ itself would underflow."""
        return self._gamma(queries)

    def _if_empty(self, queries: Queries) -> Floats:
        """Score the queries for which nothing has a weight."""
        return self._vote(queries, nearest_neighbour, 1)

    def _vote(self, queries: Queries, weight: Weight, k: int) -> Floats:
        """Return Γ for a weight that, unless it is edited, ends at rank k."""
        k = ranks_needed(weight, k, len(self.index_))
        return self.index_.nearest(queries, k, partial(vote, weight))

    def _radius(self) -> float:
        """Return a distance beyond which no object has a vote."""
        return np.inf

    def _remember(self, X: Floats, y: Ints, ties: str = "share") -> int:
        """Keep a checked sample as `index_`, and return its size ℓ."""
        check_choice("ties", ties, ["share", "first"])
        check_choice("search", self.search, ["auto", "plain"])
        check_progress(getattr(self, "progress", None))
        thread_count(self.n_jobs)
        metric = resolve_metric(self.metric, X)
        if self.search == "plain":  # the bare function, with no claim about its kind
            metric = Distance(metric.function)
        self.index_ = Index(X, y, len(self.classes_), metric, shared=ties == "share")
        return len(X)

    def _queries(self, X: ArrayLike) -> Queries:
        return Queries(self._query_features(X), n_jobs=self.n_jobs)

    def _left_out(self, groups: Ints | None = None) -> Queries:
        """Return the training objects as queries, each hidden from its own search."""
        X = self.index_.objects()
        return Queries(X, np.arange(len(X)), groups, self.n_jobs)


@dataclass(eq=False, repr=False)
class MetricClassifier(NeighbourClassifier):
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
            self.k_ = ranks_needed(self.weight_, 1, size)  # 1, unless (2.3) is edited
        self.ranks_ = self.k_
        return self
