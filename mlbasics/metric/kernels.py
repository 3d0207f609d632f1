"""Kernels: how a weight falls with z, the distance in units of the window's width.

All are scaled to K(0) = 1, since a constant factor changes no answer.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.core.parameters import resolve
from mlbasics.metric.checks import check_weights, for_arrays

Kernel: TypeAlias = Callable[[Floats], Floats]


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
    return np.maximum(1 - z**2, 0.0) ** 2


def gaussian(z: Floats) -> Floats:
    r"""Give every object some weight.

    $$ K(z) = e^{-z^2 / 2} \tag{2.8e} $$

    Source: not in the thesis.
    """
    return np.exp(-0.5 * z**2)


KERNELS = ("rectangular", "triangular", "epanechnikov", "quartic", "gaussian")

FAINT = 1e-150
"""Where Γ is below this, Gaussian weights are taken relative to the greatest."""


def resolve_kernel(kernel: str | Kernel) -> Kernel:
    """Return the checked function that the parameter `kernel` stands for."""
    named: dict[str, Kernel] = {name: globals()[name] for name in KERNELS}
    K = resolve("kernel", kernel, named, "a function of z")
    z = np.array([0, 0.25, 0.5, 0.75, 1, np.nextafter(1, 2), 1.5, 2, 4, 8])
    with np.errstate(divide="ignore", invalid="ignore"):
        K = K if K in named.values() else for_arrays(K, None, z)
        weights = check_weights("kernel", K(z), z.shape)
    if weights[0] == 0 or (np.diff(weights) > 1e-12 * weights[0]).any():
        raise ValueError("kernel must be above 0 at z = 0 and must not increase.")
    return K


@np.errstate(invalid="ignore", over="ignore")
def beyond_nearest(rho: Floats) -> Floats:
    """Subtract from each squared distance that of the query's nearest object.

    This divides all of the query's Gaussian weights by the greatest, without underflow.
    """
    least = rho.min(axis=1, keepdims=True)
    beyond = np.sqrt(rho - least) * np.sqrt(rho + least)
    return np.where(least < np.inf, beyond, np.inf)
