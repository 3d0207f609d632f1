"""Two ways to fit a base algorithm: our own trees, or any model that the user brings.

Scores have one row per object. Where several runs of two-class boosting go side by
side, each run is a column and has a source of randomness of its own.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlbasics.boosting.algorithm import Fitted
from mlbasics.boosting.leaves import LeafRule
from mlbasics.core.arrays import Bools, Floats, Targets
from mlbasics.core.checks import as_numbers
from mlbasics.core.estimator import clone
from mlbasics.core.losses import Loss
from mlbasics.trees.bins import Bins, quantile_bins
from mlbasics.trees.partition import partition
from mlbasics.trees.quick_bins import quick_bins
from mlbasics.trees.regression_tree import RegressionTree


def draw_sample(count: int, share: float, rng: np.random.Generator) -> Bools:
    r"""Choose, without replacement, the objects that one base algorithm learns from.

    $$ S_k \subset \{1, \dots, \ell\}, \quad
    |S_k| = \lceil s\, \ell \rceil \tag{4.13} $$

    Source: thesis §5.3.
    """
    chosen = np.zeros(count, dtype=bool)
    size = math.ceil(share * count * (1 - 1e-12))  # 0.07 × 100 rounds to above 7
    chosen[rng.choice(count, size, replace=False, shuffle=False)] = True
    return chosen


def project(targets: Floats, count: int, rng: np.random.Generator) -> Floats:
    r"""Shorten each object's vector of $C$ targets to $d$ random mixtures of them.

    On average the projection keeps squared errors, and so the gain of each split.

    $$ \tilde{r}_i = \frac{1}{\sqrt{d}}\, P\, r_i, \quad
    P \in \mathbb{R}^{d \times C}, \quad P_{jc} \sim \mathcal{N}(0, 1) \tag{4.14} $$

    Source: not in the thesis.
    """
    P = rng.standard_normal((count, targets.shape[1]))
    projected: Floats = (P / np.sqrt(count) @ targets.T).T
    return projected


@dataclass(eq=False)
class TreeLearner:
    """Grows one tree for each run; with many classes its leaves hold vectors."""

    loss: Loss
    y: Targets
    leaves: LeafRule
    max_depth: int | None
    min_leaf: int
    max_bins: int
    subsample: float
    projections: int | None
    rngs: list[np.random.Generator]

    def prepare(self, X: Floats) -> Bins:
        return quantile_bins(X, self.max_bins)

    def prepare_once(self, columns: Floats) -> Bins:
        return quick_bins(columns, self.max_bins)

    def fit(self, features: Bins, targets: Floats, f: Floats) -> Fitted:
        # More columns than runs: they are the classes of a single run.
        vectors = targets.size > len(targets) * len(self.rngs)
        sample, guide = None, targets
        if self.subsample < 1:
            sample = np.array(
                [draw_sample(len(f), self.subsample, r) for r in self.rngs]
            )
        if vectors and self.projections and self.projections < targets.shape[1]:
            guide = project(targets, self.projections, self.rngs[0])

        leaves = partition(features, guide, self.max_depth, self.min_leaf, sample)
        values = self.leaves(leaves, targets, self.loss, f, self.y)
        return leaves.forest(values, vectors), leaves.spread(values).reshape(f.shape)


@dataclass(frozen=True, eq=False)
class PerClass:
    """A base algorithm made of one single-output model for each class."""

    models: list[Any]

    def predict(self, X: Floats) -> Floats:
        return np.array([answers_of(model, X) for model in self.models]).T


@dataclass(eq=False)
class ModelLearner:
    """Fits a fresh copy of the user's model in each round."""

    model: Any
    subsample: float
    rng: np.random.Generator

    def prepare(self, X: Floats) -> Floats:
        return X

    def prepare_once(self, columns: Floats) -> Floats:
        return columns[:, 0].T

    def fit(self, features: Floats, targets: Floats, f: Floats) -> Fitted:
        rows = draw_sample(len(f), self.subsample, self.rng)
        if targets.ndim == 1 or isinstance(self.model, RegressionTree):
            algorithm = self._fit_copy(features[rows], targets[rows])
        else:
            # Squared error adds up over the classes, so each can be fitted by itself.
            by_class = [self._fit_copy(features[rows], r[rows]) for r in targets.T]
            algorithm = PerClass(by_class)
        return algorithm, answers_of(algorithm, features)

    def _fit_copy(self, X: Floats, targets: Floats) -> Any:
        model = clone(self.model)
        if hasattr(model, "random_state"):
            # One seed for all rounds would repeat the same random choices in each.
            model.random_state = int(self.rng.integers(2**31))
        try:
            model.fit(X, targets)
        except ValueError as error:
            raise ValueError(
                "base_learner must be a regressor, since it fits the gradient, even "
                f"for classes. {type(model).__name__}.fit failed with: {error}"
            ) from error
        return model


def answers_of(algorithm: Any, X: Floats) -> Floats:
    """Return a base algorithm's answers, after checking that they can be added up."""
    b = as_numbers(algorithm.predict(X), "base_learner.predict(X)")
    b = b[:, 0] if b.shape == (len(X), 1) else b
    vectors = isinstance(algorithm, PerClass | RegressionTree)
    if b.shape[:1] != (len(X),) or b.ndim > 1 + vectors:
        raise ValueError(
            f"base_learner.predict must return one number for each of the {len(X)} "
            f"objects, but its answer has the shape {b.shape}."
        )
    return b
