"""From the user's tables, on disk or in memory, to a classification problem."""

from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from mlbasics.core.arrays import Bools, Ints, Seed
from mlbasics.core.validation import hold_out
from mlbasics.data.cells import listed, option, shown
from mlbasics.data.columns import CATEGORIES, LEFT_OUT, NUMBERS, Column, read_column
from mlbasics.data.identifiers import why_useless
from mlbasics.data.labels import NO_LABEL, read_answers, read_classes
from mlbasics.data.matching import (
    find_ids,
    match_answers,
    match_columns,
    matched_column,
)
from mlbasics.data.options import Options
from mlbasics.data.problem import Problem, Sample
from mlbasics.data.reading import read_table
from mlbasics.data.table import TARGET_NAMES, Table, as_table

HELD_OUT_SHARE = 0.25


def load_problem(
    train: Any,
    target: Any = None,
    test: Any = None,
    answers: Any = None,
    options: Options | None = None,
    random_state: Seed = 0,
) -> Problem:
    """Read and check the tables; `compare` describes the arguments.

    Without test labels, a random quarter of each class is held out. That suits
    independent rows; `mlbasics.studies.comparison.prepare` makes no such assumption.
    """
    loader = Loader(train, target, options or Options())
    held = hold_out(loader.y[loader.y != NO_LABEL], HELD_OUT_SHARE, random_state)
    return loader.problem(test, answers, held)


class Loader:
    """The training table, understood, against which the other tables are read.

    Attributes:
        y: Each row's class as a number from 0, or −1 if it has no label.
        columns: Every column but the target, by its place; a study may leave out more.
        asked: The kinds that the user gave to some of them.
    """

    def __init__(self, train: Any, target: Any, options: Options) -> None:
        self.options, self.notes, self.sources = options, list[str](), list[str]()
        table = self._open(train, "the training table")
        if default := target is None:
            named = [j for name in TARGET_NAMES for j in table.named(name)]
            # Beside x, a y of many numbers is a coordinate; another name comes first.
            named.sort(key=lambda j: len(set(table.cells(j))) > max(len(table) / 3, 20))
            target = [*named, -1][0]
        elif np.iterable(target) and not isinstance(target, str):
            table, target = _with_target(table, target), -1
        self.table, self.target = table, table.find(target)
        if len(table.names) < 2:
            raise ValueError(
                f"{table.source} has one column only; it needs features and a class. "
                "If it has more, name the --separator."
            )
        kinds = {NUMBERS: options.numbers, CATEGORIES: options.categories}
        kinds[LEFT_OUT] = options.drop
        self.asked = {table.find(name): kind for kind in kinds for name in kinds[kind]}
        if self.asked.get(self.target) == LEFT_OUT:
            raise ValueError(
                f"{table.source}: --drop names the target, column "
                f"{shown(table.names[self.target])}; keep it, or name another with "
                "--target."
            )
        self.classes, y = read_classes(table, self.target, options, self.notes, default)
        self.y, self.columns, known = y, dict[int, Column](), y != NO_LABEL
        for j in sorted(set(range(len(table.names))) - {self.target}):
            column = read_column(table, j, options, self.asked.get(j))
            first = not self.columns and len(table.names) > 2
            why = why_useless(column.take(known), y[known], first, table.has_header)
            self.columns[j] = (
                column.left_out(why) if why and j not in self.asked else column
            )

    @property
    def used(self) -> dict[int, Column]:
        """The columns that are not left out."""
        return {j: c for j, c in self.columns.items() if c.kind != LEFT_OUT}

    def problem(self, test: Any, answers: Any, held: Bools) -> Problem:
        """Add the test rows; if they have no labels, score the `held` labelled rows."""
        table, used, columns = self.table, self.used, list(self.columns.values())
        if answers is not None and test is None:
            raise ValueError("--answers holds a test table's labels; pass --test too.")
        if not used:
            raise ValueError(
                f"{table.source} has no column to learn from ({shown(columns[0].name)}"
                f": {columns[0].remark}); --numbers or --categories keeps a column."
            )
        whole = Sample(
            [*used.values()], self.y, *_row_names(table, {*used, self.target})
        )
        labels, learn, rows = self.classes, self.y != NO_LABEL, None
        if test is not None:
            test = self._open(test, "the test table", table)
            labels, truth = self._test_labels(test, answers)
            rows = replace(self.read(test, self.notes), y=truth)
        if not (scored := rows) or (scored.y == NO_LABEL).all():
            learn[self.y != NO_LABEL] = ~held
            scored = whole.take(~learn & (self.y != NO_LABEL))
        names = self.sources, table.names[self.target], self.classes, labels
        samples = whole, whole.take(learn), scored, rows
        return Problem(*names, columns, *samples, self.notes, self.read)

    def _open(self, data: Any, role: str, like: Table | None = None) -> Table:
        table = _opened(data, role, self.options, like)
        self.notes += table.notes
        self.sources.append(table.source)
        return table

    def read(self, data: Any, notes: list[str] | None = None) -> Sample:
        """Read other rows as the training rows were read, without their classes."""
        notes = [] if notes is None else notes
        test = _opened(data, "the new table", self.options, self.table)
        places = match_columns(test, self.table, self.target)
        known = {*places.values(), find_ids(test, {*places.values()})}
        if extra := [name for j, name in enumerate(test.names) if j not in known]:
            notes.append(
                f"{test.source}: column(s) {listed(extra)} ignored, as "
                f"{self.table.source} has none so named."
            )
        columns = []
        for j, like in self.used.items():
            if j not in places:
                raise ValueError(
                    f"{test.source} has no column {shown(like.name)}; add it, or pass "
                    f"{option('drop', like.name)}."
                )
            columns.append(matched_column(test, places[j], self.options, like, notes))
        taken = {places[j] for j in (*self.used, self.target) if j in places}
        y = np.full(len(test), NO_LABEL)
        return Sample(columns, y, *_row_names(test, taken))

    def _test_labels(self, test: Table, answers: Any) -> tuple[list[str], Ints]:
        """Return all labels and the test rows' classes, from `answers` or the table."""
        places = match_columns(test, self.table, self.target)
        reading = self.options, self.classes, self.notes
        if answers is None and self.target in places:
            return read_answers(test, places[self.target], *reading)
        if answers is None:
            return self.classes, np.full(len(test), NO_LABEL)
        if isinstance(answers, str | PathLike):
            answers = read_table(answers, self.options, self.table, self.classes)
        answers = self._open(answers, "the list of answers")
        ids = find_ids(test, set(places.values()))
        j, order = match_answers(answers, test, self.table.names[self.target], ids)
        labels, truth = read_answers(answers, j, *reading)
        if (truth == NO_LABEL).all():
            raise ValueError(f"{answers.source} holds no labels.")
        return labels, truth[order]


def _opened(data: Any, role: str, options: Options, like: Table | None) -> Table:
    is_path = isinstance(data, str | PathLike)
    return read_table(data, options, like) if is_path else as_table(data, role)


def _with_target(table: Table, target: Any) -> Table:
    as_column = getattr(target, "shape", ())[1:] == (1,)
    labels = as_table(target if as_column else {"y": target}, "the target")
    if len(labels) != len(table):
        raise ValueError(
            f"The target has {len(labels):,} labels for {len(table):,} rows."
        )
    names = [*table.names, str(getattr(target, "name", None) or "y")]
    return replace(table, names=names, columns=[*table.columns, *labels.columns])


def _row_names(table: Table, taken: set[int]) -> tuple[list[str], str]:
    if (j := find_ids(table, taken)) is None:
        return [str(i) for i in range(len(table))], "row"
    return table.cells(j), table.names[j] * table.has_header or "id"
