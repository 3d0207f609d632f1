"""Find the columns that cannot help: row ids, and columns that never change.

An id can do harm as well: in a file sorted by class it gives the class away.
"""

import re

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.data.association import correlation_ratio
from mlbasics.data.cells import fold_name
from mlbasics.data.columns import LEFT_OUT, NUMBERS, Column

ROW_ID = "a row id"

_ID_NAME = re.compile(
    r"|(.*[ .-])?(id|uid|uuid|guid|ид)|id[ .-].*|unnamed: \d+|index|idx|key|no|#|номер"
    r"|no ?п/п|row ?(names?|no|num|number)?|(s|sl|sr|serial)\.? ?(no|number)"
    r"|(row|user|customer|client|patient|passenger|sample|record)(id| no| number)"
    r"|(номер|код|шифр)( .*)?"
)
# An account number is an id and a Reynolds number is not, so the cells must decide.
_NUMBER_NAME = re.compile(r"(.* )?(number|num|no|code)|no (?!of ).*")


def is_id_name(name: str) -> bool:
    """Tell `ID`, `user_id` and `PassengerId` from `acid` and `paid`."""
    return bool(_ID_NAME.fullmatch(fold_name(re.sub(r"(?<=[a-z])I", " I", name))))


def why_useless(columns: list[Column], rows: Ints, y: Ints, named: bool) -> list[str]:
    """Return for each column why it should be left out, or `""` if it should not.

    Args:
        columns: The feature columns of the whole training file.
        rows: The rows to learn from; only their labels are looked at.
        y: The classes of those rows.
        named: Whether the columns' names came with the table.
    """
    unique = [_all_different_whole_numbers(column) for column in columns]
    reasons = []
    for j, column in enumerate(columns):
        present = column.values[~column.missing]
        sizes = np.unique(present, return_counts=True)[1]
        whole = column.kind != NUMBERS or not (present % 1).any()
        mostly_different = whole and len(sizes) > 0.9 * len(present)
        if column.kind == LEFT_OUT:
            reason = column.remark
        elif len(sizes) == 0:
            reason = "no values"
        elif len(sizes) == 1 and (column.kind == NUMBERS or not column.missing.any()):
            reason = "the same in every row"
        elif named and mostly_different and is_id_name(column.name):
            reason = ROW_ID
        elif column.kind != NUMBERS:
            names_rows = mostly_different and sizes.max() <= 3 and len(present) > 3
            reason = ROW_ID if names_rows and not column.missing.any() else ""
        elif unique[j] and len(columns) > 1:
            first, alone = j == 0, sum(unique) == 1
            suspect = _is_shuffled_count(column) or (
                alone and not named and np.median(column.values) >= 10_000
            )
            is_id = (
                _counts_rows(column, first)
                or _is_serial_number(column)
                or (first and suspect and _says_nothing(column, rows, y))
            )
            reason = ROW_ID if is_id else ""
        else:
            reason = ""
        reasons.append(reason)
    return reasons


def _all_different_whole_numbers(column: Column) -> bool:
    values = column.values
    if column.kind != NUMBERS or len(values) < 10 or (values % 1 != 0).any():
        return False
    return len(np.unique(values)) == len(values)


def _counts_rows(column: Column, first: bool) -> bool:
    """Recognise 1, 2, 3, …; in the first column also 1001, 1002, …, but not years."""
    low, high = column.values[[0, -1]]
    starts_well = low in (0, 1) or (first and low > 99 and not 1800 < low < high < 2100)
    return bool(starts_well and (np.diff(column.values) == 1).all())


def _is_serial_number(column: Column) -> bool:
    """Tell numbers that were handed out from a measurement, sorted or not."""
    values = column.values
    low, high = values.min(), values.max()
    rising = (np.diff(values) > 0).all()
    one_width = len(f"{low:.0f}") == len(f"{high:.0f}") and low > 0
    # So many measurements in so short a range would have five ties or more.
    crowded = len(values) ** 2 > 10 * (high - low)
    if _NUMBER_NAME.fullmatch(fold_name(column.name)):
        return bool(crowded or (one_width and (rising or low >= 100_000)))
    return bool(rising and low >= 10_000 and (crowded or (one_width and low >= 1e7)))


def _is_shuffled_count(column: Column) -> bool:
    low, high = column.values.min(), column.values.max()
    return bool(low in (0, 1) and high - low + 1 == len(column.values))


def _says_nothing(column: Column, rows: Ints, y: Ints) -> bool:
    """Tell whether the classes are about the same in every tenth of the column."""
    ranks = column.values[rows].argsort().argsort()
    tenths = (10 * ranks // len(rows))[:, None] == np.arange(10)
    explained = np.sum(correlation_ratio(tenths.astype(float), y) ** 2)
    by_chance = 10 * y.max() / len(rows)
    return bool(explained < 0.1 + 2 * by_chance)
