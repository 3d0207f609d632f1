"""Cut each feature into a few bins, so that a tree has few thresholds to try."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.trees.counting import (
    BLOCK,
    Codes,
    Layout,
    Packed,
    arrange,
    count_bits,
    pack,
    unbuffered,
)

Gain: TypeAlias = Callable[[Floats, Floats, Floats, Floats], Floats]

GOLDEN = (5**0.5 - 1) / 2
"""The fractional parts of its multiples spread evenly, in step with no period."""


class Bins(NamedTuple):
    """A sample with each number replaced by the number of its bin.

    The bins of all features are numbered in one run. Several trees may grow at once,
    each on ℓ objects of its own; the objects of all these runs then lie end to end.

    Attributes:
        codes: Each object's bin in each feature, of shape (n, runs · ℓ).
        edges: The upper edge of each bin, of shape (runs, bins).
        feature: The feature that each bin belongs to.
        starts: The first bin of each feature, in the order of the bins.
        layouts: The same codes, arranged for counting.
    """

    codes: Codes
    edges: Floats
    feature: Ints
    starts: Ints
    layouts: list[Layout]


def bin_counts(count: int, n: int) -> tuple[int, int]:
    """Return how many careful bins, and how many quick ones, suit a table's shape."""
    careful = min(256, max(64, 1024 // n, count // 512))
    if_wide = max(12, count // 8, 4096 // n)  # few objects, many features
    return min(careful, if_wide), 48 if count > 64 else 64


def stretches(counts: Ints, B: int) -> Ints:
    r"""Count how many gaps between a feature's values fall in each of $B$ stretches.

    A value $v$ that occurs $\ell_v$ times weighs $w_v$: at most $c$, the weight of an
    average stretch. Stretch $s$ begins where the share $q_s$ of all the weight lies
    below. The sine makes the stretches short in both tails.

    $$ w_v = \min(\ell_v,\, c), \quad \sum_v w_v = B\, c, \quad
    q_s = \sin^2 \frac{\pi s}{2 B} \tag{7.5} $$

    Source: not in the thesis.
    """
    # If the k commonest values are capped, the others share B − k stretches.
    commonest = np.sort(counts)[::-1][:B]
    others = counts.sum() - np.cumsum(commonest) + commonest
    c = np.min(others / np.arange(B, 0, -1))
    below = np.cumsum(counts if c >= commonest[0] else np.minimum(counts, c))[:-1]
    q = np.sin(np.pi / 2 * np.arange(B + 1) / B) ** 2
    firsts: Ints = below.searchsorted(q * B * c - 1e-6)  # no tie is left to rounding
    return firsts[1:] - firsts[:-1]


def careful_bins(
    X: Floats, r: Floats, max_bins: int, gain: Gain, runs: int = 1
) -> Bins:
    """Bin features that many trees will use, with an edge in each stretch's best gap.

    Args:
        X: The objects, of shape (ℓ, n). Each run gets a copy.
        r: The first tree's targets, of shape (ℓ,) or (ℓ, outputs).
        max_bins: A feature with no more values than this gets a bin for each.
        gain: `gain(S_left, m_left, S, m)` rates splits.
        runs: The number of runs.
    """
    bits = count_bits(len(r))
    whole = pack(r.T.reshape(-1, 1, len(r)), bits)[:, 0] >> bits  # exact in any order
    most = X.shape[1] * min(max_bins, len(X))
    codes, edges, total = np.empty(X.T.shape, dtype=np.min_scalar_type(most)), [], 0
    for of_feature, x in zip(codes, X.T, strict=True):
        x = np.ascontiguousarray(x)
        ranked = np.sort(x)
        m_left = np.flatnonzero(ranked[1:] > ranked[:-1]) + 1
        if len(m_left) < min(max_bins, 16):  # so few edges need no slow argsort
            of_feature[:] = (x >= ranked[m_left, None]).sum(axis=0, dtype=np.uint8)
        else:
            order = x.argsort()
            if len(m_left) >= max_bins:
                sums = whole.take(order, axis=1).cumsum(axis=1)
                m_left = _best_gaps(sums, m_left, max_bins - 1, gain)
            of_feature[order] = np.arange(len(m_left) + 1).repeat(
                _between(m_left, len(x))
            )
        of_feature += total
        edges += [midpoints(ranked[m_left - 1], ranked[m_left]), np.array([np.inf])]
        total += len(m_left) + 1

    all_edges, codes = np.concatenate(edges), np.tile(codes, runs)
    sizes = _between(np.flatnonzero(np.isinf(all_edges))[:-1] + 1, total)
    feature, starts = np.arange(len(sizes)).repeat(sizes), np.cumsum(sizes) - sizes
    layouts = [arrange(codes, sizes)]
    return Bins(codes, np.tile(all_edges, (runs, 1)), feature, starts, layouts)


def _between(cuts: Ints, count: int) -> Ints:
    """Return the sizes of the parts into which `cuts` divide `count` things."""
    ends: Ints = np.concatenate([[0], cuts, [count]])
    return ends[1:] - ends[:-1]


def _best_gaps(sums: Packed, m_left: Ints, B: int, gain: Gain) -> Ints:
    """Choose a gap in each of B stretches, where the targets change most plainly.

    A gap is rated as a split of the objects in its stretch and the two next to it. The
    best split of the whole sample is always chosen.

    Args:
        sums: The running sums of the targets, in the order of the feature.
        m_left: The number of objects below each gap.
        B: The number of stretches.
        gain: Rates splits.
    """
    # These arrays also hold the two ends of the sample, before and after the gaps.
    m = np.concatenate([[0.0], m_left, [sums.shape[1]]])
    S = np.zeros((len(sums), len(m)))
    S[:, 1:-1], S[:, -1] = sums.take(m_left - 1, axis=1), sums[:, -1]
    sizes = stretches(_between(m_left, sums.shape[1]), B)
    sizes = sizes[sizes > 0]
    firsts = np.cumsum(sizes) - sizes
    low = np.append(0, firsts[:-1])
    high = np.append(firsts[2:] + 1, [len(m) - 1] * 2)[: len(low)]

    def around(a: Floats) -> tuple[Floats, Floats]:
        below, above = a.take(low, axis=-1), a.take(high, axis=-1)
        return a[..., 1:-1] - below.repeat(sizes, -1), (above - below).repeat(sizes, -1)

    (S_left, S_all), (m_below, m_all) = around(S), around(m)
    gains = gain(S_left, m_below, S_all, m_all)
    gains[gain(S[:, 1:-1], m[1:-1], S[:, -1:], m[-1:]).argmax()] = np.inf
    (best,) = (~(gains < np.fmax.reduceat(gains, firsts).repeat(sizes))).nonzero()
    return m_left[best[best.searchsorted(firsts)]]


def midpoints(low: Floats, high: Floats) -> Floats:
    """Return a threshold in each gap: at least `low`, and below `high`."""
    middle = low / 2 + high / 2
    return np.where(middle < high, middle, low)


@unbuffered()
def quick_bins(
    X: Floats, max_bins: int, turn: int, runs: int = 1, beside: Bins | None = None
) -> Bins:
    """Bin features that only one tree will use, as they are after a rotation.

    Args:
        X: The objects of all runs, of shape (runs · ℓ, n).
        max_bins: With no more objects than this in a run, each gets a bin.
        turn: The number of the tree. The edges move with it, so that no threshold
            stays out of reach.
        runs: The number of runs.
        beside: More features, binned already. They become the last columns.
    """
    n, count = X.shape[1], len(X) // runs
    size, first = min(count, max_bins), len(beside.feature) if beside else 0
    rows = X.T.reshape(n * runs, count)
    codes = np.empty(rows.shape, dtype=np.min_scalar_type(first + n * size))
    edges = np.full((len(rows), size), np.inf)
    if count == size:
        edges[:, :-1] = _by_rank(rows, codes)
    else:
        edges[:, :-1] = _by_arithmetic(rows, codes, size, (turn + 1) * GOLDEN % 1)
    codes, starts = codes.reshape(n, -1), first + size * np.arange(n)
    codes += starts.astype(codes.dtype)[:, None]
    edges = edges.reshape(n, runs, size).swapaxes(0, 1).reshape(runs, -1)
    feature, layout = np.arange(n).repeat(size), Layout(codes)
    if beside is None:
        return Bins(codes, edges, feature, starts, [layout])
    return Bins(
        np.concatenate([codes, beside.codes]),
        np.concatenate([beside.edges, edges], axis=1),
        np.concatenate([beside.feature + n, feature]),
        np.concatenate([beside.starts, starts]),
        [*beside.layouts, layout],
    )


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


def _by_arithmetic(rows: Floats, codes: Codes, size: int, phase: float) -> Floats:
    """Write each number's bin into `codes`, and return the inner edges."""
    sample = rows.take((np.arange(64) * GOLDEN % 1 * rows.shape[1]).astype(int), axis=1)
    sample.sort(axis=1)
    lower, centre, upper = sample.T[16::16, :, None]
    ends = np.array([rows.min(axis=1), rows.max(axis=1)]).T
    # If most objects share a value, the quartiles differ by rounding at most.
    spread = upper - lower > 1e-9 * np.abs(centre)
    width = np.where(spread, upper - lower, (ends[:, 1:] - ends[:, :1]) / 16 + 1e-300)

    # Equal steps of u are gathered into bins, fewer of them towards both ends.
    steps, t = 32 * size, (np.arange(size - 1) + phase) / (size - 1)
    cuts = np.ceil((steps - 1) * (t - np.sin(2 * np.pi * t) / 8))
    bin_of_step = cuts.searchsorted(np.arange(steps), "right").astype(codes.dtype)

    least, most = squash(ends, centre, width).T[..., None]
    scale = (steps - 1) / (most - least + 1e-6)
    shift = GOLDEN - least * scale  # irrational, to keep edges off evenly spaced values
    together = max(1, BLOCK // rows.shape[1])
    for first in range(0, len(rows), together):
        block = slice(first, first + together)
        u = squash(rows[block], centre[block], width[block])
        u *= scale[block]
        u += shift[block]
        bin_of_step.take(u.astype(np.intp), out=codes[block], mode="clip")
    u = (cuts - shift) / scale
    edges: Floats = centre + width * u / (1 - np.abs(u))
    return edges


def _by_rank(rows: Floats, codes: Codes) -> Floats:
    """Write each number's rank into `codes`, and return the inner edges."""
    order = rows.argsort(axis=1)
    ranked = np.take_along_axis(rows, order, axis=1)
    # Equal objects may differ in the last digit after a rotation. They share a bin.
    equal = np.diff(ranked) <= 1e-14 * np.abs(ranked[:, [0, -1]]).max(1, keepdims=True)
    ranks = np.tile(np.arange(rows.shape[1]), (len(rows), 1))
    ranks[:, :-1][equal] = rows.shape[1] - 1
    ranks = np.minimum.accumulate(ranks[:, ::-1], axis=1)[:, ::-1]
    np.put_along_axis(codes, order, ranks, axis=1)
    return midpoints(ranked[:, :-1], ranked[:, 1:])
