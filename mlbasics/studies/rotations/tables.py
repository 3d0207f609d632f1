"""Add scores up as the paper does, and set each sum beside the paper's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.studies.rotations import paper
from mlbasics.studies.rotations.design import Case, Design


@dataclass(frozen=True, eq=False)
class Table:
    """One of the paper's four tables.

    Attributes:
        title: What the cells hold.
        rows: The value that each row stands for.
        columns: The same for the columns.
        ours: The cells.
        paper: The paper's cells; None if our sets are of other kinds than its sets.
    """

    title: str
    rows: list[Any]
    columns: list[Any]
    ours: Ints
    paper: Ints | None

    @property
    def correlation(self) -> float | None:
        """Pearson's correlation of our cells with the paper's, if there is one."""
        if self.paper is None or not np.ptp(self.ours):
            return None
        return float(np.corrcoef(self.ours.ravel(), self.paper.ravel())[0, 1])


LETTERS = {"shape": "shape", "size": "N", "dimension": "D", "noise": "p"}


def count_table(design: Design, scores: Mapping[int, Mapping[Case, int]]) -> Table:
    """Count the wins, the losses and the draws for each γ: Table 1."""
    counts = [
        [list(by_case.values()).count(score) for score in (1, -1, 0)]
        for by_case in scores.values()
    ]
    return Table(
        "sets won, lost and drawn by rotations, for each gamma",
        list(scores),
        ["+1", "-1", "0"],
        np.array(counts),
        np.array(list(paper.COUNTS.values())) if _as_paper(design) else None,
    )


def sum_table(design: Design, scores: Mapping[Case, int], number: int) -> Table:
    """Sum the scores over two of the four factors: Table 2, 3 or 4."""
    down, across = paper.AXES[number]
    rows, columns = _levels(design, down), _levels(design, across)
    sums = np.zeros((len(rows), len(columns)), dtype=np.intp)
    for case, score in scores.items():
        row, column = getattr(case, down), getattr(case, across)
        sums[rows.index(row), columns.index(column)] += score
    return Table(
        f"summed scores at gamma = {paper.GAMMA}, by {LETTERS[down]} (down) and "
        f"{LETTERS[across]} (across)",
        rows,
        columns,
        sums,
        np.array(paper.SUMS[number]) if _as_paper(design) else None,
    )


def _levels(design: Design, factor: str) -> list[Any]:
    return list(getattr(design, f"{factor}s"))


def _as_paper(design: Design) -> bool:
    return all(_levels(design, f) == _levels(Design(), f) for f in Case._fields)
