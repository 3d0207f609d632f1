"""Euclidean search for many features: screen in float32, then measure the survivors.

One matrix product gives all squared distances of a block, roughly. A bound on its
rounding error says which points cannot be neighbours, and only the rest are measured.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.search.blocks import blocks
from mlbasics.search.distances import Metric, euclidean
from mlbasics.search.frame import Frame
from mlbasics.search.plain import (
    Candidates,
    Pairs,
    Search,
    kth_smallest,
    measure,
    merged,
)
from mlbasics.search.rough import (
    PADDING,
    Singles,
    point_rows,
    query_rows,
    rough_limit,
    rough_squares,
    rounding_bound,
)

Screened: TypeAlias = tuple[Ints, Ints, Ints, Bools]
"""Candidates, and whether each is surely within the radius."""

GROUP = 16
"""The most points that one minimum stands for."""

CROWD = 64
"""More than 2k + CROWD survivors cost more to measure than to screen again."""


class Screen(Search):
    """Training points in float32, measured from a centre among them."""

    def __init__(
        self, points: Floats, metric: Metric, centre: Floats | None = None
    ) -> None:
        super().__init__(points, metric)
        self.frame = Frame.around(points, centre)
        count, n = points.shape
        self.rough = np.empty((count + -count % GROUP, n + 2), dtype=np.float32)
        self.rough[count:, :-1], self.rough[count:, -1] = 0, PADDING
        for block in blocks(count, n):
            point_rows(self.frame.place(points[block]), self.rough[:count][block])

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Yield the survivors."""
        return (found[:3] for found in self._screened(U, k, radius))

    def members(self, U: Floats, radius: float) -> Iterator[Pairs]:
        """Measure only the survivors that may lie on either side of the radius."""
        for block, query, point, inside in self._screened(U, 0, radius):
            distances, edge = np.zeros(len(query)), np.flatnonzero(~inside)
            asked = block.take(query.take(edge))
            distances[edge] = measure(self.metric, U, self.points, asked, point[edge])
            yield Pairs(block, query, point, distances)

    def _screened(self, U: Floats, k: int, radius: float) -> Iterator[Screened]:
        """Screen blocks of queries; put off those that rounding leaves undecided."""
        reach = np.full(len(U), np.nan)
        yield from merged(self._first_look(U, k, radius, reach))
        for block, centre, near in self._crowds(U, reach):
            closer = Screen(self.points[near], self.metric, centre)
            for part, query, point, inside in closer._screened(U[block], k, radius):
                yield block[part], query, near[point], inside

    def _first_look(
        self, U: Floats, k: int, radius: float, reach: Floats
    ) -> Iterator[Screened]:
        """Yield the survivors, and note in `reach` a radius for each query put off."""
        count, n = len(self.rough), U.shape[1]
        # Queries in a block: enough for a fast product, but a table of at most 2²⁴.
        height = min(len(U), int(np.clip(2**19 // count, min(32 + 2 * n, 512), 512)))
        height = max(1, min(height, 2**24 // count))
        space = np.empty(count * height, dtype=np.float32)
        size = GROUP  # smaller groups where there would be too few to bound the k-th
        while size > 1 and len(self.points) < size * max(8 * k, 64):
            size //= 2
        for start in range(0, len(U), height):
            block = np.arange(start, min(start + height, len(U)))
            queries, norms = query_rows(self.frame.place(U[block]))
            out = space[: count * len(block)].reshape(count, -1)
            table = rough_squares(self.rough, queries, out).reshape(
                size, -1, len(block)
            )
            minima = table.min(axis=0)
            a, b = rounding_bound(n, norms)
            if k:
                square = (kth_minimum(minima, k) + b) / (1 - a)
            else:
                square = np.full(
                    len(block), min(radius * self.frame.scale, 2.0**55) ** 2
                )
            limit = rough_limit(square, a, b)
            hits = minima <= limit
            later = _put_off(hits, k, norms, blurred=b > square / 8)
            query, point, rough = survivors(table, hits, limit)
            inside = rough + b.take(query) < (1 - a) * square.take(query)
            if later.any():
                reach[block[later]] = np.sqrt(square[later])
                block, query = block[~later], (np.cumsum(~later) - 1)[query]
            yield block, query, point, inside

    def _crowds(self, U: Floats, reach: Floats) -> Iterator[tuple[Ints, Floats, Ints]]:
        """Group the queries put off: yield each group, a centre and the points near."""
        waiting = np.flatnonzero(~np.isnan(reach))
        u = self.frame.place(U[waiting])
        while len(waiting):
            query, norm = query_rows(u[:1])
            apart = euclidean(u, u[0])
            close = apart <= np.sqrt(norm) / 32
            # By the triangle inequality, this ball holds the whole group's neighbours.
            square = (apart + reach[waiting])[close].max(keepdims=True) ** 2
            limit = rough_limit(square, *rounding_bound(U.shape[1], norm))
            rough = rough_squares(self.rough, query, None)[:, 0]
            near = np.flatnonzero(rough <= max(limit[0], rough.min()))
            yield waiting[close], U[waiting[0]], near
            waiting, u = waiting[~close], u[~close]


def kth_minimum(minima: Singles, k: int) -> Singles:
    """Bound each column's k-th smallest number from above, by the minima of groups."""
    size = -(-len(minima) // max(10 * k, 256))
    if size > 1:
        whole = minima[: len(minima) // size * size]
        minima = whole.reshape(size, -1, minima.shape[1]).min(axis=0)
    return kth_smallest(np.ascontiguousarray(minima.T), k)


def survivors(
    table: Singles, hits: Bools, limit: Singles
) -> tuple[Ints, Ints, Singles]:
    """Return the queries, points and rough squares within the limit in groups hit."""
    size, groups, m = table.shape
    cells = np.flatnonzero(hits)
    group = cells // m
    query = cells - group * m
    members = table.reshape(size, -1).take(cells, axis=1)
    near = np.flatnonzero(members <= limit.take(query))
    member = near // max(len(cells), 1)
    cell = near - member * len(cells)
    return query.take(cell), member * groups + group.take(cell), members.take(near)


def _put_off(hits: Bools, k: int, norms: Floats, blurred: Bools) -> Bools:
    """Strike out the queries whose many survivors a nearer centre would thin out."""
    if blurred.any():
        crowded = np.count_nonzero(hits, axis=0) > min(2 * k + CROWD, len(hits) // 2)
        blurred &= crowded & (norms > 2.0**-60) & (norms < np.inf)
        hits &= ~blurred
    return blurred
