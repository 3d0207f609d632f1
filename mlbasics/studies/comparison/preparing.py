"""Read the tables, leave out what leaks, and hold out rows that are really new."""

import re
from dataclasses import dataclass
from typing import Any

from mlbasics.core.arrays import Seed
from mlbasics.core.parameters import check_choice
from mlbasics.data.columns import LEFT_OUT
from mlbasics.data.labels import NO_LABEL
from mlbasics.data.loading import HELD_OUT_SHARE, Loader
from mlbasics.data.options import Options
from mlbasics.data.problem import Problem
from mlbasics.studies.comparison.leaks import find_split
from mlbasics.studies.comparison.leaks.copies import shared_rows
from mlbasics.studies.comparison.leaks.groups import copies_target
from mlbasics.studies.comparison.parts import Split

SPLITS = ["random", "copies", "group:COLUMN", "time:COLUMN", "time"]


@dataclass(frozen=True, eq=False)
class Prepared:
    """A problem, and which of its rows belong together.

    Attributes:
        problem: The tables as they were read and split.
        split: The split of all the labelled rows of the training table.
        train: That of the rows to learn from.
        scored: That of the held-out rows; `None` if a test table is scored.
    """

    problem: Problem
    split: Split
    train: Split
    scored: Split | None


def prepare(
    train: Any,
    target: Any = None,
    test: Any = None,
    answers: Any = None,
    options: Options | None = None,
    split: str | None = None,
    random_state: Seed = 0,
) -> Prepared:
    """Do as `load_problem` does, but for rows that need not be independent."""
    if not re.fullmatch("(group|time):.+", str(split)):
        check_choice("split", split, [None, *SPLITS])
    loader = Loader(train, target, options or Options())
    known, columns = loader.y != NO_LABEL, loader.columns
    y = loader.y[known]
    kept = {j for j, kind in loader.asked.items() if kind != LEFT_OUT}
    for j, column in loader.used.items():
        if j not in kept and copies_target(column.take(known), y):
            columns[j] = column.left_out("a copy of the target")

    kind, _, name = (split or "").partition(":")
    if (by := loader.table.find(name) if name else None) == loader.target:
        raise ValueError("--split names the target; name another column.")
    labelled = {j: column.take(known) for j, column in columns.items()}
    whole, by = find_split(labelled, y, kind, by, kept)
    if by is not None and by not in kept:
        columns[by] = columns[by].left_out("it divides the rows")

    held = whole.held_out(y, HELD_OUT_SHARE, random_state)
    problem = loader.problem(test, answers, held)
    if problem.scored is problem.test:
        if count := shared_rows(problem.train, problem.scored):
            problem.notes.append(
                f"{count:,} of the {len(problem.scored):,} test rows are copies of "
                "training rows, which flatters every method. Without --test, copies "
                "are kept on one side."
            )
        return Prepared(problem, whole, whole, None)
    if not held.any() or len(set(y[~held])) < 2:
        raise ValueError(
            f"{loader.table.source}: no rows can be held out that leave two classes to "
            f"learn from ({whole.reason}); pass --test, or --split random if the rows "
            "are independent."
        )
    return Prepared(problem, whole, whole.take(~held), whole.take(held))
