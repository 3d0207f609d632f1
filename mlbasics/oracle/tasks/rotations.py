"""A rotation drawn uniformly."""

from collections.abc import Iterator
from random import Random

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle.answers import show
from mlbasics.oracle.loops import chance
from mlbasics.oracle.task import Arguments, Objection, Values
from mlbasics.oracle.tasks.chance import chance_task, first_seed, stray_mean

DRAWS = {2: 1800, 3: 1000, 4: 200, 5: 100}


def _not_uniform(
    arguments: Arguments, draws: Floats, tolerance: float
) -> Iterator[Objection]:
    n, seed = arguments.values()
    products = draws @ draws.transpose(0, 2, 1)
    for i in np.flatnonzero(abs(products - np.eye(n)).max((1, 2)) > 10 * tolerance):
        returned = f"R @ R.T = {show(products[i].round(6))} for seed {seed + i}"
        yield Objection("R @ R.T = the identity", returned)
    for i in np.flatnonzero(np.linalg.det(draws) < 0):
        mistake = "a reflection is left as it is, or all n columns are negated"
        yield Objection("the determinant +1", f"−1 for seed {seed + i}", mistake)
    different = len(np.unique(draws.reshape(len(draws), -1), axis=0))
    if different < 0.9 * len(draws):
        yield Objection(f"{len(draws)} different rotations", f"{different} only")

    # Each column is uniform on the sphere, which fixes the moments of the entries.
    fourth = 3 / (n * (n + 2))
    for i, j in np.ndindex(n, n):
        one_sign = i == j == 0 and np.all(draws[:, 0, 0] <= 0)
        mistake = "the signs of the columns are as QR left them" * bool(one_sign)
        yield from stray_mean(f"R[{i}, {j}]", draws[:, i, j], 0, n**-0.5, mistake)
    for i, j in np.ndindex(n, n):
        deviation = np.sqrt(fourth - 1 / n**2)
        yield from stray_mean(f"R[{i}, {j}]²", draws[:, i, j] ** 2, 1 / n, deviation)
    trace = np.trace(draws, axis1=1, axis2=2)
    square = 2 if n == 2 else 1
    yield from stray_mean("the trace", trace, 0, np.sqrt(square))
    if len(draws) >= 1000:
        yield from stray_mean("the squared trace", trace**2, square, np.sqrt(2))
        powers = np.mean(draws**4, axis=(1, 2))
        mistake = "diagonals are favoured, as by numbers that are uniform, not Gaussian"
        mistake *= bool(powers.mean() < fourth)
        what = "an entry's fourth power"
        yield from stray_mean(what, powers, fourth, powers.std(), mistake)


@chance_task(
    chance.random_rotation,
    count=len(DRAWS),
    draws=lambda arguments: DRAWS[arguments["n"]],
    objections=_not_uniform,
)
def random_rotation(rng: Random, number: int) -> Values:
    """Draw a rotation so that all rotations are equally likely.

    factor a Gaussian matrix as QR; multiply each column of Q by the sign of R's
        diagonal entry; if the determinant is −1, negate one column
    In the book: 5.1, page rotations/uniform.
    n: the dimension, at least 2
    Returns the rotation, of shape (n, n).
    Also right: any other way to draw uniformly.
    """
    return (list(DRAWS)[number], first_seed(rng, number))
