"""The formulas as plain loops, and samples with many ties, for expected values."""

import math

import numpy as np

KERNELS = {
    "rectangular": lambda z: float(z <= 1),
    "triangular": lambda z: max(1 - z, 0),
    "epanechnikov": lambda z: max(1 - z * z, 0),
    "quartic": lambda z: max(1 - z * z, 0) ** 2,
    "gaussian": lambda z: math.exp(-z * z / 2),
}


def distance(u, x):
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(u, x, strict=True)))


def gamma(X, y, U, weight, ties="share"):
    """Γ for `weight(i, distances)`, with the rank i counted from 1."""
    scores = np.zeros((len(U), 3))
    for row, u in enumerate(U.tolist()):
        rho = [distance(u, x) for x in X.tolist()]
        order = sorted(range(len(X)), key=rho.__getitem__)
        ranked = [rho[j] for j in order]
        for i, j in enumerate(order, start=1):
            tied = [t for t in order if rho[t] == rho[j]] if ties == "share" else [j]
            for t in tied:
                scores[row, y[t]] += weight(i, ranked) / len(tied)
    return scores


def tied_sample(seed, size=30, n=2, values=4):
    """Whole numbers in three classes: full of repeats and equal distances."""
    rng = np.random.default_rng(seed)
    X, U = (rng.integers(0, values, (m, n)).astype(float) for m in (size, 15))
    return X, rng.permutation(np.arange(size) % 3), U


def refit_errors(model, X, y):
    """Count leave-one-out errors by really fitting without each object."""
    return sum(
        model.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0] != y[i]
        for i in range(len(y))
    )


def column(*values):
    return np.array(values)[:, None]
