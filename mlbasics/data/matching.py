"""Line a test table up with the training table, and an answers file with the test."""

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.data.cells import fold, fold_name, option, shown
from mlbasics.data.columns import CATEGORIES, Column, read_column_like
from mlbasics.data.identifiers import is_id_name
from mlbasics.data.options import Options
from mlbasics.data.table import Table


def match_columns(test: Table, train: Table, target: int) -> dict[int, int]:
    """Map the training table's columns to those of `test`, as far as it has them."""
    width, own = len(train.names), len(test.names)
    if train.has_header and test.has_header:
        places: dict[int, int] = {}
        for key in (str, fold_name):
            free: dict[str, list[int]] = {}
            for k in sorted(set(range(own)) - set(places.values())):
                free.setdefault(key(test.names[k]), []).append(k)
            for j, name in enumerate(train.names):
                if j not in places and free.get(key(name)):
                    places[j] = free[key(name)].pop(0)
        return places
    features = [j for j in range(width) if j != target]
    # Without names only the order tells, and only an extra first column can be an id.
    numbered = own > 1 and _counts_up(test.cells(0)) and not _counts_up(train.cells(0))
    extras = [1, 0] if numbered else [0]
    if not numbered and len(set(test.cells(0))) == len(test):
        extras.append(1)
    for extra in extras:
        for columns in (range(width), features):
            if len(columns) + extra == own:
                return {j: k + extra for k, j in enumerate(columns)}
    raise ValueError(
        f"{test.source} has {own} columns and {train.source} has {width}; give both "
        "the same columns, or give both a header."
    )


def find_ids(table: Table, taken: set[int]) -> int | None:
    """Find a column to name the rows by: one called an id, or a spare first one."""
    named = [j for j, name in enumerate(table.names) if is_id_name(name)]
    candidates = named if 0 in taken else [*named, 0]
    return next((j for j in candidates if len(set(table.cells(j))) == len(table)), None)


def match_answers(
    answers: Table, test: Table, target: str, ids: int | None
) -> tuple[int, Ints]:
    """Return the column of `answers` that holds the labels, and each test row's row."""
    if len(answers) != len(test):
        raise ValueError(
            f"{answers.source} has {len(answers):,} answers, but {test.source} has "
            f"{len(test):,} rows; give one answer for each row."
        )
    named = (answers.named(target) or answers.named("y")) if answers.has_header else []
    width = len(answers.names)
    own = find_ids(answers, set(named)) if width > 1 else None
    labels = named[0] if named else max(set(range(width)) - {own})
    if ids is None or own is None:
        return labels, np.arange(len(test))
    row = {fold(cell): i for i, cell in enumerate(answers.cells(own))}
    wanted = [fold(cell) for cell in test.cells(ids)]
    if absent := [i for i, cell in enumerate(wanted) if cell not in row]:
        if fold_name(answers.names[own]) != fold_name(test.names[ids]):
            return labels, np.arange(len(test))
        raise ValueError(
            f"{test.place(absent[0], ids)}: {answers.source} has no answer for "
            f"{shown(wanted[absent[0]])}; give both files the same ids."
        )
    return labels, np.array([row[cell] for cell in wanted])


def matched_column(
    test: Table, j: int, options: Options, like: Column, notes: list[str]
) -> Column:
    """Read a test column; note its new categories, and refuse one of nothing else."""
    column = read_column_like(test, j, options, like)
    new = np.flatnonzero((column.values >= len(like.levels)) & ~column.missing)
    if like.kind == CATEGORIES and len(new):
        cell = f"{test.place(new[0], j)}: {shown(test.cells(j)[new[0]])}"
        # Rare training categories foretell new ones; without them, they are a surprise.
        if (
            np.bincount(like.values).min() > 2
            and len(new) == sum(~column.missing) >= 20
        ):
            raise ValueError(
                f"{cell} is no category of the training table, nor is any other cell; "
                "check the order of the columns and the --encoding, or pass "
                f"{option('drop', like.name)}."
            )
        notes.append(
            f"{cell} was not seen in training; {len(new):,} such cell(s) count as no "
            "known category."
        )
    return column


def _counts_up(cells: list[str]) -> bool:
    if len(cells) < 5 or not all(cell.isdecimal() and len(cell) < 16 for cell in cells):
        return False
    return bool((np.diff([int(cell) for cell in cells]) > 0).all())
