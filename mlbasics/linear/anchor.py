"""Cancel most of a batch's noise, with what the last epoch's end has told us."""

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.linear.objective import Objective, mean_pull


class Anchor:
    """Every object's gradient at one point w̃, where the scores are `f`."""

    def __init__(self, objective: Objective, f: Floats) -> None:
        self.slopes = np.ascontiguousarray(objective.loss.gradient(f, objective.y))
        self.gradient = mean_pull(objective.X, self.slopes)

    def correct(self, g: Floats, x: Floats, rows: Ints) -> Floats:
        r"""Subtract the error that this batch would have made at the anchor.

        $$ g := g_B(w) - \bigl( g_B(\tilde{w}) - Q'(\tilde{w}) \bigr) \tag{3.17} $$

        Source: not in the thesis.
        """
        return g - (mean_pull(x, self.slopes[rows]) - self.gradient)
