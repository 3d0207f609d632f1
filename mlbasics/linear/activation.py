"""The linear classifier as a neuron: its score passes through an activation φ."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.loss_classifier import classification_loss
from mlbasics.core.losses import Loss
from mlbasics.core.margin_losses import MarginLoss
from mlbasics.core.parameters import has_methods, resolve


class Activation(Protocol):
    """An increasing function with φ(0) = 0, so that it changes no answer."""

    def value(self, z: Floats) -> Floats:
        """Return φ(z)."""

    def derivative(self, z: Floats) -> Floats:
        """Return φ′(z)."""


class Tanh:
    """The hyperbolic tangent: a smooth sign."""

    def value(self, z: Floats) -> Floats:
        return np.tanh(z)

    def derivative(self, z: Floats) -> Floats:
        return 1 - self.value(z) ** 2


def activated_gradient(f: Floats, y: Targets, loss: Loss, phi: Activation) -> Floats:
    r"""Return the factor of $\eta x_i$ in the step, by the chain rule.

    $$ w := w - \eta\, L'_a(a, y_i)\, \varphi'(\langle w, x_i \rangle)\, x_i,
    \quad a = \varphi(\langle w, x_i \rangle) \tag{3.8a} $$

    Source: thesis §3.1.
    """
    a = phi.value(f)
    return loss.gradient(a, y) * phi.derivative(f)


@dataclass(frozen=True)
class Activated:
    """A loss of the neuron's output a = φ(f), for `SGDClassifier(loss=...)`.

    Args:
        loss: The loss of the output. The default is (a − y)².
        activation: `"tanh"`, or an object with `value(z)` and `derivative(z)`.
    """

    loss: str | MarginLoss | Loss = "squared"
    activation: str | Activation = "tanh"

    def value(self, f: Floats, y: Targets) -> Floats:
        loss, phi = self._parts(f)
        return loss.value(phi.value(f), y)

    def gradient(self, f: Floats, y: Targets) -> Floats:
        return activated_gradient(f, y, *self._parts(f))

    def _parts(self, f: Floats) -> tuple[Loss, Activation]:
        named: dict[str, Activation] = {"tanh": Tanh()}
        own = "an object with value(z) and derivative(z)"
        fits = has_methods("value", "derivative")
        return (
            classification_loss(self.loss, 2 if f.ndim == 1 else f.shape[1]),
            resolve("activation", self.activation, named, own, fits),
        )
