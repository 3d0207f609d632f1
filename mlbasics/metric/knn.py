"""The k nearest neighbours."""

from dataclasses import dataclass
from typing import Self

from numpy.typing import ArrayLike

from mlbasics.metric.classifier import NearestVote
from mlbasics.metric.loo import knn_curve, largest_k
from mlbasics.metric.settings import by_loo, check_k
from mlbasics.metric.weights import RankWeightsLike, knn_weight, resolve_rank_weights
from mlbasics.search.distances import Metric


@dataclass(eq=False, repr=False)
class KNNClassifier(NearestVote):
    """Classify by a vote of the k nearest training objects.

    Args:
        k: The number of neighbours, or `"loo"` to choose it by leave-one-out.
        rank_weights: `None` for equal votes, `"linear"`, `"geometric"` (q = 0.8),
            another ratio q, a list with a weight per rank, or a function `w(i, k)`.
        metric: The distance, as for `MetricClassifier`.
        ties: `"share"` or `"first"`, as for `MetricClassifier`.
        max_k: The largest k that `"loo"` tries; by default 50, or ℓ − 1 if less.
        search: `"auto"` or `"plain"`, as for `MetricClassifier`.

    Attributes:
        k_: The number of neighbours in use.
        loo_: The leave-one-out curve, if `k="loo"`.
    """

    k: int | str = 5
    rank_weights: RankWeightsLike = None
    metric: str | Metric = "euclidean"
    ties: str = "share"
    max_k: int | None = None
    search: str = "auto"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        size = self._remember(X, y, self.ties)
        choose = by_loo("k", self.k)
        self.k_ = largest_k(self.max_k, size - 1) if choose else check_k(self.k, size)
        w = resolve_rank_weights(self.rank_weights, self.k_)
        if choose:
            self.loo_ = knn_curve(self.index_, self.k_, w)
            self.k_ = self.loo_.best
        self.weight_ = knn_weight(self.k_, w)
        return self
