"""Search among many features: rule points out in float32, and measure only the rest.

Each filter computes all distances of a block roughly. A bound on its rounding error
then says which points cannot be neighbours.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours.blocks import blocks
from mlbasics.fast.neighbours.measuring import Candidates, kth_smallest, power_sum
from mlbasics.fast.neighbours.products import WIDE, Centred, Products, rounding_bound

GROUP = 16
"""The most points that one minimum stands for."""

CROWD = 64
"""More than 2k + CROWD survivors cost more to measure than to filter again."""


def kth_minimum(minima: NDArray[Any], k: int) -> NDArray[Any]:
    """Bound each column's k-th smallest number from above, by the minima of groups."""
    size = -(-len(minima) // max(10 * k, 256))
    if size > 1:
        whole = minima[: len(minima) // size * size]
        minima = whole.reshape(size, -1, minima.shape[1]).min(axis=0)
    return kth_smallest(np.ascontiguousarray(minima.T), k)


class EuclideanFilter(Products):
    """Rough squares by one matrix product (7.2), within the bound (7.3)."""

    def __init__(self, points: Floats, centre: Floats | None = None) -> None:
        super().__init__(points, np.float32, centre, pad=GROUP)

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Yield the survivors, for the k nearest points or, if k is 0, for a radius."""
        count, n = len(self.rows), U.shape[1]
        size = GROUP  # smaller groups where there would be too few to bound the k-th
        while size > 1 and len(self.points) < size * max(8 * k, 64):
            size //= 2
        # Queries in a block: enough for a fast product, but a table of at most 2²⁴.
        least, most = (512, 512) if n > WIDE else (64, 512 if n < 32 else 128)
        height = min(max(2**20 // count, least), most, len(U), 2**24 // count or 1)
        space = np.empty(count * height, dtype=np.float32)
        put_off = np.full(len(U), np.nan)
        for start in range(0, len(U), height):
            block = np.arange(start, min(start + height, len(U)))
            table = space[: count * len(block)].reshape(count, -1)
            norms = self.squares(U[start : start + height], table)
            minima = table.reshape(size, -1, len(block)).min(axis=0)
            a, b = rounding_bound(n, norms)
            if k:
                R = (kth_minimum(minima, k) + b) / (1 - a)
            else:
                R = np.full(len(block), min(radius * self.scale, 2.0**55) ** 2)
            limit = _limit(R, a, b)
            opened = minima <= limit
            # Where rounding blurs a whole crowd, a nearer centre will thin it out.
            if (blurred := (b > R / 8) & (norms > 2.0**-60) & (norms < np.inf)).any():
                blurred &= opened.sum(axis=0) > min(2 * k + CROWD, len(opened) // 2)
                opened &= ~blurred
                put_off[block[blurred]] = np.sqrt(R[blurred])
            query, point, s = _survivors(table, np.flatnonzero(opened), size, limit)
            inside = None if k else s < ((1 - a) * R - b).take(query)
            yield block[~blurred], start + query, point, inside
        for block, near in self._crowds(U, put_off):
            closer = EuclideanFilter(self.points[near], centre=U[block[0]])
            for part, query, point, inside in closer.candidates(U[block], k, radius):
                yield block[part], block[query], near[point], inside

    def _crowds(self, U: Floats, radii: Floats) -> Iterator[tuple[Ints, Ints]]:
        """Yield groups of close queries that have a radius, and the points near."""
        waiting = np.flatnonzero(~np.isnan(radii))
        while len(waiting):
            s = np.empty((len(self.rows), 1), dtype=np.float32)
            norm, u = self.squares(U[waiting[:1]], s), self.place(U[waiting])
            apart = np.linalg.norm(u - u[0], axis=1)
            close = apart <= np.sqrt(norm) / 32
            # By the triangle inequality, this ball holds the whole group's neighbours.
            R = (apart + radii[waiting])[close].max(keepdims=True) ** 2
            limit = _limit(R, *rounding_bound(U.shape[1], norm))
            yield waiting[close], np.flatnonzero(s <= max(limit[0], s.min()))
            waiting = waiting[~close]


def _limit(R: Floats, a: float, b: Floats) -> NDArray[np.float32]:
    """Return the greatest rough square that a true square up to R can have."""
    return np.minimum((1 + a) * R + b, 2.0**119).astype(np.float32)


def _survivors(
    table: NDArray[Any], opened: Ints, size: int, limit: NDArray[Any]
) -> tuple[Ints, Ints, NDArray[Any]]:
    """Return the queries, points and squares within the limit, in the opened groups."""
    count, m = table.shape
    group = opened // m
    query = opened - group * m
    members = table.reshape(size, -1).take(opened, axis=1)
    near = np.flatnonzero(members <= limit.take(query))
    member = near // max(len(opened), 1)
    cell = near - member * len(opened)
    point = member * (count // size) + group.take(cell)
    return query.take(cell), point, members.take(near)


class AbsoluteFilter(Centred):
    """Manhattan (p = 1) or Chebyshev (p = ∞) distance in float32, column by column."""

    def __init__(self, points: Floats, p: float) -> None:
        super().__init__(points)
        self.p, self.columns = p, self.place(points).T.astype(np.float32, order="C")

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Keep the points whose rough distance is within rounding of the radius."""
        n, count = self.columns.shape
        for part in blocks(len(U), count):
            with np.errstate(over="ignore"):
                u = self.place(U[part]).T.astype(np.float32)[:, :, None]
                table = power_sum(map(np.subtract, self.columns, u), self.p)
                # As for squares, the error is at most aρ + b(u), with ‖u‖ in this norm.
                a = 2 * (n + 4) * 2.0**-24
                b = 2.0**-22 * power_sum(u.astype(np.float64), self.p) + n * 2.0**-120
                kth = (kth_smallest(table, k)[:, None] + b) / (1 - a) if k else None
                R = radius * self.scale if kth is None else kth
                near = np.flatnonzero(table <= ((1 + a) * R + b).astype(np.float32))
            query, point = np.divmod(near, count)
            yield np.arange(len(U))[part], part.start + query, point, None
