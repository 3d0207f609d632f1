"""Choose the search that suits a metric and a sample. All of them find the same."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.search.distances import Metric, Minkowski, chebyshev, euclidean, manhattan
from mlbasics.search.kd_tree import KDTree
from mlbasics.search.plain import Pairs, PlainSearch, Search
from mlbasics.search.screen import Screen
from mlbasics.search.table import ProductTable

SMALL = 2**15
"""Up to this many differences, the plain search ends before another has begun."""


class FastSearch(PlainSearch):
    """The plain search, which hands each large job to a faster one."""

    def pairs(self, U: Floats, k: int, radius: float) -> Iterator[Pairs]:
        small = len(U) * self.points.size <= SMALL
        if small or radius == np.inf or 4 * k > len(self.points) or not self._faster:
            return super().pairs(U, k, radius)
        return self._faster.pairs(U, k, radius)

    def table(self, U: Floats, exact: float) -> Floats:
        if (
            self.metric is not euclidean
            or exact == np.inf
            or len(U) * self.points.size <= SMALL
        ):
            return super().table(U, exact)
        return self._product.table(U, exact)

    @cached_property
    def _faster(self) -> Search | None:
        p = _order(self.metric)
        if p and self.points.shape[1] <= 5:
            return KDTree(self.points, self.metric, p)
        return Screen(self.points) if self.metric is euclidean else None

    @cached_property
    def _product(self) -> ProductTable:
        return ProductTable(self.points)


SEARCHES: dict[str, type[PlainSearch]] = {"auto": FastSearch, "plain": PlainSearch}


def _order(metric: Metric) -> float | None:
    """Return p if `metric` is of the Minkowski family."""
    if isinstance(metric, Minkowski):
        return metric.p
    known = ((manhattan, 1), (euclidean, 2), (chebyshev, np.inf))
    return next((p for member, p in known if member is metric), None)
