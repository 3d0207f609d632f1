"""Find what would give a held-out row away: its copies, its group, or time."""

from collections.abc import Collection
from itertools import chain

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.data.cells import shown
from mlbasics.data.columns import LEFT_OUT, Column
from mlbasics.studies.comparison.leaks.copies import codes, row_kinds, without_chance
from mlbasics.studies.comparison.leaks.groups import group_columns
from mlbasics.studies.comparison.leaks.series import moments, time_columns
from mlbasics.studies.comparison.parts import Split


def find_split(
    columns: dict[int, Column],
    y: Ints,
    kind: str,
    by: int | None,
    kept: Collection[int],
) -> tuple[Split, int | None]:
    """Choose the split, and return it with the place of the column that it goes by.

    Args:
        columns: Every column but the target, by its place.
        y: The classes.
        kind: The kind that the user asked for, or `""`.
        by: The column that the user named with it.
        kept: The columns that the user wants as features.
    """
    groups, reason = np.arange(len(y)), "as asked"
    if not kind:
        found = chain(
            (("group", *one) for one in group_columns(columns, y, kept)),
            (("time", *one) for one in time_columns(columns, y)),
        )
        kind, by, reason = next(found, ("", None, ""))
    if by is not None:
        column, reason = columns[by], f"by {shown(columns[by].name)}, {reason}"
        if kind == "group":  # a row with no group is a group of its own
            groups = codes(np.where(column.missing, -1 - groups, codes(column.values)))
        elif not (groups := codes(moments(column))).any():
            raise ValueError(
                f"Column {shown(column.name)} holds no dates or numbers that differ."
            )
    if kind == "time" and np.count_nonzero(np.diff(y[groups.argsort()])) == y.max():
        reason += "; the classes follow one another, so each has its own end"
        order = np.lexsort((groups, y)).argsort() - np.sort(y).searchsorted(y)
        groups = codes(order / np.bincount(y)[y])
    used = [c for j, c in columns.items() if c.kind != LEFT_OUT and j != by]
    copy = row_kinds(used) if used and kind != "random" else groups[:0]
    repeats = len(copy) - len(np.unique(copy))
    if repeats and kind != "copies":
        copy = without_chance(used, copy, sure=kind == "group")
    if copies := len(copy) - len(np.unique(copy)):
        groups = _joined(groups, copy, once=kind == "time")
        told = f"{copies:,} row(s) repeat an earlier one"
        kind, reason = kind or "copies", f"{reason}; {told}" if kind else told
    elif not kind:
        reason = "no copies, groups or time order were found"
        if repeats:
            reason += f"; {repeats:,} row(s) repeat, as chance would have it"
    return Split(kind or "random", groups, reason), by


def _joined(groups: Ints, copy: Ints, once: bool) -> Ints:
    """Move copies into their first group; unless `once`, that joins their groups."""
    while True:
        moved = groups
        for together in [copy] if once else [copy, groups]:
            first = np.full(together.max() + 1, groups.max())
            np.minimum.at(first, together, moved)
            moved = first[together]
        if once or np.array_equal(moved, groups):
            return moved
        groups = moved
