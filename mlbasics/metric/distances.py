"""Distances between objects.

Each takes the features along the last axis and broadcasts over the others, so one
call measures two vectors, a list of pairs or a whole table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.core.parameters import check_number, resolve
from mlbasics.fast.neighbours.measuring import Distance
from mlbasics.metric.checks import for_arrays

Metric: TypeAlias = Callable[[Floats, Floats], Floats]


def euclidean(u: Floats, x: Floats) -> Floats:
    r"""Measure along the straight line.

    $$ \rho(u, x) = \sqrt{\sum_{j=1}^{n} (u_j - x_j)^2} \tag{2.1a} $$

    Source: not in the thesis, whose §2 allows any distance.
    """
    d = u - x
    rho: Floats = np.sqrt(np.einsum("...j,...j->...", d, d))  # the sum of d_j · d_j
    return rho


def manhattan(u: Floats, x: Floats) -> Floats:
    r"""Add up the differences in all features.

    $$ \rho(u, x) = \sum_{j=1}^{n} |u_j - x_j| \tag{2.1b} $$

    Source: not in the thesis.
    """
    rho: Floats = np.abs(u - x).sum(axis=-1)
    return rho


def minkowski(u: Floats, x: Floats, p: float) -> Floats:
    r"""Generalise Manhattan distance (p = 1) and Euclidean distance (p = 2).

    $$ \rho(u, x) = \left(\sum_{j=1}^{n} |u_j - x_j|^p\right)^{1/p} \tag{2.1c} $$

    Source: not in the thesis.
    """
    rho: Floats = (np.abs(u - x) ** p).sum(axis=-1) ** (1 / p)
    return rho


def chebyshev(u: Floats, x: Floats) -> Floats:
    r"""Take the greatest difference in any feature.

    $$ \rho(u, x) = \max_j |u_j - x_j| \tag{2.1d} $$

    Source: not in the thesis.
    """
    rho: Floats = np.abs(u - x).max(axis=-1)
    return rho


def cosine(u: Floats, x: Floats) -> Floats:
    r"""Compare directions and ignore lengths. A zero vector is at 1 from everything.

    $$ \rho(u, x) = 1 - \frac{\langle u, x \rangle}{\|u\| \, \|x\|}
    = \frac{1}{2} \left\| \frac{u}{\|u\|} - \frac{x}{\|x\|} \right\|^2 \tag{2.1e} $$

    Source: not in the thesis.
    """
    d = directions(u) - directions(x)  # the second form keeps a small angle's digits
    rho = np.einsum("...j,...j->...", d, d) / 2
    return np.where(u.any(axis=-1) & x.any(axis=-1), rho, 1.0)


def directions(x: Floats) -> Floats:
    """Scale each vector to length 1; a zero vector stays zero."""
    largest = np.abs(x).max(axis=-1, keepdims=True)
    x = x / np.where(largest > 0, largest, 1)  # now no square overflows
    x /= np.sqrt(np.einsum("...j,...j->...", x, x))[..., None].clip(min=1)
    return x


@dataclass(frozen=True)
class Minkowski:
    """The Minkowski distance [@2.1c] of order `p`, as a value for `metric`."""

    p: float

    def __post_init__(self) -> None:
        check_number("p", self.p)

    def __call__(self, u: Floats, x: Floats) -> Floats:
        return in_range(partial(minkowski, p=self.p), self.p, u, x)


@np.errstate(over="ignore", invalid="ignore")
def in_range(metric: Metric, p: float, u: Floats, x: Floats) -> Floats:
    """Measure, and do so again in a better unit where p-th powers leave float64."""
    rho, least = np.asarray(metric(u, x), dtype=np.float64), 2.0 ** (-900 / p)
    suspect = (rho <= least) | (rho == np.inf)
    if suspect.any():
        u, x = (u, x) if np.shape(u) == np.shape(x) else np.broadcast_arrays(u, x)
        if (d := u[suspect] - x[suspect]).any():
            largest = np.abs(d).max(axis=-1)
            lost = (largest <= least) | (largest * least >= 1)
            # A power of two changes no digit, but only moderate p can afford its slack.
            unit = np.ldexp(0.5, np.frexp(largest)[1]) if p < 500 else largest + 5e-324
            again = unit * metric(d / unit[:, None], np.zeros_like(d))
            rho[suspect] = np.where(lost & (largest > 0), again, rho[suspect])
    return rho[()]


def resolve_metric(metric: str | Metric, X: Floats) -> Distance:
    """Return the distance that the parameter `metric` stands for on the sample `X`.

    Each distance of this module comes with a claim about its kind. A fast search tests
    the claim first, so a formula that has been edited gets the plain search.
    """
    named: dict[str, Metric] = {
        "euclidean": euclidean,
        "manhattan": manhattan,
        "chebyshev": chebyshev,
        "cosine": cosine,
    }
    rho = resolve("metric", metric, named, "Minkowski(p) or a function of u and x")
    if isinstance(rho, Minkowski):
        return Distance(rho, rho.p)
    if rho is euclidean:
        return Distance(partial(in_range, rho, 2), p=2)
    if rho is cosine:
        return Distance(rho, p=2, directions=directions)
    if rho is manhattan or rho is chebyshev:
        return Distance(rho, p=1 if rho is manhattan else np.inf)
    # Try the user's own function on a table of 2 × 3 pairs.
    u, x = X.take([0, -1], axis=0), X.take([0, len(X) // 2, -1], axis=0)
    if np.ndim(rho(u[0], x[1])):
        raise ValueError("metric must return one number for two objects.")
    return Distance(for_arrays(rho, "(n),(n)->()", u[:, None], x[None]))
