"""Divide a sample among the leaves of a tree, and gather what each leaf holds."""

from dataclasses import dataclass

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.trees.bins import Bins
from mlbasics.trees.forest import Forest, Level, places
from mlbasics.trees.grower import Grower


@dataclass(frozen=True, eq=False)
class Partition:
    """The leaves of one tree or several, before they are given their answers.

    Arrays over the objects have one row per object, and a column for each output of a
    single tree or for each of several trees. Arrays over the leaves have the shape
    (outputs, trees · width).
    """

    levels: list[Level]
    width: int
    leaf: Ints
    """Each object's leaf, of shape (trees, ℓ)."""
    sample: Bools | None
    """The objects that the trees learn from, in the same shape, if not all."""

    def sums(self, values: Floats) -> Floats:
        """Add up `values` over the sample's objects in each leaf."""
        leaf, rows = self._members(values)
        size = len(self.leaf) * self.width
        return np.array([np.bincount(leaf, row, size) for row in rows])

    def means(self, values: Floats) -> Floats:
        """Average `values` over the sample's objects in each leaf."""
        return self.sums(values) / np.maximum(self._sizes(), 1)

    def medians(self, values: Floats) -> Floats:
        """Return the median of a single output over each leaf's objects."""
        leaf, (row,) = self._members(values)
        sizes = self._sizes()
        order = row.argsort()
        by_leaf = leaf.astype(np.min_scalar_type(len(sizes)))[order]
        ranked = row[order[by_leaf.argsort(kind="stable")]]
        ends = np.cumsum(sizes)
        middles = ranked[[ends - 1 - sizes // 2, ends - 1 - (sizes - 1).clip(0) // 2]]
        return np.where(sizes > 0, middles.mean(axis=0), 0)[None]

    def spread(self, values: Floats) -> Floats:
        """Give each object the values of its leaf."""
        return values.take(self.leaf, axis=1).reshape(-1, self.leaf.shape[1]).T

    def forest(self, values: Floats, vectors: bool) -> Forest:
        """Return the trees that answer with `values`, as vectors or as numbers."""
        table = np.ascontiguousarray(values.T).reshape(len(self.leaf), self.width, -1)
        return Forest(self.levels, table if vectors else table[..., 0])

    def _members(self, values: Floats) -> tuple[Ints, Floats]:
        leaf, rows = self.leaf.ravel(), values.T.reshape(-1, self.leaf.size)
        if self.sample is None:
            return leaf, rows
        chosen = np.flatnonzero(self.sample)
        return leaf.take(chosen), rows.take(chosen, axis=1)

    def _sizes(self) -> Ints:
        leaf = self.leaf.ravel()
        leaf = leaf if self.sample is None else leaf.compress(self.sample.ravel())
        return np.bincount(leaf, minlength=len(self.leaf) * self.width)


def partition(
    bins: Bins,
    targets: Floats,
    max_depth: int | None,
    min_leaf: int,
    sample: Bools | None = None,
) -> Partition:
    r"""Split each node where that leaves the least squared error, level after level.

    A split sends the objects with $x_j \le t$ to $V_L$ and the others to $V_R$. A leaf
    $V$ answers with the mean $\bar{r}_V$ of its targets, which may be vectors.

    $$ \sum_{i \in V_L} \| r_i - \bar{r}_{V_L} \|^2
    + \sum_{i \in V_R} \| r_i - \bar{r}_{V_R} \|^2 \to \min_{j,\, t} \tag{4.9a} $$

    Source: thesis §4.3.
    """
    grower = Grower(bins, targets, sample, min_leaf)
    while len(grower.levels) != max_depth and (splits := grower.best_splits()):
        grower.apply(splits)
    leaf = places(grower.nodes, grower.width)
    return Partition(grower.levels, grower.width, leaf, sample)
