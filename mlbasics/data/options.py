"""What a user can say about a table that leaves room for doubt, and its limits."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlbasics.core.parameters import check_choice

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}

LIMITS = {
    "megabytes": 500,
    "rows": 2_000_000,
    "columns": 10_000,
    "characters in a line": 1_000_000,
    "cells": 50_000_000,
    "classes": 1_000,
    "class scores (rows × classes)": 20_000_000,
    "cells once its categories are encoded": 100_000_000,
}


def check_limit(source: str, what: str, count: float) -> None:
    """Refuse a table that has more of `what` than `LIMITS` allows."""
    if count > LIMITS[what]:
        raise ValueError(
            f"{source} is over the limit of {LIMITS[what]:,} {what}; use a part of it."
        )


@dataclass(frozen=True)
class Options:
    """The reading options. Each is also an option of `mlbasics compare`.

    Attributes:
        encoding: The encoding of the files, such as `"cp1251"`.
        separator: `"comma"`, `"semicolon"`, `"tab"`, `"space"`, `"pipe"`, or any one
            character.
        header: Whether the first row names the columns.
        skip: Lines that begin with one of these texts are left out.
        missing: More spellings of a missing cell.
        decimal: `"point"` or `"comma"`: settles numbers such as 1,234 and 1.234.
        numbers: Columns to use as numbers, even if they look like row ids.
        categories: Columns to use as categories, each spelling a category of its own.
        drop: Columns to leave out.
    """

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    skip: Sequence[str] = ()
    missing: Sequence[str] = ()
    decimal: str | None = None
    numbers: Sequence[str | int] = ()
    categories: Sequence[str | int] = ()
    drop: Sequence[str | int] = ()

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal, [None, *DECIMAL_MARKS])
        if self.separator is not None and len(self.separator) != 1:
            check_choice("separator", self.separator, SEPARATORS)
        for name in ("skip", "missing", "numbers", "categories", "drop"):
            given = getattr(self, name)
            several = [given] if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(map(str, several)))
