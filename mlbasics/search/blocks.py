"""Cut work into pieces that fit the processor's cache, and join runs of numbers."""

from collections.abc import Iterator

import numpy as np

from mlbasics.core.arrays import Ints

CELLS = 2**16
"""How many numbers a piece of work should hold."""


def blocks(count: int, width: int, scale: int = 1) -> Iterator[slice]:
    """Cut `count` rows of `width` numbers into slices of about `scale` · CELLS."""
    step = max(1, scale * CELLS // width)
    return (slice(start, start + step) for start in range(0, count, step))


def pieces(totals: Ints, size: int) -> list[Ints]:
    """Cut rows of unequal cost, given as running totals, into pieces near `size`."""
    cuts = np.flatnonzero(np.diff(totals // size)) + 1
    return np.split(np.arange(len(totals)), cuts)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """Join the ranges that begin at `starts` and have these `lengths`."""
    offsets = np.cumsum(lengths) - lengths
    joined: Ints = np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
    return joined
