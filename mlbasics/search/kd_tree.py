"""Search for few features: a k-d tree kept in arrays, walked by all queries at once.

Node i of a level has the children 2i and 2i + 1 on the next. All leaves are equally
large and equally deep, so each level is one array and needs no pointers.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.search.blocks import CELLS, blocks, pieces
from mlbasics.search.distances import Metric
from mlbasics.search.leaves import Leaves, ScreenedLeaves, power_sum
from mlbasics.search.plain import Candidates, Search

Visits: TypeAlias = tuple[Ints, Floats, Floats, Ints, Ints]
"""A block of queries, their coordinates and limits, and its (query, leaf) pairs."""


def box_distance(u: Floats, low: Floats, high: Floats, p: float) -> Floats:
    r"""Measure to the nearest point of a box; no point in the box is nearer.

    $$ \rho(u, x)^p \ge \sum_{j=1}^{n} \bigl| u_j -
    \min(\max(u_j, \mathrm{low}_j), \mathrm{high}_j) \bigr|^p \tag{7.4} $$

    Source: not in the thesis.
    """
    return power_sum(u - np.minimum(np.maximum(u, low), high), p)


class KDTree(Search):
    """Training points halved again and again, for a Minkowski metric of order `p`.

    Coordinates are kept feature by feature, and distances as ρᵖ.
    """

    def __init__(self, points: Floats, metric: Metric, p: float) -> None:
        super().__init__(points, metric)
        count, n = points.shape
        screened = p == 2 and n > 3
        leaf = 256 if screened else 32
        self.p, self.depth = p, ((count - 1) // leaf).bit_length()
        # A power of two brings the coordinates within ±1 and changes no digit.
        self.scale = 2.0 ** -max(int(np.frexp(np.abs(points).max())[1]), -1000)
        columns = np.multiply(points.T, self.scale, order="C")
        # Copies of the first points fill up the leaves; no search reports them.
        order = np.arange(count + -count % 2**self.depth)
        columns = np.hstack([columns, columns[:, : len(order) - count]])
        self.splits: list[tuple[Ints, Floats]] = []
        for level in range(self.depth):
            order = self._halve(columns, order.reshape(2**level, -1))
        self.cells = order.reshape(2**self.depth, -1)
        columns = columns.take(self.cells, axis=1)
        self.boxes = [(columns.min(axis=2), columns.max(axis=2))]
        for _ in range(self.depth):
            low, high = self.boxes[0]
            low = np.minimum(low[:, ::2], low[:, 1::2])
            self.boxes.insert(0, (low, np.maximum(high[:, ::2], high[:, 1::2])))
        filler = self.cells >= count
        self.leaves = (
            ScreenedLeaves(columns, filler) if screened else Leaves(columns, filler, p)
        )

    def _halve(self, columns: Floats, nodes: Ints) -> Ints:
        """Split every node of a level at the median of its most varied feature."""
        count, size = nodes.shape
        few = columns.take(nodes[:, :: size // 32 + 1].T, axis=1)
        feature = np.abs(few[:, 1:] - few[:, :-1]).sum(axis=1).argmax(axis=0)
        values = columns.take(nodes + (feature * columns.shape[1])[:, None])
        places = np.argpartition(values, size // 2)
        places += np.arange(0, count * size, size)[:, None]
        self.splits.append((feature, values.take(places[:, size // 2])))
        return nodes.take(places.ravel())

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Give each query a radius, then scan the leaves that reach within it."""
        for part in blocks(len(U), max(k, 8)):
            for block, u, limit, query, leaf in self._visits(U[part], k, radius):
                # Every scanned point may be a candidate, so scan a bounded number.
                cells = np.cumsum(np.bincount(query)) * self.cells.shape[1]
                for piece in pieces(cells, 64 * CELLS):
                    at = np.flatnonzero((piece[0] <= query) & (query <= piece[-1]))
                    asked, point = self._scan(u, limit, query[at], leaf[at])
                    yield part.start + block[piece], asked - piece[0], point

    def share_visited(self, k: int, radius: float) -> float:
        """Return the share of the leaves that a typical query would scan."""
        few = self.points[:: len(self.points) // 32 + 1]
        visits = sum(len(leaf) for *_, leaf in self._visits(few, k, radius))
        return visits / len(few) / len(self.cells)

    def _visits(self, U: Floats, k: int, radius: float) -> Iterator[Visits]:
        """Bound each query's radius, and find the leaves that reach within it."""
        with np.errstate(over="ignore"):
            u = np.multiply(U.T, self.scale, order="C").clip(-1e300, 1e300)
            home, gaps = self._descend(u, self.depth)
            if k:  # the k-th nearest in some leaves around the query is no nearer
                limit = self._kth(u, self._leaves_around(u, home, gaps, k), k)
            else:
                limit = power_sum(np.full((1, len(U)), radius * self.scale), self.p)
            # The metric adds the same terms, but may round them otherwise.
            limit = limit * (1 + 1e-9) + 1e-300
        limit[np.abs(u).max(axis=0) == 1e300] = np.inf
        crossed = power_sum([gaps], self.p) <= limit
        return self._walk(np.arange(len(U)), u, limit, home, crossed)

    def _descend(
        self, u: Floats, depth: int, turn: Ints | None = None
    ) -> tuple[Ints, Floats]:
        """Return the node that each query falls into, and its gap to each split passed.

        At the level `turn`, a query takes the other side.
        """
        node, query = np.zeros(u.shape[1], dtype=np.intp), np.arange(u.shape[1])
        gaps = np.empty((depth, len(query)))
        for level, (feature, threshold) in enumerate(self.splits[:depth]):
            value = u.take(feature.take(node) * len(query) + query)
            right = np.subtract(value, threshold.take(node), out=gaps[level]) >= 0
            node = 2 * node + (right if turn is None else right ^ (turn == level))
        return node, np.abs(gaps)

    def _leaves_around(self, u: Floats, home: Ints, gaps: Floats, k: int) -> Ints:
        """Return the leaves of a query's node and of one across its nearest split."""
        up = min(self.depth, (3 * k // (2 * self.cells.shape[1])).bit_length())
        nodes = [home >> up]
        if depth := self.depth - up:
            nodes.append(self._descend(u, depth, turn=gaps[:depth].argmin(axis=0))[0])
        leaves: Ints = (np.column_stack(nodes)[:, :, None] << up) + np.arange(2**up)
        return leaves.reshape(len(home), -1)

    def _kth(self, u: Floats, leaves: Ints, k: int) -> Floats:
        """Bound from above each query's k-th smallest ρᵖ to its row of `leaves`."""
        limit = np.empty(len(leaves))
        order = self._by_leaf(leaves[:, 0])
        width = leaves.shape[1] * self.cells.shape[1]
        for part in blocks(len(leaves), width, self.leaves.block_scale):
            at = order[part]
            limit[at] = self.leaves.kth(u.take(at, axis=1), leaves.take(at, axis=0), k)
        return limit

    def _walk(
        self, block: Ints, u: Floats, limit: Floats, home: Ints, crossed: Bools
    ) -> Iterator[Visits]:
        """Follow all (query, node) pairs down; halve a block that has too many.

        A query's own path needs no test. It sends a pair off at each split that its
        radius has `crossed`.
        """
        query = node = block[:0]
        for level, (low, high) in enumerate(self.boxes[1:]):
            if len(query) > CELLS and len(block) > 1:
                for at in np.array_split(np.arange(len(block)), 2):
                    yield from self._walk(
                        block[at], u[:, at], limit[at], home[at], crossed[:, at]
                    )
                return
            new = np.flatnonzero(crossed[level])
            across = home.take(new) >> (self.depth - 1 - level) ^ 1
            query = np.concatenate([query, query, new])
            node = np.concatenate([2 * node, 2 * node + 1, across])
            gaps = np.empty(len(query))
            for part in blocks(len(query), 4 * len(u)):
                box = low.take(node[part], axis=1), high.take(node[part], axis=1)
                gaps[part] = box_distance(u.take(query[part], axis=1), *box, self.p)
            near = np.flatnonzero(gaps <= limit.take(query))
            query, node = query.take(near), node.take(near)
        query, node = np.append(query, np.arange(len(block))), np.append(node, home)
        yield block, u, limit, query, node

    def _by_leaf(self, leaf: Ints) -> Ints:
        """Return the order that puts the visits to each leaf together."""
        return np.argsort(leaf.astype(np.min_scalar_type(2**self.depth)), kind="stable")

    def _scan(
        self, u: Floats, limit: Floats, query: Ints, leaf: Ints
    ) -> tuple[Ints, Ints]:
        """Turn (query, leaf) pairs into the (query, point) pairs within the limit."""
        order = self._by_leaf(leaf)
        size, queries, points = self.cells.shape[1], [query[:0]], [query[:0]]
        for part in blocks(len(order), size, self.leaves.block_scale):
            asked, at = query.take(order[part]), leaf.take(order[part])
            pair, place = self.leaves.scan(u.take(asked, axis=1), limit.take(asked), at)
            queries.append(asked.take(pair))
            points.append(self.cells.take(at.take(pair) * size + place))
        real = np.flatnonzero((point := np.concatenate(points)) < len(self.points))
        return np.concatenate(queries).take(real), point.take(real)
