"""Search for one feature: in sorted order, a query's neighbours are one run."""

from collections.abc import Iterator

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.search.blocks import CELLS, pieces, runs
from mlbasics.search.distances import Metric
from mlbasics.search.plain import Candidates, Search


class Line(Search):
    """Training points in ascending order, for a metric that is |u − x| on a line."""

    def __init__(self, points: Floats, metric: Metric) -> None:
        super().__init__(points, metric)
        self.order = np.argsort(points[:, 0])
        self.values = points[self.order, 0]

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Find each query's radius and the ends of its run by binary search."""
        order = np.argsort(U[:, 0])  # binary search is far faster for sorted queries
        x, u = self.values, U[order, 0]
        with np.errstate(over="ignore"):
            reach = self._kth_distance(u, k) if k else np.full(len(u), radius)
            reach *= 1 + 1e-9
            starts = np.searchsorted(x, u - reach, side="left")
            lengths = np.searchsorted(x, u + reach, side="right") - starts
        for part in pieces(np.cumsum(lengths + 2), CELLS // 2):
            query = np.arange(len(part)).repeat(lengths[part])
            yield order[part], query, self.order.take(runs(starts[part], lengths[part]))

    def _kth_distance(self, u: Floats, k: int) -> Floats:
        # A run of k gains by moving right while u is past the middle of the point that
        # it would drop and the point that it would take.
        x = self.values
        start = np.searchsorted(x[:-k] / 2 + x[k:] / 2, u)
        reach: Floats = np.maximum(u - x[start], x[start + k - 1] - u)
        return reach
