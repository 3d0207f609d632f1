"""SGD, boosting and rotations as students get them wrong."""

import numpy as np

from tests.oracle.zoo import student
from tests.oracle.zoo.registry import wrong
from tests.oracle.zoo.student import (
    fit_stump,
    margin_loss,
    orthogonal,
    turned,
)


def total(f, b, y, loss, alphas, part=0):
    return margin_loss(loss, y * (f + np.multiply.outer(alphas, b)))[part]


@wrong("margin_loss", "1/ln 2")
def derivative_in_nats(loss, M):
    value, slope = margin_loss(loss, M)
    return value, -1 / (1 + np.exp(M)) if loss == "logistic" else slope


@wrong("margin_loss", "minus the derivative")
def antigradient_for_gradient(loss, M):
    return margin_loss(loss, M)[0], -margin_loss(loss, M)[1]


@wrong("margin_loss")
def clips_the_margin(loss, M):
    return margin_loss(loss, M.clip(-30, 30))


@wrong("sgd", "sum of the losses")
def risk_starts_as_a_sum(X, y, w, order, eta, lam, loss):
    extra = margin_loss(loss, y * (X @ w))[0].mean() * (len(X) - 1)
    w, Q = student.sgd(X, y, w, order, eta, lam, loss)
    return w, Q + extra * (1 - lam) ** len(order)


@wrong("sgd", "after the step")
def loss_after_the_step(X, y, w, order, eta, lam, loss):
    Q = margin_loss(loss, y * (X @ w))[0].mean()
    for i in order:
        w = w - eta * margin_loss(loss, y[i] * X[i] @ w)[1] * y[i] * X[i]
        Q += lam * (margin_loss(loss, y[i] * X[i] @ w)[0] - Q)
    return w, Q


@wrong("sgd", "changed places")
def smoothing_as_momentum(X, y, w, order, eta, lam, loss):
    return student.sgd(X, y, w, order, eta, 1 - lam, loss)


@wrong("sgd")
def updates_the_callers_weights(X, y, w, order, eta, lam, loss):
    w[:], Q = student.sgd(X, y, w, order, eta, lam, loss)
    return w, Q


@wrong("sgd")
def starts_from_zero(X, y, w, order, eta, lam, loss):
    return student.sgd(X, y, 0 * w, order, eta, lam, loss)


@wrong("sgd")
def risk_starts_from_the_presented_objects(X, y, w, order, eta, lam, loss):
    return student.sgd(X[order], y[order], w, range(len(order)), eta, lam, loss)


@wrong("sgd")
def stops_when_the_risk_settles(X, y, w, order, eta, lam, loss):
    Q = margin_loss(loss, y * (X @ w))[0].mean()
    for i in order:
        value, slope = margin_loss(loss, y[i] * X[i] @ w)
        w, Q, before = w - eta * slope * y[i] * X[i], Q + lam * (value - Q), Q
        if 0 < abs(Q - before) < 1e-4:
            break
    return w, Q


@wrong("sgd")
def steps_on_errors_only(*arguments):
    return student.sgd(
        *arguments,
        lambda loss, M: np.array(
            [margin_loss(loss, M)[0], margin_loss(loss, M)[1] * (M <= 0)]
        ),
    )


@wrong("best_stump", "without their sizes")
def unweighted_variances(X, r):
    return fit_stump(X, r, error=lambda left, right: left.var() + right.var())(X)


@wrong("best_stump")
def largest_gap_between_means(X, r):
    return fit_stump(X, r, error=lambda left, right: -abs(left.mean() - right.mean()))(
        X
    )


@wrong("best_stump")
def a_hundred_even_thresholds(X, r):
    return fit_stump(X, r, lambda x: np.linspace(x.min(), x.max(), 100))(X)


@wrong("best_stump")
def deciles(X, r):
    return fit_stump(X, r, lambda x: np.quantile(x, np.linspace(0, 1, 11)))(X)


@wrong("best_stump")
def misses_the_last_gap(X, r):
    return fit_stump(X, r, lambda x: np.unique(x)[:-2])(X)


@wrong("best_stump")
def splits_between_equal_values(X, r):
    return student.best_stump(X.argsort(axis=0, kind="stable").argsort(axis=0), r)


@wrong("best_stump")
def median_leaves(X, r):
    return fit_stump(X, r, leaf=np.median)(X)


@wrong("line_search", "beyond 10")
def searches_up_to_ten(f, b, y, loss):
    return student.line_search(f, b, y, loss, high=10)


@wrong("line_search")
def grid_of_tenths(f, b, y, loss):
    grid = np.arange(1, 5000) / 10
    return grid[total(f, b, y, loss, grid).sum(axis=1).argmin()]


@wrong("line_search")
def squared_derivatives_as_misprinted(f, b, y, loss):
    grid = np.geomspace(0.01, 1000, 5000)
    return grid[np.nanargmin((total(f, b, y, loss, grid, 1) ** 2).sum(axis=1))]


@wrong("line_search", "Newton")
def one_newton_step(f, b, y, loss):
    here, near = total(f, b, y, loss, np.array([0, 1e-6]), 1) @ (y * b)
    return 1e-6 * here / (here - near)


@wrong("line_search")
def adaboost_weight(f, b, y, loss):
    if loss != "exponential":
        return student.line_search(f, b, y, loss)
    weights = np.exp(-y * f)
    return np.log(weights[y * b > 0].sum() / weights[y * b < 0].sum()) / 2


@wrong("line_search")
def backtracks_from_one(f, b, y, loss):
    steps = 0.5 ** np.arange(30)
    return steps[
        np.argmax(total(f, b, y, loss, steps).sum(1) < total(f, b, y, loss, 0).sum())
    ]


@wrong("boost_scores", "Newton")
def newton_step_for_the_search(*arguments):
    return student.boost_scores(*arguments, search=one_newton_step)


@wrong("boost_scores")
def shrinks_once_at_the_end(X, y, rounds, shrinkage, loss):
    return shrinkage * student.boost_scores(X, y, rounds, 1, loss)


@wrong("boost_scores")
def fits_the_sign_of_the_gradient(*arguments):
    return student.boost_scores(*arguments, fit=lambda X, r: fit_stump(X, np.sign(r)))


@wrong("boost_scores", "y − f")
def fits_the_residuals(X, y, rounds, shrinkage, loss):
    f = np.zeros(len(y))
    for _ in range(rounds):
        b = student.best_stump(X, y - f)
        f += shrinkage * student.line_search(f, b, y, loss) * b
    return f


@wrong("rotated_boost_scores", "X @ R, not")
def transposed_rotation(X, y, U, rotations, shrinkage, loss):
    return student.rotated_boost_scores(
        X, y, U, rotations.transpose(0, 2, 1), shrinkage, loss
    )


@wrong("rotated_boost_scores", "last rotation")
def closure_keeps_the_last_rotation(X, y, U, rotations, shrinkage, loss):
    terms = student.boost(X, y, rotations, shrinkage, loss)
    return sum(alpha * b(U @ rotations[-1].T) for alpha, b in terms)


@wrong("rotated_boost_scores", "queries are not rotated")
def predicts_without_rotating(X, y, U, rotations, shrinkage, loss):
    return sum(
        alpha * b(U) for alpha, b in student.boost(X, y, rotations, shrinkage, loss)
    )


@wrong("rotated_boost_scores")
def returns_signs(*arguments):
    return np.sign(student.rotated_boost_scores(*arguments))


def gaussian(n, seed):
    return np.random.default_rng(seed).normal(size=(n, n))


@wrong("random_rotation", "as QR left them")
def qr_without_the_signs(n, seed):
    Q = np.linalg.qr(gaussian(n, seed))[0]
    Q[:, -1] *= np.linalg.det(Q)
    return Q


@wrong("random_rotation", "reflection")
def negates_the_whole_matrix(n, seed):
    Q = orthogonal(gaussian(n, seed))
    return Q * np.linalg.det(Q)


@wrong("random_rotation", "not Gaussian")
def uniform_entries(n, seed):
    return turned(orthogonal(np.random.default_rng(seed).uniform(-1, 1, (n, n))))


@wrong("random_rotation")
def uniform_angle_in_each_plane(n, seed):
    R, rng = np.eye(n), np.random.default_rng(seed)
    for pair in np.transpose(np.triu_indices(n, 1)):
        a = rng.uniform(0, 2 * np.pi)
        R[pair] = [[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]] @ R[pair]
    return R


@wrong("random_rotation", "seed is not used")
def ignores_the_seed(n, seed):
    return student.random_rotation(n, None)


@wrong("loss_weighted_order", "misprinted")
def inverse_chances(losses, seed):
    p = 1 / (losses + 1e-9)
    return np.random.default_rng(seed).choice(len(p), len(p), p=p / p.sum())


@wrong("loss_weighted_order")
def without_replacement(losses, seed):
    return np.argsort(
        np.random.default_rng(seed).exponential(size=len(losses)) / losses
    )


@wrong("classes_in_turn_order")
def plain_shuffle(y, seed):
    return np.random.default_rng(seed).permutation(len(y))


@wrong("shaken_weights", "share one")
def one_number_for_all_weights(w, radius, seed):
    return w + radius * abs(w).max() * np.random.default_rng(seed).uniform(-1, 1)


@wrong("shaken_weights")
def each_weight_by_its_own_size(w, radius, seed):
    return w * (1 + radius * np.random.default_rng(seed).uniform(-1, 1, len(w)))
