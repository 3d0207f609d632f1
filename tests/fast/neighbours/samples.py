"""Samples that are awkward for a neighbour search, each as (points, queries)."""

import numpy as np


def normal(rng, size, n):
    return rng.normal(size=(size, n))


def lattice(rng, size, n):
    return rng.integers(0, 3, (size, n)).astype(float)


def decimals(rng, size, n):
    return rng.integers(0, 12, (size, n)) / 10


def sparse(rng, size, n):
    return rng.exponential(size=(size, n)) * (rng.random((size, n)) < 0.15)


def offset(rng, size, n):
    return 8e11 + rng.integers(0, 40, (size, n))


def huge_column(rng, size, n):
    X = rng.normal(size=(size, n))
    X[:, 0] = rng.choice([0, 2.0**20, 2.0**40, 3e15], size)
    return X


def heavy_tails(rng, size, n):
    return rng.standard_cauchy((size, n)) ** 3


def vast(rng, size, n):
    return 1e200 * rng.normal(size=(size, n))


def minute(rng, size, n):
    return 1e-200 * rng.normal(size=(size, n))


def every_scale(rng, size, n):
    return rng.normal(size=(size, n)) * 10.0 ** rng.choice(
        [-250, -30, 0, 250], (size, 1)
    )


def remote_queries(rng, size, n):
    X = rng.normal(size=(size, n))
    X[:40] *= 10.0 ** rng.choice([3, 9, 30, 200], (40, 1))
    return X


def one_place(rng, size, n):
    return np.full((size, n), 0.1)


KINDS = [
    normal,
    lattice,
    decimals,
    sparse,
    offset,
    huge_column,
    heavy_tails,
    vast,
    minute,
    every_scale,
    remote_queries,
    one_place,
]


def sample(kind, n, size=700, queries=90, seed=0):
    X = kind(np.random.default_rng(seed), size + queries, n)
    return X[queries:], X[:queries]
