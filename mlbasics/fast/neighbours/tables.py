"""Lay a search's list of pairs out as tables of candidates.

A table has a row for each of m queries, in three arrays of one shape (m, w):

- `rho`: the distance to each candidate, in no particular order;
- `rows`: the candidate's row in the training sample;
- `copies`: how many equal objects of its class it stands for. This is 0 for an object
  that is left out, and for a cell that only pads a short row; those are the farthest.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours import blocks

Table: TypeAlias = tuple[Floats, Ints, Ints]


class Items:
    """What a table's cells stand for: merged points, or single training rows.

    Args:
        rows: The row that represents each item.
        item: The item of each training row.
        groups: A group number for each training row, if whole groups are left out.
    """

    def __init__(self, rows: Ints, item: Ints, groups: Ints | None = None) -> None:
        # One more item, number −1, pads the tables.
        self.rows, self.copies = np.append(rows, 0), np.append(np.bincount(item), 0)
        self.item = item
        self.groups = None if groups is None else groups * np.int64(len(self.rows))
        if self.groups is not None:  # how many copies of an item each group has
            self.keys, self.counts = np.unique(self.groups + item, return_counts=True)

    def table(self, rho: Floats, item: Ints, own: Ints | None) -> Table:
        """Complete a table of items, leaving out each query's `own` row or group."""
        copies = self.copies.take(item)
        if own is not None:
            if self.groups is None:
                copies = copies - (item == self.item[own, None])
            else:
                keys = self.groups[own, None] + item
                at = np.searchsorted(self.keys[:-1], keys)
                copies = copies - (self.keys[at] == keys) * self.counts[at]
            rho[copies == 0] = rho.max()
        return rho, self.rows.take(item), copies

    def tables(
        self,
        block: Ints,
        query: Ints,
        item: Ints,
        rho: Floats,
        own: Ints | None,
        classes: int,
    ) -> Iterator[tuple[Ints, Table]]:
        """Yield some of the block's queries and their table, until all have had one.

        Queries with about equally many pairs go together, so that little is padded.
        """
        # A part has at most 8,192 queries, and short integers are sorted faster.
        order = np.argsort(query.astype(np.uint16), kind="stable")
        rho = np.append(rho.take(order), rho.max(initial=0))
        item = np.append(item.take(order), -1)
        lengths = np.bincount(query, minlength=block.max(initial=0) + 1)
        starts, lengths = (np.cumsum(lengths) - lengths)[block], lengths[block]
        waiting = np.argsort(-lengths)
        while len(waiting):
            width = int(lengths[waiting[0]]) or 1
            alike = int(np.count_nonzero(3 * lengths[waiting] >= 2 * width))
            most = 2 * blocks.CELLS // (width * classes) or 1
            height = min(max(alike, 8192 // width), most)
            some, waiting, column = waiting[:height], waiting[height:], np.arange(width)
            at = np.where(column < lengths[some, None], starts[some, None] + column, -1)
            left_out = None if own is None else own[block[some]]
            yield block[some], self.table(rho.take(at), item.take(at), left_out)
