"""What the tasks on kernels share."""

from functools import partial

import numpy as np

from mlbasics.oracle.answers import Answer
from mlbasics.oracle.loops import Vector
from mlbasics.oracle.loops.windows import K
from mlbasics.oracle.task import matches
from mlbasics.oracle.tasks.metric import DISTANCE_MISTAKES, NO_ROOT, metric_task
from mlbasics.oracle.tasks.scores import SCORE_CONVENTIONS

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


def kernel_range(kernel: str, z: Vector) -> tuple[Vector, Vector]:
    """Return K just beyond each z and just before it; they differ only at an edge."""
    return [K(kernel, v + 1e-10) for v in z], [K(kernel, v - 1e-10) for v in z]


def _proportional(answer: Answer, other: Answer, tolerance: float) -> bool:
    one, two = (s / (np.abs(s).max() or 1) for s in (answer[0], other[0]))
    return matches(answer, other, 0) if one.ndim == 1 else matches(one, two, tolerance)


kernel_task = partial(
    metric_task, count=70, conventions=SCORE_CONVENTIONS, resembles=_proportional
)
