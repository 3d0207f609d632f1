"""Sum the targets bin by bin, and read the best split of each node off those sums."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.trees.bins import BLOCK, Bins
from mlbasics.trees.counting import Packed, sums_per_bin


def pack(targets: Floats, bits: int) -> Packed:
    r"""Join each target with a count of 1, so that one addition updates both.

    The scale $s$ is the largest with which no sum overflows 64 bits. Whole numbers add
    and subtract exactly, in any order.

    $$ p_i = 2^{\beta} \left[ s\, (r_i - \bar{r}) \right] + 1, \quad
    s = \frac{2^{61 - \beta}}{\sum_i |r_i - \bar{r}|}, \quad
    2^{\beta} > \ell \tag{7.6} $$

    Source: not in the thesis.
    """
    r = targets - targets.sum(axis=2, keepdims=True) / targets.shape[2]
    reach = np.abs(r).sum(axis=2, keepdims=True).max(axis=0)
    r /= np.where(reach > 0, reach, 1)
    r *= 2.0 ** (61 - bits)
    packed: Packed = r.astype(np.int64)
    packed <<= bits
    packed += 1
    return packed


def split_gains(left: Packed, total: Packed, bits: int, min_leaf: int) -> Floats:
    r"""Return by how much each split lowers the squared error, up to a factor per node.

    A node holds $m$ objects whose targets sum to $S$; $m_L$ of them, with the sum
    $S_L$, go left. A split that leaves too few on one side gets a negative gain.

    $$ \Delta = \frac{m}{m_L (m - m_L)}
    \left\| S_L - \frac{m_L}{m}\, S \right\|^2 \tag{7.7} $$

    Source: not in the thesis.
    """
    m_left, m = counts(left, bits).astype(float), counts(total, bits).astype(float)
    excess = left.astype(float)
    excess -= m_left * (total / m)  # the counts in the low bits cancel here
    excess *= excess
    squares = excess[0] if len(excess) == 1 else excess.sum(axis=0)
    balance = m_left * (m - m_left)
    allowed = balance >= min_leaf * (m - min_leaf)  # min_leaf or more on each side
    gains: Floats = np.full(balance.shape, -1.0)
    np.divide(squares, balance, out=gains, where=allowed)
    return gains


def counts(sums: Packed, bits: int) -> Packed:
    """Return the numbers of objects behind `sums`, which has one row per output."""
    low_bits: Packed = sums[0] & ((1 << bits) - 1)
    return low_bits


@dataclass(frozen=True, eq=False)
class Histograms:
    """The packed targets of one tree or several, ready to be summed over any nodes."""

    bins: Bins
    packed: Packed
    """Of shape (outputs, roots · ℓ)."""
    bits: int
    """How many low bits hold the count."""

    @classmethod
    def of(cls, bins: Bins, targets: Floats, sample: Bools | None) -> Self:
        """Pack `targets`, of shape (outputs, roots, ℓ), for the objects in `sample`."""
        bits = targets.shape[2].bit_length()
        packed = pack(targets, bits)
        if sample is not None:
            packed *= sample
        return cls(bins, packed.reshape(len(targets), -1), bits)

    def cumulative(self, slots: Ints | None, totals: Packed) -> Packed:
        """Sum the targets left of each edge, in the shape (outputs, nodes, bins).

        Args:
            slots: Each object's place among the nodes, or −1 if it is in none of them.
                None stands for all objects, each at its root.
            totals: The sum over each node, of shape (outputs, nodes).
        """
        bins, totals = self.bins, totals[..., None]
        sums = sums_per_bin(bins, self.packed, slots, totals.shape[1])
        if bins.skipped is not None:
            sums[..., bins.skipped] += totals - np.add.reduceat(sums, bins.starts, 2)
        # Every feature's bins add up to the total, so this restarts the running sum.
        sums[..., bins.starts[1:]] -= totals
        return sums.cumsum(axis=2, out=sums)

    def best_splits(
        self, left: Packed, totals: Packed, min_leaf: int
    ) -> tuple[Ints, Floats, Packed]:
        """Return each node's best bin to cut after, its gain and its left sum."""
        outputs, nodes, size = left.shape
        cuts, best = np.empty(nodes, dtype=np.intp), np.empty(nodes)
        step = max(1, BLOCK // (2 * outputs * size))
        for first in range(0, nodes, step):
            part = slice(first, first + step)
            gains = split_gains(
                left[:, part], totals[:, part, None], self.bits, min_leaf
            )
            cuts[part] = gains.argmax(axis=1)
            best[part] = gains.max(axis=1)
        return cuts, best, left[:, np.arange(nodes), cuts]
