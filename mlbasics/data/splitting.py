"""From lines to rows of cells: find the separator, and let `csv` do the splitting."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from mlbasics.data.cells import is_number
from mlbasics.data.decoding import Text
from mlbasics.data.options import SEPARATORS

if TYPE_CHECKING:
    from _csv import Reader

NO_SEPARATOR = "\x1f"

# What a cell holds when the line was split at the wrong character.
_UNSPLIT = re.compile(r'[\t;|,"]|^[\d.+-]+ +\S')
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


class Row(NamedTuple):
    """The cells of one row, and the line on which it begins."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that hold something."""
        return [cell.strip() for cell in self.cells if cell.strip()]


def find_separator(text: Text, skip: tuple[str, ...]) -> str:
    """Return the separator that cuts the first lines into the most regular table."""
    sample, size = [], 0
    for line in islice(text, 300):
        if declared := _DECLARED.fullmatch(line):
            return declared[1]
        sample.append("" if line.startswith(("#", *skip)) else line)
        size += len(line)
        if size > 100_000 and len(sample) > 20:
            break
    return max(SEPARATORS.values(), key=lambda mark: _regularity(sample, mark))


def split_rows(text: Text, separator: str, skip: tuple[str, ...]) -> Iterator[Row]:
    """Yield the rows that hold something, but for lines that begin with a `skip`."""
    lines = ("" if begins_with(line, skip) else line for line in text)
    reader, line = _reader(lines, separator), 1
    try:
        for cells in reader:
            if reader.line_num > line:
                cells = _on_one_line(cells, separator)
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{text.source}, line {line}: a quote is never closed, or a cell is far "
            f"too long ({error}); mend the line."
        ) from error


def begins_with(line: str, start: str | tuple[str, ...]) -> bool:
    """Tell whether a line begins so, after any spaces and quotes."""
    return line.lstrip(' "').startswith(start)


def _reader(lines: Iterable[str], separator: str) -> "Reader":
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _regularity(lines: list[str], separator: str) -> float:
    """Return the share of rows of the usual width; double if no cell looks unsplit."""
    try:
        rows = [row for row in _reader(lines, separator) if any(map(str.strip, row))]
    except csv.Error:
        return 0
    rows = rows[min(len(rows) // 4, 20) :]  # a title may fit a wrong separator
    width, count = usual_width(rows)
    if width < 2:
        return 0
    usual = [row for row in rows if len(row) == width][:40]
    cells = (cell.strip() for row in usual for cell in row[:100])
    left = sum(len(_UNSPLIT.findall(cell)) for cell in cells if not is_number(cell))
    return count / len(rows) * (1 + len(usual) / (len(usual) + left))


def usual_width(rows: Iterable[list[str]]) -> tuple[int, int]:
    """Return the commonest number of cells, and how many rows have it."""
    counts = Counter(map(len, rows))
    return max(counts.items(), key=lambda pair: pair[::-1], default=(0, 0))


def _on_one_line(cells: list[str], separator: str) -> list[str]:
    """Join the lines of a quoted cell, unless the quote has swallowed other rows."""
    for cell in cells:
        if "\n" in cell and separator != " ":
            inner = [part.count(separator) for part in cell.split("\n")]
            whole_rows = inner[1:-1] or [sum(inner)]
            if min(whole_rows) >= max(len(cells) - 1, 1):
                raise csv.Error("it takes in the next line")
    return [" ".join(cell.split()) for cell in cells]
