"""What a search hands to the formulas: the neighbours of a block of queries."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlbasics.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Queries:
    """Objects to classify. For training objects, `own` is the row to leave out."""

    points: Floats
    own: Ints | None = None

    def __getitem__(self, which: Ints) -> Self:
        own = None if self.own is None else self.own[which]
        return type(self)(self.points.take(which, axis=0), own)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The k nearest training objects of m queries, nearest first.

    Attributes:
        distances: ρ(u, x_u^(i)), (m, k).
        classes: y_u^(i), (m, k).
        rows: The training row of each neighbour, (m, k). Where ranks are shared, one
            row stands for all its copies.
        beyond: How many more objects of each class are as near as the k-th,
            (m, classes).
        shared: Whether objects at equal distance share their ranks.
    """

    distances: Floats
    classes: Ints
    rows: Ints
    beyond: Floats
    shared: bool

    @property
    def ranks(self) -> Ints:
        """The ranks i = 1, …, k."""
        return np.arange(1, self.distances.shape[1] + 1)

    def first(self, k: int) -> Self:
        """Return the k nearest alone; the later ones tied with them go `beyond`."""
        beyond = self.beyond
        if self.shared and k < len(self.ranks):
            last = self.distances[:, k - 1]
            beyond = beyond * (self.distances[:, -1] == last)[:, None]
            tied = np.flatnonzero(self.distances[:, k] == last)
            query, rank = np.nonzero(self.distances[tied, k:] == last[tied, None])
            np.add.at(beyond, (tied[query], self.classes[tied[query], k + rank]), 1)
        tables = self.distances[:, :k], self.classes[:, :k], self.rows[:, :k]
        return type(self)(*tables, beyond, self.shared)

    def sum_by_class(self, values: Floats) -> Floats:
        """Add up a value per neighbour into a sum per query and class."""
        m, classes = self.beyond.shape
        cells = self.classes + classes * np.arange(m)[:, None]
        return class_sums(cells.ravel(), values.ravel(), (m, classes))


@dataclass(frozen=True, eq=False)
class Window:
    """The training objects within a radius of m queries, as a list of pairs.

    Attributes:
        distances: ρ of each pair.
        counts: How many equal objects each pair stands for.
        cells: The place of each pair in a table of queries by classes, read row by row.
        shape: That table's shape, (m, classes).
    """

    distances: Floats
    counts: Ints
    cells: Ints
    shape: tuple[int, int]

    def sum_by_class(self, values: Floats) -> Floats:
        """Add up a value per neighbour into a sum per query and class."""
        return class_sums(self.cells, values * self.counts, self.shape)

    def narrowed(self, radius: float) -> Self:
        """Drop the pairs beyond `radius`."""
        inside = self.distances <= radius
        if inside.all():
            return self
        near = np.flatnonzero(inside)
        kept = self.distances.take(near), self.counts.take(near), self.cells.take(near)
        return type(self)(*kept, self.shape)

    def beyond_nearest(self) -> Self:
        """Subtract from each squared distance that of the query's nearest object."""
        rho, least = self.distances, np.full(self.shape[0] * self.shape[1], np.inf)
        np.minimum.at(least, self.cells, rho)
        least = least.reshape(self.shape).min(axis=1).repeat(self.shape[1])[self.cells]
        return replace(self, distances=np.sqrt(rho - least) * np.sqrt(rho + least))


def class_sums(cells: Ints, values: Floats | Ints, shape: tuple[int, int]) -> Floats:
    """Add each value to its cell of a table, whose cells are numbered row by row."""
    sums = np.bincount(cells, values, minlength=shape[0] * shape[1])
    return sums.astype(np.float64, copy=False).reshape(shape)
