"""The training sample, ready to be searched. This is all that the formulas see."""

import copy
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.search.blocks import blocks, runs
from mlbasics.search.distances import Metric
from mlbasics.search.neighbours import Neighbours, Queries, Window, class_sums
from mlbasics.search.plain import Pairs, PlainSearch
from mlbasics.search.ranking import deal, nearest_first, sort_ties, up_to_kth
from mlbasics.search.repeats import Repeats

Rows: TypeAlias = NDArray[Any]
"""An array with one row per query."""


class Index:
    """Training objects, with the equal objects of a class merged into one point.

    A result for all queries at once could be as large as m × ℓ. So a search takes a
    function, applies it to one block of neighbours at a time, and joins the answers.

    Attributes:
        y: Each object's class, as a number below `classes`.
        shared: Whether objects at equal distance share their ranks.
        repeats: The groups of equal objects; each group is one point.
        points: The features of each point.
        labels: The class of each point.
        first: The earliest row of each point.
        search: The search over the points; `method` is its class.
    """

    def __init__(
        self,
        X: Floats,
        y: Ints,
        classes: int,
        metric: Metric,
        search: type[PlainSearch],
        shared: bool = True,
    ) -> None:
        self.y, self.classes, self.shared = y, classes, shared
        self.metric, self.method = metric, search
        self.repeats = Repeats.find(X, y)
        self.first = self.repeats.first
        self.points, self.labels = X.take(self.first, axis=0), y[self.first]
        self.search = search(self.points, metric)

    def __len__(self) -> int:
        return len(self.y)

    def objects(self, rows: Ints | slice = slice(None)) -> Floats:
        """Return the training objects in these rows."""
        return self.points[self.repeats.group[rows]]

    def order(self, *keys: Floats) -> Ints:
        """Sort the rows by `keys`, and then by their values and classes.

        Neither the order of the rows nor the unit of the features has a say in it.
        """
        n = self.points.shape[1]
        # Heights along a direction in which distinct points are hardly ever level.
        heights = np.einsum("ij,j->i", self.points, np.cos(np.arange(n)) / n)
        group = self.repeats.group
        return np.lexsort([group, self.y, heights[group], *keys[::-1]])

    def subset(self, rows: Ints) -> "Index":
        """Return the index of these training rows alone."""
        return self._of(self.objects(rows), self.y[rows])

    def extended(self, X: Floats, y: Ints) -> "Index":
        """Return the index with these objects added at its end."""
        return self._of(np.vstack([self.objects(), X]), np.concatenate([self.y, y]))

    def places(self) -> "Index":
        """Return the index with one object at each place, whatever its class."""
        points = self.points[Repeats.find(self.points).first]
        return self._of(points, np.zeros(len(points), dtype=np.intp))

    def class_by_class(
        self, queries: Queries
    ) -> Iterator[tuple[int, Ints, "Index", Queries]]:
        """Yield a class, the numbers of some queries, its objects, and those queries.

        A query that is left out of a class is asked apart from the others, and not at
        all if it is the class's only object.
        """
        for y, (rows, members) in self._members.items():
            inside = np.zeros(len(queries.points), dtype=bool)
            if queries.own is not None:
                inside = self.y[queries.own] == y
                if len(rows) > 1 and (which := np.flatnonzero(inside)).size:
                    own = np.searchsorted(rows, queries.own[which])
                    yield y, which, members, Queries(queries.points[which], own)
            if (which := np.flatnonzero(~inside)).size:
                yield y, which, members, Queries(queries.points[which])

    @cached_property
    def _members(self) -> dict[int, tuple[Ints, "Index"]]:
        rows = {y: np.flatnonzero(self.y == y) for y in np.unique(self.y).tolist()}
        return {y: (rows[y], self.subset(rows[y])) for y in rows}

    def _of(self, X: Floats, y: Ints) -> "Index":
        return Index(X, y, self.classes, self.metric, self.method, self.shared)

    def by_row(self) -> "Index":
        """Return the same index, with ties going to the earlier row."""
        index = copy.copy(self)
        index.shared = False
        return index

    def left_out(self) -> Queries:
        """Return the training objects as queries, each hidden from its own search."""
        return Queries(self.objects(), np.arange(len(self)))

    def nearest(
        self, queries: Queries, k: int, then: Callable[[Neighbours], Rows]
    ) -> Rows:
        """Apply `then` to the k nearest objects of each query, or to all if fewer."""
        hidden = queries.own is not None
        k = min(k, len(self) - hidden)
        first, group = self._distinct(queries, by_row=not self.shared)
        queries = queries[first]
        found = self.search.pairs(queries.points, min(k + hidden, len(self.points)), 0)
        parts = (part for pairs in found for part in _parts(pairs, k + self.classes))
        return _join(
            parts, lambda pairs: then(self._rank(pairs, queries.own, k)), group
        )

    def within(
        self,
        queries: Queries,
        radius: float,
        then: Callable[[Window], Rows],
        flat: bool = False,
    ) -> Rows:
        """Apply `then` to the objects no farther than `radius` from each query.

        `flat` promises that `then` treats all distances within the radius alike.
        """
        first, group = self._distinct(queries, by_row=False)
        queries = queries[first]
        U, search = queries.points, self.search
        found = search.members(U, radius) if flat else search.pairs(U, 0, radius)
        return _join(
            found, lambda pairs: then(self._window(pairs, queries.own, radius)), group
        )

    def kth_distance(self, queries: Queries, k: int) -> Floats | float:
        """Return each query's distance to its k-th neighbour; infinity if none."""
        if k > len(self):
            return np.inf
        return self.nearest(queries, k, lambda near: near.distances[:, -1])

    def _distinct(self, queries: Queries, by_row: bool) -> tuple[Ints, Ints]:
        """Return one query of each kind, and the kind of each query."""
        if queries.own is None and len(queries.points) > 1:
            repeats = Repeats.find(queries.points)
            return repeats.first, repeats.group
        if queries.own is None or by_row:
            return np.arange(len(queries.points)), np.arange(len(queries.points))
        points = self.repeats.group[queries.own]
        return np.unique(points, return_index=True, return_inverse=True)[1:]

    def _counts(self, pairs: Pairs, own: Ints | None) -> Ints:
        """Return how many objects each pair stands for, without the query itself."""
        counts = self.repeats.counts.take(pairs.point)
        if own is not None:
            counts -= pairs.point == self.repeats.group[own[pairs.block]][pairs.query]
        return counts

    def _window(self, pairs: Pairs, own: Ints | None, radius: float) -> Window:
        block, query, point, distances = pairs
        counts = self._counts(pairs, own)
        # An object that is left out is put beyond every radius.
        distances = np.where(counts > 0, distances, np.nan)
        cells = query * self.classes + self.labels.take(point)
        window = Window(distances, counts, cells, (len(block), self.classes))
        return window.narrowed(radius)

    def _rank(self, pairs: Pairs, own: Ints | None, k: int) -> Neighbours:
        """Sort each query's pairs, and deal their objects into k ranks."""
        pairs = nearest_first(pairs)
        counts = self._counts(pairs, own)
        near = up_to_kth(pairs.query, pairs.distances, counts, k)
        query, point = pairs.query.take(near), pairs.point.take(near)
        distances, counts = pairs.distances.take(near), counts.take(near)
        rows = self.first.take(point)
        if not self.shared:  # a point becomes its earliest rows, which compete singly
            copies = np.minimum(self.repeats.counts[point], k + 1)
            rows = self.repeats.rows[runs(self.repeats.starts[point], copies)]
            query, distances = query.repeat(copies), distances.repeat(copies)
            counts = np.ones_like(rows)
            if own is not None:
                counts -= rows == own[pairs.block][query]
        # Sorting ties by class makes the table the same for any order of the rows.
        ties = sort_ties(query, distances, self.y.take(rows) if self.shared else rows)
        rows, counts = rows[ties], counts[ties]
        m, taken = len(pairs.block), deal(query, counts, k)
        # What is left over after the k-th rank ties with it, and is counted by class.
        over = np.flatnonzero(taken < counts) if self.shared else taken[:0]
        cells = query[over] * self.classes + self.y[rows[over]]
        beyond = class_sums(cells, counts[over] - taken[over], (m, self.classes))
        table = np.arange(len(taken)).repeat(taken).reshape(m, k)
        rows, distances = rows.take(table), distances.take(table)
        return Neighbours(distances, self.y[rows], rows, beyond, self.shared)


def _parts(pairs: Pairs, width: int) -> Iterable[Pairs]:
    """Cut a block that would be too large with `width` numbers for each query."""
    for part in blocks(len(pairs.block), width, scale=4):
        if part.stop - part.start >= len(pairs.block):
            yield pairs
        else:
            at = np.flatnonzero((part.start <= pairs.query) & (pairs.query < part.stop))
            query = pairs.query[at] - part.start
            yield Pairs(pairs.block[part], query, pairs.point[at], pairs.distances[at])


def _join(found: Iterable[Pairs], answer: Callable[[Pairs], Rows], group: Ints) -> Rows:
    """Answer block by block; then restore the queries' order and their repeats."""
    numbers, parts = zip(
        *((pairs.block, answer(pairs)) for pairs in found), strict=True
    )
    order = np.concatenate(numbers)
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    return np.concatenate(parts).take(place[group], axis=0)
