"""Find the rows that repeat one another more often than chance explains."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Ints
from mlbasics.data.columns import NUMBERS, Column
from mlbasics.data.problem import Sample


def codes(values: NDArray[Any]) -> Ints:
    """Number the distinct values from 0, in their order."""
    return np.unique(values, return_inverse=True)[1].astype(np.int64)


def pairs(values: NDArray[Any]) -> int:
    """Count the pairs of rows that have the same value."""
    sizes = np.unique(values, return_counts=True)[1].astype(np.int64)
    return int(np.sum(sizes * (sizes - 1) // 2))


def chance_copies(first: Ints, second: Ints) -> float:
    r"""Expect the pairs of rows that agree in both of two independent parts.

    $$ \hat{N}_{11} = \frac{N_{10}\, N_{01}}{N_{00}} \tag{6.5a} $$

    Source: not in the thesis.
    """
    N11 = pairs(first * (second.max() + 1) + second)
    N10, N01 = pairs(first) - N11, pairs(second) - N11
    N00 = len(first) * (len(first) - 1) // 2 - N11 - N10 - N01
    return N10 * N01 / max(N00, 1)


def row_kinds(columns: list[Column]) -> Ints:
    """Number the rows so that those which agree in every column share a number."""
    return codes(np.asarray(sum(_hashes(columns))))


def without_chance(columns: list[Column], copy: Ints, sure: bool = False) -> Ints:
    """Part again the equal rows that chance explains, or with `sure`, that it might."""
    sizes, alone = np.bincount(copy)[copy], np.arange(len(copy))
    if sizes.max() == 1:
        return copy
    counts = [len(np.unique(column.values)) for column in columns]
    measured = sum(
        c.kind == NUMBERS and n > 20 for c, n in zip(columns, counts, strict=True)
    )
    if measured < 3:  # three measurements do not agree by chance
        # A few kinds of row, or one category in several columns, need no test.
        kinds = copy.max() + 1
        few = 20 * kinds <= len(copy) or (kinds <= sum(counts) and sizes.mean() > 5)
        if sure or len(columns) == 1 or (few and not measured):
            return alone
        whole, found = sum(_hashes(columns)), pairs(copy)
        for part in chain(_hashes(columns), accumulate(_hashes(columns))):
            if 2 * chance_copies(codes(part), codes(whole - part)) > found:
                return alone
    # What fills a twentieth of the table, such as a row of zeros, is a common value.
    return codes(np.where(sizes > max(len(copy) / 20, 10), -1 - alone, copy))


def shared_rows(train: Sample, test: Sample) -> int:
    """Count the test rows that are copies of training rows, unless chance made them."""
    both = [
        replace(b, values=np.concatenate([a.values, b.values]))
        for a, b in zip(train.columns, test.columns, strict=True)
    ]
    copy = without_chance(both, row_kinds(both))
    return int(np.isin(copy[len(train) :], copy[: len(train)]).sum())


def _hashes(columns: list[Column]) -> Iterator[NDArray[np.uint64]]:
    """Give each value a random number, so that a sum stands for a set of cells."""
    rng = np.random.default_rng(0)
    for x in (codes(column.values) for column in columns):
        yield rng.integers(2**64, size=x.max() + 1, dtype=np.uint64)[x]
