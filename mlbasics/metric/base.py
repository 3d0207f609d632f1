"""What all metric classifiers share: from Γ to scores, probabilities and margins."""

from abc import abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints
from mlbasics.core.estimator import Classifier
from mlbasics.core.margins import class_margins
from mlbasics.metric.settings import build_index, check_k
from mlbasics.metric.ties import level
from mlbasics.search.distances import Metric
from mlbasics.search.index import Index
from mlbasics.search.neighbours import Queries


class NeighbourClassifier(Classifier):
    """A classifier that keeps its sample and scores each class by Γ."""

    metric: str | Metric
    search: str
    index_: Index

    @abstractmethod
    def _gamma(self, queries: Queries) -> Floats:
        """Return Γ for each query and class."""

    def gamma(self, X: ArrayLike) -> Floats:
        """Return Γ exactly as the formula has it, of shape (m, classes)."""
        return self._gamma(Queries(self._query_features(X)))

    def class_scores(self, X: ArrayLike) -> Floats:
        """Return Γ, made fit to decide by.

        Where Γ is 0 for every class, the nearest objects vote instead. Where Gaussian
        weights underflow, they are taken relative to the greatest.
        """
        return level(self._scores(Queries(self._query_features(X))))

    def loo_gamma(self) -> Floats:
        """Return Γ at each training object, with that object left out.

        What was learned, such as k, h or the other objects' charges, stays as it is.
        """
        self._check_fitted()
        return self._gamma(self.index_.left_out())

    def loo_margins(self) -> Floats:
        """Return the margin of each training object, with that object left out."""
        return class_margins(level(self.loo_gamma()), self.index_.y)

    def neighbours(self, X: ArrayLike, k: int) -> tuple[Floats, Ints]:
        """Return the distances and the rows of the k nearest training objects.

        Both have the shape (m, k). Among equally near objects the earlier row is first.
        """
        queries = Queries(self._query_features(X))
        found = self.index_.by_row().nearest(
            queries,
            check_k(k, len(self.index_)),
            lambda near: np.stack([near.distances, near.rows], axis=1),
        )
        return found[:, 0], found[:, 1].astype(np.intp)

    def _scores(self, queries: Queries) -> Floats:
        """Return Γ, or what stands in for it where it cannot decide."""
        return self._gamma(queries)

    def _horizons(self, queries: Queries) -> Floats | float:
        """Return the distance beyond which a new object cannot change a query's Γ."""
        return np.inf

    def _remember(self, X: ArrayLike, y: ArrayLike, ties: str = "share") -> int:
        """Check the sample, keep it as `index_`, and return its size ℓ."""
        X, codes = self._training_sample(X, y)
        classes = len(self.classes_)
        self.index_ = build_index(X, codes, classes, self.metric, self.search, ties)
        return len(X)
