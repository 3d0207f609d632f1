"""Keep scores up to date while a sample gains prototypes or charges one by one."""

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import cast

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours.index import Answers, Formula, Index, Queries
from mlbasics.fast.neighbours.search import Search
from mlbasics.fast.neighbours.trials import Shape

KEPT = 2**23
"""How many numbers may be kept, so as not to compute a potential twice."""


def kept_potentials(
    index: Index,
    term: Callable[[Floats, float, float], Floats],
    h: Floats,
    shape: Shape,
) -> Callable[[int, float], Floats | float]:
    """Return `potential(i, charge)`: `term(rho, charge, h_i)` at each object."""
    search, rho = index.search, np.array([0, 0.5, 2])
    # If a potential grows in proportion to its charge, one array serves all charges.
    proportional = np.allclose(term(rho, 99, 1), 99 * term(rho, 1, 1), 1e-12, 0)

    @lru_cache(maxsize=KEPT // len(index))
    def computed(point: int, charge: float, h: float) -> Floats:
        rho = search.column(search.points[point], exact=h * shape.finite)
        rho = rho.take(index.repeats.inverse)
        if rho.max() <= h * shape.reach:
            return term(rho, charge, h)
        near, values = np.flatnonzero(rho <= h * shape.reach), np.zeros(len(rho))
        values[near] = term(rho.take(near), charge, h)
        return values

    def potential(i: int, charge: float) -> Floats | float:
        point = index.repeats.inverse[i]
        if charge not in (0, 1) and proportional:
            return charge * computed(point, 1, h[i])
        return computed(point, charge, h[i]) if charge else 0.0

    return potential


class Growing:
    """A set of prototypes, taken from the objects of `index` in this `order`.

    A new prototype changes Γ only at the objects where it has a vote: those that have
    it among their k nearest or, if k is 0, within the radius. For k, each object keeps
    a table of its nearest, in which the new one replaces one that has dropped out.
    """

    def __init__(self, index: Index, order: Ints, k: int, radius: float) -> None:
        self.index, self.order, self.k = index, order, k if k < len(index) else 0
        self.search = Search(index.objects(order), index.search.distance)
        self.rho = np.full((len(order), self.k + 1), np.inf)
        self.rows = np.zeros(self.rho.shape, dtype=np.intp)
        self.reach, self.radius, self.size = np.full(len(order), np.inf), radius, 0

    def grow(self, omega: list[int]) -> tuple[Ints, Queries, Index]:
        """Take in the new members of `omega`.

        Returns:
            The objects whose Γ may have changed, the same as queries, and the sample
            of the prototypes to answer those queries from.
        """
        self.changed = reduce(np.union1d, map(self._add, omega[self.size :]))
        self.size, queries = len(omega), Queries(self.search.points[self.changed])
        if self.k:  # `nearest` is all that such a vote asks of its sample
            return self.changed, queries, cast(Index, self)
        return self.changed, queries, self.index.subset(np.sort(self.order[omega]))

    def nearest(self, queries: Queries, k: int, formula: Formula) -> Answers:
        """Answer the latest queries as `Index.nearest` would, without a search."""
        rho = self.rho[self.changed]
        real = rho < np.inf
        rho[~real] = rho.max(where=real, initial=0)
        table = rho, self.rows[self.changed], real.astype(np.intp)
        return formula(*self.index.ranked(table, k))

    def _add(self, member: int) -> Ints:
        X = self.search.points
        near = np.flatnonzero(self.search.column(X[member]) <= self.reach * (1 + 1e-9))
        if not self.k:
            self.reach[:] = self.radius
            return near
        table = self.rho[near]
        if ((table < np.inf) & (table <= self.reach[near, None])).all(axis=1).any():
            more = (0, 0), (0, 1 + table.shape[1] // 4)  # ties have filled a row
            self.rho = np.pad(self.rho, more, constant_values=np.inf)
            self.rows, table = np.pad(self.rows, more), self.rho[near]
        farthest = near, table.argmax(axis=1)
        self.rho[farthest] = self.search.distance.pairs(X, X, near, 0 * near + member)
        self.rows[farthest] = self.order[member]
        self.reach[near] = np.sort(self.rho[near], axis=1)[:, self.k - 1]
        return near
