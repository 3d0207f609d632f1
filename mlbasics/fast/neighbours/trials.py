"""Try a formula on a few numbers, to see what a short cut may assume about it.

No short cut goes by a function's name, since a student may have edited the function.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours.measuring import Distance

Weight: TypeAlias = Callable[[Ints, Floats], NDArray[Any]]
"""w(i, u), from `i` and `rho`; of shape (m, k), or (k,) if all queries share it."""


@np.errstate(all="ignore")
def behaves_as_claimed(distance: Distance, X: Floats) -> bool:
    """Try a distance on pairs of rows of `X`: as they are, nearer and farther."""
    if not distance.p:
        return False
    few, X = X[:: len(X) // 8 + 1], np.asfortranarray(X) if X.shape[1] < 8 else X
    x = np.vstack([few, X.min(axis=0), X.max(axis=0), 0 * X[0]])
    other = x[np.arange(len(x)) - 1]
    u = np.vstack([other, *(x + t * (other - x) for t in (0, 1e-4, -1e4))])
    usable = np.flatnonzero(np.isfinite(u).all(axis=1))
    u, x = u[usable], x[usable % len(x)]
    d = np.abs(distance.coordinates(u, True) - distance.coordinates(x, False))
    largest = d.max(axis=1) + 5e-324
    norms = largest * np.linalg.norm(d / largest[:, None], distance.p, axis=1)
    claimed = norms**2 / 2 if distance.directions else norms
    return _close(distance.function(u, x), claimed)


@np.errstate(all="ignore")
def ranks_needed(weight: Weight, k: int, size: int) -> int:
    """Return k if a trial shows that the weight ignores later ranks; else `size`."""
    i = np.arange(1, min(4 * k + 64, size) + 1)
    rho = np.sqrt(i)[None]
    w = np.broadcast_to(weight(i, rho), rho.shape)
    try:
        same = (weight(i[:k], rho[:, :k]) == w[:, :k]).all()
    except IndexError:
        same = False
    return k if same and not w[:, k:].any() else size


def adds_one_vote(
    weights: Sequence[Weight], vote: Callable[[Weight, Floats, Floats], Floats], C: int
) -> bool:
    """Try whether Γ for each k = 1, 2, … is Γ for k − 1 and one more vote."""
    i = np.arange(1, len(weights) + 1)
    rho, Y = np.sqrt(i)[None], (i[:, None] + np.arange(C))[None] % 5 / 4
    w = np.array([weight(i, rho).ravel() for weight in weights])
    nested = (w == w[-1] * (i <= i[:, None])).all()
    return bool(nested and _close(vote(weights[-1], rho, Y), w[-1] @ Y))


@dataclass(frozen=True)
class Shape:
    """What a trial shows about a weight of width h, and so what a search may assume.

    Attributes:
        finite: The weight is 0 beyond h, so farther objects need no measuring.
        flat: It is also constant up to h, so nearer objects need none either.
        sharp: It jumps at h, so there the last digit of a distance matters.
        gaussian: It falls as e^(−cz²) does, so `beyond_nearest` only rescales it.
    """

    finite: bool
    flat: bool
    sharp: bool
    gaussian: bool

    @property
    def reach(self) -> float:
        """The number of widths beyond which the weight is 0 in float64."""
        return 1 if self.finite else 41 if self.gaussian else np.inf

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, weight: Callable[[Floats, float], Floats]) -> Self:
        """Try `weight(rho, h)` for a narrow, a middling and a wide window."""
        z = np.array(
            [0, 0.1, 0.3, 0.6, 0.8, 0.95, 1, 1 + 1e-9, 1.1, 1.5, 2, 4, 10, 1e3]
        )
        w = np.array([np.ravel(weight(z[None] * h, h)) for h in (2**-20, 1.0, 2**20)])
        finite, top = not w[:, z > 1].any(), w[:, :1]
        bell = top * (w[:, z == 1] / top) ** z**2
        return cls(
            finite,
            flat=finite and bool((w[:, z <= 1] == top).all()),
            sharp=finite and bool(w[:, z == 1].any()),
            gaussian=not finite
            and _close(w, bell)
            and bool((w[:, z == 10] < 1e-20 * top).all()),
        )


def _close(found: Floats, expected: Floats) -> bool:
    """Tell whether two arrays agree to eleven digits."""
    near = np.abs(found - expected) <= 1e-11 * np.abs(expected)
    return bool((near | (found == expected)).all())
