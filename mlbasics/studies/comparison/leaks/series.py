"""Find the order of time in a table: from its dates, or from its rows."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.data.cells import MONTHS, fold_name, number
from mlbasics.data.columns import NUMBERS, Column
from mlbasics.studies.comparison.leaks.copies import codes
from mlbasics.studies.comparison.leaks.groups import agreement, is_dated

_TIME = re.compile(
    r"t|(time|date) ?(time|step|\(?m?s(ec)?\)?)?|.*time ?stamp.*|day|week|month|year"
    r"|дата|время"
)
_BIRTH = re.compile(r"birth|born|\bdob\b|рожд")


def time_columns(
    columns: dict[int, Column], y: Ints
) -> Iterator[tuple[int | None, str]]:
    """Yield with its reason each column that tells the time, and None for the rows."""
    alike = "rows that are close in time tend to be of one class"
    sorted_by_class = np.count_nonzero(np.diff(y)) == y.max()
    ties = np.random.default_rng(0).random(len(y))
    for j, column in columns.items():
        name, dated = fold_name(column.name), is_dated(column)
        if not (dated or _TIME.fullmatch(name)) or _BIRTH.search(name):
            continue
        when = moments(column)
        if len(np.unique(when)) < 8 or column.missing.mean() > 0.25:
            continue
        in_order = _one_way(when[~column.missing])
        if dated and in_order:
            yield j, "as the rows are in the order of its dates"
        runs = _in_runs(y[np.lexsort((ties, when))])
        if runs and (dated or (in_order and not sorted_by_class)):
            yield j, f"as {alike}"
    if _in_runs(y) and not sorted_by_class:
        numbers = (
            codes(c.values[~c.missing]) for c in columns.values() if c.kind == NUMBERS
        )
        walks = [_wanders(x) for x in numbers if len(set(x)) > 20 and not _one_way(x)]
        if 2 * sum(walks) > len(walks):
            yield None, f"as the columns change slowly, and {alike}"


def moments(column: Column) -> Floats:
    """Return numbers that rise with a column's dates or numbers; a gap comes first."""
    if not is_dated(column):
        x = column.values
        x = np.array([*map(number, column.levels)])[x] if column.levels else x
        return np.where(np.isnan(x), -np.inf, x)
    fields = np.array([_date_fields(level) for level in column.levels], dtype=float)
    readings = []
    orders = [[0, 1, 2]] if fields[:, 0].max() > 31 else [[2, 1, 0], [2, 0, 1]]
    for year, month, day in (fields[:, order].T for order in orders):
        year = year + np.select([year < 69, year < 100], [2000, 1900])
        days = (12 * year + month) * 31 + day + fields[:, 3:] @ [3600, 60, 1] / 86400
        when = np.where(np.array(column.levels) == "", 0, days)[column.values]
        # Is 01/02 in January? Take the reading with valid months and shorter steps.
        readings.append((month.max() > 12, np.abs(np.diff(when)).sum(), when))
    best: Floats = min(readings, key=lambda reading: reading[:2])[2]
    return best


def _in_runs(y: Ints) -> bool:
    """Tell whether a row has the class of the row before, well beyond chance."""
    return agreement(np.mean(y[1:] == y[:-1]), y) > max(0.3, 4 / len(y) ** 0.5)


def _wanders(x: Ints) -> bool:
    """Tell a walk: it moves a little at most steps, and much further in nine of them.

    A column that follows the one by which a table is sorted jumps as far in one step as
    in nine, and one that describes blocks of rows mostly stands still.
    """
    one, nine = np.abs(np.diff(x)), np.abs(x[9:] - x[:-9])
    close = np.corrcoef(x[1:], x[:-1])[0, 1] > 0.9
    return bool(close and np.mean(one > 0) > 0.7 and nine.mean() > 2 * one.mean())


def _one_way(x: NDArray[Any]) -> bool:
    """Tell whether over nine in ten of the steps of `x` go up, or else down."""
    up, down = int(np.sum(x[1:] > x[:-1])), int(np.sum(x[1:] < x[:-1]))
    return max(up, down) > 0.9 * (up + down)


def _date_fields(cell: str) -> list[int]:
    """Return a date's first three numbers, with a named month second, and its time."""
    cell = cell.lower()
    fields = [int(digits) for digits in re.findall(r"\d{1,9}", cell)]
    if named := re.search("|".join(f"({month})" for month in MONTHS.split()), cell):
        fields.insert(1, ((named.lastindex or 0) - 1) % 12 + 1)
    if cell.endswith(("am", "pm")) and len(fields) > 3:
        fields[3] = fields[3] % 12 + 12 * cell.endswith("pm")
    return [*fields, *[0] * 6][:6]
