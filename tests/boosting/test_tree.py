from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeRegressor

from mlbasics import RegressionTree
from mlbasics.boosting.tree import add_up, best_split, gain, grow, running_sums
from mlbasics.core.errors import NotFittedError
from mlbasics.fast.trees import histograms
from tests.boosting.loops import loop_tree, squared_error


@pytest.mark.equation("4.9a")
def test_a_stump_worked_by_hand():
    X, y = [[1], [2], [3], [10]], [1, 3, 10, 14]
    stump = RegressionTree(max_depth=1).fit(X, y)
    assert stump.predict([[-5], [2.49], [2.51], [99]]).tolist() == [2, 2, 12, 12]


@pytest.mark.equation("4.9a")
@pytest.mark.parametrize("seed", range(24))
def test_it_equals_the_tree_of_plain_recursion(seed):
    rng = np.random.default_rng(seed)
    count, features = rng.integers(2, 70), rng.integers(1, 9)
    X = rng.normal(size=(count, features)).round(rng.integers(3))
    X *= rng.random(X.shape) < rng.choice([0.15, 1])  # some samples are mostly zeros
    y = rng.normal(size=(count, 3) if seed % 2 else count)
    depth, min_leaf = rng.integers(1, 9), rng.integers(1, 4)
    fitted = RegressionTree(depth, min_leaf).fit(X, y).predict(X)
    assert_allclose(fitted, loop_tree(X, y, depth, min_leaf), atol=1e-12)


@pytest.mark.parametrize("most_sums", [histograms.MOST_SUMS, 3000])
@pytest.mark.parametrize("density", [1, 0.1])
def test_a_deep_tree_equals_scikit_learns(monkeypatch, most_sums, density):
    monkeypatch.setattr(histograms, "MOST_SUMS", most_sums)
    rng = np.random.default_rng(0)
    X = rng.integers(1, 40, size=(4000, 12)) * (rng.random((4000, 12)) < density)
    y = np.sin(X[:, :2] / 5) + rng.normal(size=(4000, 2))
    settings = {"max_depth": 12, "min_samples_leaf": 4}
    peer = DecisionTreeRegressor(**settings).fit(X, y)
    assert_allclose(RegressionTree(**settings).fit(X, y).predict(X), peer.predict(X))


@pytest.mark.parametrize("features", [1, 4, 5])
def test_a_tree_on_many_objects_equals_scikit_learns(features):
    rng = np.random.default_rng(0)
    X = rng.integers(30 - np.arange(features) * 3, size=(70000, features))
    y = np.sin(X[:, [0, -1]] / 3) + rng.normal(size=(70000, 2))
    peer = DecisionTreeRegressor(max_depth=3).fit(X, y)
    assert_allclose(RegressionTree(3).fit(X, y).predict(X), peer.predict(X))


def test_without_a_limit_it_reproduces_its_targets():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(700, 3)), rng.normal(size=700)
    assert_allclose(RegressionTree(None).fit(X, y).predict(X), y)


def test_it_learns_xor_although_the_first_split_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert RegressionTree(2).fit(X, y).predict(X).tolist() == y


@pytest.mark.equation("4.9b")
def test_importances_count_splits_and_pure_nodes_are_not_split():
    X = np.array([[a, b, c] for a in range(3) for b in range(2) for c in range(5)])
    y = 10.1 * X[:, 0] + 0.3 * (X[:, 0] == 2) * X[:, 1]
    tree = RegressionTree(None).fit(X, y)
    assert tree.split_counts_.tolist() == [2, 1, 0]
    assert_allclose(tree.feature_importances_, [2 / 3, 1 / 3, 0])


@pytest.mark.parametrize(
    "values",
    [
        (0.3, 0.1 + 0.2),
        (8e11, 8e11 + 10),
        (1e-200, 2e-200),
        (1.6e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (0.0, 5e-324),
    ],
)
def test_a_threshold_lies_below_the_upper_value(values):
    X = np.array(values)[:, None]
    assert RegressionTree().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


@pytest.mark.parametrize(("unit", "origin"), [(1e-200, 0), (1e200, 0), (1, 1e9)])
def test_units_and_origin_of_the_targets_do_not_matter(unit, origin):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)), rng.normal(size=60)
    fitted = RegressionTree(3).fit(X, unit * y + origin).predict(X)
    assert_allclose((fitted - origin) / unit, loop_tree(X, y, 3), atol=1e-5)


def test_one_huge_target_does_not_hide_the_others():
    X, y = np.arange(200.0)[:, None], np.repeat([0.0, 1.0], 100)
    y[0] = 1e12
    assert_array_equal(RegressionTree(2).fit(X, y).predict(X), y)


def test_nothing_to_split_on_gives_the_mean():
    assert RegressionTree().fit([[1], [1]], [2, 4]).predict([[0]]).tolist() == [3]
    tree = RegressionTree().fit([[1], [2]], [5, 5])
    assert tree.predict([[0]]).tolist() == [5]
    assert tree.feature_importances_.tolist() == [0]


def test_small_integers_do_not_wrap_round():
    X = np.array([[200], [250]], dtype=np.uint8)
    tree = RegressionTree().fit(X, X[:, 0])
    assert tree.predict(np.array([[224], [226]], dtype=np.uint8)).tolist() == [200, 250]


@pytest.mark.parametrize(
    "setting", [{"max_depth": 0}, {"min_samples_leaf": 0.5}, {"max_bins": 1}]
)
def test_a_bad_parameter_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        RegressionTree(**setting).fit([[0], [1]], [0, 1])


def test_bad_data_is_named():
    with pytest.raises(NotFittedError):
        RegressionTree().predict([[0]])
    with pytest.raises(ValueError, match="NaN"):
        RegressionTree().fit([[0], [1]], [[0, 1], [np.nan, 1]])
    with pytest.raises(ValueError, match="each of the 2 rows"):
        RegressionTree().fit([[0], [1]], [[0, 1]])


@pytest.mark.equation("7.7", "4.9a", "4.9c")
def test_the_gain_is_the_fall_in_squared_error():
    r, k = np.random.default_rng(0).normal(size=(9, 2)), np.arange(1, 9)
    S = r.T.cumsum(axis=1)
    falls = [squared_error(r) - squared_error(r[:i]) - squared_error(r[i:]) for i in k]
    assert_allclose(gain(S[:, :-1], k, S[:, -1:], 9), falls)
    for least in (1, 4):
        best, most = best_split(S[:, :-1], k, S[:, -1:], 9, least)
        assert falls[best] == pytest.approx(most)
        assert falls[best] == max(falls[least - 1 : 9 - least])


@pytest.mark.equation("4.9d", "4.9e")
def test_a_histogram_and_its_running_sums_by_hand():
    H, r = np.zeros((2, 5)), np.array([[1.0, 2, 4], [1, 1, 1]])
    for k in [1, 0, 1], [4, 4, 2]:  # the first feature has two bins, the second three
        add_up(H, np.array(k), r)
    assert H.tolist() == [[2, 5, 4, 0, 3], [1, 2, 1, 0, 2]]
    assert running_sums(H, [2, 5]).tolist() == [[2, 7, 4, 4, 7], [1, 3, 1, 1, 3]]


@pytest.mark.equation("4.9f")
def test_a_tree_grows_on_sums_taken_by_brute_force():
    rng = np.random.default_rng(0)
    X, r = rng.normal(size=(40, 3)), rng.normal(size=40)
    j, t = np.arange(3).repeat(40), np.sort(X.T).ravel()

    def histograms(node, level):
        inside, in_bin = 1.0 * (node == level[:, None]), X[:, j] == t
        yield level, np.array([inside * r @ in_bin, inside @ in_bin])

    _, leaf = grow(X, r, np.zeros(40, dtype=int), j, t, histograms, 3, 2)
    assert_allclose([r[leaf == v].mean() for v in leaf], loop_tree(X, r, 3, 2))


def test_a_tree_shows_its_rules():
    X, y = pd.DataFrame({"age": [1, 2, 3, 4], "kg": [0, 0, 9, 5]}), [1, 1, 20, 20.5]
    tree = RegressionTree(2)
    assert str(tree) == "RegressionTree(max_depth=2)"
    assert str(tree.fit(X, y)).splitlines() == [
        "RegressionTree(max_depth=2)",
        "age ≤ 2.5 → 1",
        "age > 2.5",
        "    age ≤ 3.5 → 20",
        "    age > 3.5 → 20.5",
    ]
    shown = []
    tree._repr_pretty_(SimpleNamespace(text=shown.append), False)
    assert shown == [str(tree)]
    assert tree.tree_._repr_mimebundle_()["text/plain"].startswith("x[0] ≤ 2.5 → 1")
    assert str(tree.fit([[0], [1]], [[1, 2], [3, 4]]).tree_).endswith("0.5 → 3, 4")
    assert str(tree.fit([[0], [1]], [7, 7]).tree_) == "always → 7"
