"""The rule for the scores Γ, or for the labels or the shares that follow from them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle.loops import Vector
from mlbasics.oracle.task import Arguments, Convention, Task, matches
from mlbasics.oracle.ties import class_sets, fits_some_scale

TINY = 1e-30
"""Smaller Gaussian weights may underflow in float32."""

SCORE_CONVENTIONS = {
    "labels": Convention(
        "it returns the class with the greatest Γ, of shape (m,)",
        {"append(gamma)": "append(gamma.index(max(gamma)))"},
        "result",
    ),
    "shares": Convention(
        "each query's scores are divided by their sum",
        {"append(gamma)": "append([g / (sum(gamma) or 1) for g in gamma])"},
        "result",
    ),
}


@dataclass(frozen=True)
class ScoreRule:
    """Accept what lies within bounds. A kernel may carry a constant factor.

    Attributes:
        bounds: Gives the least and the greatest total Γ(u) of each set of classes.
    """

    bounds: Callable[[Arguments, Vector, Floats], tuple[Floats, Floats]]

    def __call__(
        self,
        task: Task,
        arguments: Arguments,
        answer: Floats,
        tolerance: float,
        trap: str,
    ) -> bool:
        count, kernel = max(arguments["y"]) + 1, arguments.get("kernel")
        labels = "labels" in task.follows
        only_the_best = labels or bool(trap and kernel)
        sets = np.eye(count) if only_the_best else class_sets(count)
        least, most = np.stack(
            [self.bounds(arguments, u, sets) for u in arguments["U"]], axis=1
        )
        if only_the_best:
            chosen = (
                answer[:, None] == np.arange(count)
                if labels
                else answer == answer.max(axis=1, keepdims=True)
            )
            sure = least.max(axis=1, keepdims=True) * (1 - tolerance) - 1e-9
            # An empty window may have any label, such as −1 for "no answer".
            return bool(
                np.all((most >= sure)[chosen])
                and chosen.any(axis=1)[sure[:, 0] > 0].all()
            )

        # A finite kernel is rounded on the scale of K(0); a Gaussian, on its own.
        slack = (
            tolerance * (most.max(axis=1, keepdims=True) + (kernel != "gaussian"))
            + TINY
        )
        totals, filled = answer @ sets.T, np.any(least > slack, axis=1)
        low, high = least - slack, most + slack
        if "shares" in task.follows:
            rows = zip(totals[filled], low[filled], high[filled], strict=True)
            return matches(totals[filled, -1], 1, 10 * tolerance) and all(
                fits_some_scale(*row) for row in rows
            )
        if not kernel:
            return bool(np.all((low <= totals) & (totals <= high)))
        if not filled.any():  # nothing fixes the constant, but 0 stays 0
            empty, size = np.abs(totals[most <= slack]), max(1, np.abs(totals).max())
            return bool(np.all(empty <= tolerance * size) and totals.min() > -tolerance)
        return fits_some_scale(totals, low, high)
