"""Fill histograms with as few additions as can be."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints

Codes: TypeAlias = NDArray[np.unsignedinteger[Any]]

Packed: TypeAlias = NDArray[np.int64]
"""Whole numbers that each hold a sum of targets and, in the low bits, a count."""

AddUp: TypeAlias = Callable[[Packed, Ints, Packed], None]
"""`add_up(H, k, r)` adds each column of r to the column k of H."""

BLOCK = 1 << 15
"""Work on about this many numbers at a time: they stay in the processor's cache."""


def pack(r: Floats, bits: int) -> Packed:
    r"""Join each target with a count of 1, so that one addition updates both.

    `r` has the shape (outputs, runs, ℓ). The scale $s$ is the largest with which no sum
    overflows 64 bits. Whole numbers add and subtract exactly, in any order.

    $$ p_i = 2^{\beta} \left[ s\, (r_i - \bar{r}) \right] + 1, \quad
    s = \frac{2^{61 - \beta}}{\sum_i |r_i - \bar{r}|}, \quad
    2^{\beta} > \ell \tag{7.6} $$

    Source: not in the thesis.
    """
    r = r - r.sum(axis=2, keepdims=True) / r.shape[2]
    reach = np.abs(r).sum(axis=2, keepdims=True).max(axis=0)
    r /= np.where(reach > 0, reach, 1)
    r *= 2.0 ** (61 - bits)
    packed: Packed = r.astype(np.int64)
    packed <<= bits
    packed += 1
    return packed


def count_bits(count: int) -> int:
    """Return β for this many objects; from 9 on, a float holds any sum exactly."""
    return max(9, count.bit_length())


@contextmanager
def unbuffered() -> Iterator[None]:
    """Keep NumPy from copying a broadcast column into a buffer, at half the speed."""
    with np.errstate():
        np.setbufsize(512)
        yield


class Layout(NamedTuple):
    """The cells that each object adds its target to, and how they make up the bins.

    Attributes:
        cells: A table whose every column, or strip, belongs to one object.
        owners: The object that each strip describes, unless each object has one strip.
        skipped: The bins that `cells` leaves out, one for each feature, if any.
        joint: If a cell is a combination of several features' bins: the cells in each
            bin, end to end, and where each bin's begin.
    """

    cells: Codes
    owners: Ints | None = None
    skipped: Ints | None = None
    joint: tuple[Ints, Ints] | None = None


def arrange(codes: Codes, sizes: Ints) -> Layout:
    """Return the layout with the fewest additions; `codes` has the shape (n, ℓ)."""
    groups: list[list[int]] = [[]]
    for j, size in enumerate(sizes):
        # Taking a joint table apart must cost less than filling it saves.
        cost = int(sizes[groups[-1]].prod()) * int(size) * (len(groups[-1]) + 1)
        if groups[-1] and cost > min(codes.shape[1] // 16, 4096):
            groups.append([])
        groups[-1].append(j)
    if sparse := _sparse(codes, most=len(groups)):
        return sparse
    if len(groups) > 0.75 * len(codes):
        return Layout(codes)
    return _joint(codes, sizes, groups)


def _joint(codes: Codes, sizes: Ints, groups: list[list[int]]) -> Layout:
    """Give each group of features one table, with a cell for each combination."""
    starts, cells, bins, members, total = np.cumsum(sizes) - sizes, [], [], [], 0
    for group in groups:
        shape, first = tuple(sizes[group]), starts[group, None]
        cells.append(total + np.ravel_multi_index(tuple(codes[group] - first), shape))
        of_cell = np.indices(shape).reshape(len(group), -1) + first
        bins.append(of_cell.ravel())
        members.append(np.tile(total + np.arange(of_cell.shape[1]), len(group)))
        total += of_cell.shape[1]
    order = np.concatenate(bins).argsort(kind="stable")
    firsts = np.concatenate(bins)[order].searchsorted(np.arange(sizes.sum()))
    table = np.array(cells, dtype=np.min_scalar_type(total))
    return Layout(table, joint=(np.concatenate(members)[order], firsts))


def _sparse(codes: Codes, most: int) -> Layout | None:
    """Skip each feature's commonest bin, if that beats `most` additions per object.

    What remains of an object is cut into strips of one length, and its last strip is
    filled up with a skipped bin. The first feature stays whole: it gives the totals.
    """
    count = codes.shape[1]
    skipped = np.array([np.bincount(x).argmax() for x in codes[:, :: count // 512 + 1]])
    kept = codes != skipped.astype(codes.dtype)[:, None]
    kept[0] = True
    sizes = kept.sum(axis=0)

    # Finding a strip costs about as much as counting three of its codes.
    lengths = np.arange(1, min(len(codes), 64) + 1)
    needed = -(-np.arange(sizes.max() + 1) // lengths[:, None])
    costs = needed @ np.bincount(sizes) * (lengths + 3)
    if costs.min() >= count * (most + 2):
        return None

    length = lengths[costs.argmin()]
    strips_each = -(-sizes // length)
    owners = np.repeat(np.arange(count), strips_each)
    left = (np.cumsum(strips_each)[owners] - np.arange(len(owners))) * length
    filled = left - (strips_each * length - sizes)[owners]
    strips = np.full((len(owners), length), skipped[-1], dtype=codes.dtype)
    strips[np.arange(length) < filled[:, None]] = codes.T[kept.T]
    return Layout(np.ascontiguousarray(strips.T), owners, skipped)


def fill(
    add_up: AddUp, table: Packed, layout: Layout, packed: Packed, slot: Ints
) -> None:
    """Add each object's targets to its bins, in the row of `table` that `slot` names.

    Args:
        add_up: Does the additions.
        table: The histograms, of shape (outputs, nodes, bins).
        layout: The objects' cells.
        packed: The targets, of shape (outputs, objects).
        slot: Each object's place among the nodes, or −1 if it is in none of them.
    """
    cells, owners, _, joint = layout
    sums = table
    if joint is not None:
        sums = np.zeros((*table.shape[:2], joint[0][-1] + 1), np.int64)
    slot = slot if owners is None else slot.take(owners)
    (chosen,) = (slot >= 0).nonzero()
    everyone, flat = len(chosen) == len(slot), sums.reshape(len(sums), -1)
    offset = slot.take(chosen) * sums.shape[2] if sums.shape[1] > 1 else None
    if not everyone or owners is not None:
        packed = packed.take(chosen if owners is None else owners.take(chosen), axis=1)

    # add.at is fast only on flat arrays, so a few rows of cells go end to end.
    step = min(len(cells), max(1, 2 * BLOCK // (len(chosen) + 1)))
    values = packed[:, None].repeat(step, axis=1).reshape(len(packed), -1)
    for first in range(0, len(cells), step):
        block = cells[first : first + step]
        places = (block if everyone else block.take(chosen, axis=1)).astype(np.intp)
        if offset is not None:
            places += offset
        add_up(flat, places.ravel(), values[:, : places.size])
    if joint is not None:
        members, firsts = joint
        table[..., : len(firsts)] = np.add.reduceat(sums.take(members, 2), firsts, 2)
