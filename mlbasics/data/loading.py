"""From the user's tables, on disk or in memory, to a classification problem."""

from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from mlbasics.core.arrays import Ints, Seed
from mlbasics.core.validation import hold_out
from mlbasics.data.cells import listed, option, shown
from mlbasics.data.columns import (
    CATEGORIES,
    LEFT_OUT,
    NUMBERS,
    Column,
    read_column,
    read_column_like,
)
from mlbasics.data.identifiers import why_useless
from mlbasics.data.labels import (
    NO_LABEL,
    check_default_target,
    read_answers,
    read_classes,
)
from mlbasics.data.matching import check_overlap, find_ids, match_answers, match_columns
from mlbasics.data.options import Options
from mlbasics.data.problem import Problem, Sample
from mlbasics.data.reading import read_table
from mlbasics.data.table import Table, as_table

HELD_OUT_SHARE = 0.25


def load_problem(
    train: Any,
    target: Any = None,
    test: Any = None,
    answers: Any = None,
    options: Options | None = None,
    random_state: Seed = 0,
) -> Problem:
    """Read and check the tables; `compare` describes the arguments."""
    if answers is not None and test is None:
        raise ValueError("--answers holds the labels of a test table; pass --test too.")
    loader = _Loader(train, target, options or Options())
    table, y = loader.table, loader.y
    labels, truth = loader.classes, None
    if test is not None:
        test = loader.open(test, "the test table", like=table)
        places = match_columns(test, table, loader.target)
        loader.note_extra_columns(test, set(places.values()))
        labels, truth = loader.test_labels(test, places, answers)
    has_answers = truth is not None and (truth != NO_LABEL).any()

    labelled, held = y != NO_LABEL, np.zeros(len(y), dtype=bool)
    if not has_answers:
        held[labelled] = hold_out(y[labelled], HELD_OUT_SHARE, random_state)
    columns = loader.columns(np.flatnonzero(labelled & ~held))
    used = {j: column for j, column in columns.items() if column.kind != LEFT_OUT}
    whole = _sample(table, list(used.values()), y, {*used, loader.target})

    test_rows = None
    if truth is not None:
        found = [loader.test_column(test, places.get(j), used[j]) for j in used]
        taken = {places[j] for j in (*used, loader.target) if j in places}
        test_rows = _sample(test, found, truth, taken)
    return Problem(
        sources=loader.sources,
        target=loader.target_name,
        classes=loader.classes,
        labels=labels,
        columns=list(columns.values()),
        table=whole,
        train=whole.take(labelled & ~held),
        scored=test_rows if test_rows and has_answers else whole.take(held),
        test=test_rows,
        notes=loader.notes,
    )


class _Loader:
    """The training table with its classes, against which the other tables are read."""

    def __init__(self, train: Any, target: Any, options: Options) -> None:
        self.options = options
        self.notes: list[str] = []
        self.sources: list[str] = []
        self.table = table = self.open(train, "the training table")
        if by_default := target is None:
            target = (table.named("y") or [len(table.names) - 1])[0]
        elif np.iterable(target) and not isinstance(target, str):
            as_column = getattr(target, "shape", ())[1:] == (1,)
            labels = as_table(target if as_column else {"y": target}, "the target")
            if len(labels) != len(table):
                raise ValueError(
                    f"The target has {len(labels):,} labels for {len(table):,} rows."
                )
            self.table = table = replace(
                table,
                names=[*table.names, str(getattr(target, "name", None) or "y")],
                columns=[*table.columns, *labels.columns],
            )
            target = -1
        self.target = table.find(target)
        self.target_name = table.names[self.target]
        if len(table.names) < 2:
            raise ValueError(
                f"{table.source} has one column only; it needs features and a class. "
                "If it has more, name the --separator."
            )
        if self.target in map(table.find, options.drop):
            raise ValueError(
                f"{table.source}: --drop names the target, column "
                f"{shown(self.target_name)}; keep it, or name another with --target."
            )
        self.classes, self.y = read_classes(table, self.target, options, self.notes)
        if by_default:
            check_default_target(table, self.target, options, self.y)

    def open(self, data: Any, role: str, like: Table | None = None) -> Table:
        if isinstance(data, str | PathLike):
            data = read_table(data, self.options, like)
        table = as_table(data, role)
        self.notes += table.notes
        self.sources.append(table.source)
        return table

    def columns(self, learn: Ints) -> dict[int, Column]:
        """Read every column but the target, and mark those that cannot help."""
        table, options = self.table, self.options
        kinds = {NUMBERS: options.numbers, CATEGORIES: options.categories}
        kinds[LEFT_OUT] = options.drop
        asked = {table.find(name): kind for kind in kinds for name in kinds[kind]}
        features = [j for j in range(len(table.names)) if j != self.target]
        read = [read_column(table, j, options, asked.get(j)) for j in features]
        reasons = why_useless(read, learn, self.y[learn], table.has_header)
        columns = {
            j: column.left_out(why) if why and j not in asked else column
            for j, column, why in zip(features, read, reasons, strict=True)
        }
        if all(column.kind == LEFT_OUT for column in columns.values()):
            raise ValueError(
                f"{table.source} has no column to learn from ({shown(read[0].name)}: "
                f"{reasons[0]}); --numbers or --categories keeps a column."
            )
        return columns

    def note_extra_columns(self, test: Table, matched: set[int]) -> None:
        known = {*matched, find_ids(test, matched)}
        if extra := [name for j, name in enumerate(test.names) if j not in known]:
            self.notes.append(
                f"{test.source}: column(s) {listed(extra)} ignored, as "
                f"{self.table.source} has none so named."
            )

    def test_column(self, test: Table, j: int | None, like: Column) -> Column:
        if j is None:
            raise ValueError(
                f"{test.source} has no column {shown(like.name)}; add it, or pass "
                f"{option('drop', like.name)}."
            )
        column = read_column_like(test, j, self.options, like)
        if note := check_overlap(test, j, column, like):
            self.notes.append(note)
        return column

    def test_labels(
        self, test: Table, places: dict[int, int], answers: Any
    ) -> tuple[list[str], Ints]:
        """Return all labels and the test rows' classes, from `answers` or the table."""
        reading = self.options, self.classes, self.notes
        if answers is None and self.target in places:
            return read_answers(test, places[self.target], *reading)
        if answers is None:
            return self.classes, np.full(len(test), NO_LABEL)
        if isinstance(answers, str | PathLike):
            answers = read_table(answers, self.options, self.table, self.classes)
        answers = self.open(answers, "the list of answers")
        ids = find_ids(test, set(places.values()))
        j, order = match_answers(answers, test, self.target_name, ids)
        labels, truth = read_answers(answers, j, *reading)
        if (truth == NO_LABEL).all():
            raise ValueError(f"{answers.source} holds no labels.")
        return labels, truth[order]


def _sample(table: Table, columns: list[Column], y: Ints, taken: set[int]) -> Sample:
    j = find_ids(table, taken)
    if j is None:
        return Sample(columns, y, [str(i) for i in range(len(table))], "row")
    name = table.names[j] if table.has_header else ""
    return Sample(columns, y, table.cells(j), name or "id")
