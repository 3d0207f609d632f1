"""Distances between objects.

Each takes the features along the last axis and broadcasts over the others, so one
call measures two vectors, a list of pairs or a whole table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TypeAlias, TypeVar, cast

import numpy as np

from mlbasics.core.arrays import Bools, Floats
from mlbasics.core.parameters import check_number

Metric: TypeAlias = Callable[[Floats, Floats], Floats]
Norm = TypeVar("Norm", bound=Callable[..., Floats])


def _within_range(metric: Norm) -> Norm:
    """Measure again, on rescaled differences, where the powers leave float64."""

    @wraps(metric)
    @np.errstate(over="ignore", invalid="ignore")
    def guarded(u: Floats, x: Floats, **order: float) -> Floats:
        p, distances = order.get("p", 2), np.asarray(metric(u, x, **order))
        lost = (distances <= 2.0 ** (-900 / p)) | (distances == np.inf)
        if lost.any() and (d := _differences(lost, u, x)).any():
            largest = np.abs(d).max(axis=-1)
            # A power of two changes no digit, but only moderate p can afford its slack.
            unit = np.ldexp(0.5, np.frexp(largest)[1]) if p < 500 else largest + 5e-324
            distances[lost] = unit * metric(d / unit[:, None], 0, **order)
        return distances[()]

    return cast(Norm, guarded)


@_within_range
def euclidean(u: Floats, x: Floats) -> Floats:
    r"""Measure along the straight line.

    $$ \rho(u, x) = \sqrt{\sum_{j=1}^{n} (u_j - x_j)^2} \tag{2.1a} $$

    Source: thesis §2.
    """
    return np.sqrt(_sum_of_squares(u - x))


def manhattan(u: Floats, x: Floats) -> Floats:
    r"""Add up the differences in all features.

    $$ \rho(u, x) = \sum_{j=1}^{n} |u_j - x_j| \tag{2.1b} $$

    Source: not in the thesis.
    """
    distances: Floats = np.abs(u - x).sum(axis=-1)
    return distances


@_within_range
def minkowski(u: Floats, x: Floats, *, p: float) -> Floats:
    r"""Generalise Manhattan distance (p = 1) and Euclidean distance (p = 2).

    $$ \rho(u, x) = \left(\sum_{j=1}^{n} |u_j - x_j|^p\right)^{1/p} \tag{2.1c} $$

    Source: not in the thesis.
    """
    distances: Floats = (np.abs(u - x) ** p).sum(axis=-1) ** (1 / p)
    return distances


@dataclass(frozen=True)
class Minkowski:
    """The Minkowski distance of order `p`, as a value for the parameter `metric`."""

    p: float

    def __post_init__(self) -> None:
        check_number("p", self.p)

    def __call__(self, u: Floats, x: Floats) -> Floats:
        return minkowski(u, x, p=self.p)


def chebyshev(u: Floats, x: Floats) -> Floats:
    r"""Take the greatest difference in any feature.

    $$ \rho(u, x) = \max_j |u_j - x_j| \tag{2.1d} $$

    Source: not in the thesis.
    """
    distances: Floats = np.abs(u - x).max(axis=-1)
    return distances


def cosine(u: Floats, x: Floats) -> Floats:
    r"""Compare directions and ignore lengths. A zero vector is at 1 from everything.

    $$ \rho(u, x) = 1 - \frac{\langle u, x \rangle}{\|u\| \, \|x\|}
    = \frac{1}{2} \left\| \frac{u}{\|u\|} - \frac{x}{\|x\|} \right\|^2 \tag{2.1e} $$

    Source: not in the thesis.
    """
    # The second form keeps its digits where the angle is small.
    distances = _sum_of_squares(directions(u) - directions(x)) / 2
    return np.where(u.any(axis=-1) & x.any(axis=-1), distances, 1.0)


METRICS: dict[str, Metric] = {
    "euclidean": euclidean,
    "manhattan": manhattan,
    "chebyshev": chebyshev,
    "cosine": cosine,
}


def directions(x: Floats) -> Floats:
    """Scale each vector to length 1; a zero vector stays zero."""
    largest = np.abs(x).max(axis=-1, keepdims=True)
    x = x / np.where(largest > 0, largest, 1)
    x /= np.sqrt(_sum_of_squares(x))[..., None].clip(min=1)
    return x


def _differences(marked: Bools, u: Floats, x: Floats) -> Floats:
    """Return the differences of the marked pairs."""
    if np.shape(u) != np.shape(x):
        u, x = np.broadcast_arrays(u, x)
    return u[marked] - x[marked]


def _sum_of_squares(d: Floats) -> Floats:
    total: Floats = np.einsum("...j,...j->...", d, d)
    return total
