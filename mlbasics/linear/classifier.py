"""The linear classifier: choose the parts, scale, descend, and report the weights."""

import copy
import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints, Progress, Seed, Targets
from mlbasics.core.errors import ConvergenceWarning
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
from mlbasics.linear import sgd, steps
from mlbasics.linear.history import History, traced
from mlbasics.linear.objective import Objective
from mlbasics.linear.penalties import L2, PENALTIES, Penalty
from mlbasics.linear.presentation import (
    ORDERS,
    STARTS,
    Order,
    Start,
    check_order,
    check_start,
)
from mlbasics.linear.schedules import SVRG, Constant, at_rest, wandering
from mlbasics.linear.scores import linear_scores, with_constant

PENALTY_WEIGHTS = (1000.0, 100.0, 10.0, 1.0, 0.1, 0.01)
"""What cross-validation tries. The strongest comes first, so that it wins a tie."""

MOST_PRECONDITIONED = 2000
"""With more features than this, inverting their covariance costs more than it saves."""


@dataclass(eq=False, repr=False)
class SGDClassifier(LossClassifier):
    """A linear classifier, [@3.1b] or [@3.2], trained by stochastic gradient descent.

    The defaults need no tuning. `SGDClassifier.thesis()` is [@3.10d] to the letter.

    Args:
        loss: `"logistic"` [@3.5a], `"hinge"`, `"exponential"`, `"squared"`,
            `"sigmoid"`, `"perceptron"`, an `Activated` loss, or your own.
        penalty: `"l2"` [@3.6a], `"l1"` [@3.6b], None or your own. It acts on the scaled
            weights.
        penalty_weight: γ of [@3.6], or `"cv"` to choose it by 5-fold cross-validation.
        learning_rate: η of [@3.7], or `"auto"`. Under SVRG it is the first epoch's.
        smoothing: λ of [@3.9], or `"auto"` for a Q that remembers 4√ℓ objects.
        order: `"random"` [@3.11a], `"classes"` [@3.11b], `"loss"` [@3.11c], or your
            own function.
        init: `"zeros"` [@3.12a], `"uniform"` [@3.12b], or your own function.
        shakes: S of [@3.13]: how many times to shake the weights and descend again.
        shake_radius: r of [@3.13a]: how far a shake reaches.
        batch_size: |B| of [@3.8]: a number, `"auto"` (2√ℓ) or `"full"`.
        momentum: μ of [@3.14], the share of the last direction that a step keeps.
        multiclass: How a margin loss serves more than two classes: `"margin"` [@3.3b],
            `"one_vs_rest"` [@3.3e], or `"auto"`, which is cross-entropy [@3.3d] for
            the logistic loss and one against the rest for any other.
        stop: What must settle: `"risk"` [@3.10a], `"weights"` [@3.10b], `"both"`,
            `"auto"` (Q and the scores, [@3.10c]), or your own function. None runs all
            `max_epochs`.
        tolerance: δ of the stopping rule: the relative change that counts as none.
        patience: p of the stopping rule: the epochs over which the change is judged.
        max_epochs: The most passes over the sample in one descent.
        scale: Standardise the features inside, by [@1.3].
        precondition: Multiply each gradient by P of [@3.15]. It serves up to 2,000
            features, and no step rule of your own.
        decay: What `step="auto"` means: `"svrg"` if true, else `"constant"`.
        random_state: The seed of the start, the order and the shakes.
        step: `"constant"` keeps one η. `"svrg"` lets it fall [@3.16a] and adapt
            [@3.16b], corrects each batch [@3.17], extrapolates [@3.18], undoes an
            epoch that raises the risk, and makes L1's zeros exact [@3.6c]. Your own
            `step(w, g, eta)` returns the next weights in place of [@3.7]; each descent
            takes a fresh copy of it.
        progress: A function that wraps an iterable of the epochs, such as `tqdm`.

    Attributes:
        classes_: The labels, sorted. With two, the second is the class +1.
        coef_: The weights in the features' own units, of shape (1, n) for two classes
            and (classes, n) for more.
        intercept_: −w₀ of [@3.1a], for each row of `coef_`.
        scaled_weights_: The weights as training saw them, w₀ first: of shape (n + 1,)
            for two classes and (n + 1, classes) for more.
        scaler_: The features' means and deviations, or None without `scale`.
        history_: The `History` of Q, the shakes and w, with w in the features' units.
        loss_: The loss of the scores that `loss` and `multiclass` stand for.
        penalty_weight_: The γ in use.
        penalty_risks_: The cross-validated error of each γ tried, if any were.
        n_features_in_: The number of features n.
        feature_names_in_: Their names, if `X` was a data frame.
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
    stop: str | sgd.Stop | None = "auto"
    tolerance: float = 1e-3
    patience: int = 2
    max_epochs: int = 1000
    scale: bool = True
    precondition: bool = True
    decay: bool = True
    random_state: Seed = 0
    step: str | steps.StepRule = "auto"
    progress: Progress | None = None

    @classmethod
    def thesis(cls, **changes: Any) -> Self:
        """Return the thesis's algorithm: one object a step, at one η, with no aids."""
        plain: dict[str, Any] = {
            "penalty": None,
            "batch_size": 1,
            "scale": False,
            "precondition": False,
            "step": "constant",
        }
        return cls(**plain | changes)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the weights from the objects `X` and their classes `y`."""
        X, targets = self._training_problem(X, y)
        for switch in ("scale", "precondition", "decay"):
            check_choice(switch, getattr(self, switch), [True, False])
        if not self.scale and np.abs(X).max() > 1e150:
            raise ValueError("Squares of features above 1e150 overflow; scale them.")
        self.scaler_ = Scaler.fit(X) if self.scale else None
        self.penalty_weight_ = self._penalty_weight(X, targets)
        objective, rng = self._objective(X, targets), generator(self.random_state)
        shape = (X.shape[1] + 1, *self._score_shape())
        w = check_start(resolve("init", self.init, STARTS)(shape, rng), shape)
        self.history_ = History()
        # A step that is too long overflows; the schedule then shortens it or says so.
        with np.errstate(over="ignore", invalid="ignore"):
            self.scaled_weights_ = sgd.descend_with_shakes(
                partial(self._descend, objective, rng),
                lambda w: objective.at(w).risk,
                w,
                check_count("shakes", self.shakes, least=0),
                check_number("shake_radius", self.shake_radius),
                rng,
            )
        path = self._in_own_units(np.stack(self.history_.path, axis=-1))
        self.history_.path = list(np.moveaxis(path, -1, 0))
        weights = np.atleast_2d(self._in_own_units(self.scaled_weights_).T)
        self.intercept_, self.coef_ = -weights[:, 0], weights[:, 1:]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return ⟨w, x⟩: of shape (m,) for two classes, else (m, classes)."""
        X, w, scaler = self._query_features(X), self.scaled_weights_, self.scaler_
        if scaler and np.any(np.abs(scaler.mean) > 1e4 * scaler.deviation):
            # So far from the origin, coef_ and intercept_ would cancel.
            return linear_scores(self._design(X), w)
        at_origin = linear_scores(self._design(0 * X[:1]), w)
        return at_origin + linear_scores(X, self._in_own_units(w)[1:])

    def _design(self, X: Floats) -> Floats:
        """Return the objects as the weights see them: scaled, with x₀ in front."""
        return with_constant(self.scaler_.transform(X) if self.scaler_ else X)

    def _in_own_units(self, w: Floats) -> Floats:
        """Return w₀ and the weights that give the same scores on the raw features."""
        origin = self._design(np.zeros((1, len(w) - 1)))
        units = self.scaler_.deviation if self.scaler_ else 1
        return np.concatenate([-np.tensordot(origin, w, 1), (w[1:].T / units).T])

    def _objective(self, X: Floats, y: Targets) -> Objective:
        own = "None or an object with value(w) and gradient(w)"
        penalty = L2() if self.penalty is None else self.penalty  # None has γ = 0
        fits = has_methods("value", "gradient")
        penalty = resolve("penalty", penalty, PENALTIES, own, fits)
        return Objective(self._design(X), y, self.loss_, penalty, self.penalty_weight_)

    def _penalty_weight(self, X: Floats, y: Targets) -> float:
        if self.penalty is None:
            return 0.0
        if self.penalty_weight != "cv":
            return check_number("penalty_weight", self.penalty_weight, zero=True)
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

    def _descend(self, objective: Objective, rng: Generator, w: Floats) -> Floats:
        """Run `descend` from `w` with the chosen parts, and keep its history."""
        X, y, loss, history = objective.X, objective.y, objective.loss, self.history_
        order, size = resolve("order", self.order, ORDERS), self._batch_size(len(X))
        auto = min(size / (4 * math.sqrt(len(X))), 1)
        lam = auto if self.smoothing == "auto" else self.smoothing
        lam = check_number("smoothing", lam, most=1)
        schedule = self._schedule(objective, w, size)
        first_eta = eta = schedule.eta
        path: dict[int, Floats] = {}

        def plan() -> tuple[list[Ints], sgd.Step]:
            nonlocal eta, path
            eta, path = schedule.eta, {}
            rows = check_order(order(y, schedule.point.losses, rng), len(y))
            batches = [rows[i : i + size] for i in range(0, len(rows), size)]
            return batches, traced(schedule.step_for(batches), len(batches), path)

        stop, most = self._stop(schedule), check_count("max_epochs", self.max_epochs)
        delta = check_number("tolerance", self.tolerance, zero=True)
        p = check_count("patience", self.patience)
        epochs = sgd.descend(X, y, w, loss, lam, plan, stop, delta, p, schedule.review)
        history.start(w, float(schedule.point.losses.mean()))
        try:
            for w, curve, settled in (self.progress or iter)(islice(epochs, most)):
                history.add_steps(curve, path | {len(curve) - 1: w})
                history.add_epoch(schedule.point, y, eta)
                cut_short = not settled and self.stop is not None
            w = schedule.finish()
        except FloatingPointError:
            raise ValueError(
                f"SGD diverged with the step size learning_rate={first_eta:g}. Use a "
                "smaller step, leave scale and decay on, or check that the loss is "
                "finite."
            ) from None
        if cut_short:
            warnings.warn(
                f"SGD had not settled after max_epochs={most}. Allow more, or pass "
                "stop=None to run exactly that many.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return w

    def _batch_size(self, count: int) -> int:
        sizes = {"auto": math.isqrt(4 * count), "full": count}
        size = resolve("batch_size", self.batch_size, sizes, "a number", np.isscalar)
        return min(check_count("batch_size", size), count)

    def _schedule(self, objective: Objective, w: Floats, size: int) -> Constant:
        """Put the step rule together, and choose its first η and its schedule."""
        X, gamma, own = objective.X, objective.gamma, callable(self.step)
        named = dict.fromkeys(["auto", "svrg", "constant"], sgd.gradient_step)
        step = resolve("step", self.step, named, "a function step(w, g, eta)")
        svrg = self.step == "svrg" or (self.step == "auto" and self.decay)
        if check_number("momentum", self.momentum, zero=True) >= 1:
            raise ValueError(f"momentum must be below 1, not {self.momentum!r}.")
        narrow = X.shape[1] - 1 <= MOST_PRECONDITIONED
        P = None
        if self.precondition and narrow and not own:
            P = steps.preconditioner(X, gamma)

        def new_rule() -> steps.StepRule:
            rule = steps.checked(copy.deepcopy(step)) if own else step
            if self.momentum:
                rule = steps.with_momentum(rule, self.momentum)
            if P is not None:
                rule = steps.preconditioned(rule, P)
            if gamma:
                rule = steps.penalised(rule, objective.penalty, gamma, len(X))
            return rule

        eta = self.learning_rate
        if eta == "auto":
            zero = np.zeros((1, *self._score_shape()))
            slope = np.abs(objective.loss.gradient(zero, objective.y[:1])).max() or 1
            eta = steps.unit_rate(X, P, size, not svrg) * (1 - self.momentum) / slope
        eta = check_number("learning_rate", eta)
        return (SVRG if svrg else Constant)(objective, new_rule, w, eta)

    def _stop(self, schedule: Constant) -> sgd.Stop:
        if self.stop is None:
            return lambda Q, w, tolerance: False
        X = schedule.objective.X
        watched = X[:: 1 + len(X) // 1000]  # enough objects for a median
        rule = at_rest if isinstance(schedule, SVRG) else wandering

        def auto(Q: Sequence[float], w: Sequence[Floats], tolerance: float) -> bool:
            return rule(Q, [linear_scores(watched, each) for each in w], tolerance)

        stops: dict[str, sgd.Stop] = {
            "auto": auto,
            "risk": sgd.risk_settled,
            "weights": sgd.weights_settled,
            "both": sgd.both_settled,
        }
        return resolve("stop", self.stop, stops)
