"""Search for few features: a k-d tree kept in arrays, walked by all queries at once.

Node i of a level has the children 2i and 2i + 1 on the next. All leaves are equally
large and equally deep, so each level is one array and needs no pointers.
"""

from collections.abc import Iterator

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.search.blocks import CELLS, blocks
from mlbasics.search.distances import Metric
from mlbasics.search.leaves import Leaves, ScreenedLeaves, power_sum
from mlbasics.search.plain import Candidates, Search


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
        leaf = 32 if p != 2 else 128 if n <= 3 else 256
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
        self.members = order.reshape(2**self.depth, -1)
        columns = columns.take(self.members, axis=1)
        self.boxes = [(columns.min(axis=2), columns.max(axis=2))]
        for _ in range(self.depth):
            low, high = self.boxes[0]
            low = np.minimum(low[:, ::2], low[:, 1::2])
            self.boxes.insert(0, (low, np.maximum(high[:, ::2], high[:, 1::2])))
        filler = self.members >= count
        self.leaves = (
            ScreenedLeaves(columns, filler) if p == 2 else Leaves(columns, filler, p)
        )

    def _halve(self, columns: Floats, nodes: Ints) -> Ints:
        """Split every node of a level at the median of its most varied feature."""
        count, size = nodes.shape
        few = columns.take(nodes[:, :: size // 32 + 1].T, axis=1)
        feature = np.abs(few[:, 1:] - few[:, :-1]).sum(axis=1).argmax(axis=0)
        values = columns.take(nodes + (feature * columns.shape[1])[:, None])
        places = np.argpartition(values, size // 2)
        places += np.arange(0, count * size, size)[:, None]
        median = values.take(places[:, size // 2])
        # A query equal to a repeated median goes to the half with more of the repeats.
        left = (
            np.sign(few[feature, :, np.arange(count)] - median[:, None]).sum(axis=1) > 0
        )
        self.splits.append((feature, np.where(left, np.nextafter(median, 2), median)))
        return nodes.take(places.ravel())

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Give each query a radius, then scan the leaves that reach within it."""
        u = self._place(U)
        # Queries that are near each other share their leaves, so they go together.
        order = np.argsort(self._descend(u, self.depth)[0])
        for part in blocks(len(U), max(2 * k, 16)):
            near = u.take(order[part], axis=1)
            limit = self._limits(near, k, radius)
            for block, query, leaf in self._walk(np.arange(len(limit)), near, limit):
                found = self._scan(near[:, block], limit[block], query, leaf)
                yield order[part][block], *found

    def share_visited(self, k: int, radius: float) -> float:
        """Return the share of the leaves that a typical query would scan."""
        u = self._place(self.points[:: len(self.points) // 32 + 1])
        limit = self._limits(u, k, radius)
        walks = self._walk(np.arange(len(limit)), u, limit)
        return sum(len(leaf) for *_, leaf in walks) / len(limit) / len(self.members)

    @np.errstate(over="ignore")
    def _place(self, U: Floats) -> Floats:
        return np.multiply(U.T, self.scale, order="C").clip(-1e300, 1e300)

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
            gaps[level] = value - threshold.take(node)
            right = gaps[level] >= 0
            node = 2 * node + (right if turn is None else right ^ (turn == level))
        return node, np.abs(gaps)

    def _leaves_around(self, u: Floats, k: int) -> Ints:
        """Return the leaves of a query's node and of one across its nearest split."""
        up = min(self.depth, (3 * k // (2 * self.members.shape[1])).bit_length())
        home, gaps = self._descend(u, self.depth - up)
        nodes = [home]
        if len(gaps):
            nodes.append(self._descend(u, len(gaps), turn=gaps.argmin(axis=0))[0])
        leaves: Ints = (np.column_stack(nodes)[:, :, None] << up) + np.arange(2**up)
        return leaves.reshape(len(home), -1)

    @np.errstate(over="ignore")
    def _limits(self, u: Floats, k: int, radius: float) -> Floats:
        """Return a ρᵖ for each query, beyond which no neighbour of it lies."""
        if k:  # the k-th nearest in some leaves around the query is no nearer
            leaves = self._leaves_around(u, k)
            parts = blocks(
                len(leaves), leaves.shape[1] * self.members.shape[1], scale=2
            )
            limit = np.concatenate(
                [self.leaves.kth(u[:, at], leaves[at], k) for at in parts]
            )
        else:
            limit = power_sum(np.full((1, u.shape[1]), radius * self.scale), self.p)
        limit[np.abs(u).max(axis=0) == 1e300] = np.inf
        # The metric adds the same terms, but may round them otherwise.
        return limit * (1 + 1e-9) + 1e-300

    def _walk(
        self, block: Ints, u: Floats, limit: Floats
    ) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Follow all (query, node) pairs down; halve a block that has too many."""
        query, node = np.arange(len(block)), np.zeros(len(block), dtype=np.intp)
        for low, high in self.boxes[1:]:
            if len(query) > CELLS // 2 and len(block) > 1:
                for half in np.array_split(np.arange(len(block)), 2):
                    yield from self._walk(block[half], u[:, half], limit[half])
                return
            query, node = np.tile(query, 2), np.concatenate([2 * node, 2 * node + 1])
            gaps = np.empty(len(query))
            for part in blocks(len(query), 4 * len(u)):
                box = low.take(node[part], axis=1), high.take(node[part], axis=1)
                gaps[part] = box_distance(u.take(query[part], axis=1), *box, self.p)
            near = np.flatnonzero(gaps <= limit.take(query))
            query, node = query.take(near), node.take(near)
        yield block, query, node

    def _scan(
        self, u: Floats, limit: Floats, query: Ints, leaf: Ints
    ) -> tuple[Ints, Ints]:
        """Turn (query, leaf) pairs into the (query, point) pairs within the limit."""
        order = np.argsort(
            leaf.astype(np.min_scalar_type(2**self.depth)), kind="stable"
        )
        size, queries, points = self.members.shape[1], [query[:0]], [query[:0]]
        for part in blocks(len(order), size, scale=4 if self.p == 2 else 1):
            asked, at = query.take(order[part]), leaf.take(order[part])
            pair, place = self.leaves.scan(u.take(asked, axis=1), limit.take(asked), at)
            queries.append(asked.take(pair))
            points.append(self.members.take(at.take(pair) * size + place))
        real = np.flatnonzero((point := np.concatenate(points)) < len(self.points))
        return np.concatenate(queries).take(real), point.take(real)
