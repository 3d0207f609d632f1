"""Read a column of text as numbers, with either decimal mark and with units."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.data.cells import MISSING_NUMBERS, is_number, number, shown, split_unit
from mlbasics.data.marks import EITHER_WAY, HUNDREDS, marks_shown
from mlbasics.data.options import DECIMAL_MARKS, Options
from mlbasics.data.table import Table


class Numerals(NamedTuple):
    """A column read as numbers.

    Attributes:
        values: NaN where a cell is missing or is no number.
        words: The cells that are neither, each with its count.
        unit: What most cells carry beside the number.
        mark: The decimal mark; `None` if the table does not show which it is.
    """

    values: Floats
    words: Counter[str]
    unit: str = ""
    mark: str | None = "."


def read_numerals(
    table: Table, j: int, options: Options, unit: str | None = None
) -> Numerals:
    """Read the cells that are numbers, bare or in `unit` (or else the usual one)."""
    text = table.columns[j]
    if not isinstance(text, str):
        codes = [number(cell) for cell in options.missing]
        return Numerals(np.where(np.isin(text, codes), np.nan, text), Counter())
    missing = MISSING_NUMBERS | set(options.missing)
    mark = _decimal_mark(text, table, options)
    if (values := _plain_numbers(text, mark, missing)) is not None:
        return Numerals(values, Counter(), "", mark)
    cells = text.split("\n")
    counts = Counter(cell for cell in cells if cell not in missing)
    parts = {cell: split_unit(cell) for cell in counts}
    units = Counter(own for digits, own in parts.values() if own and is_number(digits))
    if unit is None:
        unit = next((u for u, n in units.items() if 2 * n > len(counts) > 1), "")
    value = {
        cell: number(digits if own == unit else cell, mark or ".")
        for cell, (digits, own) in parts.items()
    }
    words = Counter({cell: n for cell, n in counts.items() if math.isnan(value[cell])})
    return Numerals(np.array([value.get(c, np.nan) for c in cells]), words, unit, mark)


def mark_doubt(table: Table, j: int) -> ValueError:
    """Return the error for a column whose numbers can be read in two ways."""
    cells = table.cells(j)
    row = next(i for i, cell in enumerate(cells) if EITHER_WAY.match(cell))
    digits = split_unit(cells[row])[0]
    return ValueError(
        f"{table.place(row, j)}: {shown(cells[row])} may have a thousands separator; "
        f"pass --decimal point if it is {number(digits, '.'):g}, or --decimal comma "
        f"if it is {number(digits, ','):g}."
    )


def _plain_numbers(
    text: str, mark: str | None, missing: frozenset[str]
) -> Floats | None:
    """Read the usual column quickly; give `None` if any cell needs a closer look."""
    if "_" in text or (mark == "," and "." in text):
        return None
    cells = (text.replace(",", ".") if mark == "," else text).split("\n")
    missing |= {cell.replace(",", ".") for cell in missing}
    try:
        values = np.array([math.nan if c in missing else float(c) for c in cells])
    except ValueError:
        return None
    return None if np.isinf(values).any() else values


def _decimal_mark(text: str, table: Table, options: Options) -> str | None:
    """Ask the column, then the user, then the other columns."""
    if len(own := marks_shown([text])) == 1:
        return own.pop()
    doubtful = EITHER_WAY.search(text) if "." in text or "," in text else None
    if doubtful is None:
        return "."
    if options.decimal:
        return DECIMAL_MARKS[options.decimal]
    if not own and len(table.decimal_marks) == 1:
        return min(table.decimal_marks)
    # 1.234 is a fraction unless it stands among such numbers as 950.
    return "." if doubtful[1] == "." and not HUNDREDS.search(text) else None
