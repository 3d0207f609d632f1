"""The plain search: measure every distance, a block of queries at a time.

It works for any metric, and every faster search must agree with it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.search.blocks import CELLS, blocks
from mlbasics.search.distances import Metric


class Pairs(NamedTuple):
    """What a search found for one block of queries, as a list of measured pairs.

    Attributes:
        block: The numbers of the block's queries.
        query: For each pair, its query's place in `block`.
        point: For each pair, the number of its training point.
        distances: For each pair, ρ.
    """

    block: Ints
    query: Ints
    point: Ints
    distances: Floats


Candidates: TypeAlias = tuple[Ints, Ints, Ints]
"""`Pairs` that are not measured yet: the block, the queries and the points."""

Part = TypeVar("Part", bound=tuple[NDArray[Any], ...])


@dataclass(eq=False)
class PlainSearch:
    """Compare each query with every training point.

    `pairs` finds the points no farther than the k-th nearest, or than `radius` if k is
    0. Another search may add farther ones. Each query is in exactly one block.
    """

    points: Floats
    metric: Metric

    def pairs(self, U: Floats, k: int, radius: float) -> Iterator[Pairs]:
        r"""Measure a block of queries against all points, and keep the near ones.

        $$ N_k(u) = \bigl\{ x_i : \rho(u, x_i) \le \rho(u, x_u^{(k)}) \bigr\}
        \tag{7.1} $$

        Source: not in the thesis.
        """
        for block in blocks(len(U), len(self.points)):
            # Only an endless window has no edge at which the last digit could decide.
            table = self.table(U[block], exact=0 if radius == np.inf else np.inf)
            limit = kth_smallest(table, k)[:, None] if k else radius
            near = np.flatnonzero(table <= limit)
            query = near // len(self.points)
            point = near - query * len(self.points)
            yield Pairs(np.arange(len(U))[block], query, point, table.ravel()[near])

    def members(self, U: Floats, radius: float) -> Iterator[Pairs]:
        """Find the pairs within `radius`; one that is surely so may get distance 0."""
        return self.pairs(U, 0, radius)

    def table(self, U: Floats, exact: float) -> Floats:
        """Return ρ to every point. Beyond `exact`, a faster search may round it."""
        return distance_table(self.metric, U, self.points)


class Search(PlainSearch, ABC):
    """A faster search, which names candidates and leaves their distances to the metric.

    So all searches report the same distances, to the last digit.
    """

    @abstractmethod
    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Yield pairs that include all that the plain search finds."""

    def pairs(self, U: Floats, k: int, radius: float) -> Iterator[Pairs]:
        for block, query, point in self.candidates(U, k, radius):
            distances = measure(self.metric, U, self.points, block.take(query), point)
            yield Pairs(block, query, point, distances)


def merged(parts: Iterable[Part]) -> Iterator[Part]:
    """Join small blocks, since each block costs the same number of NumPy calls."""
    waiting = []
    queries = size = 0
    for block, query, *others in parts:
        waiting.append((block, query + queries, *others))
        queries, size = queries + len(block), size + len(block) + len(query)
        if size >= CELLS // 4:
            yield cast(Part, tuple(map(np.concatenate, zip(*waiting, strict=True))))
            waiting, queries, size = [], 0, 0
    if queries:
        yield cast(Part, tuple(map(np.concatenate, zip(*waiting, strict=True))))


def kth_smallest(table: NDArray[Any], k: int) -> NDArray[Any]:
    """Return the k-th smallest number of each row, or 0 if that is negative."""
    # Numbers from 0 up are ordered as their bits are, and integers are selected faster.
    bits = table.view(f"i{table.itemsize}")
    if k == 1:
        kth = bits.min(axis=1)
    elif bits.shape[1] <= 512:  # a row this short is sorted in the registers
        kth = np.sort(bits)[:, k - 1]
    else:
        kth = np.partition(bits, k - 1)[:, k - 1]
    smallest: NDArray[Any] = np.maximum(kth, 0).view(table.dtype)
    return smallest


@np.errstate(over="ignore")
def distance_table(metric: Metric, U: Floats, X: Floats) -> Floats:
    """Return ρ(u, x) for each row u of `U` and each row x of `X`."""
    table = np.empty((len(U), len(X)))
    for columns in blocks(*X.shape):
        for rows in blocks(len(U), X[columns].size):
            table[rows, columns] = metric(U[rows, None], X[None, columns])
    return _checked(table)


@np.errstate(over="ignore")
def measure(metric: Metric, U: Floats, X: Floats, query: Ints, point: Ints) -> Floats:
    """Return ρ for each listed pair of a row of `U` and a row of `X`."""
    distances = np.empty(len(query))
    for part in blocks(len(query), 2 * X.shape[1]):
        u, x = U.take(query[part], axis=0), X.take(point[part], axis=0)
        distances[part] = metric(u, x)
    return _checked(distances)


def _checked(distances: Floats) -> Floats:
    if distances.size and not (distances.min() >= 0 and distances.max() < np.inf):
        raise ValueError(
            "A distance is negative, NaN or too large for float64; check the metric "
            "and the scale of the features."
        )
    return distances
