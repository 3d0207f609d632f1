"""Gradient boosting for classes and for real-valued answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.boosting import composition, regression_losses
from mlbasics.boosting.booster import Booster
from mlbasics.boosting.regression_losses import regression_loss, typical_size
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

    With many classes each round adds one base algorithm that scores them all [@4.2].
    `GradientBoostingClassifier.thesis()` is the algorithm of the thesis to the letter.

    Args:
        n_estimators: The number of rounds K [@4.8]; with `patience`, the most.
        learning_rate: The shrinkage ν [@4.8], by which each step is multiplied.
        max_depth: The depth of the trees [@4.9a], or None for no limit.
        subsample: The share of the objects that each base algorithm sees [@4.13].
        base_learner: Any regressor with `fit` and `predict` [@4.6], in place of trees.
        rotation: How each round turns the features [@5.2]: None, `"random"`,
            `"chosen"`, or a function `rule(Z, g, rng)` that returns the new axes.
        leaves: `"mean"` for the least-squares fit, or `"newton"` [@4.11].
        projections: With many classes, choose the splits on this many random mixtures
            of the gradient's components [@4.14], which is faster. None uses them all.
        min_samples_leaf: The fewest objects in a leaf. `"auto"` is a tenth of those
            that a tree sees, at most 20; a rarer class lowers it, as far as 5.
        max_bins: A feature with more distinct values than this offers only so many
            thresholds [@7.5]. `"auto"` is 64, up to 256 where that costs little, down
            to 12 on a small, wide table, and 48 for rotated features. None tries all.
        start: The first score f₀: `"constant"` for the best one [@4.4b], `"zero"`, or
            `"auto"`: the constant, unless the loss gives no probabilities.
        max_alpha: The bound A on each α [@4.7]. `"auto"` is about 8 for the logistic
            loss, and 1 for Newton leaves.
        tolerance: How far each α may be from the minimum, as a share of itself.
        patience: Stop after this many rounds without a new least risk on the
            validation sample, and keep the rounds up to that least risk.
        scale: Standardise the features [@1.3] before they are rotated.
        rotate_binary: Also rotate the features that have two values or one.
        random_state: The seed for subsamples, rotations and projections.
        loss: The name of a margin loss [@3.5a], an object with `value(M)` and
            `derivative(M)`, or one with `value(f, y)` and `gradient(f, y)`.
        multiclass: How a margin loss serves more than two classes: `"margin"` [@3.3b],
            `"one_vs_rest"` [@3.3e], or `"auto"`, which is cross-entropy [@3.3d] for the
            logistic loss and one against the rest for any other.
        line_search: None for the minimum [@4.7], or a function
            `line_search(loss, f, b, y, g)` that returns α. `max_alpha` bounds it too.
        progress: A function that wraps the range of the rounds, such as `tqdm`.

    Attributes:
        start_: The score f₀ that every object starts from.
        estimators_: The base algorithms [@4.6]. Each has `predict`, and a tree prints
            its rules. With rotations, each expects the features as its round saw them:
            scaled, the turned ones first.
        alphas_: Each one's weight α from the line search [@4.7], before shrinkage.
        rotations_: Each one's matrix R [@5.2]; empty without rotations.
        n_estimators_: How many there are.
        train_risk_: The mean training loss [@4.3b] after each round that was run.
        validation_risk_: The same on the validation sample; empty without one.
        split_counts_: How many splits ask about each feature [@4.9b].
        feature_importances_: The same as shares of all splits.
        loss_: The loss as a function of the scores, with `value` and `gradient`.
        classes_: The classes, sorted.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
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

        # scikit-learn tells methods apart by their names.
        def staged_predict_proba(X: ArrayLike) -> Iterator[Floats]:
            return map(probabilities, self._staged_scores(X))

        return staged_predict_proba

    def _labels(self, f: Floats) -> Labels:
        return self.classes_[composition.best_class(scores_by_class(f))]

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
        return X, y, self._start(y, self._score_shape(), constant_suits)

    def _held_out_targets(self, y: ArrayLike, count: int) -> Targets:
        return self._targets(class_numbers(y, self.classes_, count))

    def _leaf_kinds(self) -> dict[str, str]:
        return {"mean": "mean", "newton": "newton"}

    def _alpha_scale(self, f: Floats, y: Targets) -> tuple[float, float]:
        g = self.loss_.gradient(np.zeros_like(f), y)
        steepness = float(np.abs(g).mean()) or 1.0
        return 2 / steepness, REACH / steepness


@dataclass(eq=False, repr=False)
class GradientBoostingRegressor(Booster, Regressor):
    """A weighted sum of base algorithms, each fitted to the gradient of the loss.

    Results do not depend on the units or the origin of the targets.

    Args:
        n_estimators: The number of rounds K [@4.8]; with `patience`, the most.
        learning_rate: The shrinkage ν [@4.8], by which each step is multiplied.
        max_depth: The depth of the trees [@4.9a], or None for no limit.
        subsample: The share of the objects that each base algorithm sees [@4.13].
        base_learner: Any regressor with `fit` and `predict` [@4.6], in place of trees.
        rotation: How each round turns the features [@5.2]: None, `"random"`,
            `"chosen"`, or a function `rule(Z, g, rng)` that returns the new axes.
        leaves: `"mean"`, `"newton"` [@4.11], `"median"` [@4.12], or `"auto"`: the mean,
            but the median for the absolute loss, at whose kinks mean leaves get stuck.
        projections: Has no effect, as each object has one target.
        min_samples_leaf: The fewest objects in a leaf. `"auto"` is 5 % to 10 % of those
            that a tree sees, and at most 20.
        max_bins: A feature with more distinct values than this offers only so many
            thresholds [@7.5]. `"auto"` is 64, up to 256 where that costs little, down
            to 12 on a small, wide table, and 48 for rotated features. None tries all.
        start: The first score f₀: `"constant"` for the best one [@4.4b], `"zero"`, or
            `"auto"`, which is the constant.
        max_alpha: The bound A on each α [@4.7]. `"auto"` is none for mean leaves, and 1
            for the others.
        tolerance: How far each α may be from the minimum, as a share of itself.
        patience: Stop after this many rounds without a new least risk on the
            validation sample, and keep the rounds up to that least risk.
        scale: Standardise the features [@1.3] before they are rotated.
        rotate_binary: Also rotate the features that have two values or one.
        random_state: The seed for subsamples, rotations and projections.
        loss: `"squared"` [@4.10a], `"absolute"` [@4.10b], `"huber"` [@4.10c] with δ set
            by the spread of the targets, or an object with `value(f, y)` and
            `gradient(f, y)`.
        line_search: None for the minimum [@4.7], or a function
            `line_search(loss, f, b, y, g)` that returns α. `max_alpha` bounds it too.
        progress: A function that wraps the range of the rounds, such as `tqdm`.

    Attributes:
        start_: The score f₀ that every object starts from.
        estimators_: The base algorithms [@4.6]. Each has `predict`, and a tree prints
            its rules. With rotations, each expects the features as its round saw them:
            scaled, the turned ones first.
        alphas_: Each one's weight α from the line search [@4.7], before shrinkage.
        rotations_: Each one's matrix R [@5.2]; empty without rotations.
        n_estimators_: How many there are.
        train_risk_: The mean training loss [@4.3b] after each round that was run.
        validation_risk_: The same on the validation sample; empty without one.
        split_counts_: How many splits ask about each feature [@4.9b].
        feature_importances_: The same as shares of all splits.
        loss_: The loss as a function of the scores, with `value` and `gradient`.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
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
        return X, y, self._start(y, (), constant_suits=True)

    def _held_out_targets(self, y: ArrayLike, count: int) -> Targets:
        return check_targets(y, count)

    def _leaf_kinds(self) -> dict[str, str]:
        absolute = isinstance(self.loss_, regression_losses.AbsoluteError)
        kinds = {kind: kind for kind in ("mean", "median", "newton")}
        return {"auto": "median" if absolute else "mean"} | kinds

    def _alpha_scale(self, f: Floats, y: Targets) -> tuple[float, float]:
        # A regression loss rises far from the targets, so α needs no bound.
        return typical_size(y - f) / typical_size(self.loss_.gradient(f, y)), np.inf
