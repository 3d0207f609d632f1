"""Go down the top levels of many trees at once, with one bit for each object.

Trees grown on the same bins ask the same questions again and again. Here each distinct
question is asked once, and a set of objects is a row of bits.
"""

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.trees.counting import unbuffered

MOST_LEVELS = 6
"""Each level doubles the work, so deeper ones are better walked object by object."""


class TopLevels:
    """The first `depth` levels of some trees, filled up to complete ones.

    Args:
        roots: Each tree's first node.
        feature: The feature that each node asks about.
        threshold: Each node's threshold; infinite for a leaf.
        child: Each node's left child, which the right one follows; a leaf's own number.
        depth: The depth of the deepest tree.
    """

    def __init__(
        self, roots: Ints, feature: Ints, threshold: Floats, child: Ints, depth: int
    ) -> None:
        self.depth = min(depth, MOST_LEVELS)
        levels = [roots[None]]  # each of shape (width, trees)
        for _ in range(self.depth):
            left = child[levels[-1]]
            levels.append(np.vstack([left, left + (left != levels[-1])]))
        self.below = levels[-1].T.ravel()

        nodes = np.vstack(levels[: max(1, self.depth)])
        values, rank = np.unique(threshold[nodes], return_inverse=True)
        keys = feature[nodes] * np.int64(len(values)) + rank.reshape(nodes.shape)
        distinct, asked = np.unique(keys, return_inverse=True)
        self.asked = asked.reshape(nodes.shape)
        self.features, firsts = np.unique(distinct // len(values), return_index=True)
        self.thresholds = np.split(values[distinct % len(values), None], firsts[1:])

    @unbuffered()
    def nodes(self, X: Floats) -> Ints:
        """Return each object's node below these levels, of shape (trees, m)."""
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
