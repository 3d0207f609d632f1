"""The plain search, and the choice of a faster one. All find the same neighbours."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.fast.neighbours.blocks import CELLS, blocks
from mlbasics.fast.neighbours.filters import AbsoluteFilter, EuclideanFilter
from mlbasics.fast.neighbours.kd_tree import KDTree, Line
from mlbasics.fast.neighbours.measuring import Candidates, Distance
from mlbasics.fast.neighbours.products import WIDE, Centred, Products
from mlbasics.fast.neighbours.trials import behaves_as_claimed

Method: TypeAlias = Line | KDTree | EuclideanFilter | AbsoluteFilter | None
"""A fast search, or None for the plain one."""

SMALL = 2**16
"""Up to this many differences, the plain search ends before another has begun."""

LARGE = 2**21
"""From this many pairs on, a tree can repay the many NumPy calls that it makes."""


def within_kth(rho: Floats, k: int) -> Bools:
    r"""Mark the objects that are no farther than each query's k-th neighbour.

    $$ N_k(u) = \bigl\{ x_i : \rho(u, x_i) \le \rho(u, x_u^{(k)}) \bigr\} \tag{7.1} $$

    Source: not in the thesis.
    """
    kth = np.partition(rho, k - 1, axis=1)[:, [k - 1]]
    return rho <= kth


class Search:
    """Training points and a distance. Each fast search is built when first needed."""

    def __init__(self, points: Floats, distance: Distance) -> None:
        self.points, self.distance = points, distance
        self._shares: dict[tuple[int, float], float] = {}

    def choose(self, m: int, k: int, radius: float) -> Method:
        """Return the best search for m queries: of k points or, if k is 0, a radius."""
        count, n = self.points.shape
        everything = radius == np.inf or 4 * k > count
        # With far more features, the rounding bound of float32 would not hold.
        if everything or self._is_small(m) or n > 2**20 or not self._p:
            return None
        return self._tree if self._tree_pays(m, k, radius) else self._general

    def parts(self, method: Method, m: int) -> tuple[int, bool]:
        """Return into how many parts to cut m queries, and whether threads pay."""
        count, n = self.points.shape
        if isinstance(method, Line | KDTree):
            # With so few features its steps are too short to run beside one another.
            size, small, pay = 4096, m < 4096, n > 3
        else:
            size, small = min(max(2**24 // count, 512), 8192), m * count < 2**21
            pay = n <= WIDE or not isinstance(method, EuclideanFilter)  # or BLAS's do
        return 1 if small and m <= size else min(2 * -(-m // size // 2), m), pay

    def pairs(
        self, method: Method, U: Floats, k: int, radius: float, flat: bool = False
    ) -> Iterator[tuple[Ints, Ints, Ints, Floats]]:
        """Yield a block of queries, and its pairs: `(block, query, point, rho)`.

        Among them are all within the k-th distance or the radius. With `flat`, a pair
        that is surely within the radius may get the distance 0.
        """
        if method is None:
            for part in blocks(len(U), len(self.points)):
                rho = self.distance.table(U[part], self.points)
                near = np.flatnonzero(within_kth(rho, k) if k else rho <= radius)
                query, point = np.divmod(near, len(self.points))
                block = np.arange(len(U))[part]
                yield block, part.start + query, point, rho.take(near)
            return
        found = method.candidates(
            self.distance.coordinates(U, True), k, self._in(radius)
        )
        for block, query, point, inside in _joined(found):
            if flat and inside is not None and not self.distance.directions:
                rho, edge = np.zeros(len(query)), np.flatnonzero(~inside)
                rho[edge] = self.distance.pairs(
                    U, self.points, query[edge], point[edge]
                )
            else:
                rho = self.distance.pairs(U, self.points, query, point)
            yield block, query, point, rho

    def table(self, U: Floats, exact: float = 0.0, own: Ints | None = None) -> Floats:
        """Return ρ to every point: to 13 digits, and exactly where within `exact`.

        The nearest point is exact too, apart from a query's `own`.
        """
        if self._is_small(len(U)) or not self.has_products:
            return self.distance.table(U, self.points)
        rho, scale = np.empty((len(U), len(self.points))), self._products.scale
        norms = self._products.squares(U, rho.T)
        # The error is a few roundings of ρ² + ‖u‖², so it is small beside ρ² unless ρ
        # is far less than ‖u‖. The nearest point decides whether a window is empty.
        least = min(exact * scale, 2.0**500) ** 2 + 2.0**-900
        itself = (np.arange(len(U)), own) if own is not None else slice(0)
        rho[itself] = np.inf
        limit = np.maximum(np.maximum(norms / 64, least), rho.min(axis=1))
        rho[itself] = 0
        again = np.flatnonzero(rho <= limit[:, None] * (1 + 1e-9))
        rho.put(again, 0)
        np.sqrt(rho, out=rho)
        rho /= scale
        query, point = np.divmod(again, len(self.points))
        rho.put(again, self.distance.pairs(U, self.points, query, point))
        return rho

    def tables(
        self, U: Floats, exact: float, own: Ints | None = None
    ) -> Iterator[tuple[Ints, Floats]]:
        """Yield a block of queries and its `table`, until all have had one."""
        count = len(self.points)
        for block in blocks(len(U), min(count, max(count // 64, 4096))):
            some = np.arange(len(U))[block]
            yield some, self.table(U[block], exact, None if own is None else own[block])

    def column(self, x: Floats, exact: float = 0.0) -> Floats:
        """Return ρ from every point to the one object `x`, as exactly as `table`."""
        if self._is_small(1) or not self.has_products:  # then it may not be symmetric
            return self.distance.table(self.points, x[None])[:, 0]
        rho: Floats = self.table(x[None], exact)[0]
        return rho

    def share_within(self, U: Floats, radius: float) -> float:
        """Estimate from a few pairs what share of all pairs lies within the radius."""
        few = U[:: len(U) // 16 + 1], self.points[:: len(self.points) // 64 + 1]
        return float(np.mean(self.distance.table(*few) <= radius))

    @property
    def has_products(self) -> bool:
        """Whether a matrix product can give the distances."""
        return self._p == 2 and not self.distance.directions

    def _in(self, radius: float) -> float:
        """Return the radius in the coordinates of the fast searches."""
        return (2 * radius) ** 0.5 * (1 + 1e-9) if self.distance.directions else radius

    def _is_small(self, m: int) -> bool:
        return m * (self.points.size + 8 * len(self.points)) <= SMALL

    def _tree_pays(self, m: int, k: int, radius: float) -> bool:
        """Try a tree on a few points, if building one is cheap or likely to pay."""
        count, n = self._x.shape
        if (
            n == 1
            or (m + 8) * count < LARGE
            or (self._p == 2 and count < 2000 + 100 * n)
        ):
            return False
        if n <= 3 and count > 100 * k > 0:
            return True
        if self._dimension > (7 if m < 8000 else 12):
            return False
        if (k, radius) not in self._shares:
            few = self._x[:: count // 32 + 1]
            self._shares[k, radius] = self._tree.share_visited(few, k, self._in(radius))
        # A filter handles a pair many times faster than a tree does.
        most = {2: 0.05, 1: 0.15, np.inf: 0.15}.get(self._p, 0.9)
        return self._shares[k, radius] < most

    @cached_property
    def _p(self) -> float:
        """The order of the distance, or 0 if a fast search may assume nothing."""
        return self.distance.p if behaves_as_claimed(self.distance, self.points) else 0

    @cached_property
    def _x(self) -> Floats:
        return self.distance.coordinates(self.points, False)

    @cached_property
    def _dimension(self) -> float:
        """How many equally wide features would spread the points as these do."""
        few = self._x[:: len(self._x) // 128 + 1]
        variances = Centred(few).place(few).var(axis=0)
        return float(variances.sum() ** 2 / max(variances @ variances, 1e-300))

    @cached_property
    def _general(self) -> Method:
        """The best search where a tree does not pay."""
        if self._x.shape[1] == 1:
            return Line(self._x)
        if self._p == 2:
            return EuclideanFilter(self._x)
        return AbsoluteFilter(self._x, self._p) if self._p in (1, np.inf) else None

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._x, self._p)

    @cached_property
    def _products(self) -> Products:
        return Products(self.points, np.float64)


def _joined(parts: Iterable[Candidates]) -> Iterator[Candidates]:
    """Join small blocks, since each block costs the same number of NumPy calls."""

    def join() -> Candidates:
        block, query, point, inside = zip(*waiting, strict=True)
        marks = None if inside[0] is None else np.concatenate(inside)
        return (
            np.concatenate(block),
            np.concatenate(query),
            np.concatenate(point),
            marks,
        )

    waiting: list[Candidates] = []
    size = 0
    for part in parts:
        waiting.append(part)
        if (size := size + len(part[1])) >= CELLS:
            yield join()
            waiting, size = [], 0
    if waiting:
        yield join()
