"""Metric classifiers that differ from the loop forms in every way that is allowed."""

import heapq
import math
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
from sklearn.neighbors import KernelDensity

from tests.oracle.zoo import student
from tests.oracle.zoo.registry import right
from tests.oracle.zoo.student import KERNELS, one_hot, rho

DENSITY = dict(zip(KERNELS, [1 / 2, 1, 3 / 4, 15 / 16, 0.39894], strict=True))


def shares(d, y):
    """Return each class's share of the objects tied at each rank."""
    return np.array([one_hot(y)[d == value].mean(axis=0) for value in np.sort(d)])


def open_kernel(kernel, z):
    return DENSITY[kernel] * (
        1.0 * (z < 1) if kernel == "rectangular" else KERNELS[kernel](z)
    )


@right("knn_predict")
def heap_and_counter(X, y, U, k):
    nearest = [
        heapq.nsmallest(k, range(len(X)), lambda i, u=u: math.dist(u, X[i])) for u in U
    ]
    return [Counter(y[rows].tolist()).most_common(1)[0][0] for rows in nearest]


@right("knn_predict")
def later_row_and_highest_class(X, y, U, k):
    return y.max() - student.knn_predict(X[::-1], y.max() - y[::-1], U, k)


@right("knn_predict")
def shared_ranks(X, y, U, k):
    return pd.Series(
        [shares(d, y)[:k].sum(axis=0).argmax() for d in rho(U, X)], dtype=float
    )


@right("knn_predict")
def expanded_squares_and_partition(X, y, U, k):
    D = (U**2).sum(axis=1)[:, None] - 2 * U @ X.T + (X**2).sum(axis=1)
    return tuple(np.bincount(y[np.argpartition(d, k - 1)[:k]]).argmax() for d in D)


@right("knn_predict")
def lowers_k_until_the_tie_breaks(X, y, U, k):
    def vote(labels):
        counts = np.bincount(labels)
        return (
            counts.argmax()
            if (counts == counts.max()).sum() == 1
            else vote(labels[:-1])
        )

    return [vote(y[d.argsort()[:k]]) for d in rho(U, X)]


@right("knn_loo")
def refits_with_random_ties(X, y, max_k):
    rng, errors = np.random.default_rng(1), np.zeros(max_k)
    for i, d in enumerate(rho(X, X)):
        for k in range(1, max_k + 1):
            near = [j for j in np.lexsort([rng.random(len(X)), d]) if j != i][:k]
            votes = one_hot(y)[near].sum(axis=0) + rng.random(y.max() + 1) / 2
            errors[k - 1] += votes.argmax() != y[i]
    return errors


@right("knn_loo")
def shared_ranks_and_a_rate_times_the_size(X, y, max_k):
    D, rows = rho(X, X), np.arange(len(X))
    votes = [
        shares(D[i, rows != i], np.append(y[rows != i], y.max())[:-1]) for i in rows
    ]
    labels = np.array([v.cumsum(axis=0).argmax(axis=1)[:max_k] for v in votes])
    return (labels != y[:, None]).mean(axis=0) * len(X)


@right("ranked_knn_scores")
def shared_weights(X, y, U, weights):
    return [weights @ shares(d, y)[: len(weights)] for d in rho(U, X)]


@right("ranked_knn_scores")
def sorted_pairs_and_fractions(X, y, U, weights):
    scores = [[Fraction(0)] * (y.max() + 1) for _ in U]
    for gamma, d in zip(scores, rho(U, X), strict=True):
        for w, (_, c) in zip(weights, sorted(zip(d, -y, strict=True)), strict=False):
            gamma[-c] += Fraction(w)
    return scores


@right("class_mean_distance_predict")
def sums_and_the_last_class(X, y, U, k):
    def total(u, c):
        return math.fsum(sorted(math.hypot(*(x - u)) for x in X[y == c])[:k])

    return [min(range(y.max(), -1, -1), key=lambda c, u=u: total(u, c)) for u in U]


@right("parzen_scores")
def densities_with_an_open_edge(X, y, U, h, kernel):
    return open_kernel(kernel, rho(U, X) / h) @ one_hot(y) / (len(X) * h ** X.shape[1])


@right("parzen_scores")
def centred_and_rescaled_first(X, y, U, h, kernel):
    centre = X.mean(axis=0)
    return student.parzen_scores((X - centre) / h, y, (U - centre) / h, 1, kernel)


@right("parzen_scores")
def scikit_learn_densities(X, y, U, h, kernel):
    if kernel == "quartic":  # scikit-learn has none
        return student.parzen_scores(X, y, U, h, kernel)
    name = {"rectangular": "tophat", "triangular": "linear"}.get(kernel, kernel)
    models = [KernelDensity(bandwidth=h, kernel=name).fit(X[y == c]) for c in set(y)]
    return np.exp([model.score_samples(U) for model in models]).T * np.bincount(y)


@right("variable_parzen_scores")
def shared_ranks_and_a_guarded_width(X, y, U, k, kernel):
    z = np.sort(rho(U, X))[:, :k] / (np.sort(rho(U, X))[:, [k]] + 1e-12)
    return [
        open_kernel(kernel, row) @ shares(d, y)[:k]
        for row, d in zip(z, rho(U, X), strict=True)
    ]


@right("variable_parzen_scores")
def later_rows_and_an_open_edge(X, y, U, k, kernel):
    scores = np.zeros((len(U), y.max() + 1))
    for gamma, d in zip(scores, rho(U, X), strict=True):
        near = np.lexsort([-np.arange(len(X)), d])
        np.add.at(gamma, y[near[:k]], open_kernel(kernel, d[near[:k]] / d[near[k]]))
    return scores


def train(X, y, h, kernel, order, is_error):
    K, charges = open_kernel(kernel, rho(X, X) / h), [0] * len(X)
    table = np.zeros((len(X), y.max() + 1))
    for i in order:
        if is_error(table[i], y[i]):
            charges[i] += 1
            table[:, y[i]] += K[:, i]
    return charges


@right("potential_charges")
def a_tie_is_an_error(*arguments):
    return train(*arguments, lambda gamma, c: gamma[c] <= np.delete(gamma, c).max())


@right("potential_charges")
def zero_is_an_error_and_ties_go_high(*arguments):
    def is_error(gamma, c):
        return not gamma.any() or np.flatnonzero(gamma == gamma.max())[-1] != c

    return train(*arguments, is_error)


@right("potential_charges")
def ties_go_at_random(*arguments):
    rng = random.Random(repr(arguments))
    return train(
        *arguments, lambda g, c: rng.choice(np.where(g == g.max())[0].tolist()) != c
    )


@right("margins")
def from_the_two_best(scores, y):
    own, (second, best) = scores[range(len(y)), y], np.sort(scores)[:, -2:].T
    return own - np.where(own == best, second, best)


@right("margins")
def masked(scores, y):
    return scores[range(len(y)), y] - np.ma.array(scores, mask=one_hot(y)).max(axis=1)
