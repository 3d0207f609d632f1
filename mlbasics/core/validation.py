"""Measure the risk on objects that the model has not seen."""

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Bools, Floats, Ints, Labels, Seed
from mlbasics.core.checks import check_answers, check_features
from mlbasics.core.estimator import Classifier, clone
from mlbasics.core.parameters import check_count, check_number, generator
from mlbasics.core.risk import empirical_risk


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


def hold_out_risk(model: Classifier, X: ArrayLike, y: ArrayLike, held: Bools) -> float:
    r"""Train a copy of `model` without the `held` objects; return its error on them.

    $$ \mathrm{HO}(\mu, H) = Q\bigl(\mu(X^\ell \setminus H),\, H\bigr) \tag{1.2b} $$

    Source: thesis §1.
    """
    X, y = _sample(X, y)
    return 1 - clone(model).fit(X[~held], y[~held]).score(X[held], y[held])


def cross_validation_risk(
    model: Classifier,
    X: ArrayLike,
    y: ArrayLike,
    folds: int = 5,
    random_state: Seed = 0,
) -> float:
    r"""Hold out each of $N$ folds in turn, and average the error rates.

    $$ \mathrm{CV}(\mu) = \frac{1}{N} \sum_{j=1}^{N} \mathrm{HO}(\mu, H_j) \tag{1.2c} $$

    Source: thesis §1 and §3.
    """
    X, y = _sample(X, y)
    fold = assign_folds(y, folds, random_state)
    risks = [hold_out_risk(model, X, y, fold == j) for j in range(folds)]
    return empirical_risk(np.array(risks))


def _sample(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels]:
    X = check_features(X)
    return X, check_answers(y, len(X))


def _shuffled_within_classes(y: ArrayLike, random_state: Seed) -> tuple[Ints, Ints]:
    """Return the row numbers class after class, and the size of each class."""
    _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    shuffled = generator(random_state).permutation(len(codes))
    return shuffled[np.argsort(codes[shuffled], kind="stable")], sizes
