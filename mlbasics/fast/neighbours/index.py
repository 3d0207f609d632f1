"""The training sample, ready to be searched. Formulas get two arrays from it.

For m queries, k ranks and C classes:

- `rho`, of shape (m, k), holds the distances ρ(u, x_u^(i)), nearest first;
- `Y`, of shape (m, k, C), holds the brackets [y_u^(i) = y]. Where objects are equally
  near, it holds each class's share of them, so no formula has to know of ties.

All queries at once could need m × ℓ numbers. So each method takes a formula, applies it
to one block of queries at a time, and joins its answers.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours import ranks
from mlbasics.fast.neighbours.blocks import blocks, in_threads, runs, thread_count
from mlbasics.fast.neighbours.measuring import Distance
from mlbasics.fast.neighbours.repeats import Repeats
from mlbasics.fast.neighbours.search import Method, Search
from mlbasics.fast.neighbours.tables import Items, Table

Answers: TypeAlias = NDArray[Any]
"""An array with one row per query."""

Formula: TypeAlias = Callable[[Floats, Any], Answers]


@dataclass(frozen=True, eq=False)
class Queries:
    """Objects `U` whose neighbours are wanted, by `n_jobs` threads.

    If they are training objects, `own` holds their rows, which are then left out. With
    `groups`, a number for every training row, the query's whole group is left out.
    """

    U: Floats
    own: Ints | None = None
    groups: Ints | None = None
    n_jobs: int | None = 1

    def __len__(self) -> int:
        return len(self.U)

    def __getitem__(self, which: Ints) -> Self:
        own = None if self.own is None else self.own[which]
        return replace(self, U=self.U.take(which, axis=0), own=own)


class Index:
    """Training objects, with the equal objects of a class merged into one point.

    Attributes:
        y: Each object's class, as a number below `classes`.
        shared: Whether equally near objects share their ranks, or the earlier row wins.
        repeats: Which rows each point stands for; `first` holds the earliest.
        search: The search over the points.
    """

    def __init__(
        self, X: Floats, y: Ints, classes: int, distance: Distance, shared: bool = True
    ) -> None:
        self.y, self.classes, self.shared = y, classes, shared
        self.repeats = Repeats.find(X, y)
        self.first = self.repeats.first
        self.items = Items(self.first, self.repeats.inverse)
        self.search = Search(X.take(self.first, axis=0), distance)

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

    def row_blocks(self, values: int, fine: bool) -> list[Ints]:
        """Cut the rows into blocks whose scores for so many values fit in memory.

        Equal objects stay together, so that they are searched once.
        """
        size = min(2**20 // (values * self.classes) + 1, 1024 if fine else 8192)
        return np.array_split(self.repeats.rows, math.ceil(len(self) / size))

    def like(self, X: Floats, y: Ints) -> "Index":
        """Return another sample with the same classes and settings."""
        return Index(X, y, self.classes, self.search.distance, self.shared)

    def subset(self, rows: Ints) -> "Index":
        """Return the sample of these rows alone."""
        return self.like(self.objects(rows), self.y[rows])

    def nearest(
        self, queries: Queries, k: int, formula: Formula, rows: bool = False
    ) -> Answers:
        """Apply `formula(rho, Y)` to each query's k nearest, or to all if fewer.

        With `rows`, it gets their rows in place of `Y`, and the earlier row wins a tie.
        """
        hidden = int(queries.own is not None)
        if queries.groups is not None:
            hidden = int(np.bincount(queries.groups).max())
        k, by_row = min(k, len(self) - hidden), rows or not self.shared
        count = min(k + hidden, len(self.first))
        which, inverse = self._distinct(queries, by_row)
        method = self.search.choose(len(which), count, 0)
        items = self.items
        if by_row:
            items = Items(np.arange(len(self)), np.arange(len(self)), queries.groups)
        elif queries.groups is not None:
            items = Items(self.first, self.repeats.inverse, queries.groups)

        def answer(part: Queries) -> Iterator[tuple[Ints, Answers]]:
            for block, query, item, rho in self.search.pairs(method, part.U, count, 0):
                if by_row:  # a point becomes as many of its rows as can matter
                    each = np.minimum(self.repeats.counts.take(item), k + hidden)
                    item = self.repeats.rows[runs(self.repeats.starts[item], each)]
                    query, rho = query.repeat(each), rho.repeat(each)
                pairs = block, query, item, rho
                for some, table in items.tables(*pairs, part.own, self.classes):
                    yield some, formula(*self.ranked(table, k, rows))

        return self._run(queries, which, inverse, method, answer)

    def ranked(self, table: Table, k: int, rows: bool = False) -> tuple[Floats, Any]:
        """Turn a table of candidates into `rho` and `Y`, or rows, for k ranks."""
        rho, row, copies = ranks.sort_table(*table, k, rows or not self.shared)
        y, at = self.y.take(row), ranks.rank_cells(copies, k)
        if rows:
            return rho.take(at), row.take(at)
        if self.shared and (rho[:, 1:] == rho[:, :-1]).any():
            Y = ranks.shared_ranks(rho, y, copies, self.classes)
            return rho.take(at), Y.reshape(-1, self.classes).take(at, axis=0)
        return rho.take(at), ranks.brackets(y.take(at), self.classes)

    def within(
        self,
        queries: Queries,
        radius: float,
        formula: Formula,
        *,
        ordered: bool = False,
        flat: bool = False,
        sharp: bool = False,
    ) -> Answers:
        """Apply `formula(rho, Y)` to all objects within a radius, and maybe to others.

        Equal objects take one column, in which `Y` counts them. They are sorted only if
        `ordered`. `flat` promises that the formula treats all distances within the
        radius alike, and `sharp` warns that their last digit matters at its edge.
        """
        search, (count, n) = self.search, self.search.points.shape
        which, inverse = self._distinct(queries, by_row=False)
        method, items = search.choose(len(which), 0, radius), self.items
        # In nanoseconds: a listed pair, against a cell of a whole table.
        pair, cell = 45 + 2 * n * (not flat), 45 if ordered else 12 + self.classes / 4
        cell += 2 * n * (sharp or not search.has_products)
        whole = method is None or search.share_within(queries.U, radius) * pair > cell

        def apply(rho: Floats, rows: Ints, copies: Ints) -> Answers:
            if ordered:
                rho, rows, copies = ranks.sort_table(rho, rows, copies, rho.shape[1])
            return formula(rho, ranks.brackets(self.y.take(rows), self.classes, copies))

        def by_pairs(part: Queries) -> Iterator[tuple[Ints, Answers]]:
            for pairs in search.pairs(method, part.U, 0, radius, flat):
                for some, table in items.tables(*pairs, part.own, self.classes):
                    yield some, apply(*table)

        def by_whole_tables(part: Queries) -> Iterator[tuple[Ints, Answers]]:
            points = None if part.own is None else self.repeats.inverse[part.own]
            for some, rho in search.tables(part.U, radius if sharp else 0.0, points):
                if part.own is None and not ordered:
                    yield some, formula(rho, self._brackets)
                    continue
                for few in blocks(len(some), count * self.classes // 2):
                    every = np.broadcast_to(np.arange(count), rho[few].shape)
                    own = None if part.own is None else part.own[some[few]]
                    yield some[few], apply(*items.table(rho[few], every, own))

        answer = by_whole_tables if whole else by_pairs
        return self._run(queries, which, inverse, method, answer)

    def against(
        self, queries: Queries, rows: Ints, exact: float, formula: Formula
    ) -> Answers:
        """Apply `formula(rho, counted)` to the distances to these rows, (m, rows).

        `counted` is False for a query's own row. `exact` is that of `Search.table`.
        """
        search = Search(self.objects(rows), self.search.distance)

        def answer(part: Queries) -> Iterator[tuple[Ints, Answers]]:
            for some, rho in search.tables(part.U, exact):
                counted = part.own is None or part.own[some, None] != rows
                yield some, formula(rho, counted)

        each = np.arange(len(queries))
        return self._run(queries, each, each, None, answer)

    def spacing(self, queries: Queries, k: int) -> Floats:
        """Return the distances from training objects to k other places in the sample.

        Equal objects are one place, or repeats would make every distance 0.
        """
        points, places = self.search.points, self
        if len(first := Repeats.find(points).first) < len(self):
            places = self.subset(self.first[first])
        rho = places.nearest(queries, k + 1, lambda rho, _: rho, rows=True)
        return rho[:, 1:] if rho.shape[1] > 1 else rho

    def class_distances(
        self, queries: Queries, k: int, formula: Callable[[Floats], Floats]
    ) -> Floats:
        """Apply `formula(rho)` to each class's own k nearest; −∞ if it has none."""
        scores = np.full((len(queries), self.classes), -np.inf)
        own = np.full(len(queries), -1) if queries.own is None else queries.own
        for y, rows, members in self._classes:
            inside = np.isin(own, rows)
            left_out = replace(queries, own=np.searchsorted(rows, own))
            for asked, at in (replace(queries, own=None), ~inside), (left_out, inside):
                if at.any() and len(rows) > (asked is left_out):
                    part = asked[np.flatnonzero(at)]
                    scores[at, y] = members.nearest(
                        part, k, lambda rho, _: formula(rho)
                    )
        return scores

    @cached_property
    def _classes(self) -> list[tuple[int, Ints, "Index"]]:
        rows = {y: np.flatnonzero(self.y == y) for y in np.unique(self.y).tolist()}
        return [
            (y, own, Index(self.objects(own), 0 * own, 1, self.search.distance))
            for y, own in rows.items()
        ]

    @cached_property
    def _brackets(self) -> Floats:
        return ranks.brackets(
            self.y[None, self.first], self.classes, self.repeats.counts
        )

    def _distinct(self, queries: Queries, by_row: bool) -> tuple[Ints, Ints]:
        """Return one query of each kind, and the kind of each query."""
        if queries.own is None and len(queries) > 1:
            repeats = Repeats.find(queries.U)
            return repeats.first, repeats.inverse
        if queries.own is None or by_row:
            return np.arange(len(queries)), np.arange(len(queries))
        kinds = self.repeats.inverse[queries.own].astype(np.int64)
        if queries.groups is not None:
            kinds += queries.groups[queries.own] * np.int64(len(self))
        return np.unique(kinds, return_index=True, return_inverse=True)[1:]

    def _run(
        self,
        queries: Queries,
        which: Ints,
        inverse: Ints,
        method: Method,
        answer: Callable[[Queries], Iterator[tuple[Ints, Answers]]],
    ) -> Answers:
        """Answer the distinct queries `which` on several threads, and so all of them.

        The parts do not depend on the number of threads, so neither does any digit.
        """

        def run(part: Ints) -> list[tuple[Ints, Answers]]:
            return [(part[some], answers) for some, answers in answer(queries[part])]

        count, shared = self.search.parts(method, len(which))
        parts = np.array_split(which, count)
        threads, result = thread_count(queries.n_jobs) if shared else 1, None
        for some, answers in chain.from_iterable(in_threads(run, parts, threads)):
            if result is None:
                result = np.empty((len(queries), *answers.shape[1:]), answers.dtype)
            result[some] = answers
        assert result is not None
        return result if len(which) == len(queries) else result[which[inverse]]
