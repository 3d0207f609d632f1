from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq

from mlbasics.boosting.composition import (
    best_class,
    compose,
    error_count,
    simple_vote,
    total_loss,
    weighted_vote,
)
from mlbasics.boosting.estimators import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from mlbasics.boosting.gradient_boosting import (
    argmin,
    best_constant,
    boost,
    gradient,
    line_search,
)
from mlbasics.boosting.learners import damping, draw_sample, newton_leaves, project
from mlbasics.boosting.regression_losses import (
    AbsoluteError,
    Huber,
    SquaredError,
    regression_loss,
)
from mlbasics.core.loss_classifier import classification_loss
from tests.boosting.loops import loop_leaves, loop_tree
from tests.boosting.samples import noisy_classes

ANSWERS = np.array([[[1.0, 0]], [[1, 0]], [[0, 1]]])  # three algorithms, one object
DERIVATIVES = {
    "logistic": lambda M: -1 / (1 + np.exp(M)) / np.log(2),
    "exponential": lambda M: -np.exp(-M),
    "squared": lambda M: -2 * (1 - M),
}
CONCAVE = SimpleNamespace(
    gradient=lambda f, y: -4 * f - y, curvature=lambda f, y: -4 * f**0
)
EXACT = {"start": "zero", "max_alpha": np.inf, "tolerance": 1e-10}


def search(loss, f, b, y, bound=np.inf, **settings):
    g = loss.gradient(f, y)
    return line_search(loss, f, b, y, g, bound, partial(argmin, **settings))


def loop_alpha(derivative, f, b):
    return brentq(lambda a: np.sum(derivative(f + a * b) * b), 0, 60, xtol=1e-13)


@pytest.mark.equation("4.1a", "4.1b", "4.1c", "4.2")
def test_weights_can_overturn_the_majority():
    def weighted(answers):
        return weighted_vote(answers, np.array([1.0, 2, 4]))

    assert_allclose(simple_vote(ANSWERS), [[2 / 3, 1 / 3]])
    assert_allclose(weighted(ANSWERS), [[3, 4]])
    assert compose(ANSWERS, simple_vote, best_class).tolist() == [0]
    assert compose(ANSWERS, weighted, best_class).tolist() == [1]


@pytest.mark.equation("4.3a", "4.3b")
def test_the_error_count_and_its_bound_by_hand():
    f, y = np.array([1.0, -1, -2]), np.array([1.0, 1, 1])
    assert error_count(np.sign(f), y) == 2
    assert total_loss(classification_loss("squared"), f, y) == 0 + 4 + 9


@pytest.mark.equation("4.5")
def test_the_gradient_has_the_right_sign_and_base():
    g = gradient(classification_loss("logistic"), np.zeros(2), np.array([1.0, -1]))
    assert_allclose(g, [-0.721348, 0.721348], atol=1e-6)


@pytest.mark.equation("4.7")
@pytest.mark.parametrize("stretch", [1e-6, 1, 1e6])
def test_the_line_search_finds_adaboosts_weight(stretch):
    y, b = np.ones(4), stretch * np.array([1.0, 1, 1, -1])
    alpha = search(classification_loss("exponential"), np.zeros(4), b, y)
    assert alpha * stretch == pytest.approx(np.log(3) / 2)


@pytest.mark.equation("4.7")
@pytest.mark.parametrize("name", DERIVATIVES)
@pytest.mark.parametrize("tolerance", [1e-2, 1e-10])
def test_the_line_search_is_about_as_precise_as_asked(name, tolerance):
    rng = np.random.default_rng(0)
    for _ in range(30):
        y, f = rng.choice([-1.0, 1], 50), rng.normal(size=50)
        b = y + 1.2 * rng.normal(size=50)
        guess = 10 ** rng.uniform(-3, 3)
        alpha = search(
            classification_loss(name), f, b, y, guess=guess, tolerance=tolerance
        )
        expected = loop_alpha(DERIVATIVES[name], y * f, y * b)
        assert alpha == pytest.approx(expected, rel=tolerance)


@pytest.mark.equation("4.7")
def test_the_line_search_at_its_limits_and_at_a_kink():
    loss, y = classification_loss("logistic"), np.array([1.0, -1])
    assert search(loss, np.zeros(2), y, y, bound=8) == 8
    assert search(loss, np.zeros(2), -y, y) == 0
    assert search(loss, np.zeros(2), 0 * y, y) == 0
    assert np.isfinite(search(loss, np.zeros(2), y, y))
    median = search(AbsoluteError(), np.zeros(3), np.ones(3), np.array([1, 7.3, 90]))
    assert median == pytest.approx(7.3)


@pytest.mark.equation("4.4a", "4.6", "4.8")
@pytest.mark.parametrize("name", DERIVATIVES)
def test_two_class_boosting_equals_the_literal_algorithm(name):
    X, labels = noisy_classes()
    y, f, alphas = 2.0 * labels - 1, np.zeros(len(X)), []
    for _ in range(6):
        b = loop_tree(X, -DERIVATIVES[name](y * f) * y, depth=1)
        alphas.append(loop_alpha(DERIVATIVES[name], y * f, y * b))
        f = f + 0.3 * alphas[-1] * b
    model = GradientBoostingClassifier.thesis(
        6, learning_rate=0.3, max_depth=1, loss=name
    )
    assert_allclose(model.fit(X, y).decision_function(X), f)
    assert_allclose(model.alphas_, alphas)


@pytest.mark.equation("4.2", "4.8")
def test_many_class_boosting_equals_the_literal_algorithm():
    X, y = noisy_classes(classes=3)

    def derivative(f):
        p = np.exp(f) / np.exp(f).sum(axis=1, keepdims=True)
        return (p - np.eye(3)[y]) / np.log(2)

    f = np.zeros((len(X), 3))
    for _ in range(4):
        b = loop_tree(X, -derivative(f), depth=2, min_leaf=3)
        f = f + 0.5 * loop_alpha(derivative, f, b) * b
    model = GradientBoostingClassifier(4, 0.5, 2, min_samples_leaf=3, **EXACT).fit(X, y)
    assert_allclose(model.decision_function(X), f)
    assert model.predict(X).tolist() == f.argmax(axis=1).tolist()


@pytest.mark.equation("4.4b")
def test_best_constants_by_hand():
    y = np.array([1.0, 2, 2.5, 4, 40])
    assert best_constant(SquaredError(), y, ()) == pytest.approx(9.9)
    assert best_constant(AbsoluteError(), y, ()) == pytest.approx(2.5)
    assert best_constant(Huber(2), y, ()) == pytest.approx((9.5 + 2) / 4)
    signs = np.array([1.0, -1, -1, -1])
    logistic = classification_loss("logistic")
    assert best_constant(logistic, signs, ()) == pytest.approx(np.log(1 / 3))


@pytest.mark.equation("4.4b")
@pytest.mark.parametrize(
    "sizes", [(100, 100, 100), (5000, 30, 1), (7,) * 11, (3, 3, 4), (1, 2, 3)]
)
def test_the_best_constant_gives_the_shares_of_the_classes(sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    c = best_constant(classification_loss("logistic", 3), y, (len(sizes),))
    assert np.abs(c).max() < 20
    assert_allclose(np.exp(c) / np.exp(c).sum(), np.array(sizes) / len(y), rtol=1e-4)


@pytest.mark.equation("4.10a", "4.10b", "4.10c")
@pytest.mark.parametrize(
    ("loss", "values", "gradients"),
    [
        (SquaredError(), [8, 0.5], [-4, 1]),
        (AbsoluteError(), [4, 1], [-1, 1]),
        (Huber(2), [6, 0.5], [-2, 1]),
    ],
)
def test_regression_losses_by_hand(loss, values, gradients):
    f, y = np.array([1.0, 6]), np.array([5.0, 5])
    assert loss.value(f, y).tolist() == values
    assert loss.gradient(f, y).tolist() == gradients


@pytest.mark.equation("4.11")
def test_newton_leaves_equal_a_literal_loop():
    X, y = noisy_classes()
    model = GradientBoostingClassifier(3, 0.5, 2, leaves="newton", min_samples_leaf=3)
    f = list(model.fit(X, y).staged_decision_function(X))[1]
    p = 1 / (1 + np.exp(-f))
    b = model.estimators_[2].predict(X)
    for rows in loop_leaves(X, y - p, depth=2, min_leaf=3):
        assert_allclose(
            b[rows], np.sum((y - p)[rows]) / (p[rows] @ (1 - p[rows]) + 0.25)
        )


@pytest.mark.equation("4.12")
def test_median_leaves_by_hand():
    X, y = [[0]] * 3 + [[1]] * 4, [1, 2, 6, 10, 11, 13, 500]
    model = GradientBoostingRegressor(1, 1, 1, loss="absolute").fit(X, y)
    assert_allclose(model.start_ + model.estimators_[0].predict([[0], [1]]), [2, 12])


@pytest.mark.equation("4.13")
def test_a_subsample_has_its_size_and_favours_nobody():
    rng = np.random.default_rng(0)
    draws = np.array([draw_sample(10, 0.25, rng) for _ in range(2000)])
    assert set(draws.sum(axis=1)) == {3}
    assert_allclose(draws.mean(axis=0), 0.3, atol=0.04)


@pytest.mark.equation("4.14")
def test_a_projection_keeps_squared_lengths_on_average():
    rng, r = np.random.default_rng(0), np.array([[3.0, 4, 0], [0, 0, 1]])
    squares = [np.sum(project(r, 2, rng) ** 2, axis=1) for _ in range(4000)]
    assert_allclose(np.mean(squares, axis=0), [25, 1], rtol=0.06)


@pytest.mark.equation("4.13")
def test_rounding_does_not_add_an_object_to_a_subsample():
    assert draw_sample(100, 0.07, np.random.default_rng(0)).sum() == 7


@pytest.mark.equation("4.13")
def test_a_tree_learns_from_its_subsample_alone():
    # The only leaf answers with the mean of two of the four targets.
    X, y = np.zeros((4, 1)), [0, 4, 16, 64]
    model = GradientBoostingRegressor(1, subsample=0.5, start="zero").fit(X, y)
    assert model.estimators_[0].predict(X)[0] in {2, 8, 10, 32, 34, 40}


@pytest.mark.equation("4.8")
def test_boosting_goes_on_after_a_round_that_gains_nothing():
    y = np.array([1.0, -2])
    answers = iter([-y, y / 4])

    def fit(X, r):
        return None, next(answers)

    rounds = boost(None, y, 0 * y, SquaredError(), fit, line_search, 1, 2)
    assert_allclose([alpha for _, alpha, _ in rounds], [0, 4])


@pytest.mark.equation("4.4b")
def test_the_best_constant_where_a_target_is_zero():
    assert best_constant(SquaredError(), np.array([0.0, 2, 7]), ()) == pytest.approx(3)


@pytest.mark.equation("4.11")
@pytest.mark.parametrize(
    ("loss", "f", "y", "step"),
    [
        # No curvature anywhere, so λ = 1.
        (Huber(1), np.zeros(2), np.array([5.0, 7]), 2 / (0 + 1)),
        # A concave loss: the negative curvature counts as 0, and λ is its size.
        (CONCAVE, np.zeros(2), np.ones(2), 2 / (0 + 4)),
        # The third class has no curvature, but λ = 2 is the greatest of the three.
        (
            classification_loss("squared", 3, "margin"),
            np.zeros((1, 3)),
            np.array([0]),
            [2 / (2 + 2), -2 / (2 + 2), 0],
        ),
    ],
)
def test_a_newton_step_where_the_loss_is_flat(loss, f, y, step):
    g, h = (a.reshape(len(f), -1) for a in (loss.gradient(f, y), loss.curvature(f, y)))
    one_leaf = np.zeros(len(f), dtype=int)
    assert_allclose(newton_leaves(g, h, damping(loss, f, y), one_leaf, 1)[0], step)


@pytest.mark.equation("4.10c")
def test_hubers_loss_bends_only_within_delta():
    f = np.array([2.0, 3, 6, 7, 8])
    assert Huber(2).curvature(f, np.full(5, 5.0)).tolist() == [0, 1, 1, 1, 0]


@pytest.mark.parametrize(("y", "delta"), [([1, 8, 10, 13, 900], 6), ([4, 4], 1)])
def test_hubers_default_delta_is_the_median_distance_from_the_median(y, delta):
    assert regression_loss("huber", np.array(y, float)).delta == delta


@pytest.mark.equation("4.14")
@pytest.mark.parametrize(("projections", "exact"), [(1, False), (3, True), (4, True)])
def test_projections_guide_the_splits_only_if_fewer_than_the_classes(
    projections, exact
):
    X, y = noisy_classes(classes=3)
    model = GradientBoostingClassifier(1, 1, 2, projections=projections, **EXACT)
    b = loop_tree(X, (np.eye(3)[y] - 1 / 3) / np.log(2), depth=2, min_leaf=3)
    assert np.allclose(model.fit(X, y).estimators_[0].predict(X), b) == exact
