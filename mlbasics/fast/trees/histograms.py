"""Add up the targets bin by bin, for all the nodes on one level of a tree at once."""

from collections.abc import Iterator

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.fast.trees.bins import Bins
from mlbasics.fast.trees.counting import BLOCK, Packed, add_up, count_bits, pack

MOST_SUMS = 1 << 21
"""A level with more sums than this is built in parts, and not kept for the next."""


class Histograms:
    """The function `left_sums` that `mlbasics.boosting.tree.grow` asks for.

    Its candidates are the bins: an object goes left if its code is at most that number.
    The sums are of the targets in a unit and from an origin of their own, which changes
    no choice of split.

    Args:
        bins: The binned features.
        r: The targets, of shape (runs · ℓ,) or (runs · ℓ, outputs).
        min_leaf: Nodes with fewer than twice this many objects are left out.
        sample: Marks the objects to count, if not all.
    """

    def __init__(
        self, bins: Bins, r: Floats, min_leaf: int, sample: Bools | None = None
    ) -> None:
        self.bins, self.least, self.sample = bins, 2 * min_leaf, sample
        runs, self.size = bins.edges.shape
        self.bits = count_bits(len(r) // runs)
        by_output = np.ascontiguousarray(r.T).reshape(-1, runs, len(r) // runs)
        self.packed = pack(by_output, self.bits).reshape(-1, len(r))
        joint = bins.layouts[0].joint
        widest = self.size + (len(joint[0]) if joint else 0)
        self.most = max(1, MOST_SUMS // (len(self.packed) * widest))
        self.last: tuple[Ints, Packed] | None = None  # the level above, if it is kept

    def __call__(
        self, node: Ints, level: Ints, parents: Ints
    ) -> Iterator[tuple[Ints, Floats, Floats, Floats, Floats]]:
        """Yield blocks (nodes, S_left, m_left, S, m) of the nodes large enough."""
        step = max(1, BLOCK // (len(self.packed) * self.size))
        for nodes, table in self._tables(node, level, parents):
            for first in range(0, len(nodes), step):
                left = table[:, first : first + step]
                S_left = (left >> self.bits).astype(float)
                m_left = (left[0] & ((1 << self.bits) - 1)).astype(float)
                totals = S_left[..., -1:], m_left[:, -1:]
                yield nodes[first : first + step], S_left, m_left, *totals

    def _tables(
        self, node: Ints, level: Ints, parents: Ints
    ) -> Iterator[tuple[Ints, Packed]]:
        """Yield some nodes and their running sums, of shape (outputs, nodes, bins)."""
        m, most = np.bincount(node, minlength=level[-1] + 1), self.most
        if self.last is None or len(level) > most:
            self.last, nodes = None, level[m[level] >= self.least]
            for first in range(0, len(nodes), most):
                part = nodes[first : first + most]
                table = np.zeros((len(self.packed), len(part), self.size), np.int64)
                self._count(table, node, part, len(m))
                self.last = (part, table) if len(nodes) <= most else None
                yield part, table
            return

        # Count the smaller child only: its sibling is what remains of the parent.
        right_is_small = m[level[1::2]] < m[level[::2]]
        small, large = level[::2] + right_is_small, level[1::2] - right_is_small
        (pairs,) = (m[large] >= self.least).nonzero()
        if not (k := len(pairs)):
            return
        pairs = pairs[m[small[pairs]].argsort()[::-1]]  # those too small come last
        small = small[pairs]
        table = np.zeros((len(self.packed), 2 * k, self.size), np.int64)
        self._count(table[:, k:], node, small, len(m))
        row = np.empty(len(m), np.intp)
        row[self.last[0]] = np.arange(len(self.last[0]))
        above = self.last[1].take(row[parents[pairs]], axis=1)
        np.subtract(above, table[:, k:], out=table[:, :k])
        nodes = np.concatenate([large[pairs], small[m[small] >= self.least]])
        self.last = nodes, table
        yield nodes, table[:, : len(nodes)]

    def _count(self, table: Packed, node: Ints, wanted: Ints, nodes: int) -> None:
        """Fill `table` with the running sums of the `wanted` nodes, out of `nodes`."""
        slot = np.full(nodes, -1)
        slot[wanted] = np.arange(len(wanted))
        slot = slot.take(node)
        if self.sample is not None:
            slot[~self.sample] = -1
        for layout in self.bins.layouts:
            add_up(table, layout, self.packed, slot)

        starts, skipped = self.bins.starts, self.bins.layouts[0].skipped
        counted = np.add.reduceat(table, starts[: 2 if skipped is None else None], 2)
        totals = counted[..., :1]
        if skipped is not None:
            table[..., skipped] += totals - counted[..., : len(skipped)]
        # Every feature's bins add up to the total, so this restarts the running sum.
        table[..., starts[1:]] -= totals
        table.cumsum(axis=2, out=table)
