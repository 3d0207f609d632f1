"""Screens for the metrics that no matrix product gives directly."""

from collections.abc import Callable, Iterator

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.search.blocks import blocks
from mlbasics.search.distances import Metric, cosine, directions, euclidean
from mlbasics.search.frame import Frame
from mlbasics.search.leaves import power_sum
from mlbasics.search.plain import Candidates, PlainSearch, Search, kth_smallest, merged


class AbsoluteScreen(Search):
    """Manhattan (p = 1) or Chebyshev (p = ∞) distance in float32, column by column."""

    def __init__(self, points: Floats, metric: Metric, p: float) -> None:
        super().__init__(points, metric)
        self.p, self.frame = p, Frame.around(points)
        self.columns = self.frame.place(points).T.astype(np.float32, order="C")

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Keep the points whose rough distance is within rounding of the radius."""
        parts = blocks(len(U), len(self.points))
        return merged(self._screen(U, part, k, radius) for part in parts)

    @np.errstate(over="ignore")
    def _screen(self, U: Floats, part: slice, k: int, radius: float) -> Candidates:
        u = self.frame.place(U[part]).T.astype(np.float32)[:, :, None]
        table = power_sum(
            (x - value for x, value in zip(self.columns, u, strict=True)), self.p
        )
        # As for squares, the error is at most aρ + b(u), with ‖u‖ in the same metric.
        a = 2 * (len(u) + 4) * 2.0**-24
        b = 2.0**-22 * power_sum(u.astype(np.float64), self.p) + len(u) * 2.0**-120
        reach = (
            (kth_smallest(table, k)[:, None] + b) / (1 - a)
            if k
            else radius * self.frame.scale
        )
        near = np.flatnonzero(table <= ((1 + a) * reach + b).astype(np.float32))
        return np.arange(*part.indices(len(U))), *np.divmod(near, len(self.points))


class Angles(Search):
    """Cosine distance, which is half the squared distance between directions."""

    def __init__(
        self, points: Floats, search: Callable[[Floats, Metric], PlainSearch]
    ) -> None:
        super().__init__(points, cosine)
        directed = points.any(axis=1)
        self.directed, self.zeros = np.flatnonzero(directed), np.flatnonzero(~directed)
        self.sphere = search(directions(points[self.directed]), euclidean)

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Search the directions. A zero vector has none, so its pairs are all kept."""
        directed = U.any(axis=1) & (len(self.directed) >= max(k, 1))
        rest, asked = np.flatnonzero(~directed), np.flatnonzero(directed)
        for part in blocks(len(rest), len(self.points)):
            query, point = np.indices((len(rest[part]), len(self.points)))
            yield rest[part], query.ravel(), point.ravel()
        if not len(asked):
            return
        chord = np.sqrt(2 * radius) * (1 + 1e-9)
        for block, query, point, _ in self.sphere.pairs(directions(U[asked]), k, chord):
            query = np.append(query, np.arange(len(block)).repeat(len(self.zeros)))
            yield (
                asked[block],
                query,
                np.append(self.directed[point], np.tile(self.zeros, len(block))),
            )
