"""Cut each feature into a few bins, so that a tree has few thresholds to try."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints

Codes: TypeAlias = NDArray[np.unsignedinteger[Any]]
Item = TypeVar("Item", bound=np.generic)

BLOCK = 1 << 15
"""Work on about this many numbers at a time: they stay in the processor's cache."""


def look_up(table: NDArray[Item], places: Ints) -> NDArray[Item]:
    """Return `table[..., places]`, sooner, for places that are known to exist."""
    return table.take(places, axis=-1, mode="wrap")


@contextmanager
def unbuffered() -> Iterator[None]:
    """Keep NumPy from copying a broadcast column into a buffer, at half the speed."""
    with np.errstate():
        np.setbufsize(512)
        yield


@dataclass(frozen=True, eq=False)
class Bins:
    """The training sample as a tree sees it.

    The bins of all features are numbered in one run, feature after feature. Several
    trees can grow at once, each from its own root and on its own view of the objects.

    Attributes:
        codes: Each object's bin within its feature, of shape (n, roots, ℓ).
        edges: The upper edge of each bin, of shape (roots, bins).
        starts: The first bin of each feature.
        strips: The bins that histograms count, as columns of equal length.
        owners: The object that each strip describes.
        skipped: Each feature's commonest bin, if the strips leave those out.
        pairs: If no bin is skipped and bins are few, the codes of the features two by
            two, as the number `first · most + second`.
        most: The most bins that a feature has, where there are pairs.
    """

    codes: Codes
    edges: Floats
    starts: Ints
    strips: Codes
    owners: Ints | None = None
    skipped: Ints | None = None
    pairs: Codes | None = None
    most: int = 0


def quantile_bins(X: Floats, max_bins: int) -> Bins:
    """Bin a sample with care, for a sample that is binned once."""
    codes, edges = np.empty(X.T.shape, dtype=np.min_scalar_type(max_bins - 1)), []
    for of_feature, column in zip(codes, X.T, strict=True):
        column = np.ascontiguousarray(column)
        edges.append(quantile_edges(np.sort(column), max_bins))
        of_feature[:] = find_bins(edges[-1], column)
    sizes = np.array([len(of_feature) for of_feature in edges])
    starts = np.cumsum(sizes) - sizes
    strips, owners, skipped = _strips(in_one_run(codes, starts, sizes.sum()))
    pairs, most = None, int(sizes.max())
    if owners is None and most <= 128:
        pairs = codes[::2] * np.uint16(most)
        pairs[: len(codes) // 2] += codes[1::2]
    all_edges = np.concatenate(edges)[None]
    return Bins(codes[:, None], all_edges, starts, strips, owners, skipped, pairs, most)


def find_bins(edges: Floats, values: Floats) -> Ints:
    """Count the edges below each value; the last edge is infinite.

    This is `np.searchsorted`, four times as fast: all values bisect in step.
    """
    found = np.zeros(len(values), dtype=np.intp)
    for power in reversed(range((len(edges) - 1).bit_length())):
        step = 2**power
        found += step * (edges[step - 1 :].take(found, mode="clip") < values)
    return found


def in_one_run(codes: Codes, starts: Ints, total: int) -> Codes:
    """Renumber the bins, of shape (n, objects), so that no two features share one."""
    run: Codes = codes + starts.astype(np.min_scalar_type(total))[:, None]
    return run


def quantile_edges(ranked: Floats, max_bins: int) -> Floats:
    r"""Place the edges so that the bins weigh alike, with a cap on one value's weight.

    A value $v$ that occurs $\ell_v$ times weighs $w_v$. The cap $c$ is the weight of
    one of the $B$ bins, so a much-repeated value takes one bin and leaves the rest to
    the others. With $B$ values or fewer, each has its own bin.

    $$ w_v = \min(\ell_v,\, c), \quad \sum_v w_v = B\, c \tag{7.5} $$

    Source: not in the thesis.
    """
    firsts = np.flatnonzero(np.append(True, ranked[1:] > ranked[:-1]))
    values, counts = ranked[firsts], np.diff(firsts, append=len(ranked))
    last = np.arange(len(values) - 1)  # the last value of each bin but the top one
    if len(values) > max_bins:
        # If the k commonest values are capped, the others share B − k bins.
        commonest = np.sort(counts)[::-1][:max_bins]
        others = len(ranked) - np.cumsum(commonest) + commonest
        cap = np.min(others / np.arange(max_bins, 0, -1))
        weights = np.minimum(counts, cap)
        bin_of_value = np.floor((np.cumsum(weights) - weights / 2) / cap)
        last = np.flatnonzero(np.diff(bin_of_value))
    return np.append(midpoints(values[last], values[last + 1]), np.inf)


def midpoints(low: Floats, high: Floats) -> Floats:
    """Return a threshold in each gap: at least `low`, and below `high`."""
    middle = low / 2 + high / 2
    return np.where(middle < high, middle, low)


def _strips(codes: Codes) -> tuple[Codes, Ints | None, Ints | None]:
    """Leave out each feature's commonest bin, if that saves enough work.

    What remains of an object is cut into strips of one length, and its last strip is
    filled up with a skipped bin.
    """
    features, count = codes.shape
    skipped = np.array([np.bincount(of_feature).argmax() for of_feature in codes])
    kept = codes != skipped.astype(codes.dtype)[:, None]
    sizes = kept.sum(axis=0)

    # Finding a strip costs about as much as counting three of its codes.
    lengths = np.arange(1, min(features, 64) + 1)
    needed = -(-np.arange(sizes.max() + 1) // lengths[:, None])
    costs = needed @ np.bincount(sizes) * (lengths + 3)
    if not 0 < costs.min() < count * (features + 2):
        return codes, None, None

    length = lengths[costs.argmin()]
    strips_each = -(-sizes // length)
    owners = np.repeat(np.arange(count), strips_each)
    left = (np.cumsum(strips_each)[owners] - np.arange(len(owners))) * length
    filled = left - (strips_each * length - sizes)[owners]
    strips = np.full((len(owners), length), skipped[0], dtype=codes.dtype)
    strips[np.arange(length) < filled[:, None]] = codes.T[kept.T]
    return np.ascontiguousarray(strips.T), owners, skipped
