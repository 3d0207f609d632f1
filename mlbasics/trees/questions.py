"""Go down the top levels of many trees with one bit for each object.

Trees grown on the same bins ask the same questions again and again. Here each distinct
question is asked once, and a set of objects is a row of bits.
"""

from collections.abc import Sequence

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.trees.bins import Codes


class Questions:
    """The distinct questions on some levels, of widths 1, 2, 4 and so on.

    Args:
        levels: Each level's features and thresholds, both of shape (trees, width).
    """

    def __init__(self, levels: Sequence[tuple[Ints, Floats]]) -> None:
        feature, threshold = map(np.hstack, zip(*levels, strict=True))
        values, rank = np.unique(threshold, return_inverse=True)
        keys = feature * len(values) + rank.reshape(feature.shape)
        distinct, asked = np.unique(keys, return_inverse=True)
        self.depth, self.asked = len(levels), asked.reshape(keys.shape)
        self.features, firsts = np.unique(distinct // len(values), return_index=True)
        self.thresholds = np.split(values[distinct % len(values), None], firsts[1:])

    def nodes(self, columns: Floats) -> Codes:
        """Return each object's node below these levels; `columns` has shape (n, m)."""
        above = np.concatenate(
            [
                np.packbits(columns[j] > thresholds, axis=1)
                for j, thresholds in zip(self.features, self.thresholds, strict=True)
            ]
        )
        trees, count = len(self.asked), columns.shape[1]
        nodes = np.zeros((trees, count), dtype=np.uint8)
        inside = np.full((2**self.depth, trees, above.shape[1]), 255, dtype=np.uint8)
        for width in (2**level for level in range(self.depth)):
            left, right = inside[:width], inside[width : 2 * width]
            asked = self.asked[:, width - 1 : 2 * width - 1].T
            np.bitwise_and(left, above.take(asked, axis=0), out=right)
            left ^= right
            went_right = np.unpackbits(np.bitwise_or.reduce(right), axis=1, count=count)
            nodes += went_right * np.uint8(width)
        return nodes
