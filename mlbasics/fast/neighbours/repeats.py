"""Find equal rows, so that each is searched once."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours.blocks import blocks


@dataclass(frozen=True, eq=False)
class Repeats:
    """The distinct rows of a table, in an order that depends on their values alone.

    Attributes:
        rows: The row numbers, with equal rows together and in ascending order.
        starts: Where each distinct row's copies begin in `rows`.
        counts: How many copies each distinct row has.
        inverse: For each row, the number of its distinct row.
    """

    rows: Ints
    starts: Ints
    counts: Ints
    inverse: Ints

    @classmethod
    def find(cls, X: Floats, y: Ints | None = None) -> Self:
        """Sort the rows of `X` by a hash. Rows of different classes `y` stay apart."""
        keys = _hashes(X) if y is None else _hashes(X) + y.astype(np.uint64)
        rows = np.argsort(keys)
        new = np.ones(len(X), dtype=bool)
        new[1:] = keys[rows[1:]] != keys[rows[:-1]]
        if not new.all():
            ascending = np.sort(np.cumsum(new, dtype=np.int64) * len(X) + rows)
            rows = (ascending % len(X)).astype(np.intp)
            # Different rows may share a hash, so equal hashes are only suspects.
            suspects = np.flatnonzero(~new)
            for block in blocks(len(suspects), X.shape[1]):
                at = suspects[block]
                new[at] = (X[rows[at]] != X[rows[at - 1]]).any(axis=1)
        inverse = np.empty_like(rows)
        inverse[rows] = np.cumsum(new) - 1
        return cls(rows, np.flatnonzero(new), np.bincount(inverse), inverse)

    @property
    def first(self) -> Ints:
        """The earliest copy of each distinct row."""
        return self.rows[self.starts]


def _hashes(X: Floats) -> NDArray[np.uint64]:
    """Mix the bits of each row into one number."""
    keys = np.empty(len(X), dtype=np.uint64)
    for block in blocks(*X.shape):
        bits = (X[block] + 0.0).view(np.uint64)  # adding 0 turns −0 into 0
        bits ^= bits >> np.uint64(32)
        keys[block] = np.einsum("ij,j->i", bits, _multipliers(X.shape[1]))
    return keys


@cache
def _multipliers(count: int) -> NDArray[np.uint64]:
    return np.random.PCG64(0).random_raw(count) | np.uint64(1)
