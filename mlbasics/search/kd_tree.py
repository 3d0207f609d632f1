"""Search for few features: a k-d tree kept in arrays, walked by all queries at once.

Node i of a level has the children 2i and 2i + 1 on the next. All leaves are equally
large and equally deep, so each level is one array and needs no pointers.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.search.blocks import CELLS, blocks
from mlbasics.search.distances import Metric
from mlbasics.search.plain import Pairs, kth_smallest, measure

LEAF = 32
"""The most points in a leaf."""


class KDTree:
    """Training points halved again and again, for a Minkowski metric of order `p`."""

    def __init__(self, points: Floats, metric: Metric, p: float) -> None:
        self.points, self.metric, self.p = points, metric, p
        count, n = points.shape
        self.depth = ((count - 1) // LEAF).bit_length()
        # A power of two brings the coordinates within ±1 and changes no digit.
        self.scale = 2.0 ** -max(int(np.frexp(np.abs(points).max())[1]), -1000)
        # Copies of the first points fill up the leaves, and are struck out below.
        order = np.arange(count + -count % 2**self.depth)
        columns = np.ascontiguousarray(points[order % count].T) * self.scale
        self.splits: list[tuple[Ints, Floats]] = []
        for level in range(self.depth):
            order = self._halve(columns, order.reshape(2**level, -1))
        self.members = np.where(order < count, order, -1).reshape(2**self.depth, -1)
        self.leaves = columns.take(order, axis=1).reshape(n, 2**self.depth, -1)
        self.boxes = [(self.leaves.min(axis=2), self.leaves.max(axis=2))]
        for _ in range(self.depth):
            low, high = self.boxes[0]
            low = np.minimum(low[:, ::2], low[:, 1::2])
            self.boxes.insert(0, (low, np.maximum(high[:, ::2], high[:, 1::2])))
        self.leaves[:, self.members < 0] = np.inf

    def _halve(self, columns: Floats, nodes: Ints) -> Ints:
        """Split every node of a level at the median of its widest feature."""
        count, size = nodes.shape
        few = columns.take(nodes[:, :: size // 16 + 1].T, axis=1)
        feature = np.ptp(few, axis=1).argmax(axis=0)
        values = columns.take(nodes + (feature * columns.shape[1])[:, None])
        places = np.argpartition(values, size // 2)
        places += np.arange(0, count * size, size)[:, None]
        self.splits.append((feature, values.take(places[:, size // 2])))
        return nodes.take(places.ravel())

    def pairs(self, U: Floats, k: int, radius: float) -> Iterator[Pairs]:
        """Give each query a radius, then visit the leaves that reach within it."""
        for part in blocks(len(U), max(2 * k, LEAF)):
            block = np.arange(len(U))[part]
            with np.errstate(over="ignore"):
                u = (np.ascontiguousarray(U[part].T) * self.scale).clip(-1e300, 1e300)
                if k:
                    limit = self._first_limit(u, k)
                else:
                    limit = self._size([np.full(len(block), radius * self.scale)])
                # The metric adds the same terms, but may round them otherwise.
                limit = limit * (1 + 1e-9) + 1e-300
            limit[np.abs(u).max(axis=0) == 1e300] = np.inf
            yield from self._walk(U, block, u, limit)

    def _walk(
        self, U: Floats, block: Ints, u: Floats, limit: Floats
    ) -> Iterator[Pairs]:
        """Follow all (query, node) pairs down; halve a block that has too many."""
        query, node = np.arange(len(block)), np.zeros(len(block), dtype=np.intp)
        for low, high in self.boxes[1:]:
            if len(query) > CELLS // 4 and len(block) > 1:
                for half in np.array_split(np.arange(len(block)), 2):
                    yield from self._walk(U, block[half], u[:, half], limit[half])
                return
            query, node = query.repeat(2), (2 * node).repeat(2)
            node[1::2] += 1
            gaps = self.box_distance(
                u.take(query, axis=1), low.take(node, axis=1), high.take(node, axis=1)
            )
            near = np.flatnonzero(gaps <= limit.take(query))
            query, node = query.take(near), node.take(near)
        query, point = self._scan(u, limit, query, node)
        distances = measure(self.metric, U[block], self.points, query, point)
        yield Pairs(block, query, point, distances)

    def box_distance(self, u: Floats, low: Floats, high: Floats) -> Floats:
        r"""Bound from below the distance to every point in a box, to the power p.

        $$ \rho(u, x)^p \ge \sum_{j=1}^{n} \bigl| u_j -
        \min(\max(u_j, \mathrm{low}_j), \mathrm{high}_j) \bigr|^p \tag{7.4} $$

        Source: not in the thesis.
        """
        return self._size(u - np.minimum(np.maximum(u, low), high))

    def _first_limit(self, u: Floats, k: int) -> Floats:
        """Find the k-th nearest in the query's own node, an upper bound for all."""
        level = min(self.depth, max(0, (self.members.size // (2 * k)).bit_length() - 1))
        node, query = np.zeros(u.shape[1], dtype=np.intp), np.arange(u.shape[1])
        for feature, threshold in self.splits[:level]:
            node = 2 * node + (u[feature[node], query] >= threshold[node])
        nodes = self.leaves.reshape(len(u), 2**level, -1)
        return kth_smallest(self._table(nodes, node, u), k)

    def _scan(
        self, u: Floats, limit: Floats, query: Ints, leaf: Ints
    ) -> tuple[Ints, Ints]:
        """Turn (query, leaf) pairs into the (query, point) pairs within the limit."""
        size = self.members.shape[1]
        near = np.empty((len(query), size), dtype=bool)
        for part in blocks(len(query), 2 * size):
            table = self._table(self.leaves, leaf[part], u.take(query[part], axis=1))
            np.less_equal(table, limit.take(query[part])[:, None], out=near[part])
        cells = np.flatnonzero(near)
        pair = cells // size
        point = self.members.take(cells + (leaf.take(pair) - pair) * size)
        return query.take(pair)[point >= 0], point[point >= 0]

    def _table(self, nodes: Floats, node: Ints, u: Floats) -> Floats:
        """Return ρᵖ from each query to the points of its node."""
        return self._size(
            np.subtract(x := column.take(node, axis=0), value[:, None], out=x)
            for column, value in zip(nodes, u, strict=True)
        )

    def _size(self, differences: Iterable[Floats]) -> Floats:
        """Return ρᵖ from the differences in each feature, which are overwritten."""
        join = np.maximum if self.p == np.inf else np.add
        total = None
        with np.errstate(over="ignore"):
            for d in differences:
                if self.p != 2:
                    np.abs(d, out=d)
                if self.p not in (1, np.inf):
                    d **= self.p
                total = d if total is None else join(total, d, out=total)
        assert total is not None
        return total
