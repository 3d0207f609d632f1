"""What a task's argument is, and those that many of the book's tasks share."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Parameter(NamedTuple):
    """One argument of a task.

    Attributes:
        axes: The names of an array's axes; a number has none.
        meaning: What the statement says of it.
        points_to: The axis into which its values are indices, if they are.
        options: The values that divide the task into parts, each with its meaning.
    """

    axes: tuple[str, ...]
    meaning: str
    points_to: str = ""
    options: Mapping[Any, str] = {}

    def describe(self, name: str) -> list[str]:
        """Write the argument's lines of a statement."""
        shape = f" {self.axes}".replace("'", "") if self.axes else ""
        first, options = f"{name}{shape}: {self.meaning}", self.options.items()
        if options and not any(self.options.values()):
            return [f"{first}, one of {list(self.options)}"]
        return [first, *(f'  "{value}": {meaning}' for value, meaning in options)]


KERNELS = {
    "triangular": "max(1 − z, 0)",
    "gaussian": "exp(−z²/2)",
    "epanechnikov": "max(1 − z², 0)",
    "quartic": "max(1 − z², 0)²",
    "rectangular": "[z ≤ 1]",
}
SMOOTH_LOSSES = {
    "logistic": "log₂(1 + exp(−M))",
    "squared": "(1 − M)²",
    "exponential": "exp(−M)",
}
LOSSES = SMOOTH_LOSSES | {
    "hinge": "max(1 − M, 0)",
    "sigmoid": "2/(1 + exp(M))",
    "perceptron": "max(−M, 0)",
}

CLASSES = Parameter(("ℓ",), "the objects' classes 0..C−1, all present", points_to="C")
SIGNS = Parameter(("ℓ",), "the objects' classes, −1 or +1")
SMOOTH_LOSS = Parameter((), "L(M) by name", options=SMOOTH_LOSSES)
USUAL = {
    "X": Parameter(("ℓ", "n"), "the training objects"),
    "y": CLASSES,
    "U": Parameter(("m", "n"), "the queries"),
    "w": Parameter(("n",), "the starting weights"),
    "W": Parameter(("n", "C"), "the starting weights, a column w_c for each class"),
    "order": Parameter(("T",), "the rows to present, from 0; they may repeat", "ℓ"),
    "eta": Parameter((), "the step η"),
    "shrinkage": Parameter((), "the share of each step that is taken"),
    "kernel": Parameter((), "K(z) by name", options=KERNELS),
    "loss": Parameter((), "L(M) by name", options=LOSSES),
    "seed": Parameter((), "a whole number of at least 0 that decides the draw"),
}
"""What these names mean, unless a task says otherwise."""
