"""Call a distance on tables and lists of pairs.

A fast search only names candidates. Their distances always come from here, so all
searches report the same numbers, to the last digit.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Bools, Floats, Ints
from mlbasics.fast.neighbours.blocks import blocks

Candidates: TypeAlias = tuple[Ints, Ints, Ints, Bools | None]
"""What a search yields for a block of queries: `(block, query, point, inside)`.

`block` lists the queries. `query` and `point` list pairs, among which are all the
neighbours of these queries. `inside` may mark pairs that are surely within the radius.
"""


@dataclass(frozen=True)
class Distance:
    """A distance, and what a fast search would like to assume about it.

    Attributes:
        function: ρ(u, x), with the features along the last axis.
        p: The claim that ρ is the Minkowski distance of this order; 0 claims nothing.
        directions: If given, the claim is instead that ρ is half the squared Euclidean
            distance between `directions(u)` and `directions(x)`: the cosine distance.
    """

    function: Callable[[Floats, Floats], Floats]
    p: float = 0
    directions: Callable[[Floats], Floats] | None = None

    @np.errstate(over="ignore")
    def table(self, U: Floats, X: Floats) -> Floats:
        """Return ρ(u, x) for each row u of `U` and each row x of `X`."""
        rho = np.empty((len(U), len(X)))
        for columns in blocks(*X.shape):
            for rows in blocks(len(U), X[columns].size):
                rho[rows, columns] = self.function(U[rows, None], X[None, columns])
        return _checked(rho)

    @np.errstate(over="ignore")
    def pairs(self, U: Floats, X: Floats, query: Ints, point: Ints) -> Floats:
        """Return ρ(U[query], X[point]) for each listed pair."""
        rho = np.empty(len(query))
        for part in blocks(len(query), 2 * X.shape[1]):
            u, x = U.take(query[part], axis=0), X.take(point[part], axis=0)
            rho[part] = self.function(u, x)
        return _checked(rho)

    def coordinates(self, X: Floats, queries: bool) -> Floats:
        """Return the coordinates in which the claim is a Minkowski distance."""
        if self.directions is None:
            return X
        # A zero vector is at a right angle to everything, other zero vectors included.
        zero = ~X.any(axis=1)
        return np.column_stack(
            [self.directions(X), zero & queries, zero & (not queries)]
        )


@np.errstate(over="ignore")
def power_sum(differences: Iterable[NDArray[Any]], p: float) -> NDArray[Any]:
    """Return ρᵖ, or ρ if p is infinite. Each feature's differences are overwritten."""
    join = np.maximum if p == np.inf else np.add
    power = np.square if p == 2 else np.abs
    terms = (power(d, out=d) for d in differences)
    if p not in (1, 2, np.inf):
        terms = (term**p for term in terms)
    total: NDArray[Any] = next(terms)
    for term in terms:
        join(total, term, out=total)
    return total


def kth_smallest(table: NDArray[Any], k: int) -> NDArray[Any]:
    """Return the k-th smallest number of each row, or 0 if that is negative."""
    # Numbers from 0 up are ordered as their bits are, and integers are selected faster.
    bits = table.view(f"i{table.itemsize}")
    short = bits.shape[1] <= 512  # such a row is sorted in the registers
    kth = (np.sort(bits) if short else np.partition(bits, k - 1))[:, k - 1]
    smallest: NDArray[Any] = np.maximum(kth, 0).view(table.dtype)
    return smallest


def _checked(rho: Floats) -> Floats:
    if rho.size and not (rho.min() >= 0 and rho.max() < np.inf):
        raise ValueError(
            "A distance is negative, NaN or too large for float64; check the metric "
            "and the scale of the features."
        )
    return rho
