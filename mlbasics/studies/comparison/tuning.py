"""Tune boosting as the thesis does: first the number of trees, then the step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from mlbasics import GradientBoostingClassifier
from mlbasics.core.arrays import Bools, Floats, Ints, Seed
from mlbasics.core.estimator import clone
from mlbasics.core.risk import minimise_risk
from mlbasics.studies.comparison.parts import Judge
from mlbasics.studies.comparison.workers import Tick, Workers

STEPS = (0.1, 0.05, 0.2)
"""The trees are counted at the first step, which also wins a tie."""

MOST_TREES, PATIENCE = 500, 30

NO_RISK = 1e-3
"""On separable classes the loss falls for ever; below this it counts as the same."""


def choose_trees(risks: Floats) -> int:
    r"""Choose the number of trees from the validation risk after each of them.

    $$ K^* = \operatorname*{argmin}_{K} Q\bigl(a_{K, \nu_0},\, V\bigr) \tag{6.3a} $$

    Source: thesis §4.3, in words and with accuracy for the risk.
    """
    return int(np.argmin(risks)) + 1


def choose_step(steps: Sequence[float], risk: Callable[[float], float]) -> float:
    r"""Choose the step for that number of trees.

    $$ \nu^* = \operatorname*{argmin}_{\nu} Q\bigl(a_{K^*, \nu},\, V\bigr)
    \tag{6.3b} $$

    Source: thesis §4.3, in words and with accuracy for the risk.
    """
    return minimise_risk(steps, risk)


def most_trees(X: Floats, parts: int) -> int:
    """Allow fewer trees on a large table, or in trials on `parts` of a wide one."""
    # However few the rows, each feature has its histograms to fill and to search.
    cells = X.shape[1] * max(len(X), 6000 * parts)
    return min(MOST_TREES, max(100, 1_500_000_000 // cells))


@dataclass(frozen=True, eq=False)
class Tuning:
    """What was chosen for boosting, and on what evidence.

    Attributes:
        trees: The number of trees.
        step: The step, or learning rate.
        risks: For each step tried, the validation risk after 1, 2, … trees.
        rotation: The rotation, or `None`.
        rivals: For each rotation tried, the least validation risk at the first step.
        importances: Each feature's share of the splits in the first trials.
    """

    trees: int
    step: float
    risks: dict[float, Floats]
    rotation: Any
    rivals: dict[Any, float]
    importances: Floats


def tune_boosting(
    model: GradientBoostingClassifier,
    X: Floats,
    y: Ints,
    random_state: Seed = 0,
    *,
    rotations: Sequence[Any] = (),
    judge: Judge | None = None,
    workers: Workers | None = None,
) -> Tuning:
    """Choose the trees and the step for `model` on validation parts of the sample.

    Its own rotation competes with the other `rotations` at the first step.
    """
    parts, workers = (
        (judge or Judge.plain(y, random_state)).parts(),
        workers or Workers(),
    )
    if not parts:
        none = np.zeros(X.shape[1])
        return Tuning(model.n_estimators, STEPS[0], {}, model.rotation, {}, none)

    def trials(
        name: str, values: Sequence[Any], points: int, **common: Any
    ) -> tuple[dict[Any, Floats], Floats]:
        """Return each value's mean curve, as far as the part that stopped first."""
        models = [clone(model, **common, **{name: value}) for value in values]
        jobs = [partial(_trial, m, X, y, *part) for m, part in product(models, parts)]
        found = workers.run(jobs, f"boosting: {name}", points, common["n_estimators"])
        risks = {}
        for i, value in enumerate(values):
            curves = [curve for curve, _ in found[i * len(parts) :][: len(parts)]]
            risks[value] = np.mean([c[: min(map(len, curves))] for c in curves], axis=0)
        return risks, np.mean([shares for _, shares in found[: len(parts)]], axis=0)

    first, importances = trials(
        "rotation",
        [model.rotation, *rotations],
        40,
        n_estimators=(cap := most_trees(X, len(parts))),
        learning_rate=STEPS[0],
        patience=PATIENCE,
    )
    rivals = {rotation: float(risks.min()) for rotation, risks in first.items()}
    rotation = minimise_risk(rivals, rivals.__getitem__)
    trees = choose_trees(first[rotation])
    falling = trees >= 0.9 * cap
    if falling and (most := min(most_trees(X, 0), 3 * cap)) >= 2 * cap:
        # The many trials could not afford more trees, but the one final fit can.
        tried = {STEPS[0]: first[rotation]}
        return Tuning(most, STEPS[0], tried, rotation, rivals, importances)
    # While the risk is still falling at the cap, a shorter step cannot win.
    steps = [step for step in STEPS[1:] if step > STEPS[0] or not falling]
    others, _ = trials(
        "learning_rate",
        steps,
        35,
        n_estimators=trees,
        rotation=rotation,
        patience=None,
    )
    tried = {STEPS[0]: first[rotation], **others}
    step = choose_step([*tried], lambda step: tried[step][trees - 1])
    return Tuning(trees, step, tried, rotation, rivals, importances)


def _trial(
    model: GradientBoostingClassifier,
    X: Floats,
    y: Ints,
    learn: Bools,
    check: Bools,
    tick: Tick,
) -> tuple[Floats, Floats]:
    """Return the validation risk after each tree, and the features' importances."""
    model = clone(model)
    model.fit(X[learn], y[learn], validation=(X[check], y[check]), on_round=tick)
    return np.maximum(model.validation_risk_, NO_RISK), model.feature_importances_
