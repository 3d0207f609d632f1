import pickle

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

from mlbasics import GradientBoostingClassifier, GradientBoostingRegressor
from mlbasics.boosting.chosen import chosen_axes, linear_fit
from mlbasics.data.shapes import shape_sample


@pytest.mark.equation("5.6a")
def test_the_fit_by_hand():
    A = np.array([[1, 1], [-1, -1], [1, 0], [-1, 0]], dtype=float)
    t = np.array([0, 0, 1, -1], dtype=float)
    assert linear_fit(A, t, lam=0) == pytest.approx([1, -1])
    assert linear_fit(A, t, lam=2 / 3) == pytest.approx([0.4, -0.2])  # c = 3


@pytest.mark.equation("5.6a")
def test_each_fit_of_a_stack_is_ridge_regression():
    rng = np.random.default_rng(0)
    A, t = (
        rng.normal(size=(3, 60, 4)) @ rng.normal(size=(4, 4)),
        rng.normal(size=(3, 60)),
    )
    expected = [
        Ridge(0.01 * np.sum(X**2) / 4, fit_intercept=False).fit(X, y).coef_
        for X, y in zip(A, t, strict=True)
    ]
    assert linear_fit(A, t) == pytest.approx(np.array(expected))


@pytest.mark.equation("5.6b")
@pytest.mark.parametrize(
    ("n", "m", "sizes"),
    [(1, 1, {1}), (2, 2, {2}), (5, 3, {2, 4, 5}), (100, 32, {2, 4, 8, 16})],
)
def test_each_axis_is_a_unit_vector_on_a_small_group(n, m, sizes):
    rng = np.random.default_rng(0)
    Z, g = rng.normal(size=(200, n)), rng.normal(size=200)
    R = np.array([chosen_axes(Z, g, rng) for _ in range(30)])
    assert R.shape == (30, m, n)
    assert np.linalg.norm(R, axis=2) == pytest.approx(1)
    assert set(np.count_nonzero(R, axis=2).ravel()) == sizes
    assert R.any(axis=(0, 1)).all()


@pytest.mark.equation("5.6b")
def test_the_axes_point_down_the_gradient_whatever_the_means():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(500, 2))
    R = chosen_axes(Z + np.array([10, -7]), 50 - Z @ [4, -3], rng)
    assert pytest.approx(np.array([[0.8, -0.6]] * 2), abs=0.02) == R


def test_each_class_has_a_say():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(500, 2))
    R = np.vstack([chosen_axes(Z, -Z, rng) for _ in range(30)])
    assert (np.abs(R).max(axis=0) > 0.99).all()


def test_nothing_to_fit_gives_axes_of_zeros():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(4, 2))
    assert not chosen_axes(np.ones((4, 2)), Z[:, 0], rng).any()
    assert not chosen_axes(Z, np.zeros(4), rng).any()


@pytest.mark.parametrize(
    ("shape", "worse"), [("linear", None), ("linear", "random"), ("parabola", "random")]
)
def test_it_wins_where_the_others_are_weak(shape, worse):
    train, test = shape_sample(shape, 500, 15), shape_sample(shape, 2000, 15, 0, 1)
    chosen, other = (
        GradientBoostingClassifier(40, max_depth=3, rotation=rule).fit(*train)
        for rule in ("chosen", worse)
    )
    assert chosen.score(*test) > other.score(*test) + 0.02


def test_it_beats_plain_boosting_on_a_real_table():
    X, y = load_breast_cancer(return_X_y=True)
    chosen, plain = (
        cross_val_score(GradientBoostingClassifier(40, rotation=rule), X, y).mean()
        for rule in ("chosen", None)
    )
    assert 1 - chosen < 0.85 * (1 - plain)


def test_a_telling_feature_stays_within_reach():
    X = np.random.default_rng(0).integers(10, size=(600, 40))
    y = X[:, 7] > 6
    model = GradientBoostingClassifier(10, max_depth=1, rotation="chosen")
    assert model.fit(X[:300], y[:300]).score(X[300:], y[300:]) == 1


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_and_origins_do_not_matter(unit):
    X, _ = shape_sample(size=150, dimension=4)
    y = X.sum(axis=1) + X[:, 0] ** 2
    model = GradientBoostingRegressor(8, max_depth=2, rotation="chosen")
    expected = model.fit(X, y).predict(X)
    moved = (X + 3) * [unit, 1, 1 / unit, 5]
    assert model.fit(moved, y * unit).predict(moved) / unit == pytest.approx(expected)


@pytest.mark.parametrize("rotate_binary", [False, True])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("scale", "unit"), [(True, 1), (False, 1e10)])
def test_copies_constants_and_more_features_than_objects(
    rotate_binary, classes, scale, unit
):
    y = np.arange(24) % classes
    x = y + np.random.default_rng(0).uniform(0, 0.3, 24)
    X = unit * np.column_stack([np.ones(24), y == 0, *[x] * 30])
    model = GradientBoostingClassifier(
        20, rotation="chosen", rotate_binary=rotate_binary, scale=scale
    ).fit(X, y)
    assert pickle.loads(pickle.dumps(model)).predict(X).tolist() == y.tolist()
    assert model.feature_importances_.sum() == pytest.approx(1)
