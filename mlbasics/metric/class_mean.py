"""The class whose own k nearest objects are the nearest on average."""

from dataclasses import dataclass
from typing import Never, Self

from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats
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
        return self.index_.class_distances(queries, self.k_, class_mean_gamma)

    def _if_empty(self, queries: Queries) -> Floats:
        return self._gamma(queries)  # 0 is a score like any other here

    @property
    def predict_proba(self) -> Never:
        """There is none: these scores are no sums of weights."""
        raise AttributeError("Mean distances give no probabilities.")
