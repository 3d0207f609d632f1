"""The rule for scores that are sums of a kernel, which may carry a constant factor."""

from abc import abstractmethod

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle.answers import Answer
from mlbasics.oracle.loops import Vector
from mlbasics.oracle.loops.windows import K
from mlbasics.oracle.task import Arguments, Case
from mlbasics.oracle.tasks.metric import DISTANCE_MISTAKES, NO_ROOT, MetricTask
from mlbasics.oracle.ties import class_sets, fits_some_scale

KERNEL_EQUATIONS = ("2.8a", "2.8b", "2.8c", "2.8d", "2.8e")
KERNEL_MISTAKES = {
    "the Gaussian kernel is exp(−z²), without the half": {"z * z / 2": "z * z"},
    "the Gaussian kernel lacks its square": {"z * z / 2": "z / 2"},
    "the quartic kernel is 1 − z⁴": {"max(1 - z * z, 0) ** 2": "max(1 - z**4, 0)"},
    "the quartic kernel lacks its outer square": {", 0) ** 2": ", 0)"},
    **NO_ROOT,
    **DISTANCE_MISTAKES,
}
EDGE_MISTAKES = {
    "the Gaussian kernel is cut off at z = 1": {"z * z / 2)": "z * z / 2) * (z <= 1)"},
    "a kernel is not 0 outside the window": {
        "max(1 - z, 0)": "1 - z",
        "max(1 - z * z, 0)": "(1 - z * z)",
    },
    "the quartic kernel is not 0 outside the window": {
        "max(1 - z * z, 0) ** 2": "(1 - z * z) ** 2"
    },
}
NORMALISED = {
    "each query's scores are divided by their sum": {
        "append(gamma)": "append([g / (sum(gamma) or 1) for g in gamma])"
    }
}
TINY = 1e-30
"""Smaller Gaussian weights may underflow in float32."""


def kernel_range(kernel: str, z: Vector) -> tuple[Vector, Vector]:
    """Return K just beyond each z and just before it; they differ only at an edge."""
    return [K(kernel, v + 1e-10) for v in z], [K(kernel, v - 1e-10) for v in z]


class KernelScoresTask(MetricTask):
    """A task that returns Γ, of shape (m, C), up to one constant for the call."""

    returns = "Γ, of shape (m, C)"
    freedom = "all scores times one positive constant; K(1) inside the window or out"
    count = 70

    @abstractmethod
    def bounds(
        self, arguments: Arguments, u: Vector, sets: Floats
    ) -> tuple[Floats, Floats]:
        """Return the least and the greatest total Γ(u) of each set of classes."""

    def accepts(self, case: Case, answer: Answer, tolerance: float) -> bool:
        [scores], arguments = answer, case.arguments
        sets = np.eye(scores.shape[1]) if case.trap else class_sets(scores.shape[1])
        ranges = [self.bounds(arguments, u, sets) for u in arguments["U"]]
        least, most = np.stack(ranges, axis=1)
        if case.trap:
            return _chooses_right_labels(scores, least, most)
        # A finite kernel is rounded on the scale of K(0); a Gaussian, on its own.
        size = most.max(axis=1, keepdims=True)
        slack = tolerance * (size + (arguments["kernel"] != "gaussian")) + TINY
        totals = scores @ sets.T
        if not np.any(least > slack):  # nothing fixes the constant, but 0 stays 0
            empty = np.abs(totals[most <= slack])
            size = max(1, np.abs(totals).max())
            return bool(np.all(empty <= tolerance * size) and totals.min() > -tolerance)
        return fits_some_scale(totals, least - slack, most + slack)

    def resembles(self, answer: Answer, other: Answer, tolerance: float) -> bool:
        one, two = (s / (np.abs(s).max() or 1) for s in (answer[0], other[0]))
        return super().resembles((one,), (two,), tolerance)


def _chooses_right_labels(scores: Floats, least: Floats, most: Floats) -> bool:
    """Tell whether every class with the top score is one that can lead."""
    can_lead = most >= least.max(axis=1, keepdims=True) * (1 - 1e-6) - 1e-9
    return bool(np.all(can_lead[scores == scores.max(axis=1, keepdims=True)]))
