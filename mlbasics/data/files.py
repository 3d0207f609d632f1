"""From a file to rows of cells. Libraries find the encoding and the CSV dialect.

Each is imported where it is used: a table in memory needs none of them.
"""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mlbasics.data.cells import option, spell
from mlbasics.data.options import LIMITS, SEPARATORS, Options, check_limit

UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
CODE_PAGES = ["cp1251", "cp1252"]
WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")

# Each of these would pass for a table, and lose its names or its classes.
_TYPE = r"(?:[cdst]|continuous|discrete|string|time|basket|[^\t\n ]* [^\t\n]*+|)"
_ROLE = r"(?:(?:\w+=\S*|class|meta|ignore|weight|[cmiw]) ?)*+"
OTHER_FORMATS = {
    "ARFF": r"(?i)(?:\s*%.*\n)*\s*@relation\s",
    "Orange": rf".*\n{_TYPE}(?:\t{_TYPE})+\n(?=.*\t){_ROLE}(?:\t{_ROLE})*\n"
    r"|(?:.*\t)?[cm][CDST]#",
    "LibSVM": r"(?!(?:\S+(?: \d\d?:[0-5]\d)+\n){3})"  # not times of day
    r"(?:#.*\n)*(?:[-+\d.,]+(?: qid:\d+)?(?:[ \t]+\d+:[-+\d.eE]+)+ *[#\n])",
    "JSON Lines": r'\{\s*".*\}\s*\n\{|\[.*\] *\n\[',
    "JSON": r'\s*(?:\[\s*[\[{]|\{\s*")',
    "HTML or XML": r"(?i)\s*<(?:\?xml|!doctype|html|table)",
}


class Row(NamedTuple):
    """The cells of one row, and the line on which it begins."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that hold something."""
        return [cell.strip() for cell in self.cells if cell.strip()]


def read_bytes(path: Path) -> bytes:
    """Return the content of a file or a pipe."""
    try:
        check_limit(str(path), "megabytes", path.stat().st_size / 1e6)
        with path.open("rb") as file:
            raw = file.read(int(LIMITS["megabytes"] * 1e6) + 1)
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from error
    check_limit(str(path), "megabytes", len(raw) / 1e6)
    return raw


def sheet_rows(source: str, raw: bytes, notes: list[str]) -> Iterator[Row]:
    """Yield the rows of a workbook's first sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheet = book.get_sheet_by_index(0, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise ValueError(
            f"{source} is no readable workbook; save it as CSV."
        ) from error
    check_limit(source, "cells", sum(map(len, rows)))
    if len(book.sheet_names) > 1:
        notes.append(f"{source}: only the first sheet, {book.sheet_names[0]}, is read.")
    for line, row in enumerate(rows, 1):
        cells = (spell(cell) if isinstance(cell, float) else str(cell) for cell in row)
        yield Row(line, [" ".join(cell.split()) for cell in cells])


def find_encoding(raw: bytes, code_pages: list[str]) -> str:
    """Tell which of Unicode's encodings, or else of `code_pages`, the bytes are in."""
    from charset_normalizer import from_bytes

    # A table is not prose, so no reading is refused for looking odd, and UTF-8, which
    # other bytes do not fit by chance, comes before any code page.
    fitting = from_bytes(
        raw,
        steps=1,
        chunk_size=8192,
        threshold=math.inf,
        cp_isolation=UNICODE + code_pages,
        preemptive_behaviour=False,
    )
    encodings = [fit.encoding for fit in fitting] or ["utf_8"]
    return "utf_8" if "utf_8" in encodings else encodings[0]


def text_lines(source: str, raw: bytes, encoding: str) -> Iterator[str]:
    """Yield the lines of a text file; refuse a file of another format by its name."""
    try:
        stream = io.TextIOWrapper(io.BytesIO(raw), encoding)
        start = stream.read(50_000).lstrip("\ufeff")
        if 20 * sum(not c.isprintable() for c in "".join(start.split())) > len(start):
            raise UnicodeError("it is binary")
        for name, pattern in OTHER_FORMATS.items():
            if re.match(pattern, start):
                raise ValueError(
                    f"{source} is in the {name} format, which is not read; save it as "
                    "CSV or .xlsx, with one row of names."
                )
        stream.seek(0)
        for line in stream:
            check_limit(source, "characters in a line", len(line))
            yield line.lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"{source} cannot be read as {encoding} ({error}); save it as CSV, or name "
            "its encoding, as in --encoding cp1251."
        ) from error


def text_rows(
    source: str, lines: list[str], options: Options, notes: list[str]
) -> Iterator[Row]:
    """Yield the rows of a text file, but for the lines that the user skips."""
    for prefix in options.skip:
        kept = [line * (not line.lstrip(' "').startswith(prefix)) for line in lines]
        count, lines = kept.count("") - lines.count(""), kept
        notes.append(f"{source}: {option('skip', prefix)} left out {count:,} line(s).")
    separator, quote, escape = _dialect(lines, options.separator)
    if separator == " ":
        lines = [line.replace("\t", " ").strip(" \n") + "\n" for line in lines]
    reader = csv.reader(
        lines,
        delimiter=separator,
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        escapechar=escape or None,
        skipinitialspace=True,
    )
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:
                # Lines that each have all their separators are rows, not one cell.
                parts = lines[line - 1 : reader.line_num]
                if min(part.count(separator) for part in parts) >= len(cells) - 1 > 0:
                    raise csv.Error("it takes in the next line")
                cells = [" ".join(cell.split()) for cell in cells]
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{source}, line {line}: a quote is never closed, or a cell is far too "
            f"long ({error}); mend the line."
        ) from error


def _dialect(lines: list[str], separator: str | None) -> tuple[str, str, str]:
    """Return the separator, quote and escape that CleverCSV sees in some lines."""
    from clevercsv import Detector

    most = max(5, min(100, 30_000 // max(map(len, lines[:100]), default=1)))
    quoted = (line for line in lines[most:] if '"' in line)
    escaped = (line for line in lines[most:] if '\\"' in line)
    sample = [*lines[:most], *islice(quoted, most), *islice(escaped, 5)]
    # CleverCSV would take each space of a cell's padding for a separator.
    text = "\n".join(line.strip(" \n") for line in sample)
    text = re.sub(r"(?<=[ ,;|\t]) +|\0", "", re.sub(r" \t+(?=\S)", " ", text))
    given = separator and SEPARATORS.get(separator, separator)
    inner = [mark for mark in SEPARATORS.values() if re.search(f"[{mark}].", text)]
    found = Detector().detect(text, [given] if given else inner)
    if found is None:
        return given or ",", '"', ""
    return (
        given or found.delimiter or " ",
        found.quotechar or "",
        found.escapechar or "",
    )
