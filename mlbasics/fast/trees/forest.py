"""Go down the top levels of many trees at once, with one bit for each object.

Trees grown on the same bins ask the same questions again and again. Here each distinct
question is asked once, and a set of objects is a row of bits.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.trees.counting import unbuffered

MOST_LEVELS = 6
"""Each level doubles the work, so deeper ones are better walked object by object."""


def walk(tree: Any, X: Floats, node: Ints, levels: int) -> Floats:
    """Return the answers `levels` below `node`; `X` is best stored by columns."""
    column, row = tree.feature * len(X), np.arange(len(X))
    for _ in range(levels):
        cell = column.take(node)
        cell += row  # where X[i, feature[node[i]]] lies in X.T
        right = X.T.take(cell) > tree.threshold.take(node)
        node = tree.child.take(node)
        node += right
    answers: Floats = tree.value.take(node, axis=0)
    return answers


class Forest:
    """Some trees in one set of arrays, their top levels filled up to complete ones."""

    def __init__(self, trees: Sequence[Any]) -> None:
        roots = np.cumsum([0] + [len(t.child) for t in trees[:-1]], dtype=np.intp)
        feature = np.concatenate([t.feature for t in trees])
        threshold = np.concatenate([t.threshold for t in trees])
        child = np.hstack([t.child + v for t, v in zip(trees, roots, strict=True)])
        self.feature, self.threshold, self.child = feature, threshold, child
        self.roots, self.value = roots, np.concatenate([t.value for t in trees])
        self.deepest = max(t.depth for t in trees)

        self.depth = min(self.deepest, MOST_LEVELS)
        levels = [roots[None]]  # each of shape (width, trees)
        for _ in range(self.depth):
            left = child[levels[-1]]
            levels.append(np.vstack([left, left + (left != levels[-1])]))
        self.below = levels[-1].T.ravel()

        nodes = np.vstack(levels[: max(1, self.depth)])
        values, rank = np.unique(threshold[nodes], return_inverse=True)
        keys = feature[nodes] * np.int64(len(values)) + rank.reshape(nodes.shape)
        distinct, asked = np.unique(keys, return_inverse=True)
        self.asked: Ints = asked.reshape(nodes.shape)
        self.features, firsts = np.unique(distinct // len(values), return_index=True)
        self.thresholds = np.split(values[distinct % len(values), None], firsts[1:])

    def answers(self, X: Floats) -> Iterator[Floats]:
        """Yield the trees' answers on one block of rows after another, trees first."""
        step = max(64, 1024 // max(1, self.value[0].size // 4))
        for first in range(0, len(X), step):
            block = np.asfortranarray(X[first : first + step])
            if len(block) < 64:
                node, done = self.roots[:, None].repeat(len(block), axis=1), 0
            else:
                node, done = self._below_top(block), self.depth
            yield walk(self, block, node, self.deepest - done)

    @unbuffered()
    def _below_top(self, X: Floats) -> Ints:
        """Return each object's node below the top levels, of shape (trees, m)."""
        above = np.concatenate(
            [
                np.packbits(X[:, j] > thresholds, axis=1)
                for j, thresholds in zip(self.features, self.thresholds, strict=True)
            ]
        )
        trees = self.asked.shape[1]
        path = np.zeros((trees, len(X)), dtype=np.uint8)
        inside = np.full((2**self.depth, trees, above.shape[1]), 255, dtype=np.uint8)
        for width in (2**level for level in range(self.depth)):
            left, right = inside[:width], inside[width : 2 * width]
            answers = above.take(self.asked[width - 1 : 2 * width - 1], axis=0)
            np.bitwise_and(left, answers, out=right)
            left ^= right
            went_right = np.unpackbits(np.bitwise_or.reduce(right), 1, len(X))
            path += went_right * np.uint8(width)
        places = path.astype(np.intp)
        places += np.arange(0, len(self.below), 2**self.depth)[:, None]
        return self.below.take(places)
