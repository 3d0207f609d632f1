"""Decide what each training column holds, and read the test columns alike."""

import re
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Bools, Ints
from mlbasics.data.cells import (
    DATE,
    MISSING,
    fold,
    is_hex,
    is_number,
    listed,
    option,
    shown,
    split_unit,
)
from mlbasics.data.numerals import Numerals, mark_doubt, read_numerals
from mlbasics.data.options import Options
from mlbasics.data.table import Table
from mlbasics.data.words import known_spellings, numbered, respelled, usual_spellings

NUMBERS, CATEGORIES, CODES, LEFT_OUT = "numbers", "categories", "hex codes", "left out"

_AMOUNT = re.compile(r"([^\w.]{0,3})\d[\d, ]*(?:\.\d+)?(\D{0,6})")
_LETTER = re.compile(r"[a-fxA-FX]")


@dataclass(frozen=True, eq=False)
class Column:
    """One column, understood.

    Attributes:
        name: Its name in the table.
        kind: `"numbers"`, `"categories"`, `"hex codes"` or `"left out"`.
        values: Numbers, with NaN for a missing one; or each cell's place in `levels`.
        levels: The distinct categories or codes, with `""` for a missing cell.
        unit: What stood beside the numbers, such as `kg`.
        remark: Why it is left out, or what else the user should know.
    """

    name: str
    kind: str
    values: NDArray[Any]
    levels: tuple[str, ...] = ()
    unit: str = ""
    remark: str = ""

    def take(self, rows: Bools | Ints) -> Self:
        """Return the column with only these rows."""
        return replace(self, values=self.values[rows])

    def left_out(self, why: str) -> Self:
        """Return the column marked as unused."""
        return replace(self, kind=LEFT_OUT, remark=why)

    @property
    def missing(self) -> Bools:
        """Which cells are missing."""
        blank: Bools = (
            np.array([not level for level in self.levels])[self.values]
            if self.levels
            else np.isnan(self.values)
        )
        return blank


def read_column(table: Table, j: int, options: Options, kind: str | None) -> Column:
    """Read column `j` as the given `kind`, or else as what its cells show it to be."""
    if kind == LEFT_OUT:
        return Column(table.names[j], kind, np.zeros(len(table)), remark="as asked")
    if kind == CATEGORIES:
        return _categories(table, j, options, exactly=True)
    if kind is None and _holds_codes(table, j, options):
        return replace(_categories(table, j, options), kind=CODES)
    numerals = read_numerals(table, j, options)
    if kind == NUMBERS or not numerals.words:
        return _numbers(table, j, numerals)
    sample = list(islice(numerals.words, 200))
    dates = list(filter(DATE.fullmatch, sample))
    dated, mixed = 2 * len(dates) > len(sample), not np.isnan(numerals.values).all()
    # Dates among numbers are often numbers that a spreadsheet has spoiled.
    if (mixed or not dated) and _words_are_strays(numerals):
        raise _stray_words(table, j, numerals)
    column = _categories(table, j, options)
    if dated:
        return column.left_out(f"dates or times, such as {shown(dates[0])}")
    if mixed:
        return replace(column, remark=f"numbers and words such as {shown(sample[0])}")
    return column


def read_column_like(table: Table, j: int, options: Options, like: Column) -> Column:
    """Read column `j` of a test table as the training column `like` was read."""
    if like.kind == NUMBERS:
        numerals = read_numerals(table, j, options, like.unit)
        for word in numerals.words:
            digits, unit = split_unit(word)
            if unit and is_number(digits):
                usual = f"in {shown(like.unit)}" if like.unit else "with no unit"
                raise ValueError(
                    f"{table.place(table.cells(j).index(word), j)}: {shown(word)} has "
                    f"a unit, but training had numbers {usual}; write both tables in "
                    f"one unit, or pass {option('drop', like.name)}."
                )
        return replace(_numbers(table, j, numerals), name=like.name)
    cells = table.cells(j)
    spelling = known_spellings(cells, like.levels, options.missing)
    levels = tuple(dict.fromkeys((*like.levels, *spelling.values())))
    return Column(like.name, like.kind, numbered(cells, spelling, levels), levels)


def _numbers(table: Table, j: int, numerals: Numerals) -> Column:
    unit = numerals.unit and f" in {shown(numerals.unit)}"
    if numerals.words:
        raise _stray_words(table, j, numerals)
    if numerals.mark is None:
        raise mark_doubt(table, j)
    remark = (unit + " with a decimal comma" * (numerals.mark == ",")).strip()
    return Column(table.names[j], NUMBERS, numerals.values, (), numerals.unit, remark)


def _stray_words(table: Table, j: int, numerals: Numerals) -> ValueError:
    """Return the error for words among numbers, with each option that settles it."""
    first, *others = words = list(numerals.words)
    name = table.names[j] or str(j)
    remedies = [f"{option('categories', name)} or {option('drop', name)}"]
    if len(words) <= 8:
        missing = " ".join(option("missing", word) for word in words)
        remedies.insert(0, f"{missing} (no value)")
        if j == 0:
            skip = " ".join(option("skip", word) for word in words)
            remedies.insert(0, f"{skip} (not a row of data)")
    unit = numerals.unit and f" in {shown(numerals.unit)}"
    also = f", with {listed(others)}" if others else ""
    return ValueError(
        f"{table.place(table.cells(j).index(first), j)}: {shown(first)} stands in a "
        f"column of numbers{unit}{also}. Mend the table, or pass {', '.join(remedies)}."
    )


def _categories(
    table: Table, j: int, options: Options, exactly: bool = False
) -> Column:
    cells = table.cells(j)
    spelling = usual_spellings(cells, options.missing, keep_words=exactly)
    if exactly:
        spelling = {cell: word and cell for cell, word in spelling.items()}
    levels = tuple(sorted(set(spelling.values()), key=lambda word: (fold(word), word)))
    values = numbered(cells, spelling, levels)
    merged = respelled(spelling)
    return Column(
        table.names[j], CATEGORIES, values, levels, remark=merged and f"read {merged}"
    )


def _words_are_strays(numerals: Numerals) -> bool:
    """Tell `12.5, 13.1, oops` from categories such as `2, 4, more`."""
    numbers = numerals.values[~np.isnan(numerals.values)]
    words = numerals.words.total()
    rare = words < len(numbers) and words <= max(2, len(numbers) / 20)
    if rare or len(numerals.words) <= 10:
        return rare or len(np.unique(numbers)) > 10
    # Many amounts in a few forms that we cannot read: `5 kg` and `300 g`, or `(88)`.
    forms = [_AMOUNT.fullmatch(word) for word in islice(numerals.words, 200)]
    return all(forms) and len({form.groups() for form in forms if form}) <= 3


def _holds_codes(table: Table, j: int, options: Options) -> bool:
    """Recognise hex codes, some of which look like numbers: 12e4567890, 0012345678."""
    text = table.columns[j]
    if not isinstance(text, str) or not _LETTER.search(text):
        return False
    cells = set(text.split("\n")) - MISSING - set(options.missing)
    if not cells or not all(map(is_hex, cells)) or "".join(cells).isalpha():
        return False
    lettered = [cell for cell in cells if _LETTER.search(cell)]
    widths = set(map(len, cells))
    if len(widths) == 1 and min(widths) >= 8:
        return bool(lettered)
    powers = all(re.fullmatch(r"\d+[eE]\d\d?", cell) for cell in lettered)
    return max(widths) >= 4 and 2 * len(lettered) >= len(cells) and not powers
