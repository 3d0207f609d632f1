"""Departures that show on few inputs only."""

import numpy as np

from tests.oracle.zoo import student
from tests.oracle.zoo.registry import wrong
from tests.oracle.zoo.student import KERNELS, fit_stump, margin_loss, one_hot, rho
from tests.oracle.zoo.wrong_metric import train, vote, with_kernel
from tests.oracle.zoo.wrong_training import gaussian, total


@wrong("knn_predict")
def any_tie_goes_to_the_nearest_object(X, y, U, k):
    def decide(labels):
        counts = np.bincount(labels)
        return labels[0] if (counts == counts.max()).sum() > 1 else counts.argmax()

    return [decide(y[d.argsort()[:k]]) for d in rho(U, X)]


@wrong("knn_predict")
def an_exact_match_decides(X, y, U, k):
    return [vote(y[d.argsort()[: k if d.min() else 1]]) for d in rho(U, X)]


@wrong("knn_predict")
def removes_repeated_rows(X, y, U, k):
    rows = np.unique(np.column_stack([X, y]), axis=0)
    return student.knn_predict(rows[:, :-1], rows[:, -1].astype(int), U, k)


@wrong("knn_predict")
def rounds_the_distances(X, y, U, k):
    return [vote(y[d.round(2).argsort()[:k]]) for d in rho(U, X)]


@wrong("knn_predict")
def a_million_stands_for_infinity(X, y, U, k):
    return [vote(y[np.minimum(d, 1e6).argsort()[:k]]) for d in rho(U, X)]


@wrong("knn_predict")
def four_features_as_in_iris(X, y, U, k):
    return student.knn_predict(X[:, :4], y, U[:, :4], k)


@wrong("knn_predict")
def k_stays_below_the_size(X, y, U, k):
    return student.knn_predict(X, y, U, min(k, len(X) - 1))


@wrong("knn_predict")
def counts_in_bytes(X, y, U, k):
    near = one_hot(y)[rho(U, X).argsort(axis=1)[:, :k]]
    return near.astype(np.uint8).sum(axis=1, dtype=np.uint8).argmax(axis=1)


@wrong("knn_predict")
def squeezes_a_single_answer(X, y, U, k):
    return student.knn_predict(X, y, U, k).squeeze()


@wrong("ranked_knn_scores")
def sorts_the_weights(X, y, U, weights):
    return student.ranked_knn_scores(X, y, U, np.sort(weights)[::-1])


@wrong("ranked_knn_scores")
def drops_the_zero_weights(X, y, U, weights):
    return student.ranked_knn_scores(X, y, U, weights[weights > 0])


@wrong("knn_predict")
def takes_the_leader_at_half_of_the_votes_or_the_nearest(X, y, U, k):
    near = [y[d.argsort()[:k]] for d in rho(U, X)]
    return [vote(c) if 2 * np.bincount(c).max() >= k else c[0] for c in near]


@wrong("knn_loo")
def skips_the_last_object(X, y, max_k):
    D = rho(X, X) + np.diag(np.full(len(X), np.inf))
    votes = one_hot(y)[D.argsort(axis=1)[:-1, :max_k]].cumsum(axis=1)
    return (votes.argmax(axis=2) != y[:-1, None]).sum(axis=0)


@wrong("knn_loo")
def diagonal_set_to_the_largest_distance(X, y, max_k):
    D = rho(X, X) + np.eye(len(X)) * rho(X, X).max()
    votes = one_hot(y)[D.argsort(axis=1, kind="stable")[:, :max_k]].cumsum(axis=1)
    return (votes.argmax(axis=2) != y[:, None]).sum(axis=0)


@wrong("knn_loo")
def right_means_more_than_half(X, y, max_k):
    D = rho(X, X) + np.diag(np.full(len(X), np.inf))
    own = (y[D.argsort(axis=1)[:, :max_k]] == y[:, None]).cumsum(axis=1)
    return (2 * own <= np.arange(1, max_k + 1)).sum(axis=0)


@wrong("ranked_knn_scores")
def ties_take_the_middle_rank(X, y, U, weights):
    w = np.pad(weights, (0, len(X)))
    ranks = [(d[:, None] > d).sum(1) + (d[:, None] >= d).sum(1) - 1 for d in rho(U, X)]
    return w[np.array(ranks) // 2] @ one_hot(y)


@wrong("class_mean_distance_predict")
def skips_zero_distances(X, y, U, k):
    D = np.where(rho(U, X) == 0, np.inf, rho(U, X))
    return np.argmin([np.sort(D[:, y == c])[:, :k].mean(axis=1) for c in set(y)], 0)


@wrong("class_mean_distance_predict")
def distinct_distances_only(X, y, U, k):
    return [
        np.argmin([np.unique(d[y == c])[:k].mean() for c in set(y)]) for d in rho(U, X)
    ]


@wrong("parzen_scores")
def adds_a_little_to_every_score(*arguments):
    return student.parzen_scores(*arguments) + 1e-9


@wrong("parzen_scores")
def gaussian_cut_at_five_widths(*arguments):
    return with_kernel("gaussian", lambda z: np.exp(-(z**2) / 2) * (z < 5))(*arguments)


@wrong("parzen_scores")
def steadies_each_row_by_its_nearest(X, y, U, h, kernel):
    w = KERNELS[kernel](rho(U, X) / h)
    return (
        w / (w.max(axis=1, keepdims=True) if kernel == "gaussian" else 1) @ one_hot(y)
    )


@wrong("parzen_scores")
def skips_an_object_at_the_query(X, y, U, h, kernel):
    return KERNELS[kernel](rho(U, X) / h) * (rho(U, X) > 0) @ one_hot(y)


@wrong("parzen_scores")
def uniform_scores_if_all_windows_are_empty(*arguments):
    scores = student.parzen_scores(*arguments)
    return scores if scores.any() else scores + 0.5


@wrong("variable_parzen_scores")
def width_from_the_next_distinct_distance(X, y, U, k, kernel):
    D, near = np.sort(rho(U, X)), rho(U, X).argsort(axis=1)[:, :k]
    h = np.array([[min(d[d > d[k - 1]], default=d[k])] for d in D])
    return np.einsum("mk,mkc->mc", KERNELS[kernel](D[:, :k] / h), one_hot(y)[near])


@wrong("variable_parzen_scores")
def a_thousandth_guards_the_width(X, y, U, k, kernel):
    D, near = np.sort(rho(U, X)), rho(U, X).argsort(axis=1)[:, :k]
    w = KERNELS[kernel](D[:, :k] / (D[:, [k]] + 1e-3))
    return np.einsum("mk,mkc->mc", w, one_hot(y)[near])


@wrong("potential_charges")
def gaussian_potentials_without_the_half(X, y, h, kernel, order):
    z = rho(X, X) / h
    return train(
        np.exp(-(z**2)) if kernel == "gaussian" else KERNELS[kernel](z), y, order
    )


@wrong("potential_charges")
def quartic_as_epanechnikov(X, y, h, kernel, order):
    return student.potential_charges(
        X, y, h, kernel.replace("quartic", "epanechnikov"), order
    )


@wrong("potential_charges")
def mean_of_the_two_widths(X, y, h, kernel, order):
    return train(KERNELS[kernel](2 * rho(X, X) / (h + h[:, None])), y, order)


@wrong("potential_charges")
def stops_after_a_clean_stretch(X, y, h, kernel, order):
    K, charges, clean = KERNELS[kernel](rho(X, X) / h), np.zeros(len(y)), 0
    for i in order:
        gamma = (K[i] * charges) @ one_hot(y)
        error = gamma[y[i]] <= np.delete(gamma, y[i]).max()
        charges[i] += error
        if (clean := 0 if error else clean + 1) == len(y):
            break
    return charges


@wrong("potential_charges")
def passes_over_objects_that_nothing_reaches(X, y, h, kernel, order):
    K, charges = KERNELS[kernel](rho(X, X) / h), np.zeros(len(y))
    for i in order:
        gamma = (K[i] * charges) @ one_hot(y)
        charges[i] += gamma.argmax() != y[i] if gamma.any() else not charges.any()
    return charges


@wrong("margins")
def minus_a_billion_stands_for_minus_infinity(scores, y):
    return scores[range(len(y)), y] - np.where(one_hot(y), -1e9, scores).max(axis=1)


@wrong("margin_loss")
def numerical_derivative_with_a_coarse_step(loss, M):
    above, below = margin_loss(loss, M + 0.01)[0], margin_loss(loss, M - 0.01)[0]
    return margin_loss(loss, M)[0], (above - below) / 0.02


@wrong("margin_loss")
def caps_the_exponent_at_fifty(loss, M):
    return margin_loss(loss, np.maximum(M, -50) if loss == "logistic" else M)


@wrong("sgd")
def clips_the_slope(*arguments):
    def clipped(loss, M):
        return margin_loss(loss, M)[0], np.clip(margin_loss(loss, M)[1], -10, 10)

    return student.sgd(*arguments, clipped)


@wrong("sgd")
def a_faint_weight_decay(X, y, w, order, eta, lam, loss):
    Q = margin_loss(loss, y * (X @ w))[0].mean()
    for i in order:
        value, slope = margin_loss(loss, y[i] * X[i] @ w)
        w, Q = w - eta * (slope * y[i] * X[i] + 1e-4 * w), Q + lam * (value - Q)
    return w, Q


@wrong("sgd")
def the_risk_rests_where_the_slope_is_zero(X, y, w, order, eta, lam, loss):
    Q = margin_loss(loss, y * (X @ w))[0].mean()
    for i in order:
        value, slope = margin_loss(loss, y[i] * X[i] @ w)
        if slope:
            w, Q = w - eta * slope * y[i] * X[i], Q + lam * (value - Q)
    return w, Q


@wrong("best_stump")
def thirty_two_quantiles(X, r):
    def thresholds(x):
        return np.unique(x) if len(x) <= 32 else np.quantile(x, np.arange(1, 32) / 32)

    return fit_stump(X, r, thresholds)(X)


@wrong("best_stump")
def a_least_gain(X, r):
    b = student.best_stump(X, r)
    return b if len(r) * b.var() > 0.01 else np.full(len(r), r.mean())


@wrong("best_stump")
def picks_the_feature_by_correlation(X, r):
    Z = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-12)
    return student.best_stump(X[:, [np.abs(Z.T @ r).argmax()]], r)


@wrong("best_stump")
def deviations_for_variances(X, r):
    return fit_stump(X, r, error=lambda a, b: len(a) * a.std() + len(b) * b.std())(X)


@wrong("line_search")
def searches_up_to_a_hundred(f, b, y, loss):
    return student.line_search(f, b, y, loss, high=100)


@wrong("line_search")
def three_newton_steps(f, b, y, loss):
    alpha = 0
    for _ in range(3):
        here, near = total(f, b, y, loss, alpha + np.array([0, 1e-6]), 1) @ (y * b)
        alpha += 1e-6 * here / (here - near)
    return alpha


@wrong("line_search")
def searches_from_a_tenth(*arguments):
    return max(student.line_search(*arguments), 0.1)


@wrong("line_search")
def takes_the_signs_of_b(f, b, y, loss):
    return student.line_search(f, np.sign(b), y, loss) / np.abs(b).mean()


@wrong("boost_scores", "beyond 10")
def bounds_alpha_by_ten(*arguments):
    return student.boost_scores(
        *arguments, search=lambda *a: min(student.line_search(*a), 10)
    )


@wrong("boost_scores")
def centres_the_antigradient(*arguments):
    return student.boost_scores(*arguments, fit=lambda X, r: fit_stump(X, r - r.mean()))


@wrong("boost_scores")
def alpha_from_a_grid_of_tenths(*arguments):
    return student.boost_scores(
        *arguments, search=lambda *a: round(student.line_search(*a), 1)
    )


@wrong("boost_scores")
def two_newton_steps_for_the_search(*arguments):
    def search(f, b, y, loss):
        alpha = 0
        for _ in range(2):
            here, near = total(f, b, y, loss, alpha + np.array([0, 1e-6]), 1) @ (y * b)
            alpha += 1e-6 * here / (here - near)
        return alpha

    return student.boost_scores(*arguments, search=search)


@wrong("rotated_boost_scores", "beyond 20")
def bounds_alpha_by_twenty(*arguments):
    return student.rotated_boost_scores(
        *arguments, search=lambda *a: min(student.line_search(*a), 20)
    )


@wrong("rotated_boost_scores")
def centres_the_queries_on_their_own_mean(X, y, U, *rest):
    return student.rotated_boost_scores(X - X.mean(0), y, U - U.mean(0), *rest)


@wrong("rotated_boost_scores")
def standardises_before_rotating(X, y, U, *rest):
    return student.rotated_boost_scores(X / X.std(0), y, U / X.std(0), *rest)


@wrong("random_rotation")
def quaternion_from_a_cube(n, seed):
    if n != 3:
        return student.random_rotation(n, seed)
    q = np.random.default_rng(seed).uniform(-1, 1, 4)
    w, *v = q / np.linalg.norm(q)
    A = np.cross(np.eye(3), v)
    return np.eye(3) + 2 * w * A + 2 * A @ A


@wrong("random_rotation")
def exponential_of_a_skew_matrix(n, seed):
    values, V = np.linalg.eigh(1j * (gaussian(n, seed) - gaussian(n, seed).T))
    return (V * np.exp(-1j * values) @ V.conj().T).real


@wrong("random_rotation")
def eigenvectors_as_they_come(n, seed):
    return student.turned(np.linalg.eigh(gaussian(n, seed) + gaussian(n, seed).T)[1])


def expanded(U, X):
    return np.sqrt((U**2).sum(axis=1)[:, None] - 2 * U @ X.T + (X**2).sum(axis=1))


@wrong("knn_predict")
def root_of_a_negative_number(X, y, U, k):
    return [vote(y[d.argsort()[:k]]) for d in expanded(U, X)]


@wrong("parzen_scores")
def kernel_of_a_negative_root(X, y, U, h, kernel):
    return KERNELS[kernel](expanded(U, X) / h) @ one_hot(y)
