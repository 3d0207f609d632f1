"""Coordinates in which squares neither overflow nor drown in a common offset."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.search.blocks import blocks


@dataclass(frozen=True, eq=False)
class Frame:
    """A centre, and a power of two that brings the training points within ±1 of it."""

    centre: Floats
    scale: float

    @classmethod
    def around(cls, points: Floats, centre: Floats | None = None) -> Self:
        """Fit the frame to `points`; the centre is by default the median of a few."""
        if centre is None:
            few = points[:: len(points) // 64 + 1]
            centre = np.sort(few, axis=0)[len(few) // 2]
        # Halves, since the difference of two float64 numbers can overflow.
        reach = max(
            np.abs(points[block] / 2 - centre / 2).max()
            for block in blocks(*points.shape)
        )
        return cls(centre, 2.0 ** -max(int(np.frexp(reach)[1]) + 1, -1000))

    def place(self, X: Floats) -> Floats:
        """Return the coordinates of the rows of `X`; too remote a row gets infinity."""
        with np.errstate(over="ignore"):
            placed = X - self.centre
            placed *= self.scale
        return placed
