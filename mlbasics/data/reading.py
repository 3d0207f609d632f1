"""Read a delimited text file as people save it, and say what was passed over."""

import re
from array import array
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from mlbasics.data.cells import fold, is_number, option, shown
from mlbasics.data.decoding import CODE_PAGES, UNICODE, read_text
from mlbasics.data.header import HeaderJudge, vote
from mlbasics.data.limits import check_limit
from mlbasics.data.options import SEPARATORS, Options
from mlbasics.data.splitting import (
    NO_SEPARATOR,
    Row,
    begins_with,
    find_separator,
    split_rows,
    usual_width,
)
from mlbasics.data.table import Table, tidy

_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|mean|average|итого?|всего|сумма|среднее)\b.{0,12}", re.I
)
_REMARK = re.compile(r"#|%|//|```|\(\d+ rows?|(source|notes?|источник)\b", re.I)


def read_table(
    path: str | PathLike[str],
    options: Options | None = None,
    like: Table | None = None,
    labels: Collection[str] = (),
) -> Table:
    """Read a file of rows and columns.

    Args:
        path: The file. Its extension does not matter.
        options: What to do where the file leaves room for doubt.
        like: The training table, when this file holds its test rows or their answers.
        labels: The classes, when this file holds answers.
    """
    options = options or Options()
    code_pages = CODE_PAGES
    if like and like.encoding and like.encoding not in UNICODE:
        code_pages = [like.encoding]  # the training file has settled which it is
    text = read_text(Path(path), options.encoding, code_pages)
    skip = ("sep=", *options.skip)
    known = {fold(label) for label in labels}
    # A label alone on its line is one cell, whatever spaces or commas it holds.
    alone = any(fold(line.strip('"\n ')) in known for line in islice(text, 5))
    chosen = NO_SEPARATOR if alone else options.separator or find_separator(text, skip)
    rows = split_rows(text, SEPARATORS.get(chosen, chosen), skip)
    head = _first_rows(rows)
    if not head:
        raise ValueError(f"{text.source} is empty.")
    layout = _Layout(text.source, head)
    check_limit(text.source, "columns", layout.least)
    check_limit(text.source, "cells", layout.least * (text.line_count - 1))
    if text.encoding not in UNICODE and not options.encoding:
        layout.notes.append(
            f"{text.source} was read as {text.encoding}; if its words look wrong, pass "
            "--encoding."
        )
    for prefix in options.skip:
        count = sum(begins_with(line, prefix) for line in text)
        layout.notes.append(
            f"{text.source}: {option('skip', prefix)} left out {count:,} line(s)."
        )
    start = layout.find_start(HeaderJudge(text.source, options.header, like, known))
    columns, lines = _by_columns(layout.data_rows(chain(head[start:], rows)))
    if not lines:
        raise ValueError(f"{text.source} has no rows of data.")
    given = [tidy(name) for name in layout.header or [""] * layout.width]
    # A separator at the end of each line makes a column with no name and no cells.
    while len(given) > 1 and not given[-1] and not columns[-1].strip():
        del given[-1], columns[-1]
    names = given if layout.header else [str(j) for j in range(len(given))]
    has_header = layout.header is not None
    return Table(
        text.source, names, [*columns], lines, has_header, text.encoding, layout.notes
    )


@dataclass
class _Layout:
    """The width of a file's rows, its header, and the lines that are not data."""

    source: str
    head: list[Row]
    header: list[str] | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        plain = [row for row in self.head if not _REMARK.match(row.filled[0])]
        self.width, _ = usual_width(row.cells for row in plain or self.head)
        usual = [row for row in self.head if len(row.cells) == self.width]
        # A row may lack the cells that are empty in every row: its last separator.
        self.least = max(
            max(j for j, cell in enumerate(row.cells, 1) if cell.strip())
            for row in usual
        )

    def fits(self, row: Row) -> bool:
        return len(row.cells) >= self.least and not any(
            map(str.strip, row.cells[self.width :])
        )

    def padded(self, cells: list[str]) -> list[str]:
        return [cell.strip() for cell in (cells + [""] * self.width)[: self.width]]

    def find_start(self, is_header: HeaderJudge) -> int:
        """Set the header, and return the place in `head` of the first row of data."""
        head = self.head
        above: list[Row] = []
        for start, row in enumerate(head):
            below = [r for r in head[start + 1 :] if r.cells != row.cells]
            below = [r for r in below if self.fits(r)]
            if not self.fits(row) or self._is_title(row, below):
                above.append(row)
            elif self.header is None:
                if not is_header(row, below):
                    break
                self.header, titles, above = self.padded(row.cells), above, []
                self._pass_over(titles, "a title")
            elif vote(row, below).only_names or set(row.filled) <= set("-–—"):
                self._second_header(row)
            else:
                break
        else:
            start = len(head)
        if above and self.header is not None:
            return head.index(above[0])
        if above:
            self._title_or_short_header(above, head[start:])
        return start

    def data_rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield the rows of data, all of one width."""
        first = next(filter(None, self.header or ()), None)
        totals: list[Row] = []
        met: set[str] = set()
        for row in rows:
            lead = row.cells[0].strip() or row.filled[0]
            if lead == first and self.padded(row.cells) == self.header:
                self._pass_over([row], "the header again")
            elif _REMARK.match(lead) and (not self.fits(row) or self._is_alone(row)):
                self._pass_over([row], "a remark")
            elif _TOTAL.fullmatch(lead) and lead not in met and len(totals) < 3:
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
        if not self.fits(row):
            raise self._ragged(row)
        return Row(row.line, self.padded(row.cells))

    def _ragged(self, row: Row) -> ValueError:
        return ValueError(
            f"{self.source}, line {row.line}: the row has {len(row.cells)} cell(s) "
            f"where others have {self.width}. Mend it, leave it out with "
            f"{option('skip', row.filled[0])}, or name the --separator."
        )

    def _is_alone(self, row: Row) -> bool:
        return len(row.filled) == 1 and self.least > 2 and not is_number(row.filled[0])

    def _is_title(self, row: Row, below: list[Row]) -> bool:
        """Recognise a title that a spreadsheet has padded to the table's width."""
        if self.header is not None or not below:
            return False
        if self._is_alone(row):
            return True
        # Above the header even a row with numbers, such as a date, is a title.
        for place, later in enumerate(below[:10]):
            apart = later.line > row.line + place + 1
            if len(later.filled) + apart > len(row.filled):
                return vote(later, below[place + 1 :]).only_names and (
                    apart or len(row.filled) < self.least - 1 or self.least == 2
                )
        return False

    def _second_header(self, row: Row) -> None:
        """Of two rows of names, keep the one that tells more columns apart."""
        names = self.padded(row.cells)
        if len(set(names) - {""}) > len(set(self.header or ()) - {""}) + 1:
            self.header = names
            self.notes.append(f"{self.source}: line {row.line} is taken as the header.")
        else:
            self._pass_over([row], "a row of units")

    def _title_or_short_header(self, above: list[Row], data: list[Row]) -> None:
        """Judge the lines above data that seem to have no header."""
        last = above[-1]
        words = [last.cells[0].lstrip("# "), *last.cells[1:]]
        words = words if words[0] else words[1:]
        are_names = (
            len(words) > 1 and all(words) and not any(map(is_number, last.filled))
        )
        numbered = len({row.cells[0] for row in data}) == len(data)
        if are_names and len(words) == self.least:
            self.header = self.padded(words)  # as NumPy writes it: "# a b c"
        elif are_names and len(words) == self.least - 1 and numbered:
            self.header = self.padded(["", *words])  # as R does: no name for row names
        elif len(last.filled) > 1 and not _REMARK.match(last.filled[0]):
            if not data or data[0].line == last.line + 1:
                raise self._ragged(last)
        elif is_number(last.filled[0]):
            raise self._ragged(last)
        self._pass_over(above[:-1] if self.header else above, "a title")

    def _pass_over(self, rows: list[Row], what: str) -> None:
        if rows and len(self.notes) < 10:
            more = f" and {len(rows) - 1} more" if len(rows) > 1 else ""
            self.notes.append(
                f"{self.source}: line {rows[0].line} ({shown(rows[0].filled[0])})"
                f"{more} left out as {what}."
            )


def _first_rows(rows: Iterator[Row]) -> list[Row]:
    """Take enough rows to judge the layout by: 300, or fewer if they are very wide."""
    head = list(islice(rows, 5))
    width = max((len(row.cells) for row in head), default=1)
    return head + list(islice(rows, min(300, 1_000_000 // width)))


def _by_columns(rows: Iterator[Row]) -> tuple[list[str], "array[int]"]:
    """Turn rows into columns a block at a time, so that few cells are alive at once."""
    lines, blocks = array("l"), []
    while block := list(islice(rows, 256)):
        lines.extend(row.line for row in block)
        columns = zip(*(row.cells for row in block), strict=True)
        blocks.append(["\n".join(map(str.strip, cells)) for cells in columns])
    return [tidy("\n".join(parts)) for parts in zip(*blocks, strict=True)], lines
