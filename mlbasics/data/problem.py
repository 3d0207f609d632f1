"""What a study works on: rows to learn from, and rows to be judged on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mlbasics.core.arrays import Bools, Ints
from mlbasics.data.columns import Column


@dataclass(frozen=True, eq=False)
class Sample:
    """Some rows of a table.

    Attributes:
        columns: The columns in use.
        y: Each row's class as a number from 0, or −1 if it has no label.
        ids: What each row is called: its id, or else its number from 0.
        id_name: The heading for `ids`.
    """

    columns: list[Column]
    y: Ints
    ids: list[str]
    id_name: str

    def __len__(self) -> int:
        return len(self.y)

    def take(self, chosen: Bools) -> Self:
        """Return the sample with only the chosen rows."""
        return replace(
            self,
            columns=[column.take(chosen) for column in self.columns],
            y=self.y[chosen],
            ids=[self.ids[i] for i in np.flatnonzero(chosen)],
        )


@dataclass(frozen=True, eq=False)
class Problem:
    """A classification problem, read and checked.

    Attributes:
        sources: The tables' paths, or what they are called; the training one first.
        target: The name of the column of classes.
        classes: The labels of the training table, sorted.
        labels: The same, and after them any that only the test rows have.
        columns: Every column but the target, those left out included.
        table: All rows of the training table.
        train: The rows to learn from.
        scored: The rows to measure accuracy on: the test table's, or a held-out part.
        test: The test table's rows, labelled or not; `None` without a test table.
        notes: What the user should know about the reading.
        read: Reads new rows, from a path or from memory, as it would a test table.
    """

    sources: list[str]
    target: str
    classes: list[str]
    labels: list[str]
    columns: list[Column]
    table: Sample
    train: Sample
    scored: Sample
    test: Sample | None
    notes: list[str]
    read: Callable[[Any], Sample]
