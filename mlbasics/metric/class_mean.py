"""The class whose own k nearest objects are the nearest on average."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours.index import Queries
from mlbasics.metric.checks import check_k
from mlbasics.metric.classifier import NeighbourClassifier
from mlbasics.metric.distances import Metric


def class_mean_gamma(rho: Floats) -> Floats:
    r"""Average the distances to the k nearest objects $x_{u,y}^{(i)}$ of one class.

    $$ \Gamma_y(u) = -\frac{1}{k} \sum_{i=1}^{k} \rho(u, x_{u,y}^{(i)}) \tag{2.6} $$

    The minus sign makes the nearest class the one with the greatest Γ.

    Source: thesis §2.2.
    """
    Gamma: Floats = -rho.mean(axis=1)
    return Gamma


@dataclass(eq=False, repr=False)
class ClassMeanDistanceClassifier(NeighbourClassifier):
    """Classify by the least mean distance [@2.6] to a class's own k nearest objects.

    Args:
        k: The number of objects taken from each class, or all of a smaller class.
        metric: The distance: `"euclidean"` [@2.1a], `"manhattan"` [@2.1b],
            `Minkowski(p)` [@2.1c], `"chebyshev"` [@2.1d], `"cosine"` [@2.1e], or a
            function `metric(u, x)`.
        search: `"auto"`, or `"plain"` to measure every distance. Both find the same.
        n_jobs: How many threads search; −1 is one for each core. It changes no answer.

    Attributes:
        k_: The number of objects taken from each class.
        classes_: The classes, in the order of the columns of Γ.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
    """

    k: int = 5
    metric: str | Metric = "euclidean"
    search: str = "auto"
    n_jobs: int | None = -1

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.k_ = check_k(self.k, self._remember(*self._training_sample(X, y)))
        return self

    def _gamma(self, queries: Queries) -> Floats:
        Gamma = np.full((len(queries), len(self.classes_)), -np.inf)
        for y, (rows, members) in self.index_.by_class.items():
            # A training object is left out of its own class, unless it is all of it.
            own = np.full(len(queries), -1) if queries.own is None else queries.own
            inside = np.isin(own, rows)
            asked: list[tuple[Ints, Ints | None]] = [(np.flatnonzero(~inside), None)]
            if len(rows) > 1:
                asked.append(
                    (np.flatnonzero(inside), np.searchsorted(rows, own[inside]))
                )
            for which, places in asked:
                if len(which):
                    Gamma[which, y] = members.nearest(
                        replace(queries[which], own=places),
                        self.k_,
                        lambda rho, Y: class_mean_gamma(rho),
                    )
        return Gamma
