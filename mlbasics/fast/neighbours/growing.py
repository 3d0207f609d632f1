"""Keep scores up to date while a sample gains prototypes or charges one by one."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours.index import Index
from mlbasics.fast.neighbours.tables import Table
from mlbasics.fast.neighbours.trials import Shape

KEPT = 2**23
"""How many numbers may be kept, so as not to compute a potential twice."""


def kept_potentials(
    index: Index,
    term: Callable[[Floats, float, float], Floats],
    h: Floats,
    shape: Shape,
) -> Callable[[int, float], Floats | float]:
    """Return `potential(i, charge)`: `term(rho, charge, h_i)` at each of the points."""
    search, rho = index.search, np.array([0, 0.5, 2])
    # If a potential grows in proportion to its charge, one array serves all charges.
    proportional = np.allclose(term(rho, 99, 1), 99 * term(rho, 1, 1), 1e-12, 0)

    @lru_cache(maxsize=KEPT // len(search.points))
    def computed(point: int, charge: float, h: float) -> Floats:
        rho = search.column(search.points[point], exact=h * shape.finite)
        if len(near := np.flatnonzero(rho <= h * shape.reach)) == len(rho):
            return term(rho, charge, h)
        values = np.zeros(len(rho))
        values[near] = term(rho.take(near), charge, h)
        return values

    def potential(i: int, charge: float) -> Floats | float:
        point = index.repeats.inverse[i]
        if charge not in (0, 1) and proportional:
            return charge * computed(point, 1, h[i])
        return computed(point, charge, h[i]) if charge else 0.0

    return potential


class NearestSoFar:
    """A table of candidates for every training object, kept up to date.

    A new member changes the neighbours only of the objects whose k-th it is as near as.
    There it takes the place of one that has dropped beyond the k-th.
    """

    def __init__(self, index: Index, k: int) -> None:
        self.index, self.k, count = index, k, len(index.first)
        self.rho = np.full((count, k + 1), np.inf)
        self.rows = np.zeros((count, k + 1), dtype=np.intp)
        self.kth = np.full(count, np.inf)

    def add(self, row: int) -> Ints:
        """Make a training row a member, and return the points that it has reached."""
        search = self.index.search
        point = self.index.repeats.inverse[row]
        near = np.flatnonzero(
            search.column(search.points[point]) <= self.kth * (1 + 1e-9)
        )
        rho = search.distance.pairs(
            search.points, search.points, near, 0 * near + point
        )
        table = self.rho[near]
        if ((table < np.inf) & (table <= self.kth[near, None])).all(axis=1).any():
            # Ties at the k-th distance have filled a row.
            more = (0, 0), (0, 1 + self.rho.shape[1] // 4)
            self.rho = np.pad(self.rho, more, constant_values=np.inf)
            self.rows, table = np.pad(self.rows, more), self.rho[near]
        farthest = near, table.argmax(axis=1)
        self.rho[farthest], self.rows[farthest] = rho, row
        self.kth[near] = np.sort(self.rho[near], axis=1)[:, self.k - 1]
        return near

    def table(self, points: Ints) -> Table:
        """Return the candidates of these points, as `Index` would."""
        rho = self.rho[points]
        real = rho < np.inf
        padded = np.where(real, rho, rho.max(where=real, initial=0))
        return padded, self.rows[points], real.astype(np.intp)
