"""The innermost loop of tree growth: add each object's target to its bins."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Ints
from mlbasics.trees.bins import BLOCK, Bins, Codes, look_up

Packed: TypeAlias = NDArray[np.int64]
"""Whole numbers that each hold a sum of targets and, in the low bits, a count."""


def sums_per_bin(bins: Bins, packed: Packed, slots: Ints | None, nodes: int) -> Packed:
    """Sum `packed` by node and bin, in the shape (outputs, nodes, bins).

    Args:
        bins: The binned features. Skipped bins get no meaningful sum.
        packed: The targets, of shape (outputs, objects).
        slots: Each object's place among the nodes, or −1 if it is in none of them.
            None stands for all objects, each at its root.
        nodes: The number of nodes.
    """
    owners = bins.owners
    if slots is None:
        chosen, objects = None, owners
        slots = np.arange(nodes).repeat(bins.strips.shape[1] // nodes)
    else:
        slots = slots if owners is None else look_up(slots, owners)
        (chosen,) = (slots >= 0).nonzero()
        objects = chosen if owners is None else look_up(owners, chosen)
        slots = look_up(slots, chosen)
    packed = packed if objects is None else look_up(packed, objects)

    # A table for two features at once pays only with many objects to count.
    if bins.pairs is not None and len(slots) > max(BLOCK // 2, nodes * bins.most**2):
        return _by_pairs(bins, bins.pairs, chosen, packed, slots, nodes)
    return _add_up(bins.strips, chosen, packed, slots, (nodes, bins.edges.shape[1]))


def _add_up(
    rows: Codes,
    chosen: Ints | None,
    packed: Packed,
    slots: Ints,
    shape: tuple[int, int],
) -> Packed:
    """Add `packed` to the cells (slot, code) for each row of codes."""
    nodes, size = shape
    offsets = slots * size if nodes > 1 else None
    # add.at is fast only on flat arrays, so a few rows of codes go end to end.
    step = min(len(rows), max(1, BLOCK // (2 * len(slots) + 1)))
    if step > 1:
        packed = packed[:, None].repeat(step, axis=1).reshape(len(packed), -1)
    sums = np.zeros((len(packed), nodes * size), dtype=np.int64)
    for first in range(0, len(rows), step):
        codes = rows[first : first + step]
        places = (codes if chosen is None else look_up(codes, chosen)).astype(np.intp)
        if offsets is not None:
            places += offsets
        for output in range(len(packed)):
            np.add.at(sums[output], places.ravel(), packed[output, : places.size])
    return sums.reshape(len(packed), nodes, size)


def _by_pairs(
    bins: Bins,
    pairs: Codes,
    chosen: Ints | None,
    packed: Packed,
    slots: Ints,
    nodes: int,
) -> Packed:
    """Fill a square table for each pair of features, and sum its rows and columns."""
    side = bins.most
    sums = np.empty((len(packed), nodes, len(pairs), 2, side), dtype=np.int64)
    for j, pair in enumerate(pairs):
        table = _add_up(pair[None], chosen, packed, slots, (nodes, side**2))
        table = table.reshape(-1, nodes, side, side)
        sums[:, :, j, 0], sums[:, :, j, 1] = table.sum(axis=3), table.sum(axis=2)
    sizes = np.diff(bins.starts, append=bins.edges.shape[1])
    exist = np.flatnonzero(np.arange(side) < sizes[:, None])
    return look_up(sums.reshape(len(packed), nodes, -1), exist)
