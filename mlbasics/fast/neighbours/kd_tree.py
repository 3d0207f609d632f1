"""Search among few features: a sorted line for one, and a k-d tree for more.

The tree is kept in arrays and walked by all queries at once. Node i of a level has the
children 2i and 2i + 1 on the next, and all leaves are equally large and equally deep.
"""

from collections.abc import Iterator

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.fast.neighbours.blocks import CELLS, blocks, runs
from mlbasics.fast.neighbours.measuring import Candidates, kth_smallest, power_sum

LEAF = 32
"""The most points in a leaf."""


class Line:
    """Points of one feature in ascending order: a query's neighbours are one run."""

    def __init__(self, points: Floats) -> None:
        self.order = np.argsort(points[:, 0])
        self.values = points[self.order, 0]

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Find each query's radius and the ends of its run by binary search."""
        order = np.argsort(U[:, 0])  # binary search is far faster for sorted queries
        x, u, R = self.values, U[order, 0], np.full(len(U), radius)
        with np.errstate(over="ignore"):
            if k:
                # A run of k gains by moving right while u is past the middle of the
                # point that it would drop and the point that it would take.
                start = np.searchsorted(x[:-k] / 2 + x[k:] / 2, u)
                R = np.maximum(u - x[start], x[start + k - 1] - u)
            starts = np.searchsorted(x, u - R * (1 + 1e-9), side="left")
            lengths = np.searchsorted(x, u + R * (1 + 1e-9), side="right") - starts
        for part in blocks(len(U), lengths.max()):
            point = self.order.take(runs(starts[part], lengths[part]))
            yield order[part], order[part].repeat(lengths[part]), point, None


def box_distance(u: Floats, low: Floats, high: Floats, p: float) -> Floats:
    r"""Measure to the nearest point of a box; no point in the box is nearer.

    $$ \rho(u, x)^p \ge \sum_{j=1}^{n} \bigl| u_j - c_j \bigr|^p, \qquad
    c_j = \min(\max(u_j, \mathrm{low}_j), \mathrm{high}_j) \tag{7.4} $$

    Source: not in the thesis.
    """
    return power_sum(u - np.minimum(np.maximum(u, low), high), p)


class KDTree:
    """Points halved again and again, for a Minkowski distance of order `p`.

    Coordinates have a row for each feature, and distances are kept as ρᵖ.

    Attributes:
        splits: For each level, the feature and the threshold of each node.
        boxes: For each level, the low and the high corner of each node, (n, nodes).
        members: The points of each leaf, (leaves, size).
        leaves: Their coordinates, (n, leaves, size).
    """

    def __init__(self, points: Floats, p: float) -> None:
        self.count, self.p = len(points), p
        self.depth = ((self.count - 1) // LEAF).bit_length()
        # A power of two brings the coordinates within ±1 and changes no digit.
        self.scale = 2.0 ** -max(int(np.frexp(np.abs(points).max())[1]), -1000)
        x = np.multiply(points.T, self.scale, order="C")
        # Copies of the first points fill up the leaves; no search reports them.
        order = np.arange(self.count + -self.count % 2**self.depth)
        x = np.hstack([x, x[:, : len(order) - self.count]])
        self.splits: list[tuple[Ints, Floats]] = []
        for level in range(self.depth):
            order = self._halve(x, order.reshape(2**level, -1))
        self.members = order.reshape(2**self.depth, -1)
        self.leaves = x.take(self.members, axis=1)
        self.boxes = [(self.leaves.min(axis=2), self.leaves.max(axis=2))]
        for _ in range(self.depth):
            low, high = self.boxes[0]
            low = np.minimum(low[:, ::2], low[:, 1::2])
            self.boxes.insert(0, (low, np.maximum(high[:, ::2], high[:, 1::2])))
        self.leaves[:, self.members >= self.count] = np.inf

    def _halve(self, x: Floats, nodes: Ints) -> Ints:
        """Split every node of a level at the median of its most varied feature."""
        count, size = nodes.shape
        few = x.take(nodes[:, :: size // 32 + 1].T, axis=1)
        feature = np.abs(few[:, 1:] - few[:, :-1]).sum(axis=1).argmax(axis=0)
        values = x.take(nodes + (feature * x.shape[1])[:, None])
        places = np.argpartition(values, size // 2)
        places += np.arange(0, count * size, size)[:, None]
        self.splits.append((feature, values.take(places[:, size // 2])))
        return nodes.take(places.ravel())

    def candidates(self, U: Floats, k: int, radius: float) -> Iterator[Candidates]:
        """Give each query a radius, then scan the leaves that reach within it."""
        u, limit, home, crossed = self._start(U, k, radius)
        size = self.members.shape[1]
        for block, query, leaf in self._walk(
            np.arange(len(U)), u, limit, home, crossed
        ):
            # Visits to one leaf together, so that it stays in the cache.
            order = np.argsort(leaf.astype(np.uint16), kind="stable")
            query, leaf, found = query.take(order), leaf.take(order), []
            for part in blocks(len(leaf), size):
                table = self._table(u.take(query[part], axis=1), leaf[part])
                near = table <= limit.take(query[part])[:, None]
                found.append(part.start * size + np.flatnonzero(near))
            pair = (cell := np.concatenate(found)) // size
            point = self.members.take((leaf.take(pair) - pair) * size + cell)
            real = point < self.count
            yield block, query.take(pair)[real], point[real], None

    def share_visited(self, U: Floats, k: int, radius: float) -> float:
        """Return the share of the leaves that these queries would scan."""
        walks = self._walk(np.arange(len(U)), *self._start(U, k, radius))
        return sum(len(leaf) for *_, leaf in walks) / len(U) / len(self.members)

    @np.errstate(over="ignore")
    def _start(
        self, U: Floats, k: int, radius: float
    ) -> tuple[Floats, Floats, Ints, Bools]:
        """Return each query's coordinates, limit of ρᵖ, own leaf and splits crossed."""
        u = np.multiply(U.T, self.scale, order="C").clip(-1e300, 1e300)
        home, gaps = self._descend(u, self.depth)
        limit = power_sum([np.full(len(U), radius * self.scale)], self.p)
        if k:  # the k-th nearest in some leaves around the query is no nearer
            leaves = self._leaves_around(u, home, gaps, k)
            for part in blocks(len(U), leaves.shape[1] * self.members.shape[1]):
                table = self._table(u[:, part, None], leaves[part])
                limit[part] = kth_smallest(table.reshape(len(table), -1), k)
        # The distance itself adds the same terms, but may round them otherwise.
        limit = limit * (1 + 1e-9) + 1e-300
        limit[np.abs(u).max(axis=0) == 1e300] = np.inf
        return u, limit, home, power_sum([gaps], self.p) <= limit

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
        up = min(self.depth, (3 * k // (2 * self.members.shape[1])).bit_length())
        nodes = [home >> up]
        if depth := self.depth - up:
            nodes.append(self._descend(u, depth, turn=gaps[:depth].argmin(axis=0))[0])
        leaves: Ints = (np.column_stack(nodes)[:, :, None] << up) + np.arange(2**up)
        return leaves.reshape(len(home), -1)

    def _walk(
        self, block: Ints, u: Floats, limit: Floats, home: Ints, crossed: Bools
    ) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Follow all (query, node) pairs down, and yield the (query, leaf) pairs.

        A query's own path needs no test. It sends a pair off at each split that its
        radius has `crossed`. A block that gathers too many pairs is halved.
        """
        query = node = block[:0]
        for level, (low, high) in enumerate(self.boxes[1:]):
            if len(query) > CELLS and len(block) > 1:
                for half in np.array_split(block, 2):
                    yield from self._walk(half, u, limit, home, crossed)
                return
            new = block[crossed[level].take(block)]
            across = home.take(new) >> (self.depth - 1 - level) ^ 1
            query = np.concatenate([query, query, new])
            node = np.concatenate([2 * node, 2 * node + 1, across])
            gaps = np.empty(len(query))
            for part in blocks(len(query), 4 * len(u)):
                box = low.take(node[part], axis=1), high.take(node[part], axis=1)
                gaps[part] = box_distance(u.take(query[part], axis=1), *box, self.p)
            near = np.flatnonzero(gaps <= limit.take(query))
            query, node = query.take(near), node.take(near)
        yield block, np.append(query, block), np.append(node, home.take(block))

    def _table(self, u: Floats, leaf: Ints) -> Floats:
        """Return ρᵖ from each query to the points of its leaf."""
        differences = (
            np.subtract(x := feature.take(leaf, axis=0), value[..., None], out=x)
            for feature, value in zip(self.leaves, u, strict=True)
        )
        return power_sum(differences, self.p)
