"""Bin features that are used for one tree only, as they are after a rotation."""

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.trees.bins import BLOCK, Bins, Codes, in_one_run, midpoints, unbuffered

SAMPLE = 64
"""How many objects it takes to place the bins."""

SHIFT = 2**-1.5
"""An irrational part of a bin, which keeps the edges off the median and quartiles."""


@unbuffered()
def quick_bins(columns: Floats, max_bins: int) -> Bins:
    """Bin `columns`, of shape (n, roots, ℓ). Up to `max_bins` objects get one each."""
    features, roots, count = columns.shape
    size = min(count, max_bins)
    starts = np.arange(features) * size
    codes = np.empty(columns.shape, dtype=np.min_scalar_type(size - 1))
    place = _by_rank if count <= max_bins else _by_arithmetic
    edges = place(columns.reshape(-1, count), size, codes.reshape(-1, count))
    strips = in_one_run(codes.reshape(features, -1), starts, features * size)
    edges = edges.reshape(features, roots, size).swapaxes(0, 1).reshape(roots, -1)
    return Bins(codes, edges, starts, strips)


def squash(z: Floats, centre: Floats, width: Floats) -> Floats:
    r"""Map the line onto (−1, 1), where equal steps make bins of much the same size.

    $$ u = \frac{z - c}{|z - c| + w} \tag{7.8} $$

    Source: not in the thesis.
    """
    u = z - centre
    reach = np.abs(u)
    reach += width
    u /= reach
    return u


def _by_arithmetic(rows: Floats, size: int, codes: Codes) -> Floats:
    """Write each number's bin into `codes`, and return the edges."""
    count = rows.shape[1]
    # Multiples of the golden ratio spread evenly and fall into step with no period.
    sample = rows.take((np.arange(SAMPLE) * 0.6180339887 % 1 * count).astype(int), 1)
    sample.sort(axis=1)
    least, lower, centre, upper, most = sample.T[
        [0, SAMPLE // 4, SAMPLE // 2, -SAMPLE // 4, -1], :, None
    ]
    width = upper - lower
    repeats = width <= 1e-9 * np.abs(centre)
    if repeats.any():
        width = np.where(repeats, np.maximum(most - least, 1e-3), width)

    half = (size - 1) / 2
    step = max(1, BLOCK // count)
    for first in range(0, len(rows), step):
        block = slice(first, first + step)
        u = squash(rows[block], centre[block], width[block])
        u *= half
        u += half + SHIFT
        codes[block] = u

    u = (np.arange(1, size) - SHIFT) / half - 1
    edges: Floats = centre + width * np.append(u / (1 - np.abs(u)), np.inf)
    return edges


def _by_rank(rows: Floats, size: int, codes: Codes) -> Floats:
    """Write each number's rank into `codes`, and return the edges."""
    order = rows.argsort(axis=1)
    order += np.arange(0, rows.size, size)[:, None]
    ranked = rows.take(order)
    edges = np.full(rows.shape, np.inf)
    edges[:, :-1] = midpoints(ranked[:, :-1], ranked[:, 1:])

    # Equal objects may differ in the last digit after a rotation. They share a bin.
    ranks = np.tile(np.arange(size, dtype=codes.dtype), (len(rows), 1))
    equal = np.diff(ranked) <= 1e-14 * np.abs(ranked[:, [0, -1]]).max(1, keepdims=True)
    if equal.any():
        ranks[:, :-1][equal] = size - 1
        ranks = np.minimum.accumulate(ranks[:, ::-1], axis=1)[:, ::-1]
    codes.reshape(-1)[order] = ranks
    return edges
