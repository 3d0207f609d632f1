"""Read a column of text as numbers, with either decimal mark and with a unit."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.data.cells import MISSING_NUMBERS, number, shown, unit_of
from mlbasics.data.options import DECIMAL_MARKS, Options
from mlbasics.data.table import WORKBOOK, Table

_GROUP = r"[1-9]\d{0,2}"
_CELL = r"(?m)^[-+−$€£¥₽]* ?({})[^\d\n]*$"  # perhaps with a sign and a unit
_EITHER_WAY = re.compile(_CELL.format(rf"{_GROUP}[.,]\d{{3}}"))
_HUNDREDS = re.compile(_CELL.format(r"[1-9]\d\d"))
# A mark that is not followed by a group of three, or the other mark used twice.
_SHOWS = {
    mark: _CELL.format(
        rf"(?!{_GROUP}\{mark}\d{{3}}(?![\deE]))"
        rf"(?:\d+(?:[\{other} \u00a0\u202f]\d{{3}})*)?\{mark}\d+(?:[eE][+-]?\d+)?"
        rf"|{_GROUP}(?:\{other}\d{{3}}){{2,}}"
    )
    for mark, other in (".,", ",.")
}


class Numerals(NamedTuple):
    """A column's numbers, with NaN for other cells; its words, counted; its unit."""

    values: Floats
    words: Counter[str]
    unit: str = ""


def read_numerals(
    table: Table, j: int, options: Options, unit: str | None = None
) -> Numerals:
    """Read the cells that are numbers, bare or in `unit` (or else the usual one)."""
    text = table.columns[j]
    if not isinstance(text, str):
        codes = [number(cell) for cell in options.missing]
        return Numerals(np.where(np.isin(text, codes), np.nan, text), Counter())
    missing, cells = MISSING_NUMBERS | set(options.missing), text.split("\n")
    mark = _decimal_mark(table, j, text, options)
    if mark == "." and "_" not in text:
        try:  # the usual column needs no closer look
            values = np.array([math.nan if c in missing else float(c) for c in cells])
            if not np.isinf(values).any():
                return Numerals(values, Counter())
        except ValueError:
            pass
    counts = Counter(cell for cell in cells if cell not in missing)
    if unit is None:
        units = Counter(map(unit_of, counts))
        unit = next((u for u, n in units.items() if 2 * n > len(counts) > 1), "")
    value = {c: number(c.replace(unit, "").strip(), mark or ".") for c in counts}
    words = Counter({cell: n for cell, n in counts.items() if math.isnan(value[cell])})
    if mark is None and not words and (cell := _EITHER_WAY.search(text)):
        raise ValueError(
            f"{table.place(cells.index(cell[0]), j)}: {shown(cell[0])} may have a "
            f"thousands separator; pass --decimal point if it is {number(cell[1]):g}, "
            f"or --decimal comma if it is {number(cell[1], ','):g}."
        )
    return Numerals(np.array([value.get(c, np.nan) for c in cells]), words, unit)


def _decimal_mark(table: Table, j: int, text: str, options: Options) -> str | None:
    """Settle 1,234 and 1.234: ask the column, then the user, then the other columns."""
    if not (doubtful := _EITHER_WAY.search(text)):
        return "."
    if len(marks := _marks_shown(text)) == 1:
        return marks[0]
    if options.decimal or table.encoding == WORKBOOK:
        return DECIMAL_MARKS[options.decimal or "point"]
    # The nearest column that shows a mark speaks for the table.
    for k in sorted(range(len(table.names)), key=lambda k: abs(k - j))[:100]:
        if isinstance(other := table.columns[k], str) and (
            marks := _marks_shown(other)
        ):
            return marks[0] if len(marks) == 1 else None
    # 1.234 is a fraction unless it stands among such numbers as 950.
    return "." if "." in doubtful[1] and not _HUNDREDS.search(text) else None


def _marks_shown(text: str) -> list[str]:
    """Return the marks that some cell can only be using as its decimal mark."""
    return [
        mark
        for mark, other in (".,", ",.")
        # The first two tests are quick, and spare most columns the third.
        if (mark in text or re.search(rf"\{other}\d\d\d\{other}", text))
        and re.search(_SHOWS[mark], text)
    ]
