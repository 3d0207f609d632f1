"""From rows of cells to a table: find the header, and say what was passed over.

A row is judged against the rows below it. A word above a column of numbers speaks
for a header; so does a word that never returns in a column whose words repeat.
"""

import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, takewhile
from os import PathLike
from pathlib import Path

from mlbasics.data import files
from mlbasics.data.cells import (
    MISSING_NUMBERS,
    fold,
    fold_name,
    is_number,
    is_value,
    option,
    shown,
    unit_of,
)
from mlbasics.data.files import Row
from mlbasics.data.options import Options, check_limit
from mlbasics.data.table import TARGET_NAMES, WORKBOOK, Table, tidy

_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|итого?|всего|сумма|среднее)\b.{0,12}", re.I
)
_REMARK = re.compile(r"#|%|//|```|sep=|\(\d+ rows?|(source|notes?|источник)\b", re.I)


def read_table(
    path: str | PathLike[str],
    options: Options | None = None,
    like: Table | None = None,
    labels: Collection[str] = (),
) -> Table:
    """Read a text file of rows and columns, or the first sheet of a workbook.

    Args:
        path: The file. Its extension does not matter.
        options: What to do where the file leaves room for doubt.
        like: The training table, when this file holds its test rows or their answers.
        labels: The classes, when this file holds answers.
    """
    source, raw, options = str(path), files.read_bytes(Path(path)), options or Options()
    known, notes = {fold(label) for label in labels}, list[str]()
    if raw.startswith(files.WORKBOOKS):
        encoding, rows, count = WORKBOOK, files.sheet_rows(source, raw, notes), 0
    else:
        check_limit(source, "rows", count := max(map(raw.count, b"\n\r")) - 1)
        # The training file may have settled which code page it is.
        pages = [page for page in files.CODE_PAGES if like and page == like.encoding]
        encoding = options.encoding or files.find_encoding(
            raw, pages or files.CODE_PAGES
        )
        if encoding in files.CODE_PAGES and not options.encoding:
            notes.append(
                f"{source} was read as {encoding}; if its words look wrong, pass "
                "--encoding."
            )
        lines = list(files.text_lines(source, raw, encoding))
        # A label alone on its line is one cell, whatever spaces or commas it holds.
        if any(fold(line.strip('"\n ')) in known for line in lines[:5]):
            options = replace(options, separator="\x1f")
        rows = files.text_rows(source, lines, options, notes)
    rows = (row for row in rows if any(map(str.strip, row.cells)))
    head = list(islice(rows, 5))
    if not head:
        raise ValueError(f"{source} is empty.")
    check_limit(source, "columns", len(head[-1].filled))
    check_limit(source, "cells", len(head[-1].cells) * count)
    head += islice(rows, 300)
    layout = _Layout(source, head, notes)
    start = layout.find_header(options.header, like, known)
    columns, places = _by_columns(layout.data(chain(head[start:], rows)))
    if not places:
        raise ValueError(f"{source} has no rows of data.")
    given = [tidy(name) for name in layout.header or [""] * layout.width]
    # A separator at the end of each line makes a column with no name and no cells.
    while len(given) > 1 and not given[-1] and not columns[-1].strip():
        del given[-1], columns[-1]
    names = given if layout.header else [str(j) for j in range(len(given))]
    return Table(
        source, names, [*columns], places, bool(layout.header), encoding, notes
    )


class _Layout:
    """The width of a file's rows, its header, and the lines that are not data."""

    def __init__(self, source: str, head: list[Row], notes: list[str]) -> None:
        self.source, self.head, self.notes = source, head, notes
        self.header: list[str] = []
        plain = [row for row in head if not _REMARK.match(row.filled[0])] or head
        self.width = Counter(len(row.cells) for row in plain[::-1]).most_common()[0][0]
        usual = (row.cells for row in head if len(row.cells) == self.width)
        # A row may lack the cells that are empty in every row: its last separator.
        self.least = max(j for row in usual for j, c in enumerate(row, 1) if c.strip())

    def fits(self, row: Row) -> bool:
        spare = "".join(row.cells[self.width :])
        return len(row.cells) >= self.least and not spare.strip()

    def padded(self, cells: list[str]) -> list[str]:
        return [cell.strip() for cell in (cells + [""] * self.width)[: self.width]]

    def is_aside(self, row: Row) -> bool:
        """Tell a title or remark: too short, or one text padded by a spreadsheet."""
        alone = len(row.filled) == 1 and self.least > 2 and not is_number(row.filled[0])
        return alone or not self.fits(row)

    def votes(self, row: Row) -> Counter[str]:
        """Compare the first and last hundred cells of `row` with the rows below."""
        below = [r.cells for r in self.head if r.line > row.line and self.fits(r)]
        below = [cells for cells in below if cells != row.cells]
        votes = Counter[str]()
        for j in {*range(self.least)[:100], *range(self.least)[-100:]}:
            cell = row.cells[j].strip()
            column = [c for r in below if (c := r[j].strip()) not in MISSING_NUMBERS]
            if cell in MISSING_NUMBERS or not column:
                continue
            if 2 * sum(map(is_value, last := column[-20:])) > len(last):
                # `2ndFloor` is no amount unless the column is measured in such units.
                alike = is_value(cell) and unit_of(cell) in ("", *map(unit_of, last))
                votes["number" if alike else "name"] += 1
            elif fold(cell) in (words := set(map(fold, set(column)))):
                votes["old word"] += 1
            elif 2 * len(words) <= len(column) + 1:
                votes["new word"] += 1
        return votes

    def only_names(self, row: Row) -> bool:
        """Tell a row that is surely not data: names, units or a title."""
        return set(row.filled) <= set("-–—") or (
            self.fits(row) and set(self.votes(row)) - {"new word"} == {"name"}
        )

    def find_header(
        self, said: bool | None, like: Table | None, known: set[str]
    ) -> int:
        """Set the header, and return the place in `head` of the first row of data."""

        def is_above_data(row: Row) -> bool:
            sparse = len(row.filled) <= 2 < self.least - 1
            return sparse or self.is_aside(row) or self.only_names(row)

        head, obeyed = self.head, said is not None and like is None
        top = takewhile(is_above_data, head[:30])
        body = [row for row in head if not self.is_aside(row)] or head
        named = [row for row in top if row in body and self.only_names(row)]
        # Of several rows of names, the header is the one that tells most columns apart.
        first = body[0]
        if named and not (obeyed and not said):
            first = max(named, key=lambda r: sum(not is_value(c) for c in {*r.filled}))
        start = head.index(first)
        if not (said if obeyed else self._is_header(first, said, like, known)):
            self._short_header(head[:start], first)
            return start
        self.header = self.padded(first.cells)
        self._pass_over(head[:start], "a title")
        units = list(takewhile(self.only_names, head[start + 1 : start + 3]))
        self._pass_over(units, "a row of units")
        return start + 1 + len(units)

    def _is_header(
        self, row: Row, said: bool | None, like: Table | None, known: set[str]
    ) -> bool:
        if known:
            return not any(fold(c) in known or is_number(c) for c in row.filled)
        names = {fold_name(cell) for cell in row.filled}
        if like and like.has_header:
            shared = names & {fold_name(name) for name in like.names}
            if 2 * len(shared) > len(names):
                return True
        votes = self.votes(row)
        words, new, old = votes["name"], votes["new word"], votes["old word"]
        # A saved array has the header 0, 1, 2, …, and other tables a run of years.
        run = [int(cell) for cell in row.filled if cell.isdecimal() and len(cell) < 5]
        counts = len(run) >= max(votes["number"], 2) and run == [
            *range(run[0], run[-1] + 1)
        ]
        if not old and (counts or names & {"id", *TARGET_NAMES}) and words + new:
            return True
        if counts and not old and run[0] == 0 and len(run) == len(row.filled) > 2:
            return True
        if not words:
            return not (votes["number"] or like) and (new > old or not old)
        if (words >= votes["number"] and words + new > old) or (new and not old):
            return True
        if said is None:
            word = next(cell for cell in row.filled if not is_number(cell))
            raise ValueError(
                f"{self.source}, line {row.line}: with {shown(word)} among its cells "
                "this could be a header or data; pass --header or --no-header."
            )
        return said

    def _short_header(self, above: list[Row], first: Row) -> None:
        """Judge the lines above data that seem to have no header."""
        if above and not (last := above[-1]).filled[0].startswith("sep="):
            names = [name for cell in last.filled if (name := cell.lstrip("# "))]
            spare, numbers = self.least - len(names), any(map(is_number, names))
            row_names = len({row.cells[0] for row in self.head}) == len(self.head)
            # NumPy writes "# a b c", and R gives the row names no name.
            if len(names) > 1 and not numbers and spare in (0, row_names):
                self.header, above = self.padded([""] * spare + names), above[:-1]
            elif not _REMARK.match(last.filled[0]) and (
                last.line + 1 == first.line if len(names) > 1 else numbers
            ):
                self._checked(last)
        self._pass_over(above, "a title")

    def data(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield the rows of data, all of one width."""
        totals: list[Row] = []
        met: set[str] = set()
        for row in rows:
            lead = row.cells[0].strip() or row.filled[0]
            if lead in self.header[:2] and self.padded(row.cells) == self.header:
                self._pass_over([row], "the header again")
            elif _REMARK.match(lead) and self.is_aside(row):
                self._pass_over([row], "a remark")
            elif _TOTAL.fullmatch(lead) and lead not in met:
                met.add(lead)
                totals.append(row)
            else:
                # Only the last rows can be totals; any earlier ones were data.
                yield from map(self._checked, (*totals, row))
                totals.clear()
        self._pass_over(totals, "totals")

    def _checked(self, row: Row) -> Row:
        if len(row.cells) == self.width:
            return row
        if self.fits(row):
            return Row(row.line, self.padded(row.cells))
        raise ValueError(
            f"{self.source}, line {row.line}: the row has {len(row.cells)} cell(s) "
            f"where others have {self.width}. Mend it, name the --separator, or, if it "
            f"is not data, pass {option('skip', row.filled[0])}."
        )

    def _pass_over(self, rows: list[Row], what: str) -> None:
        if rows and len(self.notes) < 10:
            more = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
            self.notes.append(
                f"{self.source}: line {rows[0].line} ({shown(rows[0].filled[0])})"
                f"{more} left out as {what}."
            )


def _by_columns(rows: Iterator[Row]) -> tuple[list[str], "array[int]"]:
    """Turn rows into columns a block at a time, so that few cells are alive at once."""
    lines, blocks = array("l"), []
    while block := list(islice(rows, 256)):
        lines.extend(row.line for row in block)
        columns = zip(*(row.cells for row in block), strict=True)
        blocks.append(["\n".join(map(str.strip, cells)) for cells in columns])
    return [tidy("\n".join(parts)) for parts in zip(*blocks, strict=True)], lines
