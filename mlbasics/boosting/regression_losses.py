"""Losses for real-valued answers, as functions of the residual f − y."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.core.losses import Loss
from mlbasics.core.own_losses import try_loss
from mlbasics.core.parameters import check_number, has_methods, resolve


class SquaredError:
    r"""The loss that the mean minimises. Its way down, $-g$, is the residual itself.

    $$ L(f, y) = \tfrac{1}{2} (f - y)^2 \tag{4.10a} $$

    Source: not in the thesis.
    """

    def value(self, f: Floats, y: Floats) -> Floats:
        return (f - y) ** 2 / 2

    def gradient(self, f: Floats, y: Floats) -> Floats:
        return f - y

    def curvature(self, f: Floats, y: Floats) -> Floats:
        return np.ones_like(f)


class AbsoluteError:
    r"""The loss that the median minimises. An outlier pulls no harder than any object.

    $$ L(f, y) = |f - y| \tag{4.10b} $$

    Source: not in the thesis.
    """

    def value(self, f: Floats, y: Floats) -> Floats:
        return np.abs(f - y)

    def gradient(self, f: Floats, y: Floats) -> Floats:
        return np.sign(f - y)


@dataclass(frozen=True)
class Huber:
    r"""Squared for residuals up to $\delta$, in the targets' units; absolute beyond.

    $$ L(f, y) = \begin{cases} \tfrac{1}{2} (f - y)^2, & |f - y| \le \delta \\
    \delta \bigl(|f - y| - \tfrac{1}{2} \delta\bigr), & |f - y| > \delta \end{cases}
    \tag{4.10c} $$

    Source: not in the thesis.
    """

    delta: float

    def __post_init__(self) -> None:
        check_number("delta", self.delta)

    def value(self, f: Floats, y: Floats) -> Floats:
        size = np.abs(f - y)
        capped = np.minimum(size, self.delta)
        loss: Floats = capped * (size - capped / 2)
        return loss

    def gradient(self, f: Floats, y: Floats) -> Floats:
        return np.clip(f - y, -self.delta, self.delta)

    def curvature(self, f: Floats, y: Floats) -> Floats:
        return np.where(np.abs(f - y) <= self.delta, 1.0, 0.0)


def typical_size(values: Floats) -> float:
    """Return the median size of the values that are not 0, or 1 if all are."""
    sizes = np.abs(values[values != 0])
    return float(np.median(sizes)) if sizes.size else 1.0


REGRESSION_LOSSES: dict[str, Callable[[Floats], Loss]] = {
    "squared": lambda y: SquaredError(),
    "absolute": lambda y: AbsoluteError(),
    "huber": lambda y: Huber(delta=typical_size(y - np.median(y))),
}


def regression_loss(loss: str | Loss, y: Floats) -> Loss:
    """Return the loss that `loss` stands for, in the units of the targets `y`."""
    own = "an object with value(f, y) and gradient(f, y)"
    is_loss = has_methods("value", "gradient")
    made = resolve("loss", loss, REGRESSION_LOSSES, own, is_loss)
    if isinstance(loss, str):
        return made(y)
    try_loss(loss, np.zeros_like(y[:3]), y[:3])
    return loss
