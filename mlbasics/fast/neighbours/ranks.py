"""Sort a table of candidates into ranks, with care for equally near objects."""

import numpy as np

from mlbasics.core.arrays import Floats, Ints


def nearest_first(rho: Floats) -> Ints:
    r"""Return the order that sorts each query's row of distances.

    $$ \rho(u, x_u^{(1)}) \le \rho(u, x_u^{(2)}) \le \dots \le \rho(u, x_u^{(\ell)})
    \tag{2.1f} $$

    Source: thesis §2.
    """
    return np.argsort(rho, axis=1)


def shared_ranks(rho: Floats, y: Ints, copies: Ints, C: int) -> Floats:
    r"""Replace the bracket by the class's share of $T_i$, the objects tied at rank i.

    $$ [y_u^{(i)} = y] \;\to\; \frac{|\{x_j \in T_i : y_j = y\}|}{|T_i|} \tag{2.15} $$

    `rho` is sorted. Each of its cells stands for `copies` objects of the class `y`.

    Source: not in the thesis.
    """
    begins = np.ones(rho.shape, dtype=bool)
    begins[:, 1:] = rho[:, 1:] != rho[:, :-1]
    T = np.cumsum(begins) - 1  # a number for each set of tied objects
    sizes = np.bincount(T, copies.ravel())
    members = np.bincount(T * C + y.ravel(), copies.ravel(), len(sizes) * C)
    shares = members.reshape(-1, C) / np.maximum(sizes, 1)[:, None]
    Y: Floats = shares.take(T.reshape(rho.shape), axis=0)
    return Y


def brackets(y: Ints, C: int, copies: Ints | int = 1) -> Floats:
    """Return [y = c] for each class c along a new last axis, times `copies`."""
    Y = np.zeros((*y.shape, C))
    cells = np.arange(0, Y.size, C) + y.ravel()
    Y.ravel()[cells] = np.ravel(copies).astype(np.float64)
    return Y


def sort_table(
    rho: Floats, rows: Ints, copies: Ints, k: int, by_row: bool = False
) -> tuple[Floats, Ints, Ints]:
    """Sort by distance, and ties by row if `by_row`; keep what k ranks can need."""
    order = nearest_first(rho) + np.arange(0, rho.size, rho.shape[1])[:, None]
    rho = rho.take(order)
    if k < rho.shape[1]:
        width = k + np.count_nonzero((rho[:, k:] == rho[:, [k - 1]]).any(axis=0))
        rho, order = rho[:, :width].copy(), order[:, :width]
    if by_row and (tied := np.diff(rho, prepend=-1) == 0).any():
        ties_by_row = np.lexsort([rows.take(order), np.cumsum(~tied, axis=1)])
        order = np.take_along_axis(order, ties_by_row, axis=1)
    return rho, rows.take(order), copies.take(order)


def rank_cells(copies: Ints, k: int) -> Ints:
    """Return for each of k ranks the cell of a sorted table that holds its object."""
    cells = np.arange(copies.size).reshape(copies.shape)
    if (copies[:, :k] == 1).all():
        return cells[:, :k]
    filled = np.diff(np.minimum(np.cumsum(copies, axis=1), k), prepend=0)
    return cells.repeat(filled.ravel()).reshape(len(copies), -1)
