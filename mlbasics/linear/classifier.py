"""The linear classifier: choose the parts, scale, descend, and report the weights."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Seed, Targets
from mlbasics.core.estimator import clone
from mlbasics.core.loss_classifier import LossClassifier
from mlbasics.core.losses import Loss
from mlbasics.core.margin_losses import MarginLoss
from mlbasics.core.parameters import (
    check_choice,
    check_count,
    check_number,
    generator,
    has_methods,
    resolve,
)
from mlbasics.core.risk import minimise_risk
from mlbasics.core.scaling import Scaler
from mlbasics.core.validation import cross_validation_risk
from mlbasics.linear.descent import Descent
from mlbasics.linear.first_rate import first_rate
from mlbasics.linear.history import History
from mlbasics.linear.objective import Objective
from mlbasics.linear.penalties import PENALTIES, Penalty
from mlbasics.linear.presentation import ORDERS, Order
from mlbasics.linear.scores import linear_scores, with_constant
from mlbasics.linear.sgd import SGD
from mlbasics.linear.shaking import descend_with_shakes
from mlbasics.linear.smoothing import STOPS, Stop
from mlbasics.linear.sparsity import settle_zeros
from mlbasics.linear.starts import STARTS, Start, check_start
from mlbasics.linear.steps import preconditioner

PENALTY_WEIGHTS = (1000.0, 100.0, 10.0, 1.0, 0.1, 0.01)
"""What cross-validation tries. The strongest comes first, so that it wins a tie."""

MOST_PRECONDITIONED = 2000
"""With more features than this, inverting their covariance costs more than it saves."""


@dataclass(eq=False, repr=False)
class SGDClassifier(LossClassifier):
    """A linear classifier trained by stochastic gradient descent.

    With `batch_size=1`, `penalty=None`, and `scale`, `precondition` and `decay` off,
    this is the thesis's algorithm to the letter.

    Args:
        loss: `"logistic"`, `"hinge"`, `"exponential"`, `"squared"`, `"sigmoid"`,
            `"perceptron"`, an `Activated` loss, or your own.
        penalty: `"l2"`, `"l1"`, None or your own. It acts on the scaled weights.
        penalty_weight: γ, or `"cv"` to choose it by 5-fold cross-validation.
        learning_rate: η, or `"auto"`. Under `decay` it is the first epoch's.
        smoothing: λ, or `"auto"` for the batch's share of the sample.
        order: `"random"`, `"classes"` (in turn), `"loss"` or your own function.
        init: `"zeros"`, `"uniform"` or your own function.
        shakes: How many times to shake the weights and descend again.
        shake_radius: How far a shake reaches, as a multiple of the largest weight.
        batch_size: Objects in a step: a number, `"auto"` (2√ℓ) or `"full"`.
        momentum: μ, the share of the last direction that a step keeps.
        multiclass: How a margin loss serves more than two classes: `"margin"`,
            `"one_vs_rest"`, or `"auto"` (cross-entropy if the loss is logistic,
            else one against the rest).
        stop: What must settle: `"risk"`, `"weights"`, `"both"` or your own function.
            None runs all `max_epochs`.
        tolerance: δ, the relative change below which a value has settled.
        patience: p, the number of epochs over which the change is judged.
        max_epochs: The most passes over the sample in one descent.
        scale: Standardise the features inside.
        precondition: Undo the features' correlation in each step; up to 2,000 features.
        decay: Make the noise die out: the step falls within each epoch and adapts
            between epochs, each batch is corrected by an anchor, and an epoch that
            raises the risk is undone. It also makes L1's zeros exact.
        random_state: The seed of the start, the order and the shakes.

    Attributes:
        coef_: The weights in the features' own units, of shape (1, n) for two classes
            and (classes, n) for more.
        intercept_: −w₀, for each row of `coef_`.
        history_: The `History` of Q, the shakes and w, with w in the features' units.
        penalty_weight_: The γ in use.
        penalty_risks_: The cross-validated error of each γ tried, if any were.
    """

    loss: str | MarginLoss | Loss = "logistic"
    penalty: str | Penalty | None = "l2"
    penalty_weight: float | str = 0.5
    learning_rate: float | str = "auto"
    smoothing: float | str = "auto"
    order: str | Order = "random"
    init: str | Start = "zeros"
    shakes: int = 0
    shake_radius: float = 2.0
    batch_size: int | str = "auto"
    momentum: float = 0.0
    multiclass: str = "auto"
    stop: str | Stop | None = "risk"
    tolerance: float = 1e-3
    patience: int = 2
    max_epochs: int = 1000
    scale: bool = True
    precondition: bool = True
    decay: bool = True
    random_state: Seed = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the weights from the objects `X` and their classes `y`."""
        X, targets = self._training_problem(X, y)
        for switch in ("scale", "precondition", "decay"):
            check_choice(switch, getattr(self, switch), [True, False])
        rng, self.history_ = generator(self.random_state), History()
        self.scaler_ = Scaler.fit(X) if self.scale else None
        if not self.scale and np.abs(X).max() > 1e150:
            raise ValueError(
                "The squares of features above 1e150 overflow; scale them."
            )
        objective = self._objective(X, targets)
        shape = (X.shape[1] + 1, *self._score_shape())
        w = check_start(resolve("init", self.init, STARTS)(shape, rng), shape)
        # A step that is too long overflows; the descent then shortens it or says so.
        with np.errstate(over="ignore", invalid="ignore"):
            w = descend_with_shakes(
                self._descent(objective, w, rng),
                objective.risk,
                w,
                check_count("shakes", self.shakes, least=0),
                check_number("shake_radius", self.shake_radius),
                rng,
            )
            if self.decay and (shrink := getattr(objective.penalty, "shrink", None)):
                w = settle_zeros(objective, shrink, w)
        self.scaled_weights_ = w
        self.history_.path = [self._in_own_units(step) for step in self.history_.path]
        weights = np.atleast_2d(self._in_own_units(w).T)
        self.intercept_, self.coef_ = -weights[:, 0], weights[:, 1:]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return ⟨w, x⟩: of shape (m,) for two classes, else (m, classes)."""
        # On features with a large offset, coef_ and intercept_ would cancel.
        X = self._design(self._query_features(X))
        return linear_scores(X, self.scaled_weights_)

    def _design(self, X: Floats) -> Floats:
        """Return the objects as the weights see them: scaled, with x₀ in front."""
        return with_constant(self.scaler_.transform(X) if self.scaler_ else X)

    def _in_own_units(self, w: Floats) -> Floats:
        """Return the weights that give the same scores on the unscaled features."""
        if self.scaler_ is None:
            return w
        weights = (w[1:].T / self.scaler_.deviation).T
        return np.concatenate([w[:1] + self.scaler_.mean @ weights, weights])

    def _objective(self, X: Floats, y: Targets) -> Objective:
        self.penalty_weight_ = 0.0
        if self.penalty is None:
            return Objective(self._design(X), y, self.loss_)
        own = "None or an object with value(w) and gradient(w)"
        fits = has_methods("value", "gradient")
        penalty = resolve("penalty", self.penalty, PENALTIES, own, fits)
        gamma = self.penalty_weight
        gamma = self._cross_validate(X, y) if gamma == "cv" else gamma
        self.penalty_weight_ = check_number("penalty_weight", gamma, zero=True)
        return Objective(self._design(X), y, self.loss_, penalty, self.penalty_weight_)

    def _cross_validate(self, X: Floats, y: Targets) -> float:
        if np.sum(np.unique(y, return_counts=True)[1] > 1) < 2:
            raise ValueError(
                'penalty_weight="cv" needs two classes of two objects each.'
            )
        self.penalty_risks_ = {
            gamma: cross_validation_risk(
                clone(self, penalty_weight=gamma), X, y, folds=min(5, len(X))
            )
            for gamma in PENALTY_WEIGHTS
        }
        return minimise_risk(PENALTY_WEIGHTS, self.penalty_risks_.__getitem__)

    def _descent(self, objective: Objective, w: Floats, rng: Generator) -> Descent:
        sgd = self._sgd(objective)
        rate = (
            first_rate(sgd, w, cautious=not self.decay)
            if self.learning_rate == "auto"
            else self.learning_rate
        )
        return Descent(
            sgd,
            order=resolve("order", self.order, ORDERS),
            rate=check_number("learning_rate", rate),
            decay=self.decay,
            stop=None if self.stop is None else resolve("stop", self.stop, STOPS),
            tolerance=check_number("tolerance", self.tolerance, zero=True),
            patience=check_count("patience", self.patience),
            max_epochs=check_count("max_epochs", self.max_epochs),
            rng=rng,
            history=self.history_,
        )

    def _sgd(self, objective: Objective) -> SGD:
        count, width = objective.X.shape
        sizes = {"auto": math.isqrt(4 * count), "full": count}
        size = resolve("batch_size", self.batch_size, sizes, "a number", np.isscalar)
        size = min(check_count("batch_size", size), count)
        smoothing = size / count if self.smoothing == "auto" else self.smoothing
        if check_number("momentum", self.momentum, zero=True) >= 1:
            raise ValueError(f"momentum must be below 1, not {self.momentum!r}.")
        P = None
        if self.precondition and width - 1 <= MOST_PRECONDITIONED:
            P = preconditioner(objective.X, objective.gamma)
        smoothing = check_number("smoothing", smoothing, most=1)
        return SGD(objective, smoothing, size, self.momentum, P)
