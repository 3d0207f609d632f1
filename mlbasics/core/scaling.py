"""Bring features to one scale, so that their units do not matter."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlbasics.core.arrays import Floats


def z_score(X: Floats, mean: Floats, deviation: Floats) -> Floats:
    r"""Give each feature mean 0 and deviation 1 on the training sample.

    $$ z_j = \frac{x_j - \bar{x}_j}{s_j} \tag{1.3} $$

    Source: not in the thesis, though §3.1 asks for normalised features.
    """
    return (X - mean) / deviation


@dataclass(frozen=True, eq=False)
class Scaler:
    """The mean and the standard deviation of each training column."""

    mean: Floats
    deviation: Floats

    @classmethod
    def fit(cls, X: Floats) -> Self:
        """Measure the columns of `X`. A constant column gets the deviation 1."""
        # Subtracting a row makes a constant column exactly 0, whatever its mean rounds
        # to; dividing by the reach keeps the squares from overflowing or underflowing.
        shifted = X - X[0]
        reach = np.maximum(shifted.max(axis=0), -shifted.min(axis=0))
        shifted /= np.where(reach > 0, reach, 1)
        centre = shifted.mean(axis=0)
        variance = np.einsum("ij,ij->j", shifted, shifted) / len(X) - centre**2
        deviation = np.where(reach > 0, reach * np.sqrt(variance), 1)
        return cls(X[0] + reach * centre, deviation)

    def transform(self, X: Floats) -> Floats:
        """Standardise the rows of `X` by the training columns."""
        return z_score(X, self.mean, self.deviation)
