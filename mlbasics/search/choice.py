"""Choose the search that suits a metric, a sample and a job. All find the same."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.search.distances import (
    Metric,
    Minkowski,
    chebyshev,
    cosine,
    euclidean,
    manhattan,
)
from mlbasics.search.frame import Frame
from mlbasics.search.kd_tree import KDTree
from mlbasics.search.line import Line
from mlbasics.search.other_metrics import AbsoluteScreen, Angles
from mlbasics.search.plain import Pairs, PlainSearch
from mlbasics.search.screen import Screen
from mlbasics.search.table import ProductTable

SMALL = 2**15
"""Up to this many differences, the plain search ends before another has begun."""

LARGE = 2**21
"""From this many pairs on, a tree can repay the many NumPy calls that it makes."""

WIDEST = 2**20
"""With far more features than this, the rounding bound of float32 would not hold."""


class FastSearch(PlainSearch):
    """The plain search, which hands each large job to a faster one.

    Each of those is built when it is first needed.
    """

    def __init__(self, points: Floats, metric: Metric) -> None:
        super().__init__(points, metric)
        self.p = _order(metric)
        self._shares: dict[tuple[int, float], float] = {}

    def pairs(self, U: Floats, k: int, radius: float) -> Iterator[Pairs]:
        faster = self._faster(U, k, radius)
        return faster.pairs(U, k, radius) if faster else super().pairs(U, k, radius)

    def members(self, U: Floats, radius: float) -> Iterator[Pairs]:
        faster = self._faster(U, 0, radius)
        return faster.members(U, radius) if faster else super().members(U, radius)

    def table(self, U: Floats, exact: float) -> Floats:
        if self._is_small(U) or self.metric is not euclidean or exact == np.inf:
            return super().table(U, exact)
        return self._product.table(U, exact)

    def _faster(self, U: Floats, k: int, radius: float) -> PlainSearch | None:
        everything = radius == np.inf or 4 * k > len(self.points)
        if everything or self._is_small(U) or U.shape[1] > WIDEST:
            return None
        return self._tree if self._tree_pays(len(U), k, radius) else self._general

    def _is_small(self, U: Floats) -> bool:
        return len(U) * (self.points.size + 8 * len(self.points)) <= SMALL

    def _tree_pays(self, m: int, k: int, radius: float) -> bool:
        """Try a tree on a few queries, if building one is cheap or likely to pay."""
        count, n = self.points.shape
        if self.p == 0 or n == 1 or (m + 8) * count < LARGE:
            return False
        if self.p == 2 and count < 2000 + 100 * n:
            return False
        if n <= 3 and count > 100 * k > 0:
            return True
        if m < 8000 and self._dimension > 7:
            return False
        if (k, radius) not in self._shares:
            self._shares[k, radius] = self._tree.share_visited(k, radius)
        # A screen handles a pair several times faster than a tree does.
        screened = self.p in (1, 2, np.inf)
        return bool(self._shares[k, radius] < (0.15 if screened else 0.9))

    @cached_property
    def _dimension(self) -> float:
        """How many equally wide features would spread the points as these do."""
        few = self.points[:: len(self.points) // 128 + 1]
        variances = Frame.around(few).place(few).var(axis=0)
        return float(variances.sum() ** 2 / max(variances @ variances, 1e-300))

    @cached_property
    def _general(self) -> PlainSearch:
        """The best search for this metric where a tree does not pay."""
        points, metric, p = self.points, self.metric, self.p
        if p and points.shape[1] == 1:
            return Line(points, metric)
        if p == 2:
            return Screen(points, metric)
        if p in (1, np.inf):
            return AbsoluteScreen(points, metric, p)
        if metric is cosine:
            return Angles(points, FastSearch)
        return PlainSearch(points, metric)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.points, self.metric, self.p)

    @cached_property
    def _product(self) -> ProductTable:
        return ProductTable(self.points)


SEARCHES: dict[str, type[PlainSearch]] = {"auto": FastSearch, "plain": PlainSearch}


def _order(metric: Metric) -> float:
    """Return p if `metric` is of the Minkowski family, else 0."""
    if isinstance(metric, Minkowski):
        return metric.p
    known = ((manhattan, 1), (euclidean, 2), (chebyshev, np.inf))
    return next((p for member, p in known if member is metric), 0)
