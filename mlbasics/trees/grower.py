"""Grow trees a level at a time: all nodes of a level share each pass over the data."""

from typing import NamedTuple

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.trees.bins import Bins, Codes, look_up
from mlbasics.trees.counting import Packed
from mlbasics.trees.forest import FULL_WIDTH, Level, descend, places
from mlbasics.trees.histograms import Histograms, counts

MOST_SUMS = 1 << 21
"""A level with more sums than this is built in parts, and not kept for the next."""

ROUNDING = 2.0**28
"""Packed sums reach 2⁶¹, so rounding alone can make a gain of nearly this size."""


class Splits(NamedTuple):
    """Open nodes to split, the last bin that goes left in each, and the sum there."""

    nodes: Ints
    cuts: Ints
    to_left: Packed


class Grower:
    """One growing tree for each root of `bins`.

    Args:
        bins: The binned features.
        targets: What the trees approximate: a row for each object, and a column for
            each output of a single tree or for each of several trees.
        sample: The objects that each tree learns from, of shape (roots, ℓ), or None
            for all. The others only follow the splits.
        min_leaf: The fewest objects of the sample that a leaf may hold.
    """

    def __init__(
        self, bins: Bins, targets: Floats, sample: Bools | None, min_leaf: int
    ) -> None:
        self.bins, self.sample, self.min_leaf = bins, sample, min_leaf
        targets = np.ascontiguousarray(targets.T).reshape(-1, *bins.codes.shape[1:])
        self.histograms = Histograms.of(bins, targets, sample)
        self.levels: list[Level] = []
        self.nodes: Codes = np.zeros(targets.shape[1:], dtype=np.uint8)
        self.width = 1  # how many node numbers each tree has given out
        self.last: tuple[Splits, Ints] | None = None  # with the right children

        # The open nodes, which may yet be split: their trees, numbers and sums.
        self.tree: Ints = np.arange(len(self.nodes))
        self.number: Ints = np.zeros_like(self.tree)
        self.totals: Packed = self.histograms.packed.reshape(targets.shape).sum(axis=2)
        self.left: Packed | None = None  # their cumulative histograms, if kept

    def best_splits(self) -> Splits | None:
        """Find the best split of each node that is worth splitting, if any is."""
        if self.last is None:
            self._open_roots()
        else:
            self._open_children(*self.last)
        if not len(self.tree):
            return None
        cuts, gains, to_left = self._scan()
        (nodes,) = self._worth_splitting(gains).nonzero()
        if not len(nodes):
            return None
        return Splits(nodes, cuts[nodes], to_left.take(nodes, axis=1))

    def apply(self, splits: Splits) -> None:
        """Add a level of questions, and send the objects down it."""
        tree, number = self.tree[splits.nodes], self.number[splits.nodes]
        cuts = splits.cuts
        shape, codes = (len(self.nodes), self.width), self.bins.codes
        full = self.width <= FULL_WIDTH
        right = self.width + (number if full else np.arange(len(tree)))
        self.width += self.width if full else len(tree)

        feature = self.bins.starts.searchsorted(cuts, "right") - 1
        level = Level(
            np.zeros(shape, dtype=np.intp),
            np.full(shape, np.inf),
            np.zeros(shape, dtype=np.min_scalar_type(self.width - 1)),
        )
        level.feature[tree, number] = feature
        level.threshold[tree, number] = self.bins.edges[tree, cuts]
        level.right[tree, number] = right
        self.levels.append(level)

        last_left = ~np.zeros(shape, dtype=codes.dtype)  # no code lies above this
        last_left[tree, number] = cuts - self.bins.starts[feature]
        by_code = Level(level.feature, last_left, level.right)
        self.nodes = descend(codes, self.nodes, by_code)
        self.last = splits, right

    def _open_roots(self) -> None:
        if self._sizes(self.totals).min() < 2 * self.min_leaf:
            self.tree = self.tree[:0]
            return
        at_roots = None if self.sample is None else self._slots(self.tree, self.number)
        self.left = self.histograms.cumulative(at_roots, self.totals)

    def _scan(self) -> tuple[Ints, Floats, Packed]:
        """Return each open node's best cut, its gain and its left sum."""
        if self.left is not None:
            return self.histograms.best_splits(self.left, self.totals, self.min_leaf)
        found, step = [], max(1, MOST_SUMS // self._sums_per_node())
        for first in range(0, len(self.tree), step):
            part = slice(first, first + step)
            slots = self._slots(self.tree[part], self.number[part])
            totals = self.totals[:, part]
            left = self.histograms.cumulative(slots, totals)
            found.append(self.histograms.best_splits(left, totals, self.min_leaf))
        cuts, gains, to_left = map(np.hstack, zip(*found, strict=True))
        return cuts, gains, to_left

    def _worth_splitting(self, gains: Floats) -> Bools:
        """Split wherever the targets differ: on XOR, only the second split gains."""
        worth: Bools = gains > ROUNDING
        # These nodes can be split but gain nothing: see if their targets are all equal.
        (doubtful,) = (worth != (gains >= 0)).nonzero()
        if len(doubtful):
            slots = self._slots(self.tree[doubtful], self.number[doubtful])
            members = np.flatnonzero(slots >= 0)
            node = doubtful[slots[members]]
            scaled = self.histograms.packed[:, members]
            means = self.totals // self._sizes(self.totals)
            worth[node[(scaled != means[:, node]).any(axis=0)]] = True
        return worth

    def _open_children(self, splits: Splits, right: Ints) -> None:
        """Open those children of the last splits that are large enough to split."""
        split, to_left = splits.nodes, splits.to_left
        tree, left = self.tree[split], self.number[split]
        totals = self.totals.take(split, axis=1)
        left_is_small = 2 * self._sizes(to_left) < self._sizes(totals)
        small = np.where(left_is_small, left, right)
        to_small = np.where(left_is_small, to_left, totals - to_left)

        # The larger children come first, then the smaller ones in the same order.
        totals = np.concatenate([totals - to_small, to_small], axis=1)
        (kept,) = (self._sizes(totals) >= 2 * self.min_leaf).nonzero()
        self.tree = np.concatenate([tree, tree])[kept]
        self.number = np.concatenate([left + right - small, small])[kept]
        self.totals = totals.take(kept, axis=1)

        if self.left is None or not 0 < len(kept) * self._sums_per_node() <= MOST_SUMS:
            self.left = None
            return
        # Count the smaller child only: its sibling is what remains of the parent.
        pairs = kept[: kept.searchsorted(len(split))]
        slots = self._slots(tree[pairs], small[pairs])
        built = self.histograms.cumulative(slots, to_small.take(pairs, axis=1))
        rest = self.left.take(split[pairs], axis=1)
        rest -= built
        if len(kept) < 2 * len(pairs):
            built = built.take(pairs.searchsorted(kept[len(pairs) :] - len(split)), 1)
        self.left = np.concatenate([rest, built], axis=1)

    def _slots(self, tree: Ints, number: Ints) -> Ints:
        """Return each object's place among these nodes, or −1 if it is in none."""
        table = np.full((len(self.nodes), self.width), -1)
        table[tree, number] = np.arange(len(tree))
        slots = look_up(table.ravel(), places(self.nodes, self.width))
        if self.sample is not None:
            slots = np.where(self.sample, slots, -1)
        return slots.ravel()

    def _sizes(self, totals: Packed) -> Packed:
        return counts(totals, self.histograms.bits)

    def _sums_per_node(self) -> int:
        return len(self.totals) * int(self.bins.edges.shape[1])
