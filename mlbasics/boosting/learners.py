"""Two ways to fit a base algorithm: our own trees, or any model that the user brings.

Each learner has two methods that `boost` can take as its `fit`: one for features that
are the same in every round, and one for features that a rotation has just made.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlbasics.boosting import tree
from mlbasics.boosting.tree import RegressionTree, Tree
from mlbasics.core.arrays import Bools, Floats, Ints, Targets
from mlbasics.core.checks import as_numbers
from mlbasics.core.estimator import clone
from mlbasics.fast.trees.bins import Bins, careful_bins, quick_bins
from mlbasics.fast.trees.forest import walk
from mlbasics.fast.trees.histograms import grow_on_bins


def draw_sample(count: int, share: float, rng: np.random.Generator) -> Bools:
    r"""Choose, without replacement, the objects that one base algorithm learns from.

    $$ S_k \subset \{1, \dots, \ell\}, \quad
    |S_k| = \lceil s\, \ell \rceil \tag{4.13} $$

    Source: not in the thesis, whose appendix 3 only sets XGBoost's `subsample`.
    """
    chosen = np.zeros(count, dtype=bool)
    size = math.ceil(share * count * (1 - 1e-12))  # 0.07 × 100 rounds to above 7
    chosen[rng.choice(count, size, replace=False, shuffle=False)] = True
    return chosen


def project(r: Floats, d: int, rng: np.random.Generator) -> Floats:
    r"""Shorten each object's vector of $C$ targets to $d$ random mixtures of them.

    On average the projection keeps squared errors, and so the gain of each split.

    $$ \tilde{r}_i = \frac{1}{\sqrt{d}}\, P\, r_i, \quad
    P \in \mathbb{R}^{d \times C}, \quad P_{jc} \sim \mathcal{N}(0, 1) \tag{4.14} $$

    Source: not in the thesis.
    """
    P = rng.standard_normal((d, r.shape[1]))
    projected: Floats = (P / np.sqrt(d) @ r.T).T
    return projected


def newton_leaves(g: Floats, h: Floats, lam: float, leaf: Ints, nodes: int) -> Floats:
    r"""Take a Newton step in each leaf $V$, for each class by itself.

    The damping $\lambda$ keeps the step finite where the loss is flat.

    $$ b_V = \frac{-\sum_{i \in V} g_i}{\sum_{i \in V} h_i + \lambda}, \quad
    h_i = L''(f_i, y_i) \tag{4.11} $$

    Source: not in the thesis.
    """
    G = np.array([np.bincount(leaf, of_class, nodes) for of_class in g.T]).T
    H = np.array([np.bincount(leaf, of_class, nodes) for of_class in h.T]).T
    steps: Floats = -G / (np.maximum(H, 0) + lam)  # H < 0 only if L is not convex
    return steps


def damping(loss: Any, f: Floats, y: Targets) -> float:
    """Return λ: the curvature of one object at the score 0, or 1 if there is none."""
    return abs(float(np.max(loss.curvature(np.zeros_like(f[:1]), y[:1])))) or 1.0


def median_leaves(f: Floats, y: Floats, leaf: Ints, nodes: int) -> Floats:
    r"""Answer with the step that is best for the absolute loss in each leaf $V$.

    $$ b_V = \operatorname*{median}_{i \in V}\, (y_i - f_i) \tag{4.12} $$

    Source: not in the thesis.
    """
    order = leaf.astype(np.min_scalar_type(nodes)).argsort(kind="stable")
    ends = np.bincount(leaf, minlength=nodes).cumsum()
    medians = np.zeros(nodes)
    for V, residuals in enumerate(np.split((y - f)[order], ends[:-1])):
        if m := len(residuals):
            residuals.sort()
            medians[V] = residuals[(m - 1) // 2] / 2 + residuals[m // 2] / 2
    return medians


@dataclass(eq=False)
class TreeLearner:
    """Grows a tree for each generator in `rngs`; with many classes, of vector leaves.

    With several generators the sample holds a copy of the objects for each, end to end.
    `f` must be kept at the present scores, which Newton and median leaves look at.
    """

    loss: Any
    f: Floats
    y: Targets
    leaves: str
    max_depth: int
    min_leaf: int
    max_bins: int
    max_quick_bins: int
    subsample: float
    projections: int | None
    rngs: Sequence[np.random.Generator]
    binned: tuple[Floats, Bins] | None = None
    turn: int = 0

    def fit(self, X: Floats, r: Floats) -> tuple[Tree, Floats]:
        return self._grow(self._bins(X, r), r)

    def fit_beside(self, fixed: Floats, X: Floats, r: Floats) -> tuple[Tree, Floats]:
        if not X.size:
            return self.fit(fixed, r)
        beside = self._bins(fixed, r) if fixed.size else None
        self.turn += 1
        bins = quick_bins(X, self.max_quick_bins, self.turn, len(self.rngs), beside)
        return self._grow(bins, r)

    def _bins(self, X: Floats, r: Floats) -> Bins:
        if self.binned is None or self.binned[0] is not X:
            bins = careful_bins(
                X, r[: len(X)], self.max_bins, tree.gain, len(self.rngs)
            )
            self.binned = X, bins
        return self.binned[1]

    def _grow(self, bins: Bins, r: Floats) -> tuple[Tree, Floats]:
        sample, guide = None, r
        if self.subsample < 1:
            count = len(r) // len(self.rngs)
            sample = np.hstack(
                [draw_sample(count, self.subsample, g) for g in self.rngs]
            )
        if r.ndim == 2 and self.projections and self.projections < r.shape[1]:
            guide = project(r, self.projections, self.rngs[0])
        (feature, threshold, child, depth), leaf = grow_on_bins(
            tree.grow, tree.add_up, bins, guide, self.max_depth, self.min_leaf, sample
        )
        # The objects outside the sample are counted in one more node, which is dropped.
        counted = leaf if sample is None else np.where(sample, leaf, len(child))
        value = np.ascontiguousarray(self._values(r, counted, len(child) + 1)[:-1])
        b = value.T.take(leaf, axis=-1).T
        return Tree(feature, threshold, child, depth, value), b

    def _values(self, r: Floats, leaf: Ints, nodes: int) -> Floats:
        if self.leaves == "mean":
            return tree.leaf_means(r, leaf, nodes)
        if self.leaves == "median":
            return median_leaves(self.f, self.y, leaf, nodes)
        g, h = (
            a.reshape(len(r), -1) for a in (-r, self.loss.curvature(self.f, self.y))
        )
        steps = newton_leaves(g, h, damping(self.loss, self.f, self.y), leaf, nodes)
        return steps.reshape(nodes, *r.shape[1:])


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

    def fit(self, X: Floats, r: Floats) -> tuple[Any, Floats]:
        rows = draw_sample(len(r), self.subsample, self.rng)
        if r.ndim == 1 or isinstance(self.model, RegressionTree):
            algorithm = self._fit_copy(X[rows], r[rows])
        else:
            # Squared error adds up over the classes, so each can be fitted by itself.
            algorithm = PerClass([self._fit_copy(X[rows], part[rows]) for part in r.T])
        return algorithm, answers_of(algorithm, X)

    def fit_beside(self, fixed: Floats, X: Floats, r: Floats) -> tuple[Any, Floats]:
        return self.fit(side_by_side(X, fixed), r)

    def _fit_copy(self, X: Floats, r: Floats) -> Any:
        model = clone(self.model)
        if hasattr(model, "random_state"):
            # One seed for all rounds would repeat the same random choices in each.
            model.random_state = int(self.rng.integers(2**31))
        try:
            model.fit(X, r)
        except ValueError as error:
            raise ValueError(
                "base_learner must be a regressor, since it fits the gradient, even "
                f"for classes. {type(model).__name__}.fit failed with: {error}"
            ) from error
        return model


def side_by_side(first: Floats, second: Floats) -> Floats:
    """Join the columns of two tables, stored by columns."""
    return np.concatenate([first.T, second.T]).T if second.size else first


def answers_of(algorithm: Any, X: Floats) -> Floats:
    """Return a base algorithm's answers, after checking that they can be added up."""
    if isinstance(algorithm, Tree):
        return walk(algorithm, X, np.zeros(len(X), dtype=np.intp), algorithm.depth)
    b = as_numbers(algorithm.predict(X.copy()), "base_learner.predict(X)")
    b = b[:, 0] if b.shape == (len(X), 1) else b
    vectors = isinstance(algorithm, PerClass | RegressionTree)
    if b.shape[:1] != (len(X),) or b.ndim > 1 + vectors:
        raise ValueError(
            f"base_learner.predict must return one number for each of the {len(X)} "
            f"objects, but its answer has the shape {b.shape}."
        )
    return b


def splits_of(algorithm: Any, n: int) -> Floats:
    """Count a base algorithm's splits on each of its `n` features."""
    if isinstance(algorithm, Tree):
        return tree.split_counts(algorithm.feature, algorithm.threshold, n)
    if not hasattr(algorithm, "split_counts_"):
        raise AttributeError(
            f"Importances count splits, and {type(algorithm).__name__} has no "
            "split_counts_; use the default trees or a RegressionTree."
        )
    return np.asarray(algorithm.split_counts_)
