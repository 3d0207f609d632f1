"""Right implementations that take an uncommon road."""

import math
from decimal import Decimal

import numpy as np
from scipy import optimize, spatial

from tests.oracle.zoo import student
from tests.oracle.zoo.registry import right
from tests.oracle.zoo.right_training import risk
from tests.oracle.zoo.student import KERNELS, margin_loss, one_hot, rho


@right("knn_predict")
def tree_and_the_least_total_distance(X, y, U, k):
    D, rows = spatial.cKDTree(X).query(U, range(1, k + 1))
    return [
        max(set(c), key=lambda label, c=c, d=d: (sum(c == label), -d[c == label].sum()))
        for c, d in zip(y[rows], D, strict=True)
    ]


@right("knn_loo")
def every_tie_is_an_error(X, y, max_k):
    D = rho(X, X) + np.diag(np.full(len(X), np.inf))
    votes = one_hot(y)[D.argsort(axis=1)[:, :max_k]].cumsum(axis=1)
    return ((votes - 0.5 * one_hot(y)[:, None]).argmax(axis=2) != y[:, None]).sum(
        axis=0
    )


@right("parzen_scores")
def one_shift_of_the_exponent_for_the_call(X, y, U, h, kernel):
    z = rho(U, X) / h
    w = (
        np.exp((z.min() ** 2 - z**2) / 2)
        if kernel == "gaussian"
        else KERNELS[kernel](z)
    )
    return w @ one_hot(y)


@right("parzen_scores")
def last_class_by_subtraction(X, y, U, h, kernel):
    w = KERNELS[kernel](rho(U, X) * (1 / h))
    others = w @ one_hot(y)[:, :-1]
    return np.column_stack([others, w.sum(axis=1) - others.sum(axis=1)])


@right("parzen_scores")
def centred_expansion(X, y, U, h, kernel):
    X, U = X - X.mean(axis=0), U - X.mean(axis=0)
    squares = (U**2).sum(axis=1)[:, None] - 2 * U @ X.T + (X**2).sum(axis=1)
    return KERNELS[kernel](np.sqrt(squares.clip(0)) / h) @ one_hot(y)


@right("variable_parzen_scores")
def guard_of_a_billionth(X, y, U, k, kernel):
    D, near = np.sort(rho(U, X)), rho(U, X).argsort(axis=1)[:, :k]
    w = KERNELS[kernel](D[:, :k] / (D[:, [k]] + 1e-9))
    return np.einsum("mk,mkc->mc", w, one_hot(y)[near])


@right("variable_parzen_scores")
def guard_of_a_hundred_millionth(X, y, U, k, kernel):
    D, near = np.sort(rho(U, X)), rho(U, X).argsort(axis=1)[:, :k]
    w = KERNELS[kernel](D[:, :k] / (D[:, [k]] + 1e-8))
    return np.einsum("mk,mkc->mc", w, one_hot(y)[near])


@right("potential_charges")
def rounds_the_scores_and_takes_the_first_seen(X, y, h, kernel, order):
    K, charges = KERNELS[kernel](rho(X, X) / h), np.zeros(len(X), int)
    for i in order:
        gamma = {c: round(K[i, y == c] @ charges[y == c], 12) for c in y}
        charges[i] += max(gamma, key=gamma.get) != y[i]
    return charges


@right("margins")
def decimals(scores, y):
    rows = [list(map(Decimal, row)) for row in scores]
    return [row.pop(c) - max(row) for row, c in zip(rows, y, strict=True)]


@right("margin_loss")
def central_differences(loss, M):
    above, below = margin_loss(loss, M + 1e-6)[0], margin_loss(loss, M - 1e-6)[0]
    return margin_loss(loss, M)[0], (above - below) / 2e-6


@right("line_search")
def damped_newton_to_a_change_in_the_loss(f, b, y, loss):
    R, alpha = risk(f, b, y, loss), 0.0
    while True:
        here, near = (
            margin_loss(loss, y * (f + a * b))[1] @ (y * b)
            for a in (alpha, alpha + 1e-5)
        )
        step = 1e-5 * here / (here - near)
        while not R(alpha + step) <= R(alpha):
            step /= 2
        if R(alpha) - R(alpha := alpha + step) < 1e-6:
            return alpha


@right("line_search")
def bounded_by_a_thousand(f, b, y, loss):
    return student.line_search(f, b, y, loss, high=1000, steps=24)


@right("line_search")
def golden_over_ten_thousand(f, b, y, loss):
    R, low, high = risk(f, b, y, loss), 0, 1e4
    for _ in range(80):
        one, two = high - 0.618 * (high - low), low + 0.618 * (high - low)
        low, high = (one, high) if R(two) < R(one) else (low, two)
    return low


@right("line_search")
def simplex_on_the_logarithm(f, b, y, loss):
    R = risk(f, b, y, loss)
    return math.exp(
        optimize.minimize_scalar(lambda t: R(np.exp(t)), (-5, -4), tol=1e-4).x
    )


@right("boost_scores")
def stumps_scaled_to_one_in_nats(*arguments):
    def fit(X, r):
        return student.fit_stump(X, r * np.log(2) / len(r))

    return student.boost_scores(*arguments, fit=fit)


@right("random_rotation")
def draws_again_after_a_reflection(n, seed):
    rng = np.random.default_rng([seed, n])
    while np.linalg.det(Q := student.orthogonal(rng.normal(size=(n, n)))) < 0:
        pass
    return Q.T.tolist()


@right("random_rotation")
def signs_on_the_rows(n, seed):
    # This conjugates the textbook's Q by signs, which keeps it uniform.
    Q, R = np.linalg.qr(np.random.default_rng(seed).normal(size=(n, n)))
    return student.turned(np.sign(np.diag(R))[:, None] * Q)
