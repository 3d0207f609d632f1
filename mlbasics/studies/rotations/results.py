"""What the experiment found, set by set and summed up."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from mlbasics.core.parameters import check_choice
from mlbasics.studies.rotations import paper
from mlbasics.studies.rotations.design import REVISION, Case, Design
from mlbasics.studies.rotations.protocol import Runs
from mlbasics.studies.rotations.report import report
from mlbasics.studies.rotations.score import kitov_score
from mlbasics.studies.rotations.tables import Table, count_table, sum_table


class Outcome(NamedTuple):
    """One run of plain boosting and the restarts with rotations, on the same split."""

    plain: Runs
    rotated: Runs

    def score(self, gamma: float = paper.GAMMA) -> int:
        """Return +1 if rotations win, −1 if they lose, and 0 for a draw."""
        return kitov_score(self.rotated.accuracy, self.plain.accuracy[0], gamma)

    def summary(self) -> dict[str, float]:
        """Return the figures that the paper takes from one set."""
        return {
            "plain_accuracy": float(self.plain.accuracy[0]),
            "plain_rounds": int(self.plain.rounds[0]),
            "mean_accuracy": float(self.rotated.accuracy.mean()),
            "std_accuracy": float(self.rotated.accuracy.std()),
            "mean_rounds": float(self.rotated.rounds.mean()),
            "std_rounds": float(self.rotated.rounds.std()),
            "score": self.score(),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """The outcome of each set of a design. Print it to see the four tables."""

    design: Design
    outcomes: dict[Case, Outcome]
    revision: int = REVISION

    def scores(self, gamma: float = paper.GAMMA) -> dict[Case, int]:
        """Return each set's score."""
        return {case: outcome.score(gamma) for case, outcome in self.outcomes.items()}

    def table(self, number: int) -> Table:
        """Return the paper's Table 1, 2, 3 or 4, computed from these results."""
        check_choice("number", number, [1, *paper.AXES])
        if number == 1:
            return count_table(self.design, {g: self.scores(g) for g in paper.COUNTS})
        return sum_table(self.design, self.scores(), number)

    def rows(self) -> list[dict[str, Any]]:
        """Return one flat record for each set, ready for a data frame."""
        return [case._asdict() | one.summary() for case, one in self.outcomes.items()]

    def errors(self) -> dict[str, dict[str, float]]:
        """Return the mean test error of both methods, for each shape and for all."""
        groups: dict[str, list[Outcome]] = {}
        for case, outcome in self.outcomes.items():
            groups.setdefault(case.shape, []).append(outcome)
        groups["all"] = list(self.outcomes.values())
        return {
            name: {
                method: 1 - float(np.mean([getattr(o, method).accuracy for o in group]))
                for method in Outcome._fields
            }
            for name, group in groups.items()
        }

    def summary(self) -> dict[str, Any]:
        """Return everything as plain values: what `--json` prints."""
        tables = {number: self.table(number) for number in (1, *paper.AXES)}
        return {
            "design": asdict(self.design),
            "revision": self.revision,
            "tables": {
                str(number): {
                    "title": table.title,
                    "rows": table.rows,
                    "columns": table.columns,
                    "ours": table.ours.tolist(),
                    "paper": None if table.paper is None else table.paper.tolist(),
                }
                for number, table in tables.items()
            },
            "correlation": tables[4].correlation,
            "errors": self.errors(),
            "sets": self.rows(),
        }

    def __repr__(self) -> str:
        tables = [self.table(number) for number in (1, *paper.AXES)]
        return report(self.design, self.revision, tables, self.errors())
