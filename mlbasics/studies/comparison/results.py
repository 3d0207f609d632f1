"""What the study found."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlbasics.core.arrays import Ints, Labels
from mlbasics.data.encoder import Features
from mlbasics.data.labels import NO_LABEL
from mlbasics.data.problem import Problem
from mlbasics.studies.comparison.recipes import Plan
from mlbasics.studies.comparison.report import report
from mlbasics.studies.comparison.scoring import accuracy, majority_class, standard_error


@dataclass(frozen=True, eq=False)
class Outcome:
    """One family's part of the study.

    Attributes:
        model: The model, fitted on the encoded training rows.
        plan: Its settings and columns, with the evidence for them.
        scored: Its class number for each row that accuracy is measured on.
        predicted: The same for the test table; without one, for the held-out rows.
        seconds: The time to choose the settings, fit and predict.
    """

    model: Any
    plan: Plan
    scored: Ints
    predicted: Ints
    seconds: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `compare`. Printing it gives the command's report.

    Attributes:
        problem: The tables as they were read and split.
        features: The matrices that the models were fitted and scored on.
        outcomes: The `Outcome` of `"knn"`, `"linear"` and `"boosting"`.
        as_thesis: Whether the appendices' recipe was followed.
    """

    problem: Problem
    features: Features
    outcomes: dict[str, Outcome]
    as_thesis: bool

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
        y = self.problem.scored.y
        known = y != NO_LABEL
        answers = {"majority": np.full(len(y), majority_class(self.problem.train.y))}
        answers |= {name: outcome.scored for name, outcome in self.outcomes.items()}
        return {name: accuracy(a[known], y[known]) for name, a in answers.items()}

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
        problem, accuracies = self.problem, self.accuracy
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
            "accuracy": accuracies,
            "standard_error": {
                n: standard_error(a, scored) for n, a in accuracies.items()
            },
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
