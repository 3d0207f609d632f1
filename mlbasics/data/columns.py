"""Decide what each training column holds, and read the test columns alike."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Bools, Ints
from mlbasics.data.cells import (
    DATE,
    MISSING,
    MISSING_WORDS,
    fold,
    listed,
    option,
    shown,
)
from mlbasics.data.numerals import Numerals, read_numerals
from mlbasics.data.options import Options
from mlbasics.data.table import Table

NUMBERS, CATEGORIES, CODES, LEFT_OUT = "numbers", "categories", "hex codes", "left out"

HEX = re.compile(r"(?:0x)?[0-9a-f]{1,64}", re.IGNORECASE)
_AMOUNT = re.compile(r"([^\w.]{0,3})\d[\d, ]*(?:\.\d+)?(\D{0,6})")
_INFINITE = re.compile(r"[-+−]?(inf|infinity|∞)", re.IGNORECASE)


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
        blank = np.array([not level for level in self.levels])
        gaps: Bools = blank[self.values] if self.levels else np.isnan(self.values)
        return gaps


def read_column(table: Table, j: int, options: Options, kind: str | None) -> Column:
    """Read column `j` as the given `kind`, or else as what its cells show it to be."""
    if kind == CATEGORIES:
        return _categories(table, j, options, exactly=True)
    if kind == LEFT_OUT:  # it may still tell the groups or the time
        return _categories(table, j, options).left_out("as asked")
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
        return _numbers(table, j, numerals)
    column = _categories(table, j, options)
    if dated:
        return column.left_out(f"dates or times, such as {shown(dates[0])}")
    if mixed:
        return replace(column, remark=f"numbers and words such as {shown(sample[0])}")
    return column


def read_column_like(table: Table, j: int, options: Options, like: Column) -> Column:
    """Read column `j` of a test table as the training column `like` was read."""
    if like.kind == NUMBERS:
        numbers = _numbers(table, j, read_numerals(table, j, options, like.unit))
        return replace(numbers, name=like.name)
    cells = table.cells(j)
    spelling = known_spellings(cells, like.levels, options.missing)
    levels = tuple(dict.fromkeys((*like.levels, *spelling.values())))
    return Column(like.name, like.kind, numbered(cells, spelling, levels), levels)


def usual_spellings(
    cells: Iterable[str], missing: Collection[str], keep_words: bool = False
) -> dict[str, str]:
    """Map each cell to the commonest spelling of its word, and a missing one to "".

    In one or two letters the case often is the meaning (`AA`, `Aa`), so it is kept.
    With `keep_words`, a word such as `NA` is missing only if `missing` has it.
    """
    absent = (MISSING - MISSING_WORDS if keep_words else MISSING).union(missing)
    counts, usual, spelling = Counter(cells), dict[str, str](), {}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        word = cell if len(cell) <= 2 and cell.isalpha() else fold(cell)
        spelling[cell] = "" if cell in absent else usual.setdefault(word, cell)
    return spelling


def known_spellings(
    cells: Iterable[str], known: Sequence[str], missing: Collection[str]
) -> dict[str, str]:
    """Map each cell to the `known` word that it spells; a new word stays as it is."""
    exact = dict.fromkeys((*MISSING, *missing), "") | {word: word for word in known}
    folded = {fold(word): word for word in known}
    return {c: exact.get(c, folded.get(fold(c), c)) for c in dict.fromkeys(cells)}


def numbered(cells: list[str], spelling: dict[str, str], words: Sequence[str]) -> Ints:
    """Return for each cell the place of its word in `words`, or −1 if it has none."""
    places = {word: place for place, word in enumerate(words)}
    place = {cell: places.get(word, -1) for cell, word in spelling.items()}
    return np.fromiter(map(place.__getitem__, cells), np.intp, len(cells))


def respelled(spelling: dict[str, str]) -> str:
    """Name the first few cells that were read as another spelling, if any were."""
    pairs = [f"{shown(c)} as {shown(w)}" for c, w in spelling.items() if w and w != c]
    return (
        "read " * bool(pairs) + ", ".join(pairs[:3]) + " and so on" * (len(pairs) > 3)
    )


def _numbers(table: Table, j: int, numerals: Numerals) -> Column:
    """Refuse words among the numbers, and name each option that settles them."""
    values, (*words,), unit = numerals
    name, measured = table.names[j], unit and f" in {shown(unit)}"
    if not words:
        return Column(name, NUMBERS, values, (), unit, measured.strip())
    ways = {"skip": "not a row of data"} if j == 0 else {}
    remedies = [
        " ".join(option(way, word) for word in words) + f" ({meaning}), "
        for way, meaning in (ways | {"missing": "no value"}).items()
        if len(words) <= 8
    ]
    also = f", with {listed(words[1:])}" if words[1:] else ""
    raise ValueError(
        f"{table.place(table.cells(j).index(words[0]), j)}: {shown(words[0])} stands "
        f"in a column of numbers{measured}{also}. Mend the table, or pass "
        f"{''.join(remedies)}{option('categories', name or str(j))} or "
        f"{option('drop', name or str(j))}."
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
    return Column(table.names[j], CATEGORIES, values, levels, "", respelled(spelling))


def _words_are_strays(numerals: Numerals) -> bool:
    """Tell `12.5, 13.1, oops` from categories such as `2, 4, more`."""
    numbers, words = numerals.values[~np.isnan(numerals.values)], numerals.words
    rare = words.total() < len(numbers) and words.total() <= max(2, len(numbers) / 20)
    if rare or all(map(_INFINITE.fullmatch, words)):
        return True
    if len(words) <= 10:
        return len(np.unique(numbers)) > 10
    # Many amounts in a few forms that we cannot read: `5 kg` and `300 g`, or `(88)`.
    forms = [_AMOUNT.fullmatch(word) for word in islice(words, 200)]
    return all(forms) and len({form.groups() for form in forms if form}) <= 3


def _holds_codes(table: Table, j: int, options: Options) -> bool:
    """Recognise hex codes, some of which look like numbers: 12e4567890, 0012345678."""
    text = table.columns[j]
    if not isinstance(text, str) or not re.search("[a-fA-Fx]", text):
        return False
    cells = set(text.split("\n")) - MISSING - set(options.missing)
    # Not a word, a power such as 1e5, or a number with a letter such as A101 or 221B.
    other = re.compile(r"\d+([eE]\d\d?|[A-F])?|[A-F]+\d*|[a-fA-F]+|[a-f]\d+")
    sure = (len(cell) >= 4 and not other.fullmatch(cell) for cell in cells)
    return all(map(HEX.fullmatch, cells)) and 4 * sum(sure) > len(cells)
