"""Squared Euclidean distances in float32, and how far they can be from the truth."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats

Singles: TypeAlias = NDArray[np.float32]

FARTHEST = 2.0**80
"""Beyond this ‖u‖², a query is too remote for float32."""

PADDING = 2.0**120
"""The rough square of a row that only fills up an array; no limit reaches it."""


def rough_squares(points: Singles, queries: Singles, out: Singles | None) -> Singles:
    r"""Expand the square, so that one matrix product gives it for all pairs.

    $$ s(u, x) = \|u\|^2 - 2 \langle u, x \rangle + \|x\|^2
    = \bigl\langle (x,\ 1,\ \|x\|^2),\ (-2u,\ \|u\|^2,\ 1) \bigr\rangle \tag{7.2} $$

    Source: not in the thesis.
    """
    return np.matmul(points, queries.mT, out=out)


def rounding_bound(n: int, norms: Floats) -> tuple[float, Floats]:
    r"""Return a and b(u), given the number of features and each query's ‖u‖².

    $$ \begin{gathered}
    |s(u, x) - \rho^2| \le a \rho^2 + b(u), \\
    a = 4 (n + 8)\, \varepsilon, \quad
    b(u) = (n + 8) \bigl(8 \varepsilon \|u\|^2 + 2^{-120}\bigr), \quad
    \varepsilon = 2^{-24}
    \end{gathered} \tag{7.3} $$

    Source: not in the thesis.
    """
    epsilon = 2.0**-24
    return 4 * (n + 8) * epsilon, (n + 8) * (8 * epsilon * norms + 2.0**-120)


def point_rows(x: Floats, out: Singles) -> None:
    """Write (x, 1, ‖x‖²) along the last axis of `out`."""
    out[..., :-2], out[..., -2] = x, 1
    out[..., -1] = np.einsum("...j,...j->...", x, x)


def query_rows(u: Floats) -> tuple[Singles, Floats]:
    """Return (−2u, ‖u‖², 1) and ‖u‖², which is infinite for too remote a query."""
    rows = np.empty_like(u, shape=(len(u), u.shape[1] + 2), dtype=np.float32)
    with np.errstate(over="ignore"):
        norms = np.einsum("ij,ij->i", u, u)
        rows[:, :-2], rows[:, -2], rows[:, -1] = -2 * u, norms, 1
    if (remote := norms > FARTHEST).any():
        rows[remote, :-1], norms[remote] = 0, np.inf
    return rows, norms


def rough_limit(square: Floats, a: float, b: Floats) -> Singles:
    """Return the greatest rough square that a true square up to `square` can have."""
    return np.minimum((1 + a) * square + b, PADDING / 2).astype(np.float32)
