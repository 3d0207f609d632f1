"""All squared Euclidean distances of a block by one matrix product, and their error."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats
from mlbasics.fast.neighbours.blocks import blocks

TILE = 450_000
"""OpenBLAS starts no threads of its own for a product of this many multiplications."""

WIDE = 128
"""With more features than this, tiles would be slow: BLAS's threads do the work."""


def expanded_squares(
    points: NDArray[Any], queries: NDArray[Any], out: Any = None
) -> NDArray[Any]:
    r"""Expand the square, so that one matrix product gives it for all pairs.

    $$ s(u, x) = \|u\|^2 - 2 \langle u, x \rangle + \|x\|^2
    = \bigl\langle (x,\ 1,\ \|x\|^2),\ (-2u,\ \|u\|^2,\ 1) \bigr\rangle \tag{7.2} $$

    Source: not in the thesis.
    """
    s: NDArray[Any] = np.matmul(points, queries.T, out=out)
    return s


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


class Centred:
    """A centre, and a power of two that brings the training points within ±1 of it.

    The centre is by default the median of a few points.
    """

    def __init__(self, points: Floats, centre: Floats | None = None) -> None:
        few = np.sort(points[:: len(points) // 64 + 1], axis=0)
        self.points, self.centre = (
            points,
            few[len(few) // 2] if centre is None else centre,
        )
        # Halves, since the difference of two float64 numbers can overflow.
        reach = max(
            np.abs(points[block] / 2 - self.centre / 2).max()
            for block in blocks(*points.shape)
        )
        self.scale = 2.0 ** -max(int(np.frexp(reach)[1]) + 1, -1000)

    @np.errstate(over="ignore")
    def place(self, X: Floats) -> Floats:
        """Return the coordinates of the rows of `X`; too remote a row gets infinity."""
        placed = X - self.centre
        placed *= self.scale
        return placed


class Products(Centred):
    """Training points as the rows (x, 1, ‖x‖²), in float32 or float64."""

    def __init__(
        self, points: Floats, dtype: type, centre: Floats | None = None, pad: int = 1
    ) -> None:
        super().__init__(points, centre)
        count, n = points.shape
        shape = count + -count % pad, n + 2
        self.rows: NDArray[Any] = np.zeros(shape, dtype, "C" if pad > 1 else "F")
        self.rows[count:, -1] = 2.0**120  # no limit reaches a row that only pads
        for block in blocks(count, n):
            x, rows = self.place(points[block]), self.rows[:count][block]
            rows[:, :-2], rows[:, -2], rows[:, -1] = x, 1, np.einsum("ij,ij->i", x, x)

    @np.errstate(over="ignore")
    def squares(self, U: Floats, out: NDArray[Any]) -> Floats:
        """Write s(u, x) into `out`, of shape (rows, m), and return each ‖u‖².

        A query too remote for float32 gets ‖u‖² = ∞, and squares that mean nothing.
        """
        u, (count, width) = self.place(U), self.rows.shape
        norms: Floats = np.einsum("ij,ij->i", u, u)
        queries = np.empty((len(u), width), dtype=self.rows.dtype, order="F")
        queries[:, :-2], queries[:, -2], queries[:, -1] = -2 * u, norms, 1
        if (remote := norms > 2.0**80).any():
            queries[remote, :-1], norms[remote] = 0, np.inf
        # Tile by tile, so that BLAS adds no threads to ours.
        tile = count if U.shape[1] > WIDE else max(TILE // queries.size // 8 * 8, 8)
        whole = count // tile * tile
        if whole:
            tiles = self.rows[:whole].reshape(-1, tile, width)
            expanded_squares(tiles, queries, out[:whole].reshape(-1, tile, len(u)))
        expanded_squares(self.rows[whole:], queries, out[whole:])
        return norms
