"""Line a test table up with the training table, and an answers file with the test."""

from collections import Counter

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.data.cells import fold, fold_name, option, shown
from mlbasics.data.columns import CATEGORIES, Column
from mlbasics.data.identifiers import is_id_name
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


def check_overlap(test: Table, j: int, column: Column, like: Column) -> str:
    """Say how many test cells hold new categories; refuse a column of nothing else."""
    known = column.values < len(like.levels)
    new = np.flatnonzero(~known & ~column.missing)
    if like.kind != CATEGORIES or not len(new):
        return ""
    word = shown(test.cells(j)[new[0]])
    # Rare training categories foretell new ones; without them, new ones are a surprise.
    settled = min(Counter(like.values.tolist()).values()) > 2
    if settled and len(new) == (~column.missing).sum() and len(new) >= 20:
        raise ValueError(
            f"{test.place(new[0], j)}: neither {word} nor any other cell is a category "
            "of the training table; check the order of the columns and the --encoding, "
            f"or pass {option('drop', like.name)}."
        )
    return (
        f"{test.place(new[0], j)}: {word} was not seen in training; {len(new):,} such "
        "cell(s) count as no known category."
    )


def _counts_up(cells: list[str]) -> bool:
    if len(cells) < 5 or not all(cell.isdecimal() and len(cell) < 16 for cell in cells):
        return False
    return bool((np.diff([int(cell) for cell in cells]) > 0).all())
