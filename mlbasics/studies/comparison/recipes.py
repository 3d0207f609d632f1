"""The two ways to set up the three classifiers: with care, and as the appendices do."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.core.arrays import Floats, Ints
from mlbasics.core.estimator import Classifier, clone
from mlbasics.data.association import correlation_ratio
from mlbasics.linear.classifier import SGDClassifier
from mlbasics.metric.knn import KNNClassifier
from mlbasics.studies.comparison.progress import Progress
from mlbasics.studies.comparison.selection import (
    MOST_NEIGHBOURS,
    column_counts,
    halve_columns,
    rank_columns,
    select_columns,
)
from mlbasics.studies.comparison.tuning import most_trees, tune_boosting

DEPTH = 8


@dataclass(frozen=True, eq=False)
class Plan:
    """An unfitted model, the columns it sees, and how both were chosen."""

    model: Classifier
    columns: Ints
    settings: dict[str, Any]
    evidence: Any = None


@dataclass(frozen=True, eq=False)
class Recipe:
    """Chooses each family's settings from the training features `X` and classes `y`."""

    X: Floats
    y: Ints
    owner: Ints
    seed: int
    progress: Progress

    @property
    def columns(self) -> Ints:
        """The places of all the columns."""
        return np.unique(self.owner)

    def boosting(self) -> Plan:
        """Choose the number of trees, then the step."""
        model = GradientBoostingClassifier(
            max_depth=DEPTH,
            leaves="newton",
            projections=1 if self.y.max() > 1 else None,
            random_state=self.seed,
        )
        tick = self.progress.stage("boosting: tuning", 45, 3 * most_trees(self.X))
        tuning = tune_boosting(model, self.X, self.y, self.seed, tick)
        model = clone(model, n_estimators=tuning.trees, learning_rate=tuning.step)
        settings = {
            "trees": tuning.trees,
            "step": tuning.step,
            "depth": model.max_depth,
        }
        return Plan(model, self.columns, settings, tuning)

    def knn(self, importances: Floats) -> Plan:
        """Choose the columns, by two rankings, and then k."""
        rankings = {
            "correlation": rank_columns(correlation_ratio(self.X, self.y), self.owner),
            "splits": rank_columns(importances, self.owner),
        }
        steps = 2 * len(column_counts(len(self.columns))) + 2
        tick = self.progress.stage("kNN: choosing columns and k", 20, steps)
        found = select_columns(self.X, self.y, self.owner, rankings, self.seed, tick)
        k = int(found.loo.best)
        return Plan(KNNClassifier(k=k), found.columns, {"k": k}, found)

    def linear(self) -> Plan:
        """Take the logistic loss, and halve the columns while that clearly helps."""
        model = SGDClassifier(random_state=self.seed)
        ranking = rank_columns(correlation_ratio(self.X, self.y), self.owner)
        tick = self.progress.stage(
            "linear: choosing columns", 5, len(ranking).bit_length()
        )
        columns = halve_columns(
            model, self.X, self.y, self.owner, ranking, self.seed, tick
        )
        return Plan(model, columns, {"loss": "logistic"})


class ThesisRecipe(Recipe):
    """The appendices' choices. Boosting is tuned as §4.3 describes, as ours is."""

    def knn(self, importances: Floats) -> Plan:
        """Take 250 neighbours, or a tenth of a small table, on the top feature."""
        k = min(MOST_NEIGHBOURS, max(len(self.y) // 10, 1))
        top = rank_columns(importances, self.owner)[:1]
        return Plan(KNNClassifier(k=k), top, {"k": k})

    def linear(self) -> Plan:
        """Make five passes with the hinge loss, one object a step, with no scaling."""
        model = SGDClassifier(
            loss="hinge",
            penalty=None,
            learning_rate=0.01,
            batch_size=1,
            stop=None,
            max_epochs=5,
            scale=False,
            precondition=False,
            decay=False,
            random_state=self.seed,
        )
        return Plan(model, self.columns, {"loss": "hinge", "scaled": False})
