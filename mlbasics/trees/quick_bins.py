"""Bin features that are used for one tree only, as they are after a rotation."""

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.trees.bins import BLOCK, Bins, Codes, in_one_run, midpoints, unbuffered

SAMPLE = np.arange(64) * (5**0.5 - 1) / 2 % 1
"""Where in the table to look at objects: evenly spread, and in step with no period."""

QUARTILES = slice(16, None, 16)
"""The places of the three quartiles in that sample, once it is sorted."""

SHIFT = 2**-1.5
"""An irrational part of a bin, which keeps edges off evenly spaced values."""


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
    sample = rows.take((SAMPLE * rows.shape[1]).astype(np.intp), axis=1)
    sample.sort(axis=1)
    lower, centre, upper = sample.T[QUARTILES, :, None]
    ends = np.array([rows.min(axis=1), rows.max(axis=1)]).T
    # If most objects share a value, the quartiles differ by rounding at most.
    spread = upper - lower > 1e-9 * np.abs(centre)
    width = np.where(spread, upper - lower, (ends[:, 1:] - ends[:, :1]) / 16 + 1e-300)

    least, most = squash(ends, centre, width).T[..., None]
    scale = (size - 1) / (most - least + 1e-6)
    shift = SHIFT - least * scale
    step = max(1, BLOCK // rows.shape[1])
    for first in range(0, len(rows), step):
        block = slice(first, first + step)
        u = squash(rows[block], centre[block], width[block])
        u *= scale[block]
        u += shift[block]
        codes[block] = u

    u = (np.arange(1, size) - shift) / scale
    edges = np.full((len(rows), size), np.inf)
    edges[:, :-1] = centre + width * u / (1 - np.abs(u))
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
