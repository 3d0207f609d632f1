"""The parameters of boosting, and the parts of the algorithm that they stand for."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from mlbasics.boosting.algorithm import (
    Fit,
    Learner,
    Round,
    base_algorithm,
    best_constant,
    boost,
    gradient,
)
from mlbasics.boosting.chosen import ChosenAxes
from mlbasics.boosting.learners import ModelLearner, TreeLearner
from mlbasics.boosting.leaves import LeafRule, mean_leaves
from mlbasics.boosting.line_search import Search
from mlbasics.boosting.rotations import (
    Frame,
    RandomRotation,
    RotatedFit,
    Rule,
    choose_axes,
)
from mlbasics.core.arrays import Floats, Seed, Targets
from mlbasics.core.estimator import Classifier, Estimator
from mlbasics.core.losses import Loss
from mlbasics.core.parameters import (
    check_choice,
    check_count,
    check_number,
    has_methods,
    resolve,
)
from mlbasics.trees.regression_tree import check_depth

ROTATIONS: dict[str, Rule] = {"random": RandomRotation(), "chosen": ChosenAxes()}


@dataclass(eq=False, repr=False)
class BoostingSettings(Estimator):
    """The parameters that the boosting classifier and regressor share.

    Args:
        n_estimators: The number of rounds K; with `patience`, the most.
        learning_rate: The shrinkage ν, by which each step is multiplied.
        max_depth: The depth of the trees, or None for no limit.
        subsample: The share of the objects that each base algorithm learns from.
        base_learner: Any regressor with `fit` and `predict`, in place of the trees.
        rotation: None, `"random"`, `"chosen"` (see `mlbasics.boosting.chosen`), or a
            rule `rule(Z, g, rng)` as described in `mlbasics.boosting.rotations`.
        leaves: `"mean"` for the least-squares fit, or `"newton"`.
        projections: With many classes, choose splits on this many random mixtures of
            the gradient's components, which is faster. None uses all components.
        min_samples_leaf: The fewest objects in a leaf. `"auto"` is as many as have the
            rarest answer, but from 5 % to 10 % of those that a tree learns from, and
            at most 20.
        max_bins: A feature with more distinct values than this is cut at quantiles.
            `"auto"` is 64, and up to 256 where that costs little: with few features or
            many objects, and no rotation.
        start: `"constant"` for the best constant, `"zero"`, or `"auto"`: the constant,
            except for a classifier whose loss gives no probabilities.
        max_alpha: The bound on each α. `"auto"` sets it by the scale of the loss.
        tolerance: How far each α may be from the minimum, as a share of itself.
        patience: Stop after this many rounds without a new least risk on the
            validation sample, and keep the rounds up to that least risk.
        scale: Standardise the features before they are rotated.
        rotate_binary: Also rotate the features that have two values or one.
        random_state: The seed for subsamples, rotations and projections.
    """

    n_estimators: int = 100
    learning_rate: float = 0.1
    max_depth: int | None = 6
    subsample: float = 1.0
    base_learner: Any = None
    rotation: str | Rule | None = None
    leaves: str = "mean"
    projections: int | None = None
    min_samples_leaf: int | str = "auto"
    max_bins: int | str = "auto"
    start: str = "auto"
    max_alpha: float | str = "auto"
    tolerance: float = 0.01
    patience: int | None = None
    scale: bool = True
    rotate_binary: bool = False
    random_state: Seed = 0

    @abstractmethod
    def _leaf_rules(self, loss: Loss) -> dict[str, LeafRule]:
        """Return the kinds of leaves that this estimator can have, by name."""

    @abstractmethod
    def _gradient_search(
        self, loss: Loss, f: Floats, y: Targets
    ) -> tuple[float, float]:
        """Return the first guess and the bound for α, where b approximates −g."""

    def _start(
        self, loss: Loss, y: Targets, shape: tuple[int, ...], constant_suits: bool
    ) -> Floats:
        """Return f₀; under `"auto"`, the best constant if that suits this loss."""
        check_choice("start", self.start, ["auto", "constant", "zero"])
        gradient(loss, np.zeros((len(y[:2]), *shape)), y[:2])  # refuses a faulty loss
        if self.start == "constant" or (self.start == "auto" and constant_suits):
            return best_constant(loss, y, shape)
        return np.zeros(shape)

    def _frame(self, X: Floats) -> Frame | None:
        check_choice("scale", self.scale, [True, False])
        check_choice("rotate_binary", self.rotate_binary, [True, False])
        if self.rotation is None:
            return None
        return Frame.fit(X, bool(self.scale), bool(self.rotate_binary))

    def _rounds(
        self,
        loss: Loss,
        X: Floats,
        y: Targets,
        start: Floats,
        frame: Frame | None,
        rngs: list[np.random.Generator],
    ) -> Iterator[Round]:
        """Boost, with one run for each generator: several are the columns of f."""
        count = check_count("n_estimators", self.n_estimators)
        rate = check_number("learning_rate", self.learning_rate, most=2)
        leaves = self._leaf_rule(loss)
        f = np.full((len(X), *start.shape), start, order="F")
        search = self._search(loss, f, y, leaves, len(rngs))
        if len(rngs) > 1:
            f, y = np.full((len(X), len(rngs)), start, order="F"), y[:, None]

        fit = self._fitting(self._learner(loss, y, leaves, rngs), X, frame, rngs)
        return islice(boost(fit, loss, f, y, search, rate), count)

    def _fitting(
        self,
        learner: Learner,
        X: Floats,
        frame: Frame | None,
        rngs: list[np.random.Generator],
    ) -> Fit:
        """Return how a round gets its base algorithm: on X, or on X turned afresh."""
        if frame is None:
            return partial(base_algorithm, learner, learner.prepare(X))
        own = "None, or a function rule(Z, g, rng)"
        rule = resolve("rotation", self.rotation, ROTATIONS, own, _is_rule)
        return RotatedFit(learner, partial(choose_axes, rule, rngs), *frame.parts(X))

    def _leaf_rule(self, loss: Loss) -> LeafRule:
        rules = self._leaf_rules(loss)
        check_choice("leaves", self.leaves, rules)
        if self.leaves == "newton" and not hasattr(loss, "curvature"):
            raise ValueError(
                "Newton leaves need the loss's second derivative, and "
                f"{type(loss).__name__} has no curvature(f, y); use leaves='mean'."
            )
        if self.base_learner is None:
            return rules[self.leaves]
        if self.leaves not in ("mean", "auto") or self.projections is not None:
            raise ValueError(
                "leaves and projections apply to the built-in trees only; leave them "
                "at their defaults, or leave base_learner at None."
            )
        return mean_leaves

    def _search(
        self, loss: Loss, f: Floats, y: Targets, leaves: LeafRule, runs: int
    ) -> Search:
        # Newton and median leaves hold a whole step already; α can only shorten it.
        whole = leaves is not mean_leaves
        guess, bound = (1.0, 1.0) if whole else self._gradient_search(loss, f, y)
        if self.max_alpha == np.inf:
            bound = np.inf
        elif self.max_alpha != "auto":
            bound = check_number("max_alpha", self.max_alpha)
        tolerance = check_number("tolerance", self.tolerance, most=0.5)
        # A classifier's scores are small numbers; a regressor's may need every digit.
        rough = isinstance(self, Classifier) and tolerance >= 1e-3
        precision = np.float32 if rough else np.float64
        axis = 0 if runs > 1 else None
        return Search(guess, bound, tolerance, axis, precision)

    def _learner(
        self, loss: Loss, y: Targets, leaves: LeafRule, rngs: list[np.random.Generator]
    ) -> Learner:
        share = check_number("subsample", self.subsample, most=1)
        if self.base_learner is not None:
            if not has_methods("fit", "predict")(self.base_learner):
                raise ValueError(
                    "base_learner must be None or a regressor, an object with fit and "
                    f"predict, not {self.base_learner!r}."
                )
            return ModelLearner(self.base_learner, share, rngs[0])

        # Large leaves keep a small sample from being learned by heart, but a rare class
        # needs a leaf of its own.
        rarest = np.unique(y, return_counts=True)[1].min()
        min_leaf = int(
            np.clip(share * np.clip(rarest, len(y) / 20, len(y) / 10), 1, 20)
        )
        if self.min_samples_leaf != "auto":
            min_leaf = check_count("min_samples_leaf", self.min_samples_leaf)
        if self.projections is not None:
            check_count("projections", self.projections)
        depth = check_depth(self.max_depth)
        bins = 64
        if self.max_bins != "auto":
            bins = check_count("max_bins", self.max_bins, least=2)
        elif self.rotation is None:
            bins = min(256, max(bins, 1024 // self.n_features_in_, len(y) // 512))
        return TreeLearner(
            loss, y, leaves, depth, min_leaf, bins, share, self.projections, rngs
        )


def _is_rule(rule: object) -> bool:
    return callable(rule) and not isinstance(rule, type)
