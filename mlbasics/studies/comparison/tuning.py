"""Tune boosting as the thesis does: first the number of trees, then the step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.core.arrays import Floats, Ints, Seed
from mlbasics.core.estimator import clone
from mlbasics.core.risk import minimise_risk
from mlbasics.studies.comparison.parts import validation_parts
from mlbasics.studies.comparison.progress import Tick, silent

STEPS = (0.1, 0.05, 0.2)
"""The trees are counted at the first step, which also wins a tie."""

MOST_TREES, PATIENCE = 500, 30

NO_RISK = 1e-3
"""On separable classes the loss falls for ever; below this it counts as the same."""


def choose_trees(risks: Floats) -> int:
    r"""Choose the number of trees from the validation risk after each of them.

    $$ K^* = \operatorname*{argmin}_{K} Q\bigl(a_{K, \nu_0},\, V\bigr) \tag{6.3a} $$

    Source: thesis §4.3.
    """
    return int(np.argmin(risks)) + 1


def choose_step(steps: Sequence[float], risk: Callable[[float], float]) -> float:
    r"""Choose the step for that number of trees.

    $$ \nu^* = \operatorname*{argmin}_{\nu} Q\bigl(a_{K^*, \nu},\, V\bigr)
    \tag{6.3b} $$

    Source: thesis §4.3.
    """
    return minimise_risk(steps, risk)


def most_trees(X: Floats) -> int:
    """Allow a large table fewer trees; a longer step then makes up for them."""
    return min(MOST_TREES, max(100, 1_500_000_000 // X.size))


@dataclass(frozen=True, eq=False)
class Tuning:
    """What was chosen for boosting, and on what evidence.

    Attributes:
        trees: The number of trees.
        step: The step, or learning rate.
        risks: For each step tried, the validation risk after 1, 2, … trees.
    """

    trees: int
    step: float
    risks: dict[float, Floats]


def tune_boosting(
    model: GradientBoostingClassifier,
    X: Floats,
    y: Ints,
    random_state: Seed = 0,
    tick: Tick = silent,
) -> Tuning:
    """Choose the trees and the step for `model` on validation parts of the sample."""
    parts = validation_parts(y, random_state)

    def risks(step: float, trees: int, patience: int | None) -> Floats:
        """Average the parts' curves, as far as the one that stopped first."""
        curves = []
        for part in parts:
            trial = clone(
                model, learning_rate=step, n_estimators=trees, patience=patience
            )
            trial.fit(X[~part], y[~part], validation=(X[part], y[part]), on_round=tick)
            curves.append(np.maximum(trial.validation_risk_, NO_RISK))
            if patience:
                trees = min(trees, choose_trees(curves[-1]) + patience)
        mean: Floats = np.mean([curve[:trees] for curve in curves], axis=0)
        return mean

    if not parts:
        return Tuning(model.n_estimators, STEPS[0], {})
    tried = {STEPS[0]: risks(STEPS[0], most_trees(X), PATIENCE)}
    trees = choose_trees(tried[STEPS[0]])
    tried |= {step: risks(step, trees, None) for step in STEPS[1:]}
    step = choose_step(STEPS, lambda step: tried[step][trees - 1])
    return Tuning(trees, step, tried)
