"""All Euclidean distances of a block at once, for kernels that never reach zero.

Nothing can be screened out there. The square is expanded as in the screen, but in
float64, and the entries in which it cancels are measured again.
"""

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.search.distances import euclidean
from mlbasics.search.frame import Frame
from mlbasics.search.plain import distance_table, measure


class ProductTable:
    """Training points, ready for one matrix product with a block of queries."""

    def __init__(self, points: Floats) -> None:
        self.points, self.frame = points, Frame.around(points)
        x = self.frame.place(points)
        norms = np.einsum("ij,ij->i", x, x)
        self.columns = np.vstack([-2 * x.T, np.ones(len(x)), norms])

    def table(self, U: Floats, exact: float) -> Floats:
        """Return ρ to about 13 digits; to the last digit where it is within `exact`."""
        u = self.frame.place(U)
        if not np.abs(u).max() < 2.0**400:
            return distance_table(euclidean, U, self.points)
        norms = np.einsum("ij,ij->i", u, u)
        table: Floats = np.column_stack([u, norms, np.ones(len(u))]) @ self.columns
        # The error is a few roundings of ρ² + ‖u‖², so it is small beside ρ² unless ρ
        # is far less than ‖u‖. The nearest points decide most, so they are exact too.
        least = min(exact * self.frame.scale, 2.0**500) ** 2 + 2.0**-900
        limit = np.maximum(np.maximum(norms / 64, least), table.min(axis=1))
        again = np.flatnonzero(table <= limit[:, None] * (1 + 1e-9))
        table.put(again, 0)
        np.sqrt(table, out=table)
        table /= self.frame.scale
        query, point = np.divmod(again, len(self.points))
        table.put(again, measure(euclidean, U, self.points, query, point))
        return table
