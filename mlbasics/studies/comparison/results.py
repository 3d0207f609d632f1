"""What the study found."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlbasics.core.arrays import Ints, Labels
from mlbasics.data.encoder import Features, encode_rows
from mlbasics.data.labels import NO_LABEL
from mlbasics.data.problem import Problem, Sample
from mlbasics.studies.comparison.preparing import Prepared
from mlbasics.studies.comparison.recipes import Fitted, Plan
from mlbasics.studies.comparison.report import report
from mlbasics.studies.comparison.scoring import majority_class, measured


@dataclass(frozen=True, eq=False)
class Outcome:
    """One family's part of the study.

    Attributes:
        model: The model, fitted on the encoded training rows.
        plan: Its settings and columns, with the evidence for them.
        scored: Its class number for each row that accuracy is measured on.
        predicted: The same for the test table; without one, for the held-out rows.
        seconds: The time to choose the settings, fit and predict.
        final: What gave `predicted`, and answers for new rows.
    """

    model: Any
    plan: Plan
    scored: Ints
    predicted: Ints
    seconds: float
    final: Fitted


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `compare`. Printing it gives the command's report.

    Attributes:
        prepared: The tables as they were read and split.
        features: The matrices that the models were fitted and scored on.
        outcomes: The `Outcome` of `"knn"`, `"linear"` and `"boosting"`.
        as_thesis: Whether the appendices' recipe was followed.
        balanced: Whether the models aim at balanced accuracy.
        learned: The rows that the final models were fitted on.
    """

    prepared: Prepared
    features: Features
    outcomes: dict[str, Outcome]
    as_thesis: bool
    balanced: bool
    learned: Sample

    @property
    def problem(self) -> Problem:
        """The tables as they were read and split."""
        return self.prepared.problem

    @property
    def classes(self) -> list[str] | list[int]:
        """The training classes, sorted: whole numbers if all are, else text."""
        labels = self.problem.classes
        digits = all(label.removeprefix("-").isdecimal() for label in labels)
        if digits and all(len(x) < 16 and str(int(x)) == x for x in labels):
            return [int(label) for label in labels]
        return labels

    @property
    def accuracy(self) -> dict[str, float]:
        """The share of right answers of `"majority"` and of each family."""
        return self._scores(balanced=False)[0]

    @property
    def balanced_accuracy(self) -> dict[str, float]:
        """The same share in each class by itself, averaged over the classes."""
        return self._scores(balanced=True)[0]

    def _scores(self, balanced: bool) -> tuple[dict[str, float], dict[str, float]]:
        y, split = self.problem.scored.y, self.prepared.scored
        known, groups = y != NO_LABEL, split.together() if split else None
        answers = {"majority": np.full(len(y), majority_class(self.problem.train.y))}
        answers |= {name: outcome.scored for name, outcome in self.outcomes.items()}
        shares, errors = {}, {}
        for name, given in answers.items():
            shares[name], errors[name] = measured(
                given[known], y[known], balanced, groups
            )
        return shares, errors

    def predict(self, rows: Any) -> dict[str, Labels]:
        """Return each family's labels for new rows, by the models of `predictions`.

        Args:
            rows: A path, a data frame or another table, with the training table's
                columns as they were given. The target and those left out may be absent.
        """
        U = encode_rows(self.learned, self.problem.read(rows), self.as_thesis)
        classes, outcomes = np.array(self.classes), self.outcomes.items()
        return {name: classes[one.final.predict(U)] for name, one in outcomes}

    @property
    def predictions(self) -> dict[str, Labels]:
        """Each family's labels for the test table, or else for the held-out rows."""
        classes = np.array(self.classes)
        return {name: classes[one.predicted] for name, one in self.outcomes.items()}

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        """What was chosen for each family; for kNN and SGD, the columns too."""
        settings = {
            name: dict(one.plan.settings) for name, one in self.outcomes.items()
        }
        names = [column.name for column in self.problem.train.columns]
        for name in ("knn", "linear"):
            settings[name]["columns"] = [
                names[j] for j in self.outcomes[name].plan.columns
            ]
        return settings

    def summary(self) -> dict[str, Any]:
        """Return the results as plain values: the object that `--json` prints."""
        problem, split = self.problem, self.prepared.split
        plain, balanced = self._scores(balanced=False), self._scores(balanced=True)
        scored = int(np.sum(problem.scored.y != NO_LABEL))
        return {
            "source": problem.sources[0],
            "rows": len(problem.table),
            "target": problem.target,
            "classes": self.classes,
            "as_thesis": self.as_thesis,
            "training_rows": len(problem.train),
            "scored_rows": scored,
            "scored_on": "test" if problem.scored is problem.test else "held-out",
            "split": {"kind": split.kind, "reason": split.reason},
            "class_sizes": np.bincount(problem.table.y + 1)[1:].tolist(),
            "measure": "balanced" if self.balanced else "accuracy",
            "accuracy": plain[0],
            "standard_error": plain[1],
            "balanced_accuracy": balanced[0],
            "balanced_standard_error": balanced[1],
            "settings": self.settings,
            "seconds": {name: round(o.seconds, 3) for name, o in self.outcomes.items()},
            "columns": [
                {
                    "name": column.name,
                    "kind": column.kind,
                    "categories": sum(map(bool, column.levels)),
                    "missing": int(column.missing.sum()),
                    "remark": column.remark,
                }
                for column in problem.columns
            ],
            "notes": list(problem.notes),
        }

    def __repr__(self) -> str:
        return report(self.summary())
