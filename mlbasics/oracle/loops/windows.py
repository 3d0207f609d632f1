"""Classifiers that weigh objects by a kernel of the distance."""

from math import dist, exp

from mlbasics.oracle.loops import Matrix, Numbers, Vector


def K(kernel: str, z: float) -> float:
    """Return the named kernel at z ≥ 0, scaled so that K(0) = 1."""
    return {
        "rectangular": float(z <= 1),
        "triangular": max(1 - z, 0),
        "epanechnikov": max(1 - z * z, 0),
        "quartic": max(1 - z * z, 0) ** 2,
        "gaussian": exp(-z * z / 2),
    }[kernel]


def parzen_scores(X: Matrix, y: Numbers, U: Matrix, h: float, kernel: str) -> Matrix:
    """Add up the kernel over the objects of each class."""
    scores = []
    for u in U:
        gamma = [0.0] * (max(y) + 1)
        for i in range(len(X)):
            gamma[y[i]] += K(kernel, dist(u, X[i]) / h)
        scores.append(gamma)
    return scores


def variable_parzen_scores(
    X: Matrix, y: Numbers, U: Matrix, k: int, kernel: str
) -> Matrix:
    """Let the window reach to neighbour k + 1, and add up the k before it."""
    scores = []
    for u in U:
        near = sorted(range(len(X)), key=lambda i: dist(u, X[i]))
        h = dist(u, X[near[k]])
        gamma = [0.0] * (max(y) + 1)
        for i in near[:k]:
            gamma[y[i]] += K(kernel, dist(u, X[i]) / h)
        scores.append(gamma)
    return scores


def charged_scores(
    X: Matrix, y: Numbers, U: Matrix, charges: Vector, h: Vector, kernel: str
) -> Matrix:
    """Add up the potentials of each class's charges."""
    scores = []
    for u in U:
        gamma = [0.0] * (max(y) + 1)
        for j in range(len(X)):
            z = dist(u, X[j]) / h[j]
            gamma[y[j]] += charges[j] * K(kernel, z)
        scores.append(gamma)
    return scores


def potential_charges(
    X: Matrix, y: Numbers, h: Vector, kernel: str, order: Numbers
) -> Vector:
    """Charge each presented object whose own class does not lead."""
    charges = [0.0] * len(X)
    for i in order:
        [gamma] = charged_scores(X, y, [X[i]], charges, h, kernel)
        own = gamma.pop(y[i])
        if own <= max(gamma):
            charges[i] += 1
    return charges
