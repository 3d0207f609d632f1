"""What the leaves of a tree answer, once its splits are chosen."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats, Targets
from mlbasics.trees.partition import Partition

LeafRule: TypeAlias = Callable[[Partition, Floats, Any, Floats, Targets], Floats]
"""From the leaves, the way down −g, the loss, f and y to each leaf's answer."""


def mean_leaves(
    leaves: Partition, down: Floats, loss: Any, f: Floats, y: Targets
) -> Floats:
    """Answer with the mean of −g, which is the least-squares fit."""
    return leaves.means(down)


def newton_leaves(
    leaves: Partition, down: Floats, loss: Any, f: Floats, y: Targets
) -> Floats:
    r"""Take a Newton step in each leaf $V$, for each class by itself.

    The damping $\lambda$, one object's curvature at $f = 0$, keeps the step finite
    where the loss is flat.

    $$ b_V = \frac{-\sum_{i \in V} g_i}{\sum_{i \in V} h_i + \lambda}, \quad
    h_i = L''(f_i, y_i) \tag{4.11} $$

    Source: not in the thesis.
    """
    bend = np.maximum(leaves.sums(loss.curvature(f, y)), 0)  # if L is not convex
    steps: Floats = leaves.sums(down) / (bend + _curvature_at_zero(loss, f, y))
    return steps


def _curvature_at_zero(loss: Any, f: Floats, y: Targets) -> float:
    """Return the curvature for one object with the score 0, or 1 if there is none."""
    score = np.zeros_like(f[:1])
    return abs(float(np.max(loss.curvature(score, y[:1])))) or 1.0


def median_leaves(
    leaves: Partition, down: Floats, loss: Any, f: Floats, y: Targets
) -> Floats:
    r"""Answer with the step that is best for the absolute loss in each leaf $V$.

    $$ b_V = \operatorname*{median}_{i \in V}\, (y_i - f_i) \tag{4.12} $$

    Source: not in the thesis.
    """
    return leaves.medians(y - f)
