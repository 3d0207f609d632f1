"""Add up the targets bin by bin, for all the nodes on one level of a tree at once."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.fast.trees.bins import Bins
from mlbasics.fast.trees.counting import (
    BLOCK,
    AddUp,
    Packed,
    count_bits,
    fill,
    pack,
    unbuffered,
)

Grown: TypeAlias = tuple[tuple[Ints, Floats, Ints, int], Ints]
"""A tree's `feature`, `threshold`, `child` and depth, and each object's leaf."""

MOST_SUMS = 1 << 21
"""A level with more sums than this is built in parts, and not kept for the next."""


@unbuffered()
def grow_on_bins(
    grow: Callable[..., Grown],
    add_up: AddUp,
    bins: Bins,
    r: Floats,
    max_depth: int,
    min_leaf: int,
    sample: Bools | None = None,
) -> Grown:
    """Run `grow` on the bins' numbers, a root for each run; then put in their edges."""
    runs, size = bins.edges.shape
    root = np.arange(runs).repeat(len(r) // runs)
    sums = Histograms(add_up, bins, r, min_leaf, sample)
    (feature, threshold, child, depth), leaf = grow(
        bins.codes.T, r, root, bins.feature, np.arange(size), sums, max_depth, min_leaf
    )
    (inner,) = (threshold < np.inf).nonzero()
    run = np.arange(len(child))  # a node's parent has a lower number, down to its root
    run[child[inner]] = run[child[inner] + 1] = inner
    while run.max() >= runs:
        run = run[run]
    threshold[inner] = bins.edges[run[inner], threshold[inner].astype(np.intp)]
    return (feature, threshold, child, depth), leaf


class Histograms:
    """The function `histograms` that `mlbasics.boosting.tree.grow` asks for.

    The sums are of the targets in a unit and from an origin of their own, which changes
    no choice of split.

    Args:
        add_up: Does the additions.
        bins: The binned features.
        r: The targets, of shape (runs · ℓ,) or (runs · ℓ, outputs).
        min_leaf: Nodes with fewer than twice this many objects are left out.
        sample: Marks the objects to count, if not all.
    """

    def __init__(
        self, add_up: AddUp, bins: Bins, r: Floats, min_leaf: int, sample: Bools | None
    ) -> None:
        self.add_up = add_up
        self.bins, self.least, self.sample = bins, 2 * min_leaf, sample
        runs, self.size = bins.edges.shape
        self.bits = count_bits(len(r) // runs)
        by_output = np.ascontiguousarray(r.T).reshape(-1, runs, len(r) // runs)
        self.packed = pack(by_output, self.bits).reshape(-1, len(r))
        joint = bins.layouts[0].joint
        widest = self.size + (len(joint[0]) if joint else 0)
        self.most = max(1, MOST_SUMS // (len(self.packed) * widest))
        self.last: tuple[Ints, Packed] | None = None  # the level above, if it is kept

    def __call__(self, node: Ints, level: Ints) -> Iterator[tuple[Ints, Packed]]:
        """Yield the nodes large enough in blocks, with their sums and counts by bin."""
        step = max(1, BLOCK // (len(self.packed) * self.size))
        for nodes, table in self._tables(node, level):
            for first in range(0, len(nodes), step):
                block = table[:, first : first + step]
                H = np.empty((len(block) + 1, *block.shape[1:]), np.int64)
                np.right_shift(block, self.bits, out=H[:-1])
                np.bitwise_and(block[0], (1 << self.bits) - 1, out=H[-1])
                yield nodes[first : first + step], H

    def _tables(self, node: Ints, level: Ints) -> Iterator[tuple[Ints, Packed]]:
        """Yield some nodes and their packed sums, of shape (outputs, nodes, bins)."""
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
        (rows,) = (m[self.last[0]] == 0).nonzero()  # the parents: their objects left
        rows = rows[self.last[0][rows].argsort()]
        above = self.last[1].take(rows[pairs], axis=1)
        np.subtract(above, table[:, k:], out=table[:, :k])
        nodes = np.concatenate([large[pairs], small[m[small] >= self.least]])
        self.last = nodes, table
        yield nodes, table[:, : len(nodes)]

    def _count(self, table: Packed, node: Ints, wanted: Ints, nodes: int) -> None:
        """Fill `table` with the sums of the `wanted` nodes, out of `nodes`."""
        slot = np.full(nodes, -1)
        slot[wanted] = np.arange(len(wanted))
        slot = slot.take(node)
        if self.sample is not None:
            slot[~self.sample] = -1
        for layout in self.bins.layouts:
            fill(self.add_up, table, layout, self.packed, slot)
        if (skipped := self.bins.layouts[0].skipped) is not None:
            counted = np.add.reduceat(table, self.bins.starts, 2)
            table[..., skipped] += counted[..., :1] - counted[..., : len(skipped)]
