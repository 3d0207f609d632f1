"""The leaves of a k-d tree, and how a list of (query, leaf) pairs is scanned."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.search.blocks import runs
from mlbasics.search.plain import kth_smallest
from mlbasics.search.rough import (
    PADDING,
    Singles,
    point_rows,
    query_rows,
    rough_limit,
    rough_squares,
    rounding_bound,
)

TILE = 16
"""How many queries meet a leaf in one matrix product."""


@np.errstate(over="ignore")
def power_sum(differences: Iterable[NDArray[Any]], p: float) -> NDArray[Any]:
    """Return ρᵖ, or ρ if p is infinite. The differences in each feature are used up."""
    join = np.maximum if p == np.inf else np.add
    power = np.square if p == 2 else np.abs
    terms = (power(d, out=d) for d in differences)
    if p not in (1, 2, np.inf):
        terms = (term**p for term in terms)
    total: NDArray[Any] = next(terms)
    for term in terms:
        join(total, term, out=total)
    return total


class Leaves:
    """Small leaves, measured feature by feature.

    `columns` has the shape (n, leaves, size); `filler` marks the cells that only fill
    a leaf up. Queries `u` have the shape (n, m).
    """

    block_scale = 1
    """How many times the usual number of cells one call should handle."""

    def __init__(self, columns: Floats, filler: Bools, p: float) -> None:
        self.columns, self.p, self.size = columns, p, filler.shape[1]
        columns[:, filler] = np.inf

    def kth(self, u: Floats, leaves: Ints, k: int) -> Floats:
        """Bound from above each query's k-th smallest ρᵖ to its row of `leaves`."""
        table = self._table(u.repeat(leaves.shape[1], axis=1), leaves.ravel())
        return kth_smallest(table.reshape(len(leaves), -1), k)

    def scan(self, u: Floats, limit: Floats, leaf: Ints) -> tuple[Ints, Ints]:
        """Return for each near point its (query, leaf) pair and its place there."""
        found = np.flatnonzero(self._table(u, leaf) <= limit[:, None])
        pair = found // self.size
        return pair, found - pair * self.size

    def _table(self, u: Floats, leaf: Ints) -> Floats:
        differences = (
            np.subtract(x := column.take(leaf, axis=0), value[:, None], out=x)
            for column, value in zip(self.columns, u, strict=True)
        )
        return power_sum(differences, self.p)


class ScreenedLeaves:
    """Large leaves for Euclidean distance, each a small screen with its own centre.

    The arguments and the methods are those of `Leaves`.
    """

    block_scale = 4

    def __init__(self, columns: Floats, filler: Bools) -> None:
        n, count, self.size = columns.shape
        few = np.sort(columns[:, :, :: self.size // 5 + 1])
        self.centres = few[:, :, few.shape[2] // 2]
        self.rough = np.empty((count, n + 2, self.size), dtype=np.float32)
        columns -= self.centres[:, :, None]
        point_rows(columns.transpose(1, 2, 0), self.rough.mT)
        self.rough[:, -1][filler] = PADDING

    def kth(self, u: Floats, leaves: Ints, k: int) -> Floats:
        m, leaf = len(leaves), leaves.ravel()
        queries, a, b = self._queries(u.repeat(leaves.shape[1], axis=1), leaf)
        table, slots = self._tiles(queries, leaf)
        table = table.take(slots, axis=0).reshape(m, -1)
        while table.shape[1] >= 16 * k:  # selecting costs far more than comparing
            half = table.shape[1] // 2
            table = np.minimum(table[:, :half], table[:, -half:])
        found = kth_smallest(table, k)
        square: Floats = (found + b.reshape(m, -1).max(axis=1)) / (1 - a)
        return square

    def scan(self, u: Floats, limit: Floats, leaf: Ints) -> tuple[Ints, Ints]:
        queries, a, b = self._queries(u, leaf)
        # The product subtracts the limit for free; 1 + a pays for rounding that too.
        queries[:, -2] -= (1 + a) * rough_limit(limit, a, b)
        table, slots = self._tiles(queries, leaf)
        pairs = np.empty(len(table), dtype=np.intp)
        pairs[slots] = np.arange(len(slots))
        found = np.flatnonzero(table < 0)
        slot = found // self.size
        return pairs.take(slot), found - slot * self.size

    def _queries(self, u: Floats, leaf: Ints) -> tuple[Singles, float, Floats]:
        queries, norms = query_rows((u - self.centres.take(leaf, axis=1)).T)
        return queries, *rounding_bound(len(u), norms)

    def _tiles(self, queries: Singles, leaf: Ints) -> tuple[Singles, Ints]:
        """Return the rough squares, and the row of them that belongs to each pair.

        Each leaf's queries are padded with zeros to whole tiles of one shape, so that
        one call of the product serves all leaves.
        """
        first, counts = leaf.min(), np.bincount(leaf - leaf.min())
        tiles = -(-counts // TILE)
        slots = np.empty_like(leaf)
        slots[np.argsort(leaf, kind="stable")] = runs(
            TILE * (np.cumsum(tiles) - tiles), counts
        )
        tiled = np.zeros((TILE * tiles.sum(), queries.shape[1]), dtype=np.float32)
        tiled[slots] = queries
        leaves = self.rough.take(first + np.arange(len(tiles)).repeat(tiles), axis=0)
        table = rough_squares(tiled.reshape(len(leaves), TILE, -1), leaves.mT, None)
        return table.reshape(-1, self.size), slots
