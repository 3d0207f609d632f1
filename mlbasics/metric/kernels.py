"""Kernels: how a weight falls with z, the distance in units of the window's width.

All are scaled to K(0) = 1, since a constant factor changes no answer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.core.parameters import resolve
from mlbasics.metric.settings import check_weights, for_arrays

KernelFunction: TypeAlias = Callable[[Floats], Floats]


def rectangular(z: Floats) -> Floats:
    r"""Weigh everything in the window alike.

    $$ K(z) = [|z| \le 1] \tag{2.8a} $$

    Source: not in the thesis.
    """
    return np.where(np.abs(z) <= 1, 1.0, 0.0)


def triangular(z: Floats) -> Floats:
    r"""Fall along a straight line.

    $$ K(z) = (1 - |z|)\, [|z| \le 1] \tag{2.8b} $$

    Source: not in the thesis.
    """
    return np.where(np.abs(z) <= 1, 1 - np.abs(z), 0.0)


def epanechnikov(z: Floats) -> Floats:
    r"""Fall along a parabola.

    $$ K(z) = (1 - z^2)\, [|z| \le 1] \tag{2.8c} $$

    Source: not in the thesis.
    """
    return np.maximum(1 - z**2, 0.0)


def quartic(z: Floats) -> Floats:
    r"""Fall to zero with no corner at the edge.

    $$ K(z) = (1 - z^2)^2\, [|z| \le 1] \tag{2.8d} $$

    Source: not in the thesis.
    """
    return epanechnikov(z) ** 2


def gaussian(z: Floats) -> Floats:
    r"""Give every object some weight.

    $$ K(z) = e^{-z^2 / 2} \tag{2.8e} $$

    Source: not in the thesis.
    """
    return np.exp(-0.5 * z**2)


KERNELS: dict[str, KernelFunction] = {
    "rectangular": rectangular,
    "triangular": triangular,
    "epanechnikov": epanechnikov,
    "quartic": quartic,
    "gaussian": gaussian,
}

FAINT = 1e-150
"""Where Γ is below this, Gaussian weights are taken relative to the greatest."""


def relative_gaussian(z: Floats, least: Floats) -> Floats:
    """Return K(z) / K(least), which is exact where both underflow to 0."""
    z, least = np.minimum(z, 1e150), np.minimum(least, 1e150)
    return np.where(z < 1e150, np.exp(-0.5 * (z - least) * (z + least)), 0.0)


@dataclass(frozen=True)
class Kernel:
    """A checked kernel.

    Attributes:
        function: K(z), for arrays.
        reach: The z beyond which K is 0: 1 for a finite kernel, else infinity.
    """

    function: KernelFunction
    reach: float

    @classmethod
    def resolve(cls, kernel: str | KernelFunction) -> Self:
        """Take a kernel's name, or the user's own function of z."""
        function = resolve("kernel", kernel, KERNELS, "a function of z")
        z = np.array([0, 0.25, 0.5, 0.75, 1, np.nextafter(1, 2), 1.5, 2, 4, 8])
        with np.errstate(divide="ignore", invalid="ignore"):
            if function not in KERNELS.values():
                function = for_arrays(function, None, z)
            K = check_weights("kernel", function(z), z.shape)
        if K[0] == 0 or (np.diff(K) > 1e-12 * K[0]).any():
            raise ValueError("kernel must be above 0 at z = 0 and must not increase.")
        # A kernel does not increase, so if it is 0 just beyond 1 it stays 0.
        return cls(function, 1.0 if K[z > 1][0] == 0 else np.inf)

    @property
    def finite(self) -> bool:
        """Whether K is 0 outside the window."""
        return self.reach == 1

    def __call__(self, z: Floats) -> Floats:
        return check_weights("kernel", self.function(z), z.shape)
