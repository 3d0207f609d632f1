"""The two ways to set up the three classifiers: with care, and as the appendices do."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlbasics import GradientBoostingClassifier, KNNClassifier, SGDClassifier
from mlbasics.core.arrays import Bools, Floats, Ints, Seed
from mlbasics.core.estimator import Classifier, clone
from mlbasics.data.association import correlation_ratio
from mlbasics.data.encoder import Features
from mlbasics.linear.sgd import gradient_step
from mlbasics.studies.comparison.parts import Judge
from mlbasics.studies.comparison.scoring import answers
from mlbasics.studies.comparison.selection import (
    MOST_NEIGHBOURS,
    halve_columns,
    rank_columns,
    select_columns,
)
from mlbasics.studies.comparison.tuning import Tuning, tune_boosting
from mlbasics.studies.comparison.workers import Tick, Workers

DEPTH = 8

APPENDIX_1 = {"max_depth": 10, "n_estimators": 800, "learning_rate": 0.03}
APPENDIX_3 = {"max_depth": 10, "n_estimators": 1900, "learning_rate": 0.01}
APPENDIX_3["subsample"] = 0.5
ALPHA = 1e-4
"""Appendix 2 adds α‖w‖²/2 to the mean loss."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """A fitted model, the features that it sees, and the classes it has learned."""

    model: Classifier
    seen: Bools
    y: Ints
    balanced: bool

    def predict(self, U: Floats) -> Ints:
        """Return the class numbers of rows that are given with all their features."""
        return answers(self.model, U[:, self.seen], self.y, self.balanced)


@dataclass(frozen=True, eq=False)
class Plan:
    """An unfitted model, the columns it sees, and how both were chosen."""

    model: Classifier
    columns: Ints
    settings: dict[str, Any]
    evidence: Any = None

    def fitted(self, features: Features, y: Ints, balanced: bool, tick: Tick) -> Fitted:
        """Fit a copy of the model on the training features."""
        seen, model = np.isin(features.owner, self.columns), clone(self.model)
        if isinstance(model, GradientBoostingClassifier):
            model.fit(features.train[:, seen], y, on_round=tick)
        else:
            model.fit(features.train[:, seen], y)
        return Fitted(model, seen, y, balanced)


@dataclass(frozen=True, eq=False)
class Recipe:
    """Chooses each family's settings from the training features `X`."""

    X: Floats
    owner: Ints
    judge: Judge

    def boosting(self, workers: Workers) -> Plan:
        """Choose whether to rotate and the number of trees, then the step."""
        X, judge, model = self.X, self.judge, self._trees(max_depth=DEPTH)
        # Only features with more than two values are rotated.
        between = (X.min(axis=0) != X) & (X.max(axis=0) != X)
        rotations = ["chosen"] if between.any(axis=0).sum() > 1 else []
        found = tune_boosting(
            model, X, judge.y, rotations=rotations, judge=judge, workers=workers
        )
        model = clone(
            model,
            n_estimators=found.trees,
            learning_rate=found.step,
            rotation=found.rotation,
        )
        settings = {"trees": found.trees, "step": found.step, "depth": DEPTH}
        return Plan(
            model, np.unique(self.owner), settings | {"rotation": found.rotation}, found
        )

    def knn(self, tuning: Tuning, tick: Tick) -> Plan:
        """Choose the columns, by two rankings, and then k."""
        X, y, owner = self.X, self.judge.y, self.owner
        rankings = {
            "correlation": rank_columns(correlation_ratio(X, y), owner),
            "splits": rank_columns(tuning.importances, owner),
        }
        found = select_columns(X, y, owner, rankings, tick=tick, judge=self.judge)
        k = int(found.loo.best)
        return Plan(KNNClassifier(k=k), found.columns, {"k": k}, found)

    def linear(self, tick: Tick) -> Plan:
        """Take the logistic loss, and halve the columns while that clearly helps."""
        X, y, owner = self.X, self.judge.y, self.owner
        model = SGDClassifier(random_state=self.judge.random_state)
        ranking = rank_columns(correlation_ratio(X, y), owner)
        kept = halve_columns(model, X, y, owner, ranking, tick=tick, judge=self.judge)
        return Plan(model, kept, {"loss": "logistic"})

    def _trees(self, **settings: Any) -> GradientBoostingClassifier:
        return GradientBoostingClassifier(
            leaves="newton",
            projections=1 if self.judge.y.max() > 1 else None,
            random_state=self.judge.random_state,
            **settings,
        )


class ThesisRecipe(Recipe):
    """The models of the thesis's appendices, with their settings."""

    def boosting(self, workers: Workers) -> Plan:
        """Take appendix 3: many deep trees, each on half the rows, and a short step."""
        model = self._trees(**APPENDIX_3)
        settings = {"trees": model.n_estimators, "step": model.learning_rate}
        settings |= {"depth": APPENDIX_3["max_depth"], "subsample": model.subsample}
        return Plan(model, np.unique(self.owner), settings)

    def knn(self, tuning: Tuning | None, tick: Tick) -> Plan:
        """Take appendix 1: 250 neighbours on the feature that trees split on most."""
        ranker = self._trees(**APPENDIX_1).fit(self.X, self.judge.y, on_round=tick)
        top = rank_columns(ranker.feature_importances_, self.owner)[:1]
        k = min(MOST_NEIGHBOURS, max(len(self.X) // 10, 1))
        return Plan(KNNClassifier(k=k), top, {"k": k})

    def linear(self, tick: Tick) -> Plan:
        """Take appendix 2: scikit-learn's `SGDClassifier()`, as it was in 2016."""
        model = appendix_sgd(len(self.X), self.judge.random_state)
        settings = {"loss": "hinge", "penalty": "l2", "scaled": False}
        return Plan(model, np.unique(self.owner), settings)


@dataclass
class FallingStep:
    """The step rule of appendix 2: after t steps, η = 1 / (α (t + 1000))."""

    t: int = 0

    def __call__(self, w: Floats, g: Floats, eta: float) -> Floats:
        eta, self.t = 1 / (ALPHA * (self.t + 1000)), self.t + 1
        return gradient_step(w, g, eta)


def appendix_sgd(rows: int, random_state: Seed = 0) -> SGDClassifier:
    """Return the model of appendix 2 for a sample of so many rows."""
    return SGDClassifier.thesis(
        loss="hinge",
        penalty="l2",
        penalty_weight=ALPHA * rows / 2,
        step=FallingStep(),
        stop=None,
        max_epochs=5,
        random_state=random_state,
    )
