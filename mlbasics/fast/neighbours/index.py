"""The training sample, ready to be searched. It hands back tables of candidates.

A table has a row for each of m queries, in three arrays of one shape (m, w):

- `rho`: the distance to each candidate, in no particular order;
- `rows`: the candidate's row in the training sample;
- `copies`: how many equal objects of its class it stands for. This is 0 for an object
  that is left out, and for a cell that only pads a short row; those are the farthest.

All queries at once could need m × ℓ numbers. So a search takes a function, applies it
to one table at a time, and joins its answers.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours import blocks
from mlbasics.fast.neighbours.filters import EuclideanFilter
from mlbasics.fast.neighbours.kd_tree import KDTree, Line
from mlbasics.fast.neighbours.measuring import Distance
from mlbasics.fast.neighbours.products import WIDE
from mlbasics.fast.neighbours.repeats import Repeats
from mlbasics.fast.neighbours.search import Pairs, Search

Answers: TypeAlias = NDArray[Any]
"""An array with one row per query."""

Table: TypeAlias = tuple[Floats, Ints, Ints]
Progress: TypeAlias = Callable[[Iterable[Any]], Iterable[Any]]


@dataclass(frozen=True, eq=False)
class Queries:
    """Objects whose neighbours are wanted, and how to run the search.

    Attributes:
        U: Their features.
        own: If they are training objects, their rows, which are then left out.
        groups: A group number for every training row; the whole group is left out.
        n_jobs: The number of threads.
        progress: Wraps the list of parts into which the work is cut.
    """

    U: Floats
    own: Ints | None = None
    groups: Ints | None = None
    n_jobs: int | None = 1
    progress: Progress | None = None

    def __len__(self) -> int:
        return len(self.U)

    def __getitem__(self, which: Ints) -> Self:
        own = None if self.own is None else self.own[which]
        return replace(self, U=self.U.take(which, axis=0), own=own, progress=None)


class Index:
    """Training objects, with the equal objects of a class merged into one point.

    Attributes:
        y: Each object's class, as a number below `classes`.
        repeats: Which rows each point stands for.
        first: The earliest row of each point.
        search: The search over the points.
    """

    def __init__(
        self, X: Floats, y: Ints, classes: int, distance: Distance, fast: bool = True
    ) -> None:
        self.y, self.classes, self.repeats = y, classes, Repeats.find(X, y)
        self.first = self.repeats.first
        self.search = Search(X.take(self.first, axis=0), distance, fast)

    def __len__(self) -> int:
        return len(self.y)

    def objects(self, rows: Ints | slice = slice(None)) -> Floats:
        """Return the training objects in these rows."""
        return self.search.points.take(self.repeats.inverse[rows], axis=0)

    def order(self, *keys: Floats) -> Ints:
        """Sort the rows by `keys`, and then by their values and classes.

        Neither the order of the rows nor the unit of the features has a say in it.
        """
        points, point = self.search.points, self.repeats.inverse
        n = points.shape[1]
        # Heights along a direction in which distinct points are hardly ever level.
        heights = np.einsum("ij,j->i", points, np.cos(np.arange(n)) / n)
        return np.lexsort([point, self.y, heights[point], *keys[::-1]])

    def nearest_tables(
        self, queries: Queries, k: int, then: Callable[..., Answers], by_row: bool
    ) -> Answers:
        """Apply `then` to tables that hold all objects as near as the k-th nearest.

        With `by_row`, equal objects are listed one by one, as far as they can matter.
        """
        reach = k + (queries.own is not None)
        if queries.groups is not None:
            reach = k + int(np.bincount(queries.groups).max())
        points = min(reach, len(self.first))
        first, inverse = self._distinct(queries, by_row)
        method = self.search.choose(len(first), points, 0)
        hidden = self._hidden(queries.groups)

        def tables(part: Queries) -> Iterator[tuple[Ints, Table]]:
            for block, query, point, rho in self.search.pairs(
                method, part.U, points, 0
            ):
                if by_row:
                    each = np.minimum(self.repeats.counts.take(point), reach)
                    rows = self.repeats.rows[
                        blocks.runs(self.repeats.starts[point], each)
                    ]
                    query, rho = query.repeat(each), rho.repeat(each)
                    copies = np.ones_like(rows)
                    if part.own is not None:
                        group = (
                            np.arange(len(self)) if part.groups is None else part.groups
                        )
                        copies -= group[rows] == group[part.own][query]
                else:
                    rows, copies = (
                        self.first.take(point),
                        self.repeats.counts.take(point),
                    )
                    if part.own is not None:
                        copies -= hidden(part.own.take(query), point)
                yield from _tables(block, query, (rho, rows, copies), self.classes)

        return self._run(queries, first, method, tables, then).take(inverse, axis=0)

    def window_tables(
        self,
        queries: Queries,
        radius: float,
        then: Callable[..., Answers],
        flat: bool = False,
        sharp: bool = True,
    ) -> Answers:
        """Apply `then` to tables that hold all objects within the radius.

        Where that is much of the sample, a table holds all of it, and its `rows` and
        `copies` may be single rows that serve every query.

        Args:
            queries: The centres of the windows.
            radius: Their radius, which may be infinite.
            then: A function of `rho`, `rows` and `copies`.
            flat: Promises that `then` treats all distances within the radius alike.
            sharp: Whether the last digit of a distance can matter at a window's edge.
        """
        search, hidden = self.search, self._hidden(None)
        first, inverse = self._distinct(queries, by_row=False)
        method = search.choose(len(first), 0, radius)
        whole = method is None or (
            not sharp
            and search.has_products
            and search.share_within(queries.U, radius) > 1 / 8
        )

        def whole_tables(part: Queries) -> Iterator[tuple[Ints, Table]]:
            count = len(self.first)
            for block in blocks.blocks(len(part), min(count, max(count // 64, 4096))):
                U, copies = part.U[block], self.repeats.counts[None]
                exact = sharp and radius < np.inf
                rho = search.table(U, radius if exact else 0.0)
                if part.own is not None:
                    own = np.arange(len(U)), self.repeats.inverse[part.own[block]]
                    copies = copies.repeat(len(U), axis=0)
                    copies[own] -= 1
                    rho[own] = np.where(copies[own], rho[own], rho.max())
                yield np.arange(len(part))[block], (rho, self.first[None], copies)

        def tables(part: Queries) -> Iterator[tuple[Ints, Table]]:
            found: Iterable[Pairs] = search.pairs(method, part.U, 0, radius, flat)
            for block, query, point, rho in found:
                rows, copies = self.first.take(point), self.repeats.counts.take(point)
                if part.own is not None:
                    copies -= hidden(part.own.take(query), point)
                yield from _tables(block, query, (rho, rows, copies), self.classes)

        chosen = whole_tables if whole else tables
        return self._run(queries, first, method, chosen, then).take(inverse, axis=0)

    def against_rows(
        self, queries: Queries, rows: Ints, exact: float, then: Callable[..., Answers]
    ) -> Answers:
        """Apply `then(rho, own)` to the distances to these rows, of shape (m, rows).

        The distances are right to 13 digits, and to the last where within `exact`.
        """
        search = Search(self.objects(rows), self.search.distance, self.search.fast)

        def tables(part: Queries) -> Iterator[tuple[Ints, Any]]:
            for block in blocks.blocks(len(part), min(len(rows), 4096)):
                own = None if part.own is None else part.own[block]
                yield (
                    np.arange(len(part))[block],
                    (search.table(part.U[block], exact), own),
                )

        return self._run(queries, np.arange(len(queries)), None, tables, then)

    def _distinct(self, queries: Queries, by_row: bool) -> tuple[Ints, Ints]:
        """Return one query of each kind, and the kind of each query."""
        if queries.own is None and len(queries) > 1:
            repeats = Repeats.find(queries.U)
            return repeats.first, repeats.inverse
        if queries.own is None or by_row:
            return np.arange(len(queries)), np.arange(len(queries))
        kinds = self._keys(
            queries.groups, queries.own, self.repeats.inverse[queries.own]
        )
        return np.unique(kinds, return_index=True, return_inverse=True)[1:]

    def _keys(self, groups: Ints | None, rows: Ints, point: Ints) -> NDArray[Any]:
        """Give each pair of a row's group and a point one number."""
        if groups is None:
            return point
        return groups[rows].astype(np.int64) * len(self.first) + point

    def _hidden(self, groups: Ints | None) -> Callable[[Ints, Ints], NDArray[Any]]:
        """Return a function that counts the copies of a point left out with a row."""
        points = self.repeats.inverse
        if groups is None:
            return lambda own, point: points.take(own) == point
        every = self._keys(groups, np.arange(len(self)), points)
        keys, counts = np.unique(every, return_counts=True)

        def count(own: Ints, point: Ints) -> NDArray[Any]:
            asked = self._keys(groups, own, point)
            at = np.searchsorted(keys[:-1], asked)
            return np.where(keys[at] == asked, counts[at], 0)

        return count

    def _run(
        self,
        queries: Queries,
        which: Ints,
        method: object,
        tables: Callable[[Queries], Iterable[tuple[Ints, Table]]],
        then: Callable[..., Answers],
    ) -> Answers:
        """Answer the queries `which`, part by part, on several threads.

        The parts do not depend on the number of threads, so neither does any digit.
        """
        count, n = self.search.points.shape
        least = {Line: 8192, KDTree: 4096}.get(type(method), max(2**21 // count, 128))
        threads = blocks.thread_count(queries.n_jobs)
        if isinstance(method, EuclideanFilter) and n > WIDE:
            least, threads = max(least, 512), 1
        size = min(max(len(which) // 16, least), 8192)
        parts = np.array_split(which, -(-len(which) // size))

        def answer(part: Ints) -> Answers:
            found = [(block, then(*table)) for block, table in tables(queries[part])]
            order, answers = map(np.concatenate, zip(*found, strict=True))
            in_order: Answers = np.empty_like(answers)
            in_order[order] = answers
            return in_order

        shown = queries.progress(parts) if queries.progress else parts
        done = zip(shown, blocks.in_threads(answer, parts, threads), strict=True)
        return np.concatenate([answers for _, answers in done])


def _tables(
    block: Ints, query: Ints, pairs: Table, classes: int
) -> Iterator[tuple[Ints, Table]]:
    """Lay a list of pairs out as tables, with rows of about equal length together."""
    rho, rows, copies = (np.append(values, 0) for values in pairs)  # a cell to pad with
    rho[copies == 0] = rho.max()
    order = np.append(np.argsort(query.astype(np.uint16), kind="stable"), len(query))
    lengths = np.bincount(query, minlength=block.max(initial=0) + 1)
    starts = np.cumsum(lengths) - lengths
    block = block[np.argsort(-lengths[block].astype(np.int32), kind="stable")]
    while len(block):
        width = max(int(lengths[block[0]]), 1)
        alike = int(np.count_nonzero(4 * lengths[block] >= 3 * width))
        height = min(max(alike, 4096 // width), 8 * blocks.CELLS // (width * classes))
        some, block = np.split(block, [height or 1])
        column = np.arange(width)
        at = np.where(column < lengths[some, None], starts[some, None] + column, -1)
        at = order.take(at)
        yield some, (rho.take(at), rows.take(at), copies.take(at))
