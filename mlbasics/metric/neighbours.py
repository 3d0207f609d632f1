"""A query's neighbours in order, as the two arrays that the formulas take.

For m queries, k ranks and C classes:

- `rho`, of shape (m, k), holds the distances ρ(u, x_u^(i)), nearest first;
- `Y`, of shape (m, k, C), holds the brackets [y_u^(i) = y]. Where objects are equally
  near, it holds each class's share of them, so no other formula has to know of ties.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours.index import Answers, Index, Queries
from mlbasics.fast.neighbours.measuring import Distance
from mlbasics.fast.neighbours.repeats import Repeats

Formula: TypeAlias = Callable[[Floats, Floats], Answers]
"""A function of `rho` and `Y` that answers with a row for each query."""


def nearest_first(rho: Floats) -> Ints:
    r"""Return the order that sorts each query's row of distances.

    $$ \rho(u, x_u^{(1)}) \le \rho(u, x_u^{(2)}) \le \dots \le \rho(u, x_u^{(\ell)})
    \tag{2.1f} $$

    Source: thesis §2.
    """
    return np.argsort(rho, axis=1)


def shared_ranks(rho: Floats, y: Ints, copies: Ints, C: int) -> Floats:
    r"""Replace the bracket by the class's share of $T_i$, the objects tied at rank i.

    $$ [y_u^{(i)} = y] \;\to\; \frac{|\{x_j \in T_i : y_j = y\}|}{|T_i|} \tag{2.15} $$

    `rho` is sorted. Each of its cells stands for `copies` objects of the class `y`.

    Source: not in the thesis.
    """
    begins = np.ones(rho.shape, dtype=bool)
    begins[:, 1:] = rho[:, 1:] != rho[:, :-1]
    T = np.cumsum(begins) - 1  # a number for each set of tied objects
    sizes = np.bincount(T, copies.ravel())
    members = np.bincount(T * C + y.ravel(), copies.ravel(), len(sizes) * C)
    shares = members.reshape(-1, C) / np.maximum(sizes, 1)[:, None]
    Y: Floats = shares.take(T.reshape(rho.shape), axis=0)
    return Y


def brackets(y: Ints, C: int, copies: Ints | int = 1) -> Floats:
    """Return [y = c] for each class c along a new last axis, times `copies`."""
    Y = np.zeros((*y.shape, C))
    Y.reshape(-1)[np.arange(0, Y.size, C).reshape(y.shape) + y] = copies
    return Y


class Sample(Index):
    """The training sample. Each method applies a formula to the queries' neighbours.

    With `shared`, equally near objects share their ranks; else the earlier row wins.
    """

    def __init__(
        self,
        X: Floats,
        y: Ints,
        classes: int,
        distance: Distance,
        fast: bool = True,
        shared: bool = True,
    ) -> None:
        super().__init__(X, y, classes, distance, fast)
        self.shared = shared

    def nearest(self, queries: Queries, k: int, formula: Formula) -> Answers:
        """Apply a formula to each query's k nearest objects, or to all if fewer."""
        k = min(k, len(self) - (queries.own is not None))
        return self.nearest_tables(
            queries,
            self.needed(k),
            lambda *table: formula(*self.ranked(k, *table)),
            by_row=not self.shared,
        )

    def nearest_rows(self, queries: Queries, k: int) -> tuple[Floats, Ints]:
        """Return the distances and the rows of the k nearest; earlier rows win ties."""

        def first(*table: Answers) -> Answers:
            rho, rows, copies = _sorted(*table, by_row=True)
            at = _ranks(copies, k)
            return np.stack([rho.take(at), rows.take(at)], axis=1)

        found = self.nearest_tables(queries, self.needed(k), first, by_row=True)
        return found[:, 0], found[:, 1].astype(np.intp)

    def within(
        self,
        queries: Queries,
        radius: float,
        formula: Formula,
        ordered: bool = False,
        **promises: bool,
    ) -> Answers:
        """Apply a formula to all objects within a radius, and perhaps to farther ones.

        They are sorted only if `ordered`. Equal objects take one column, in which `Y`
        counts them. `promises` are those of `window_tables`.
        """

        def apply(rho: Floats, rows: Ints, copies: Ints) -> Answers:
            if len(copies) < len(rho) and not ordered:  # the whole sample, as it is
                return formula(rho, self._every_bracket)
            rows, copies = np.broadcast_arrays(rows, copies, rho)[:2]
            if ordered:
                rho, rows, copies = _sorted(rho, rows, copies, by_row=False)
            return formula(rho, brackets(self.y.take(rows), self.classes, copies))

        return self.window_tables(queries, radius, apply, **promises)

    def ranked(
        self, k: int, rho: Floats, rows: Ints, copies: Ints
    ) -> tuple[Floats, Floats]:
        """Turn a table of candidates into `rho` and `Y` for the first k ranks."""
        rho, rows, copies = _sorted(rho, rows, copies, by_row=not self.shared)
        y, at = self.y.take(rows), _ranks(copies, k)
        if self.shared:
            Y = shared_ranks(rho, y, copies, self.classes)
            return rho.take(at), Y.reshape(-1, self.classes).take(at, axis=0)
        return rho.take(at), brackets(y.take(at), self.classes)

    def needed(self, k: int) -> int:
        """Return k, unless (2.1f) has been given another order: then all are needed."""
        rho = np.array([[1e3, 0, 2, 1e-3, 1]])
        return k if nearest_first(rho).tolist() == [[1, 3, 4, 2, 0]] else len(self)

    def like(self, X: Floats, y: Ints) -> Self:
        """Return another sample with the same classes and settings."""
        search = self.search
        return type(self)(X, y, self.classes, search.distance, search.fast, self.shared)

    def subset(self, rows: Ints) -> Self:
        """Return the sample of these rows alone."""
        return self.like(self.objects(rows), self.y[rows])

    def spacing(self, queries: Queries, k: int) -> Floats:
        """Return the distances from training objects to k other places in the sample.

        Equal objects are one place, or repeats would make every distance 0.
        """
        places = self.search.points[Repeats.find(self.search.points).first]
        sample = self.like(places, np.zeros(len(places), dtype=np.intp))
        sample.classes, sample.shared = 1, False
        rho = sample.nearest(queries, k + 1, lambda rho, Y: rho)
        return rho[:, 1:] if rho.shape[1] > 1 else rho

    @cached_property
    def by_class(self) -> dict[int, tuple[Ints, Self]]:
        """The rows of each class that has any, and the sample of them."""
        rows = {y: np.flatnonzero(self.y == y) for y in np.unique(self.y).tolist()}
        return {y: (rows[y], self.subset(rows[y])) for y in rows}

    @cached_property
    def _every_bracket(self) -> Floats:
        return brackets(self.y[self.first], self.classes, self.repeats.counts)[None]


def _sorted(*table: Answers, by_row: bool) -> list[Answers]:
    """Sort a table by distance, and equal distances by row if `by_row`."""
    rho, rows, _ = table
    starts = np.arange(0, rho.size, rho.shape[1])[:, None]
    order = nearest_first(rho) + starts
    if by_row and (tied := np.diff(rho.take(order), prepend=-1) == 0).any():
        order = order.take(np.lexsort([rows.take(order), np.cumsum(~tied, 1)]) + starts)
    return [values.take(order) for values in table]


def _ranks(copies: Ints, k: int) -> Ints:
    """Return for each of k ranks the cell of a sorted table that holds its object."""
    filled = np.minimum(np.cumsum(copies, axis=1), k)
    filled[:, 1:] -= filled[:, :-1].copy()
    return np.arange(copies.size).repeat(filled.ravel()).reshape(len(copies), -1)
