"""Find the columns that cannot help: row ids, free text, and those that never change.

An id can do harm as well: in a file sorted by class it gives the class away.
"""

import re

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.data.association import correlation_ratio
from mlbasics.data.cells import fold_name
from mlbasics.data.columns import LEFT_OUT, Column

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


def why_useless(column: Column, y: Ints, first: bool, named: bool) -> str:
    """Say why a column should be left out, or return `""` if it should not.

    Args:
        column: A feature column of the training table.
        y: The classes of its rows.
        first: Whether it is the first of several.
        named: Whether its name came with the table.
    """
    present, text = column.values[~column.missing], bool(column.levels)
    sizes = np.unique(present, return_counts=True)[1]
    complete = len(present) == len(y)
    if column.kind == LEFT_OUT:
        return column.remark
    if len(sizes) == 0:
        return "no values"
    if len(sizes) == 1 and (complete or not text):
        return "the same in every row"
    words = np.mean([level.count(" ") + 1 for level in column.levels or [""]])
    if words >= 4 and len(sizes) > max(len(present) / 2, 10):
        return "free text"
    if len(sizes) <= 0.9 * len(present) or (present % 1).any():
        return ""
    if text:
        is_id = complete and sizes.max() <= 3 < len(y)
    else:
        is_id = complete and len(y) >= 10 and _is_serial(column, y, first, named)
    return ROW_ID if is_id or (named and is_id_name(column.name)) else ""


def _is_serial(column: Column, y: Ints, first: bool, named: bool) -> bool:
    """Tell whole numbers that were handed out from a measurement, sorted or not."""
    values, low, high = column.values, column.values.min(), column.values.max()
    rising = (np.diff(values) > 0).all()
    a_count = high - low + 1 == len(values) == len(np.unique(values))
    years = 1800 < low < high < 2100
    if rising and a_count and (low in (0, 1) or (first and low > 99 and not years)):
        return True
    one_width = len(f"{low:.0f}") == len(f"{high:.0f}") and low > 0
    # So many measurements in so short a range would have five ties or more.
    crowded = len(values) ** 2 > 10 * (high - low)
    if _NUMBER_NAME.fullmatch(fold_name(column.name)):
        return bool(crowded or (one_width and (rising or low >= 100_000)))
    if rising and low >= 10_000 and (crowded or (one_width and low >= 1e7)):
        return True
    suspect = (a_count and low in (0, 1)) or (not named and np.median(values) >= 10_000)
    return bool(first and suspect and _says_nothing(values, y))


def _says_nothing(values: Floats, y: Ints) -> bool:
    """Tell whether the classes are about the same in every tenth of the column."""
    tenths = (10 * values.argsort().argsort() // len(y))[:, None] == np.arange(10)
    explained = np.sum(correlation_ratio(tenths.astype(float), y) ** 2)
    return bool(explained < 0.1 + 2 * 10 * y.max() / len(y))
