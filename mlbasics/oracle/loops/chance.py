"""The formulas that draw at random."""

from itertools import combinations, permutations
from math import hypot, prod
from random import Random

from mlbasics.oracle.loops import Matrix, Numbers, Vector
from mlbasics.oracle.loops.linear import dot


def determinant(R: Matrix) -> float:
    """Add up the signed products over all permutations."""
    total = 0.0
    for columns in permutations(range(len(R))):
        inversions = sum(a > b for a, b in combinations(columns, 2))
        total += (-1) ** inversions * prod(R[i][j] for i, j in enumerate(columns))
    return total


def random_rotation(n: int, seed: int) -> Matrix:
    """Make Gaussian rows orthonormal one by one; turn one round if they mirror."""
    rng = Random(seed)
    R: Matrix = []
    for _ in range(n):
        v = [rng.gauss(0, 1) for _ in range(n)]
        for row in R:
            v = [v[j] - dot(v, row) * row[j] for j in range(n)]
        R.append([v[j] / hypot(*v) for j in range(n)])
    if determinant(R) < 0:
        R[0] = [-entry for entry in R[0]]
    return R


def classes_in_turn_order(y: Numbers, seed: int) -> Numbers:
    """Take a random object of class 0, then of class 1, and so on round."""
    rng, order = Random(seed), []
    for t in range(len(y)):
        members = [i for i in range(len(y)) if y[i] == t % (max(y) + 1)]
        order.append(rng.choice(members))
    return order


def loss_weighted_order(losses: Vector, seed: int) -> Numbers:
    """Drop a point on the losses laid end to end, and take the object under it."""
    rng, order = Random(seed), []
    for _ in losses:
        point, i = rng.uniform(0, sum(losses)), 0
        while point > sum(losses[: i + 1]):
            i += 1
        order.append(i)
    return order


def shaken_weights(w: Vector, radius: float, seed: int) -> Vector:
    """Move each weight at random, by up to `radius` times the largest of them."""
    rng = Random(seed)
    largest = max(abs(weight) for weight in w)
    return [weight + radius * largest * rng.uniform(-1, 1) for weight in w]
