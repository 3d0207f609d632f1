"""Measure the risk on objects that the model has not seen."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Bools, Floats, Ints, Labels, Seed
from mlbasics.core.checks import check_answers, check_features
from mlbasics.core.estimator import Classifier, clone
from mlbasics.core.parameters import check_count, check_number, generator

Method: TypeAlias = Callable[[Floats, Labels], Any]
"""μ: takes a sample, and returns an algorithm."""

Risk: TypeAlias = Callable[[Any, Floats, Labels], float]
"""Q: takes an algorithm and a sample."""


def hold_out(y: ArrayLike, share: float = 0.25, random_state: Seed = 0) -> Bools:
    """Mark a random `share` of every class as held out; each class keeps an object."""
    share = check_number("share", share, most=1)
    order, sizes = _shuffled_within_classes(y, random_state)
    starts = np.cumsum(sizes) - sizes
    # Rounding the running total keeps many small classes from all rounding down.
    quotas = np.diff(np.round(share * np.cumsum(sizes)), prepend=0).clip(max=sizes - 1)
    held = np.empty(len(order), dtype=bool)
    held[order] = np.arange(len(order)) < np.repeat(starts + quotas, sizes)
    return held


def assign_folds(y: ArrayLike, folds: int = 5, random_state: Seed = 0) -> Ints:
    """Deal the objects into folds like cards, so that each fold has every class."""
    order, _ = _shuffled_within_classes(y, random_state)
    if check_count("folds", folds, least=2) > len(order):
        raise ValueError(f"{len(order)} objects cannot fill {folds} folds.")
    fold = np.empty_like(order)
    fold[order] = np.arange(len(order)) % folds
    return fold


def hold_out_estimate(mu: Method, Q: Risk, X: Floats, y: Labels, held: Bools) -> float:
    r"""Learn without the `held` objects, and measure the risk on them.

    $$ \mathrm{HO}(\mu, H) = Q\bigl(\mu(X^\ell \setminus H),\, H\bigr) \tag{1.2b} $$

    Source: not in the thesis.
    """
    a = mu(X[~held], y[~held])
    return Q(a, X[held], y[held])


def cross_validation_estimate(
    mu: Method, Q: Risk, X: Floats, y: Labels, fold: Ints
) -> float:
    r"""Hold out each of $N$ folds in turn, and average the risks.

    $$ \mathrm{CV}(\mu) = \frac{1}{N} \sum_{j=1}^{N} \mathrm{HO}(\mu, H_j) \tag{1.2c} $$

    Source: not in the thesis, though §3 chooses γ by it.
    """
    risks = [hold_out_estimate(mu, Q, X, y, fold == j) for j in np.unique(fold)]
    return float(np.mean(risks))


def hold_out_risk(model: Classifier, X: ArrayLike, y: ArrayLike, held: Bools) -> float:
    """Train a copy of `model` without the `held` objects; return its error on them."""
    return hold_out_estimate(partial(_learn, model), _error, *_sample(X, y), held)


def cross_validation_risk(
    model: Classifier,
    X: ArrayLike,
    y: ArrayLike,
    folds: int = 5,
    random_state: Seed = 0,
) -> float:
    """Return the cross-validated error rate of `model`, over stratified folds."""
    X, y = _sample(X, y)
    fold = assign_folds(y, folds, random_state)
    return cross_validation_estimate(partial(_learn, model), _error, X, y, fold)


def _learn(model: Classifier, X: Floats, y: Labels) -> Classifier:
    return clone(model).fit(X, y)


def _error(a: Classifier, X: Floats, y: Labels) -> float:
    return 1 - a.score(X, y)


def _sample(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels]:
    X = check_features(X)
    return X, check_answers(y, len(X))


def _shuffled_within_classes(y: ArrayLike, random_state: Seed) -> tuple[Ints, Ints]:
    """Return the row numbers class after class, and the size of each class."""
    _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    shuffled = generator(random_state).permutation(len(codes))
    return shuffled[np.argsort(codes[shuffled], kind="stable")], sizes
