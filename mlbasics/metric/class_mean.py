"""The class whose own k nearest objects are the nearest on average."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats
from mlbasics.metric.base import NeighbourClassifier
from mlbasics.metric.settings import check_k
from mlbasics.search.distances import Metric
from mlbasics.search.index import Index
from mlbasics.search.neighbours import Queries


def class_mean_gamma(members: Index, queries: Queries, k: int) -> Floats:
    r"""Average the distances to the k nearest objects $x_{u,y}^{(i)}$ of one class.

    $$ \Gamma_y(u) = -\frac{1}{k} \sum_{i=1}^{k} \rho(u, x_{u,y}^{(i)}) \tag{2.6} $$

    The minus sign makes the nearest class the one with the greatest Γ.

    Source: thesis §2.2.
    """
    return -members.nearest(queries, k, lambda near: near.distances.mean(axis=1))


@dataclass(eq=False, repr=False)
class ClassMeanDistanceClassifier(NeighbourClassifier):
    """Classify by the least mean distance to a class's own k nearest objects.

    Args:
        k: The number of objects taken from each class, or all of a smaller class.
        metric: The distance, as for `MetricClassifier`.
        search: `"auto"` or `"plain"`, as for `MetricClassifier`.
    """

    k: int = 5
    metric: str | Metric = "euclidean"
    search: str = "auto"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.k_ = check_k(self.k, self._remember(X, y))
        return self

    def _gamma(self, queries: Queries) -> Floats:
        scores = np.full((len(queries.points), len(self.classes_)), -np.inf)
        for y, which, members, asked in self.index_.class_by_class(queries):
            scores[which, y] = class_mean_gamma(members, asked, self.k_)
        return scores
