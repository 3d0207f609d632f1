"""Euclidean search for many features: screen in float32, then measure the survivors.

One matrix product gives all squared distances of a block, roughly. A bound on its
rounding error says which points cannot be neighbours, and only the rest are measured.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.search.blocks import blocks
from mlbasics.search.distances import euclidean
from mlbasics.search.frame import Frame
from mlbasics.search.plain import Pairs, PlainSearch, kth_smallest, measure

Singles = NDArray[np.float32]

GROUP = 16
"""The most points that one minimum stands for."""

CROWD = 64
"""Survivors beyond 2k + CROWD cost more to measure than to screen again."""


def rough_squares(queries: Singles, points: Singles, out: Singles) -> Singles:
    r"""Expand the square, so that one matrix product does all the work.

    $$ s(u, x) = \|u\|^2 - 2 \langle u, x \rangle + \|x\|^2
    = \bigl\langle (-2u,\ \|u\|^2,\ 1),\ (x,\ 1,\ \|x\|^2) \bigr\rangle \tag{7.2} $$

    Source: not in the thesis.
    """
    return np.matmul(points, queries.T, out=out)


def rounding_bound(n: int, squared_norms: Floats) -> tuple[float, Floats]:
    r"""Return a and b(u), which bound the error of a rough square in float32.

    $$ |s(u, x) - \rho^2| \le a \rho^2 + b(u), \quad a = 5 (n + 8)\, \varepsilon, \quad
    b(u) = 6 (n + 8)\, \varepsilon\, \|u\|^2 + (n + 8)\, 2^{-120} \tag{7.3} $$

    Source: not in the thesis.
    """
    epsilon = 2.0**-24
    return 5 * (n + 8) * epsilon, (n + 8) * (6 * epsilon * squared_norms + 2.0**-120)


class Screen:
    """Training points in float32, measured from a centre among them."""

    def __init__(self, points: Floats, centre: Floats | None = None) -> None:
        self.points = points
        self.frame = Frame.around(points, centre)
        count, n = points.shape
        # Rows of padding make the groups equal. Their rough square is out of reach.
        self.rough = np.zeros((count + -count % GROUP, n + 2), dtype=np.float32)
        self.rough[count:, -1] = 2.0**120
        for block in blocks(count, n):
            x = self.frame.place(points[block]).astype(np.float32)
            part = self.rough[:count][block]
            part[:, :n], part[:, n], part[:, -1] = x, 1, np.einsum("ij,ij->i", x, x)

    def pairs(self, U: Floats, k: int, radius: float) -> Iterator[Pairs]:
        """Screen blocks of queries; put off those that keep too many survivors."""
        reach = np.full(len(U), np.nan)
        height = int(np.clip(2**20 // len(self.rough), 64, 512))
        space = np.empty(len(self.rough) * min(height, len(U)), dtype=np.float32)
        for start in range(0, len(U), height):
            block = np.arange(start, min(start + height, len(U)))
            query, point, reach[block] = self._survivors(U[block], k, radius, space)
            done = np.isnan(reach[block])
            if not done.all():
                block, query = block[done], (np.cumsum(done) - 1)[query]
            if len(block):
                distances = measure(euclidean, U[block], self.points, query, point)
                yield Pairs(block, query, point, distances)
        for block, search, near in self._closer_looks(U, reach):
            for found in search.pairs(U[block], k, radius):
                yield found._replace(block=block[found.block], point=near[found.point])

    def _survivors(
        self, U: Floats, k: int, radius: float, space: Singles
    ) -> tuple[Ints, Ints, Floats]:
        """Return the surviving pairs, and a radius for each query that is put off."""
        m, n = U.shape
        u = self.frame.place(U)
        far = ~(np.abs(u).max(axis=1) < 2.0**40)  # float32 cannot hold their squares
        u[far] = 0
        norms = np.einsum("ij,ij->i", u, u)
        queries = np.column_stack([-2 * u, norms, np.ones(m)]).astype(np.float32)
        out = space[: len(self.rough) * m].reshape(-1, m)
        size = GROUP
        while size > 1 and len(self.points) < size * max(8 * k, 128):
            size //= 2
        table = rough_squares(queries, self.rough, out).reshape(size, -1, m)
        minima = table.min(axis=0)

        a, b = rounding_bound(n, norms)
        if k:
            square = (kth_smallest(np.ascontiguousarray(minima.T), k) + b) / (1 - a)
        else:
            square = np.full(m, min(self.frame.length(radius), 2.0**55) ** 2)
        limit = ((1 + a) * square + b).astype(np.float32)

        hits = minima <= limit
        blurred = far | (b > square / 8)
        if blurred.any():
            crowded = np.count_nonzero(hits, axis=0) > min(
                2 * k + CROWD, len(minima) // 2
            )
            blurred &= far | (crowded & (norms > 2.0**-60))
            hits[:, blurred] = False
        cells = np.flatnonzero(hits)
        members = table.reshape(size, -1).take(cells, axis=1)
        member, cell = np.divmod(
            np.flatnonzero(members <= limit[cells % m]), len(cells)
        )
        group, query = np.divmod(cells[cell], m)
        reach = np.where(far, np.inf, np.sqrt(square))
        return query, member * len(minima) + group, np.where(blurred, reach, np.nan)

    def _closer_looks(
        self, U: Floats, reach: Floats
    ) -> Iterator[tuple[Ints, "Screen | PlainSearch", Ints]]:
        """Group the queries that were put off, each group with a search of its own."""
        far, waiting = np.flatnonzero(np.isinf(reach)), np.flatnonzero(reach < np.inf)
        if len(far):
            yield far, PlainSearch(self.points, euclidean), np.arange(len(self.points))
        u, n = self.frame.place(U[waiting]), U.shape[1]
        while len(waiting):
            norm = u[0] @ u[0]
            a, b = rounding_bound(n, norm)
            apart = euclidean(u, u[0])
            close = apart <= np.sqrt(norm) / 32
            # By the triangle inequality, this ball holds the whole group's neighbours.
            square = (apart + reach[waiting])[close].max() ** 2
            query = np.append(-2 * u[0], [norm, 1]).astype(np.float32)
            rough = self.rough[: len(self.points)] @ query
            near = np.flatnonzero(rough <= (1 + 2 * a) * square + 2 * b)
            if len(near):
                yield waiting[close], Screen(self.points[near], U[waiting[0]]), near
            else:
                yield (
                    waiting[close],
                    PlainSearch(self.points[:1], euclidean),
                    np.arange(1),
                )
            waiting, u = waiting[~close], u[~close]
