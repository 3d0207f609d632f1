"""A table as it was given: named columns of cells, not yet interpreted."""

import difflib
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.data.cells import fold_name, shown, spell
from mlbasics.data.options import check_limit

TARGET_NAMES = ("y", "target", "label", "class", "класс")
WORKBOOK = "workbook"

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff]")


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Named columns of equal length.

    Attributes:
        source: What messages call the table: its path, or "the training table".
        names: The columns' names; without a header, their numbers from 0.
        columns: Each column as numbers, or as text with one cell a line, which takes
            an eighth of the memory of separate strings.
        lines: The place of each row in its file, or in memory.
        has_header: Whether the names came with the table.
        encoding: The file's encoding, or `"workbook"`; `None` if it was never a file.
        notes: What was passed over in reading, such as a title.
    """

    source: str
    names: list[str]
    columns: list[str | Floats]
    lines: Sequence[int]
    has_header: bool
    encoding: str | None = None
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def __repr__(self) -> str:
        return f"<Table: {self.source}, {len(self)} rows, {len(self.names)} columns>"

    def cells(self, j: int) -> list[str]:
        """Return the cells of column `j` as text."""
        column = self.columns[j]
        if isinstance(column, str):
            return column.split("\n")
        return [spell(value) for value in column.tolist()]

    def rows(self) -> Iterable[Sequence[str]]:
        """Return the names and then each row, ready for a CSV writer."""
        yield self.names
        yield from zip(*map(self.cells, range(len(self.names))), strict=True)

    def place(self, row: int, j: int) -> str:
        """Say where a cell is, to begin a message."""
        unit = "line" if self.encoding else "row"
        return f"{self.source}, {unit} {self.lines[row]}, column {shown(self.names[j])}"

    def named(self, name: str) -> list[int]:
        """Return the columns so named: exactly, or else but for case and spaces."""
        exact = [j for j, own in enumerate(self.names) if own == name]
        folded = fold_name(name)
        return exact or [
            j for j, own in enumerate(self.names) if fold_name(own) == folded
        ]

    def find(self, column: str | int) -> int:
        """Return the place of a column given by its name or by its index from 0."""
        width = len(self.names)
        found = self.named(column) if isinstance(column, str) else []
        if len(found) > 1:
            raise ValueError(
                f"{self.source} has {len(found)} columns called {shown(str(column))}; "
                f"give the index of one: {found[:5]}."
            )
        if found:
            return found[0]
        if re.fullmatch(r"-?\d{1,9}", str(column)) and -width <= int(column) < width:
            return int(column) % width
        near = difflib.get_close_matches(str(column), self.names, n=8, cutoff=0)
        names = f"a name, such as {', '.join(map(shown, near))}, or "
        raise ValueError(
            f"{self.source} has no column {shown(str(column))}; give "
            f"{names if self.has_header else ''}an index from 0 to {width - 1}."
        )


def tidy(text: str) -> str:
    """Remove what a reader of the cells would not see."""
    text = unicodedata.normalize("NFC", text)
    return text if text.replace("\n", "").isprintable() else _INVISIBLE.sub("", text)


def as_table(data: Any, source: str = "the table") -> Table:
    """Make a `Table` of a data frame, a dict of columns, an array or a list of rows."""
    if isinstance(data, Table):
        return data
    if isinstance(data, Mapping) or hasattr(data, "columns"):
        pairs = data.items() if hasattr(data, "items") else data.to_dict().items()
        named = list(pairs)
        has_header = [name for name, _ in named] != list(range(len(named)))
    else:
        cells = data if isinstance(data, np.ndarray) else np.array(data, dtype=object)
        if cells.ndim not in (1, 2):
            raise ValueError(
                f"{source} must have rows and columns, but its shape is {cells.shape}."
            )
        named, has_header = list(enumerate(np.atleast_2d(cells.T))), False
    sizes = {len(values) if isinstance(values, Sized) else 0 for _, values in named}
    if len(sizes) != 1 or 0 in sizes:
        raise ValueError(f"{source} must have columns of one length, and not empty.")
    (count,) = sizes
    check_limit(source, "rows", count)
    check_limit(source, "columns", len(named))
    check_limit(source, "cells", count * len(named))
    names = [str(name).strip() for name, _ in named]
    columns = [_column(values, source) for _, values in named]
    return Table(source, names, columns, range(count), has_header)


def _column(values: Any, source: str) -> str | Floats:
    array = values if hasattr(values, "dtype") else np.array(values, dtype=object)
    if np.asarray(array).dtype.kind in "biuf":
        numbers: Floats = np.ma.filled(np.ma.array(array, dtype=float), np.nan).copy()
        if numbers.ndim == 1 and not np.isinf(numbers).any():
            return numbers
    if isinstance(array, np.ndarray) and array.dtype.kind == "M":
        array = array.astype("datetime64[s]")
    cells = array.tolist() if hasattr(array, "tolist") else list(array)
    if any(isinstance(cell, list | tuple | np.ndarray) for cell in cells):
        raise ValueError(f"The rows of {source} must be flat and of one length.")
    cells = ["" if isinstance(c, float) and math.isnan(c) else c for c in cells]
    words = ("" if cell is None else " ".join(str(cell).split()) for cell in cells)
    return tidy("\n".join(words))
