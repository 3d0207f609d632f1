"""Find equal rows, so that each is searched once."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.search.blocks import blocks


@dataclass(frozen=True, eq=False)
class Repeats:
    """Groups of equal rows, in an order that depends on their values alone.

    Attributes:
        rows: The row numbers, group after group, ascending within a group.
        starts: Where each group begins in `rows`.
        counts: The size of each group.
        group: The group of each row.
    """

    rows: Ints
    starts: Ints
    counts: Ints
    group: Ints

    @classmethod
    def find(cls, X: Floats, y: Ints | None = None) -> Self:
        """Group the rows of `X`; if `y` is given, a group also has one class."""
        keys = _hashes(X) if y is None else _hashes(X) + y.astype(np.uint64)
        rows = np.argsort(keys)
        new = np.ones(len(X), dtype=bool)
        new[1:] = keys[rows[1:]] != keys[rows[:-1]]
        if not new.all():
            rows = np.sort(np.cumsum(new) * len(X) + rows) % len(X)
            # Different rows may share a hash, so equal hashes are only suspects.
            suspects = np.flatnonzero(~new)
            for block in blocks(len(suspects), X.shape[1]):
                at = suspects[block]
                new[at] = (X[rows[at]] != X[rows[at - 1]]).any(axis=1)
        starts = np.flatnonzero(new)
        group = np.empty_like(rows)
        group[rows] = np.cumsum(new) - 1
        return cls(rows, starts, np.bincount(group), group)

    @property
    def first(self) -> Ints:
        """The earliest row of each group."""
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
