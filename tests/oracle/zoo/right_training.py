"""SGD, boosting and rotations that differ from the loop forms as far as is allowed."""

import itertools

import numpy as np
from scipy import optimize, special, stats
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import SGDClassifier

from tests.oracle.zoo import student
from tests.oracle.zoo.registry import right


def risk(f, b, y, loss):
    return lambda alpha: student.margin_loss(loss, y * (f + alpha * b))[0].sum()


@right("margin_loss")
def the_other_side_of_each_kink(loss, M):
    value, slope = student.margin_loss(loss, M)
    other = {"hinge": -1.0 * (M <= 1), "perceptron": -1.0 * (M < 0)}
    return np.array([value, other.get(loss, slope)])


@right("margin_loss")
def the_middle_of_each_kink(loss, M):
    value, slope = student.margin_loss(loss, M)
    other = {
        "hinge": (np.sign(M - 1) - 1) / 2,
        "perceptron": (np.sign(M) - 1) / 2,
        "sigmoid": (np.tanh(M / 2) ** 2 - 1) / 2,
        "logistic": -special.expit(-M) / np.log(2),
    }
    return [value.tolist(), other.get(loss, slope).tolist()]


@right("sgd")
def other_subgradients(*arguments):
    return student.sgd(*arguments, the_other_side_of_each_kink)


@right("sgd")
def middle_subgradients(*arguments):
    w, Q = student.sgd(*arguments, lambda *a: np.array(the_middle_of_each_kink(*a)))
    return [list(w), float(Q)]


@right("sgd")
def scikit_learn_weights(X, y, w, order, eta, lam, loss):
    # It has no Q, so that comes from a loop that takes the same side of the hinge.
    loop = other_subgradients if loss == "hinge" else student.sgd
    weights, Q = loop(X, y, w, order, eta, lam, loss)
    known = {"logistic": ("log_loss", 1 / np.log(2)), "squared": ("squared_error", 2)}
    name, factor = known.get(loss, (loss, 1))
    if loss in {"exponential", "sigmoid"} or len(set(y[order])) < 2:
        return weights, Q
    model = SGDClassifier(name, penalty=None, fit_intercept=False, shuffle=False)
    model.set_params(max_iter=1, learning_rate="constant", eta0=eta * factor)
    return model.fit(X[order], y[order], coef_init=w.copy()).coef_[0], Q


@right("best_stump")
def cumulative_sums_and_the_last_best(X, r):
    splits = []
    for j, rows in enumerate(X.argsort(axis=0).T):
        sums = r[rows].cumsum()
        for i in np.flatnonzero(np.diff(X[rows, j])):
            gain = sums[i] ** 2 / (i + 1) + (sums[-1] - sums[i]) ** 2 / (len(r) - i - 1)
            splits.append((gain, j, X[rows[i + 1], j]))
    _, j, t = max(splits)
    return np.where(X[:, j] < t, r[X[:, j] < t].mean(), r[X[:, j] >= t].mean())


@right("line_search")
def golden_section_to_a_thousandth(f, b, y, loss):
    R, low, high = risk(f, b, y, loss), 0, 1
    while R(high) < R(high / 2):
        high *= 2
    while high - low > 1e-3:
        one, two = high - 0.618 * (high - low), low + 0.618 * (high - low)
        low, high = (low, two) if R(one) < R(two) else (one, high)
    return (low + high) / 2


@right("line_search")
def brent(f, b, y, loss):
    return optimize.minimize_scalar(risk(f, b, y, loss), bracket=(0, 0.01)).x


@right("line_search")
def grids_that_zoom_in(f, b, y, loss):
    grid = np.geomspace(1e-3, 1e4, 15)
    for _ in range(5):
        best = np.nanargmin(list(map(risk(f, b, y, loss), grid)))
        grid = np.linspace(grid[best - 1], grid[best + 1], 11)
    return np.array(grid[5])


@right("boost_scores")
def searches_that_err_by_nearly_one_per_cent(*arguments):
    errors = itertools.cycle([1.008, 0.992, 0.992, 1.008, 1.008])
    return student.boost_scores(
        *arguments, search=lambda *a: next(errors) * student.line_search(*a)
    )


@right("boost_scores")
def golden_boosting(*arguments):
    return student.boost_scores(*arguments, search=golden_section_to_a_thousandth)


@right("boost_scores")
def scikit_learn_for_the_squared_loss(X, y, rounds, shrinkage, loss):
    if loss != "squared":
        return student.boost_scores(X, y, rounds, shrinkage, loss)
    model = GradientBoostingRegressor(init="zero", max_depth=1, random_state=0)
    return (
        model.set_params(n_estimators=rounds, learning_rate=shrinkage)
        .fit(X, y)
        .predict(X)
    )


@right("rotated_boost_scores")
def thresholds_at_the_lower_value(*arguments):
    return student.rotated_boost_scores(
        *arguments,
        fit=lambda X, r: student.fit_stump(X, r, np.unique),
        search=lambda *a: 0.992 * student.line_search(*a),
    )


@right("rotated_boost_scores")
def thresholds_at_the_upper_value(*arguments):
    def fit(X, r):
        mirrored = student.fit_stump(-X[:, ::-1], r, np.unique)
        return lambda U: mirrored(-U[:, ::-1])

    return student.rotated_boost_scores(*arguments, fit=fit, search=brent)


@right("random_rotation")
def scipy_group(n, seed):
    return stats.special_ortho_group.rvs(n, random_state=np.random.default_rng(seed))


@right("random_rotation")
def polar_factor_and_a_swap(n, seed):
    U, _, V = np.linalg.svd(np.random.default_rng(seed).standard_normal((n, n)))
    Q = U @ V
    return Q if np.linalg.det(Q) > 0 else Q[[1, 0, *range(2, n)]]


@right("classes_in_turn_order")
def queues_from_the_last_class(y, seed):
    rng = np.random.default_rng(seed)
    queues = [itertools.cycle(rng.permutation(np.where(y == c)[0])) for c in set(y)]
    return [next(queues[-1 - t % len(queues)]) for t in range(len(y))]


@right("loss_weighted_order")
def rejection_sampling(losses, seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(len(losses), size=400)
    return rows[rng.random(400) * losses.max() < losses[rows]][: len(losses)]


@right("kitov_score")
def sample_deviation(rotated, plain, gamma):
    gain = rotated.mean() - plain
    return np.sign(gain) * (abs(gain) > gamma * rotated.std(ddof=1))
