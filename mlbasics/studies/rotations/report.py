"""The results as text. It is ASCII, which every console can show."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.studies.rotations.design import REVISION, Design
from mlbasics.studies.rotations.tables import Table


def report(
    design: Design,
    revision: int,
    tables: Sequence[Table],
    errors: Mapping[str, Mapping[str, float]],
) -> str:
    """Lay out the settings, the four tables and the mean errors."""
    parts = ["\n".join(_heading(design, revision, tables[0]))]
    for number, table in enumerate(tables, start=1):
        rows = cells(table, sums=number > 1)
        parts.append(f"Table {number}: {table.title}\n{_aligned(rows)}")
    if (correlation := tables[-1].correlation) is not None:
        parts.append(f"Correlation of Table 4 with the paper's: {correlation:.2f}")
    rows = [["", *errors["all"]]]
    rows += [[name, *(f"{e:.1%}" for e in by.values())] for name, by in errors.items()]
    return "\n\n".join([*parts, f"Mean test error\n{_aligned(rows)}"])


def cells(table: Table, sums: bool) -> list[list[str]]:
    """Return the table as rows of text, with the paper's numbers in brackets."""
    extra = ["sum"] if sums else []

    def text(numbers: Ints) -> list[list[str]]:
        if sums:
            numbers = np.column_stack([numbers, numbers.sum(axis=1)])
            numbers = np.vstack([numbers, numbers.sum(axis=0)])
        return [list(map(str, row)) for row in numbers]

    body = text(table.ours)
    if table.paper is not None:
        theirs = text(table.paper)
        width = 2 + max(len(cell) for row in theirs for cell in row)
        body = [
            [f"{a} {f'({b})':<{width}}" for a, b in zip(*rows, strict=True)]
            for rows in zip(body, theirs, strict=True)
        ]
    else:
        width = -1
    header = ["", *(f"{name}{' ' * (width + 1)}" for name in table.columns + extra)]
    names = map(str, table.rows + extra)
    return [header, *([name, *row] for name, row in zip(names, body, strict=True))]


def _heading(design: Design, revision: int, counts: Table) -> Iterator[str]:
    rule = design.rotation if isinstance(design.rotation, str) else "your"
    yield f"Boosting with {rule} rotations against plain boosting"
    yield (
        f"{counts.ours[0].sum()} sets, {design.restarts} restarts, up to "
        f"{design.rounds} trees of depth {design.depth}, seed {design.seed}"
    )
    if revision != REVISION:
        other = "rule was" if rule == "chosen" else "trees were"
        yield f"Made by another version of mlbasics, whose {other} not today's"
    if counts.paper is not None:
        yield "In brackets: the paper's 500 sets, 30 random restarts, up to 500 trees"
        if design.thinned:
            yield "Each cell here holds a fifth of those sets: compare the pattern only"


def _aligned(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = (
        "  ".join(["", name.ljust(first), *map(str.rjust, row, widths)])
        for name, *row in rows
    )
    return "\n".join(line.rstrip() for line in lines)
