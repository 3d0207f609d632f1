import pickle

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from mlbasics import GradientBoostingClassifier, GradientBoostingRegressor
from mlbasics.boosting.chosen import ChosenAxes, linear_fit, without_noise
from mlbasics.data.shapes import shape_sample

# Uncorrelated, with mean 0 and variance 1.
CORNERS = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]], dtype=float)


@pytest.mark.equation("5.6a")
def test_the_fit_is_ridge_regression_on_the_way_down():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(60, 4)) @ rng.normal(size=(4, 4))
    Z, g = (Z - Z.mean(axis=0)) / Z.std(axis=0), rng.normal(size=(60, 3))
    assert linear_fit(Z, g) == pytest.approx(Ridge(alpha=6).fit(Z, -g).coef_.T)


@pytest.mark.equation("5.6b")
@pytest.mark.parametrize(
    ("way_down", "expected"),
    [
        ([7, 3, -3, -7], [5, 2]),  # explains 116 against 1.5 · 2 · 29
        ([6, 4, -4, -6], [5, 0]),  # the weight 1 is under a quarter of 5
        ([-4, -6, 6, 4], [-5, 0]),  # sizes count, not signs
        ([-3, -5, 5, 3], [-4, 1]),  # exactly a quarter is kept
        ([11, -1, -7, -3], [0, 0]),  # the first plus 4 z₁z₂: 116 against 1.5 · 2 · 45
    ],
)
def test_noise_is_dropped_by_hand(way_down, expected):
    r = np.array(way_down, dtype=float)
    assert without_noise(CORNERS.T @ r / 4, CORNERS, -r).tolist() == expected


@pytest.mark.equation("5.6c")
@pytest.mark.parametrize(("n", "m"), [(1, 1), (2, 1), (5, 2), (15, 4)])
def test_a_round_sees_the_fitted_axis_and_a_quarter_of_each_other_kind(n, m):
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(2000, n))
    offers = np.array([ChosenAxes()(Z, -Z.sum(axis=1), rng) for _ in range(40)])
    assert offers.shape == (40, 1 + 2 * m, n)
    assert offers[0, 0] == pytest.approx(np.full(n, n**-0.5), abs=0.01)
    original, random = offers[:, 1 : 1 + m], offers[:, 1 + m :]
    assert np.isin(original, [0, 1]).all()
    assert original.any(axis=(0, 1)).all()
    for axes in (*original, *random):
        assert axes @ axes.T == pytest.approx(np.eye(m))


def test_each_class_gets_its_turn():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(500, 3))
    fitted = {tuple(ChosenAxes()(Z, -Z, rng)[0]) for _ in range(30)}
    assert fitted == {(1, 0, 0), (0, 1, 0), (0, 0, 1)}


def test_runs_side_by_side_equal_runs_alone():
    Z = np.random.default_rng(0).normal(size=(200, 5))
    g = np.sign(Z[:, :3] + Z[:, 2:])
    rngs = [np.random.default_rng(seed) for seed in range(3)]
    alone = [ChosenAxes()(Z, g[:, s], np.random.default_rng(s)) for s in range(3)]
    assert ChosenAxes().for_runs(Z, g, rngs) == pytest.approx(np.array(alone))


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
def test_copies_constants_and_more_features_than_objects(rotate_binary, classes):
    y = np.arange(24) % classes
    x = y + np.random.default_rng(0).uniform(0, 0.3, 24)
    X = np.column_stack([np.ones(24), y == 0, *[x] * 30])
    model = GradientBoostingClassifier(
        20, rotation="chosen", rotate_binary=rotate_binary
    ).fit(X, y)
    assert pickle.loads(pickle.dumps(model)).predict(X).tolist() == y.tolist()
    assert model.feature_importances_.sum() == pytest.approx(1)


def test_nothing_to_fit_gives_an_axis_of_zeros():
    rng = np.random.default_rng(0)
    for Z, g in (np.ones((4, 2)), CORNERS[:, 0]), (CORNERS, np.zeros(4)):
        assert ChosenAxes()(Z, g, rng)[0].tolist() == [0, 0]


def test_the_fitted_axis_ignores_the_means_of_the_features_and_the_gradient():
    Z, g = CORNERS + np.array([10, -7]), 50 - CORNERS @ [4, 3]
    assert ChosenAxes()(Z, g, np.random.default_rng(0))[0] == pytest.approx([0.8, 0.6])
