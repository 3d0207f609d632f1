"""Metric classifiers as students get them wrong."""

import numpy as np

from tests.oracle.zoo import student
from tests.oracle.zoo.registry import wrong
from tests.oracle.zoo.student import KERNELS, one_hot, rho


def vote(labels):
    return np.bincount(labels).argmax()


@wrong("knn_predict", "k + 1")
def one_neighbour_too_many(X, y, U, k):
    return [vote(y[d.argsort()[: k + 1]]) for d in rho(U, X)]


@wrong("knn_predict", "skipped")
def skips_the_nearest_as_in_loo(X, y, U, k):
    return [vote(y[np.roll(d.argsort(), -1)[:k]]) for d in rho(U, X)]


@wrong("knn_predict", "Manhattan")
def root_inside_the_sum(X, y, U, k):
    return [vote(y[np.sqrt((X - u) ** 2).sum(axis=1).argsort()[:k]]) for u in U]


@wrong("knn_predict")
def distances_as_keys_of_a_dict(X, y, U, k):
    tables = [dict(zip(d, y, strict=True)) for d in rho(U, X)]
    return [vote([table[d] for d in sorted(table)[:k]]) for table in tables]


@wrong("knn_predict")
def finds_rows_by_list_index(X, y, U, k):
    return [vote([y[d.index(v)] for v in sorted(d)[:k]]) for d in rho(U, X).tolist()]


@wrong("knn_predict")
def place_of_the_label_not_the_label(X, y, U, k):
    return [
        np.unique(y[d.argsort()[:k]], return_counts=True)[1].argmax() for d in rho(U, X)
    ]


@wrong("knn_predict")
def median_label(X, y, U, k):
    return [np.sort(y[d.argsort()[:k]])[k // 2] for d in rho(U, X)]


@wrong("knn_predict")
def standardises_unasked(X, y, U, k):
    s = X.std(axis=0) + 1e-12
    return student.knn_predict(X / s, y, U / s, k)


@wrong("knn_predict", "more than k")
def all_within_the_kth_distance(X, y, U, k):
    return [vote(y[d <= np.sort(d)[k - 1]]) for d in rho(U, X)]


@wrong("knn_predict")
def makes_k_odd(X, y, U, k):
    return student.knn_predict(X, y, U, k - 1 + k % 2)


@wrong("knn_predict")
def partition_that_fails_when_k_is_the_size(X, y, U, k):
    return [vote(y[np.argpartition(d, k)[:k]]) for d in rho(U, X)]


@wrong("knn_loo", "votes for itself")
def tests_on_the_training_sample(X, y, max_k):
    return [np.sum(student.knn_predict(X, y, X, k + 1) != y) for k in range(max_k)]


@wrong("knn_loo")
def drops_the_first_column(X, y, max_k):
    votes = one_hot(y)[rho(X, X).argsort(axis=1, kind="stable")[:, 1 : max_k + 1]]
    return (votes.cumsum(axis=1).argmax(axis=2) != y[:, None]).sum(axis=0)


@wrong("knn_loo")
def drops_every_zero_distance(X, y, max_k):
    near = np.where(rho(X, X) == 0, np.inf, rho(X, X)).argsort(axis=1)[:, :max_k]
    return (one_hot(y)[near].cumsum(axis=1).argmax(axis=2) != y[:, None]).sum(axis=0)


@wrong("knn_loo")
def stops_before_max_k(X, y, max_k):
    return student.knn_loo(X, y, max_k)[:-1]


@wrong("knn_loo", "label stays")
def forgets_to_delete_the_label(X, y, max_k):
    def predict(i, k):
        return vote(y[rho(X[[i]], np.delete(X, i, 0))[0].argsort(kind="stable")[:k]])

    return [sum(predict(i, k + 1) != y[i] for i in range(len(X))) for k in range(max_k)]


@wrong("ranked_knn_scores")
def order_taken_for_rank(X, y, U, weights):
    return np.pad(weights, (0, len(X)))[rho(U, X).argsort(axis=1)] @ one_hot(y)


@wrong("ranked_knn_scores", "last weight, as with")
def fancy_index_adds_once(X, y, U, weights):
    scores = np.zeros((len(U), y.max() + 1))
    for gamma, d in zip(scores, rho(U, X), strict=True):
        gamma[y[d.argsort()[: len(weights)]]] += weights
    return scores


@wrong("ranked_knn_scores")
def weights_on_an_unsorted_partition(X, y, U, weights):
    near = np.sort(rho(U, X).argsort(axis=1)[:, : len(weights)])
    return weights @ one_hot(y)[near]


@wrong("ranked_knn_scores")
def integer_scores(X, y, U, weights):
    return student.ranked_knn_scores(X, y, U, weights).astype(int)


@wrong("ranked_knn_scores")
def tied_objects_all_take_the_best_rank(X, y, U, weights):
    ranks = [np.searchsorted(np.sort(d), d) for d in rho(U, X)]
    return np.pad(weights, (0, len(X)))[ranks] @ one_hot(y)


@wrong("class_mean_distance_predict", "square root")
def mean_of_squares(X, y, U, k):
    return np.argmin(
        [np.sort(rho(U, X[y == c]) ** 2)[:, :k].mean(1) for c in set(y)], 0
    )


@wrong("class_mean_distance_predict")
def distance_to_the_mean_of_the_nearest(X, y, U, k):
    def gap(u, own):
        return np.linalg.norm(own[rho(u[None], own)[0].argsort()[:k]].mean(axis=0) - u)

    return [np.argmin([gap(u, X[y == c]) for c in set(y)]) for u in U]


@wrong("class_mean_distance_predict")
def median_distance(X, y, U, k):
    return np.argmin(
        [np.median(np.sort(rho(U, X[y == c]))[:, :k], 1) for c in set(y)], 0
    )


def with_kernel(name, K):
    def parzen_scores(X, y, U, h, kernel):
        return (KERNELS | {name: K})[kernel](rho(U, X) / h) @ one_hot(y)

    return parzen_scores


@wrong("parzen_scores", "without the half")
def gaussian_without_the_half(*arguments):
    return with_kernel("gaussian", lambda z: np.exp(-(z**2)))(*arguments)


@wrong("parzen_scores", "quartic kernel is not 0")
def clips_after_squaring(*arguments):
    return with_kernel("quartic", lambda z: np.maximum((1 - z**2) ** 2, 0))(*arguments)


@wrong("parzen_scores")
def gaussian_cut_at_three_widths(*arguments):
    return with_kernel("gaussian", lambda z: np.exp(-(z**2) / 2) * (z <= 3))(*arguments)


@wrong("parzen_scores")
def rectangle_of_half_the_width(*arguments):
    return with_kernel("rectangular", lambda z: 1.0 * (z <= 0.5))(*arguments)


@wrong("parzen_scores", "mean over its class")
def class_densities(X, y, U, h, kernel):
    return student.parzen_scores(X, y, U, h, kernel) / np.bincount(y)


@wrong("parzen_scores")
def product_of_kernels(X, y, U, h, kernel):
    return KERNELS[kernel](np.abs(U[:, None] - X) / h).prod(axis=2) @ one_hot(y)


@wrong("parzen_scores")
def nearest_neighbour_in_an_empty_window(X, y, U, h, kernel):
    scores = student.parzen_scores(X, y, U, h, kernel)
    nearest = one_hot(y)[rho(U, X).argmin(axis=1)]
    return np.where(scores.any(axis=1, keepdims=True), scores, nearest)


@wrong("variable_parzen_scores", "not k + 1")
def width_of_neighbour_k(X, y, U, k, kernel):
    near, D = rho(U, X).argsort(axis=1, kind="stable")[:, :k], np.sort(rho(U, X))
    w = KERNELS[kernel](D[:, :k] / np.maximum(D[:, [k - 1]], 1e-9))
    return np.einsum("mk,mkc->mc", w, one_hot(y)[near])


@wrong("variable_parzen_scores", "all objects")
def sum_over_all_objects(X, y, U, k, kernel):
    return student.parzen_scores(X, y, U, np.sort(rho(U, X))[:, [k]], kernel)


@wrong("variable_parzen_scores", "tie with")
def strictly_inside_the_window(X, y, U, k, kernel):
    z = rho(U, X) / np.sort(rho(U, X))[:, [k]]
    return (KERNELS[kernel](z) * (z < 1)) @ one_hot(y)


@wrong("variable_parzen_scores", "divided by the width")
def density_for_each_query(X, y, U, k, kernel):
    h = np.sort(rho(U, X))[:, [k]]
    return student.variable_parzen_scores(X, y, U, k, kernel) / h


def train(K, y, order, is_error=lambda gamma, c: gamma.argmax() != c, start=0.0):
    charges = np.full(len(y), start)
    for i in order:
        charges[i] += is_error((K[i] * charges) @ one_hot(y), y[i])
    return charges


@wrong("potential_charges")
def width_of_the_query(X, y, h, kernel, order):
    return train(KERNELS[kernel](rho(X, X) / h[:, None]), y, order)


@wrong("potential_charges", "no charge is ever made")
def only_a_negative_margin_is_an_error(X, y, h, kernel, order):
    return train(KERNELS[kernel](rho(X, X) / h), y, order, lambda g, c: g[c] < g.max())


@wrong("potential_charges")
def leaves_the_object_out(X, y, h, kernel, order):
    return train(KERNELS[kernel](rho(X, X) / h) - np.eye(len(X)), y, order)


@wrong("potential_charges")
def charges_from_one(X, y, h, kernel, order):
    return train(KERNELS[kernel](rho(X, X) / h), y, order, start=1.0)


@wrong("potential_charges")
def each_object_once(X, y, h, kernel, order):
    return student.potential_charges(X, y, h, kernel, dict.fromkeys(order))


@wrong("potential_charges")
def must_beat_all_rivals_together(X, y, h, kernel, order):
    K = KERNELS[kernel](rho(X, X) / h)
    return train(K, y, order, lambda gamma, c: 2 * gamma[c] <= gamma.sum())


@wrong("margins", "replaced by 0")
def zeroes_the_own_score(scores, y):
    return scores[range(len(y)), y] - (scores * (1 - one_hot(y))).max(axis=1)


@wrong("margins", "second-best")
def second_best_as_rival(scores, y):
    return scores[range(len(y)), y] - np.sort(scores)[:, -2]


@wrong("margins")
def overwrites_the_scores(scores, y):
    own = scores[range(len(y)), y]
    scores[range(len(y)), y] = -np.inf
    return own - scores.max(axis=1)


@wrong("margins")
def two_classes_only(scores, y):
    return (scores[:, 1] - scores[:, 0]) * (2 * y - 1)
