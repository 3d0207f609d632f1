"""How the paper measures one method on one data set."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.boosting.estimators import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from mlbasics.boosting.restarts import restart_accuracies
from mlbasics.core.arrays import Floats, Ints, Labels
from mlbasics.core.checks import check_answers, check_features
from mlbasics.core.estimator import clone
from mlbasics.core.parameters import check_count
from mlbasics.core.risk import empirical_risk, error_rate

Model: TypeAlias = GradientBoostingClassifier | GradientBoostingRegressor
Part: TypeAlias = tuple[Floats, Labels]

MOST_VALUES = 1_000_000
"""Restarts grow side by side in groups that hold at most this many feature values."""


class Runs(NamedTuple):
    """Each restart's accuracy on the test part, and the M that it was measured at."""

    accuracy: Floats
    rounds: Ints


def split_sample(rows: Ints) -> list[Ints]:
    r"""Cut the shuffled row numbers into a training, a validation and a test part.

    $$ |X^{\text{train}}| = \frac{N}{2}, \quad
    |X^{\text{val}}| = |X^{\text{test}}| = \frac{N}{4} \tag{5.4a} $$

    Source: paper §3.
    """
    return np.split(rows, [len(rows) // 2, 3 * len(rows) // 4])


def at_best_round(validation: Floats, test: Floats) -> Runs:
    r"""Stop each restart, a row of accuracies by round, where it first does best.

    $$ M = \operatorname*{argmax}_{m \le 500} a^{\text{val}}(m), \quad
    a = a^{\text{test}}(M) \tag{5.4b} $$

    Source: paper §3.
    """
    best = validation.argmax(axis=1)
    return Runs(test[np.arange(len(test)), best], best + 1)


def measure(
    model: Model, X: ArrayLike, y: ArrayLike, restarts: int = 1, seed: int = 0
) -> Runs:
    """Split the sample, train `model` several times, and test each at its best M.

    Args:
        model: A booster, whose `n_estimators` is the greatest M. For a regressor, R²
            takes the place of accuracy.
        X: The objects.
        y: Their answers.
        restarts: How many times to train. Restart r, counted from 1, has the
            `random_state` `seed + r`.
        seed: Decides the split, so models that are compared should share it.
    """
    X = check_features(X)
    y = check_answers(y, check_count("The number of objects", len(X), least=4))
    seed = check_count("seed", seed, least=0)
    seeds = range(seed + 1, seed + 1 + check_count("restarts", restarts))
    parts = split_sample(np.random.default_rng(seed).permutation(len(X)))
    train, *held_out = [(X[rows], y[rows]) for rows in parts]
    return at_best_round(*_accuracies(model, train, held_out, seeds))


def _accuracies(
    model: Model, train: Part, held_out: list[Part], seeds: Sequence[int]
) -> Floats:
    """Return the accuracy after every round, in the shape (parts, restarts, rounds)."""
    X, y = train
    answers = np.concatenate([part[1] for part in (train, *held_out)])
    if isinstance(model, GradientBoostingClassifier) and len(np.unique(answers)) == 2:
        # Only the built-in trees and losses can serve several restarts at once.
        built_in = model.base_learner is None and isinstance(model.loss, str)
        together = built_in and model.rotation is not None
        size = max(1, MOST_VALUES // X.size) if together else 1
        groups = [seeds[first : first + size] for first in range(0, len(seeds), size)]
        curves = [restart_accuracies(model, X, y, held_out, group) for group in groups]
        return np.concatenate(curves, axis=1)
    fitted = (clone(model, random_state=seed).fit(X, y) for seed in seeds)
    return np.stack([[_staged(one, *part) for part in held_out] for one in fitted], 1)


def _staged(model: Model, X: Floats, y: Labels) -> list[float]:
    if isinstance(model, GradientBoostingClassifier):
        return [1 - error_rate(answers, y) for answers in model.staged_predict(X)]
    spread = float(np.var(y)) or 1.0
    return [1 - empirical_risk((f - y) ** 2) / spread for f in model.staged_predict(X)]
