"""Grown trees, stored level by level, and how objects go down many of them at once.

Nodes are numbered afresh on each level. A left child keeps its parent's number and a
right child takes a new one. A node that is not split sends every object left.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.core.checks import check_features
from mlbasics.trees.bins import Codes, look_up, unbuffered
from mlbasics.trees.questions import Questions

FULL_WIDTH = 32
"""On a level of up to this many nodes, the right child of node j is j + width."""

NUMBERS = np.arange(FULL_WIDTH, dtype=np.uint8)[:, None]


class Level(NamedTuple):
    """The questions "is this feature above this threshold?", one row per tree."""

    feature: Ints
    threshold: NDArray[Any]
    right: Codes


def descend(columns: NDArray[Any], nodes: Codes, level: Level) -> Codes:
    """Move the objects one level down.

    Args:
        columns: The features, of shape (n, trees, m), or (n, 1, m) if trees share them.
        nodes: The node of each object in each tree, of shape (trees, m).
        level: The questions that those nodes ask.
    """
    (_, views, count), (trees, width) = columns.shape, level.feature.shape
    rows = level.feature
    if views > 1:
        rows = rows * views + np.arange(trees)[:, None]
    if width <= (16 if columns.itemsize == 1 else 8):
        # Asking every object every question is quicker than looking up its own.
        asked = columns.reshape(-1, count).take(rows, axis=0)
        answers: Bools = asked > level.threshold[..., None]
        if width == 1:
            return answers[:, 0].view(np.uint8)
        answers &= nodes[:, None] == NUMBERS[:width]
        moved: Codes = np.logical_or.reduce(answers, axis=1).view(np.uint8)
        moved *= width
        moved += nodes
    else:
        at = places(nodes, width)
        cells = look_up(rows.ravel() * count, at)
        cells += np.arange(count)
        answers = look_up(columns.ravel(), cells) > look_up(level.threshold.ravel(), at)
        if width <= FULL_WIDTH:
            moved = nodes + answers.view(np.uint8) * np.uint8(width)
        else:
            moved = np.maximum(nodes, look_up(level.right.ravel(), at) * answers)
    return moved


def places(nodes: Codes, width: int) -> Ints:
    """Number the nodes of all trees in one run, to look them up in a flat table."""
    at = nodes.astype(np.intp)
    if len(nodes) > 1:
        at += np.arange(0, len(nodes) * width, width)[:, None]
    return at


@dataclass(frozen=True, eq=False)
class Forest:
    """Any number of regression trees. `forest[k]` is the forest of tree k alone."""

    levels: list[Level]
    values: Floats
    """Each leaf's answer, of shape (trees, leaves) or (trees, leaves, outputs)."""

    @classmethod
    def join(cls, forests: Sequence[Self]) -> Self:
        """Put the trees of several forests into one, padding the smaller ones."""
        no_level = Level(*np.zeros((3, 1, 0), dtype=np.uint8))
        levels, width = [], 1
        for parts in zip_longest(*(f.levels for f in forests), fillvalue=no_level):
            feature, threshold, right = zip(*parts, strict=True)
            width = max(width, *(part.shape[1] for part in feature))
            levels.append(
                Level(
                    _padded(feature, width, 0),
                    _padded(threshold, width, np.inf),
                    _padded(right, width, 0),
                )
            )
            width = max(width, int(levels[-1].right.max()) + 1)
        values = [forest.values for forest in forests]
        return cls(levels, _padded(values, max(v.shape[1] for v in values), 0))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, trees: int | slice) -> "Forest":
        if not isinstance(trees, slice):
            first = range(len(self))[trees]
            trees = slice(first, first + 1)
        levels = [Level._make(table[trees] for table in level) for level in self.levels]
        return Forest(levels, self.values[trees])

    @unbuffered()
    def leaves(self, columns: Floats) -> Codes:
        """Return each object's leaf in each tree; `columns` is as for `descend`."""
        nodes: Codes = np.zeros((len(self), columns.shape[2]), dtype=np.uint8)
        levels = self.levels
        if levels and columns.shape[1] == 1 and len(self) > 8 and nodes.shape[1] > 128:
            nodes = self._top.nodes(columns[:, 0])
            levels = levels[self._top.depth :]
        for level in levels:
            nodes = descend(columns, nodes, level)
        return nodes

    @cached_property
    def _top(self) -> Questions:
        top = [level for level in self.levels if level.feature.shape[1] <= FULL_WIDTH]
        return Questions([(level.feature, level.threshold) for level in top])

    def answers(self, columns: Floats) -> Floats:
        """Return each tree's answers, of shape (trees, m) or (trees, m, outputs)."""
        at = places(self.leaves(columns), self.values.shape[1])
        return self.values.reshape(-1, *self.values.shape[2:]).take(at, 0, mode="wrap")

    def predict(self, X: ArrayLike) -> Floats:
        """Return the sum of the trees' answers for the rows of `X`."""
        total: Floats = self.answers(as_columns(check_features(X))).sum(axis=0)
        return total

    def split_counts(self, features: int) -> Floats:
        r"""Count, in each tree, the nodes that ask about each feature.

        $$ I_j = \sum_{k=1}^{K} \sum_{v \in b_k} [\, j_v = j \,] \tag{4.9b} $$

        Source: thesis §2.6.
        """
        counts = np.zeros((len(self), features))
        for level in self.levels:
            tree, node = np.nonzero(level.threshold < np.inf)
            np.add.at(counts, (tree, level.feature[tree, node]), 1)
        return counts


def as_columns(X: Floats) -> Floats:
    """Store `X` feature by feature, in the shape (n, 1, m) that trees share."""
    return np.ascontiguousarray(X.T)[:, None]


def _padded(tables: Sequence[NDArray[Any]], width: int, fill: float) -> NDArray[Any]:
    kind = np.result_type(*{table.dtype for table in tables})
    joined = np.full((len(tables), width, *tables[0].shape[2:]), fill, dtype=kind)
    for row, table in zip(joined, tables, strict=True):
        row[: table.shape[1]] = table[0]
    return joined
