"""Gradient boosting for classes and for real-valued answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.boosting.booster import Booster
from mlbasics.boosting.composition import best_class
from mlbasics.boosting.leaves import LeafRule, mean_leaves, median_leaves, newton_leaves
from mlbasics.boosting.regression_losses import (
    AbsoluteError,
    regression_loss,
    typical_size,
)
from mlbasics.core.arrays import Floats, Labels, Targets
from mlbasics.core.checks import check_targets, class_numbers
from mlbasics.core.estimator import Regressor
from mlbasics.core.loss_classifier import LossClassifier, scores_by_class
from mlbasics.core.losses import Loss
from mlbasics.core.margin_losses import MarginLoss, Perceptron

REACH = 6.0
"""How far the longest step may move a classifier's score, where the gradient is as
steep as at f = 0. For the logistic loss that makes α at most about 8."""


@dataclass(eq=False, repr=False)
class GradientBoostingClassifier(Booster, LossClassifier):
    """A weighted vote of base algorithms, each fitted to the gradient of the loss.

    With many classes each round adds one base algorithm that scores them all. The other
    parameters are those of `BoostingSettings`, and the attributes those of `Booster`.

    Args:
        loss: The name of a margin loss, an object with `value(M)` and `derivative(M)`,
            or one with `value(f, y)` and `gradient(f, y)`.
        multiclass: How a margin loss serves more than two classes: `"margin"`,
            `"one_vs_rest"`, or `"auto"`, which is cross-entropy for the logistic loss
            and one against the rest for any other.
    """

    loss: str | MarginLoss | Loss = "logistic"
    multiclass: str = "auto"

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return f: of shape (m,) for two classes, else (m, classes)."""
        return self._scores(X)

    def predict(self, X: ArrayLike) -> Labels:
        """Return each object's best class; equal scores go to the lowest class."""
        return self._labels(self._scores(X))

    def staged_decision_function(self, X: ArrayLike) -> Iterator[Floats]:
        """Yield f after each round."""
        return self._staged_scores(X)

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """Yield the predicted classes after each round."""
        return map(self._labels, self._staged_scores(X))

    @property
    def staged_predict_proba(self) -> Callable[[ArrayLike], Iterator[Floats]]:
        """`staged_predict_proba(X)` yields `predict_proba(X)` after each round."""
        probabilities = self._probability_rule()
        return lambda X: map(probabilities, self._staged_scores(X))

    def _labels(self, f: Floats) -> Labels:
        return self.classes_[best_class(scores_by_class(f))]

    def _problem(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Targets, Floats]:
        X, y = self._training_problem(X, y)
        if isinstance(getattr(self.loss_, "loss", None), Perceptron):
            raise ValueError(
                "The perceptron loss is least at f = 0, so boosting has nothing to "
                "gain; use the hinge or the logistic loss."
            )
        # For the hinge or the sigmoid the best constant gives up on the smaller class,
        # at a kink or on a plateau that no later round can leave.
        constant_suits = hasattr(self, "predict_proba")
        return X, y, self._start(self.loss_, y, self._score_shape(), constant_suits)

    def _held_out_targets(self, y: ArrayLike, count: int) -> Targets:
        return self._targets(class_numbers(y, self.classes_, count))

    def _leaf_rules(self, loss: Loss) -> dict[str, LeafRule]:
        return {"mean": mean_leaves, "newton": newton_leaves}

    def _gradient_search(
        self, loss: Loss, f: Floats, y: Targets
    ) -> tuple[float, float]:
        steepness = float(np.abs(loss.gradient(np.zeros_like(f), y)).mean()) or 1.0
        return 2 / steepness, REACH / steepness


@dataclass(eq=False, repr=False)
class GradientBoostingRegressor(Booster, Regressor):
    """A weighted sum of base algorithms, each fitted to the gradient of the loss.

    The other parameters are those of `BoostingSettings`, and the attributes those of
    `Booster`. Results do not depend on the units or the origin of the targets.

    Args:
        loss: `"squared"`, `"absolute"`, `"huber"` with δ set by the spread of the
            targets, or an object with `value(f, y)` and `gradient(f, y)`.
        leaves: `"mean"`, `"newton"`, `"median"`, or `"auto"`: the mean, but the median
            for the absolute loss, at whose kinks mean leaves get stuck.
    """

    loss: str | Loss = "squared"
    leaves: str = "auto"

    def predict(self, X: ArrayLike) -> Floats:
        """Return the answer for each object."""
        return self._scores(X)

    def staged_predict(self, X: ArrayLike) -> Iterator[Floats]:
        """Yield the answers after each round."""
        return self._staged_scores(X)

    def _problem(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Targets, Floats]:
        X, y = self._training_sample(X, y)
        self.loss_ = regression_loss(self.loss, y)
        return X, y, self._start(self.loss_, y, (), constant_suits=True)

    def _held_out_targets(self, y: ArrayLike, count: int) -> Targets:
        return check_targets(y, count)

    def _leaf_rules(self, loss: Loss) -> dict[str, LeafRule]:
        return {
            "auto": median_leaves if isinstance(loss, AbsoluteError) else mean_leaves,
            "mean": mean_leaves,
            "median": median_leaves,
            "newton": newton_leaves,
        }

    def _gradient_search(
        self, loss: Loss, f: Floats, y: Targets
    ) -> tuple[float, float]:
        # A regression loss rises far from the targets, so α needs no bound.
        return typical_size(y - f) / typical_size(loss.gradient(f, y)), np.inf
