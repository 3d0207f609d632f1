"""Try a loss of the user's own before training, and name the usual slips."""

import numpy as np

from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.losses import Loss
from mlbasics.core.margin_losses import MarginLoss


def try_loss(loss: Loss, f: Floats, y: Targets) -> None:
    """Refuse a loss that does not answer for each object of an array."""
    try:
        shapes = np.shape(loss.value(f.copy(), y)), np.shape(loss.gradient(f.copy(), y))
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The loss failed on an array ({error}). It needs value(M) and "
            "derivative(M), or value(f, y) and gradient(f, y). Each must return an "
            "array, so use np.maximum and np.exp, not max, if and math.exp."
        ) from error
    if shapes != ((len(f),), f.shape):
        raise ValueError(
            f"The loss's values and derivatives must have the shapes {(len(f),)} and "
            f"{f.shape}, one for each object, not {shapes[0]} and {shapes[1]}."
        )


def check_direction(loss: MarginLoss) -> None:
    """Refuse a loss of the margin on which training would learn the wrong answers."""
    M = np.linspace(-1, 1, 20)
    values = loss.value(M.copy())
    if values[0] < values[-1]:
        raise ValueError(
            "The loss is greater at M = 1 than at M = −1, so it would reward errors; "
            "check the sign of M in value(M)."
        )
    if np.sum(loss.derivative(M)) > 0:
        raise ValueError(
            "The loss falls as the margin grows, but derivative(M) says that it rises; "
            "check its sign, or run check_gradient."
        )
