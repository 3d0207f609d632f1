"""Rare classes, heavy tails and outliers, beside scikit-learn's trees."""

import numpy as np
import pytest
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlbasics import GradientBoostingClassifier as Classifier
from mlbasics import GradientBoostingRegressor as Regressor
from mlbasics import RegressionTree


def halves(answer, kind="lognormal", features=20, count=10000, seed=0):
    """Return X, y, U, v; `answer` gets the first feature's quantiles, X and an rng."""
    rng = np.random.default_rng(seed)
    X = getattr(rng, kind)(size=(2 * count, features))
    y = answer(X[:, 0].argsort().argsort() / len(X), X, rng)
    return X[:count], y[:count], X[count:], y[count:]


@pytest.mark.parametrize(
    ("rare", "sample"),
    [
        (lambda q: q > 0.995, {}),
        (lambda q: q < 0.005, {}),
        (lambda q: q > 0.995, {"kind": "uniform", "features": 1}),
        (lambda q: q < 0.01, {"features": 200, "count": 2000}),
        (lambda q: abs(q - 0.5) > 0.497, {"kind": "standard_cauchy", "features": 3}),
        (lambda q: q > 0.999, {"kind": "normal", "features": 3}),
    ],
    ids=["top", "bottom", "one feature", "wide", "both tails", "ten objects"],
)
def test_a_class_in_a_tail_is_found_as_by_an_exact_tree(rare, sample):
    X, y, U, v = halves(lambda q, X, rng: rare(q), **sample)
    exact = DecisionTreeClassifier(max_depth=2).fit(X, y).predict(U)
    assert f1_score(v, exact) > 0.9
    ours = Classifier(15, max_depth=3).fit(X, y).predict(U)
    assert f1_score(v, ours) >= f1_score(v, exact) - 0.01


def test_a_rare_class_is_found_among_common_ones_as_well_as_by_scikit_learn():
    def answer(q, X, rng):
        return np.where(q > 0.995, 2, X[:, 1] > 1)

    def quality(model, X, y, U, v):
        return f1_score(v == 2, model.fit(X, y).predict(U) == 2)

    samples = [halves(answer, features=4, seed=seed) for seed in range(3)]
    ours, peer = (
        np.mean([quality(model, *sample) for sample in samples])
        for model in (Classifier(20), HistGradientBoostingClassifier(max_iter=20))
    )
    assert ours > max(peer, 0.95)


@pytest.mark.parametrize("model", [Regressor(20, 0.3, 3), RegressionTree(2, 1, 64)])
@pytest.mark.parametrize("spike", [(0.995, 1), (0, 0.005), (0.99, 0.995)])
def test_a_spike_in_a_tail_is_fitted_as_by_an_exact_tree(model, spike):
    def answer(q, X, rng):
        return 10 * ((spike[0] <= q) & (q < spike[1])) + rng.normal(0, 0.1, len(q))

    X, y, U, v = halves(answer, features=5)
    exact = DecisionTreeRegressor(max_depth=2).fit(X, y).score(U, v)
    assert model.fit(X, y).score(U, v) > exact - 0.01 > 0.8


def test_a_heavy_tailed_trend_is_followed_further_than_by_quantile_bins():
    X, y, U, v = halves(lambda q, X, rng: X[:, 0], features=20, count=4000)
    peer = HistGradientBoostingRegressor(max_iter=20, learning_rate=0.3).fit(X, y)
    assert Regressor(20, 0.3).fit(X, y).score(U, v) > peer.score(U, v) - 0.005


@pytest.mark.parametrize("rotation", [None, "chosen"])
def test_wild_cells_do_no_more_harm_than_to_scikit_learn(rotation):
    X, y, U, v = halves(lambda q, X, rng: X[:, :3].sum(1) > 0, "normal", 5, 2000)
    X = X * np.where(np.random.default_rng(1).random(X.shape) < 0.005, 1e9, 1)
    peer = HistGradientBoostingClassifier(max_iter=30).fit(X, y).score(U, v)
    assert Classifier(30, rotation=rotation).fit(X, y).score(U, v) > peer - 0.01


@pytest.mark.parametrize("rare", [lambda q: q > 0.995, lambda q: q < 0.005])
def test_chosen_axes_keep_a_tail_in_view(rare):
    X, y, U, v = halves(lambda q, X, rng: rare(q))
    exact = DecisionTreeClassifier(max_depth=1).fit(X, y).predict(U)
    ours = Classifier(15, rotation="chosen").fit(X, y).predict(U)
    assert f1_score(v, ours) >= f1_score(v, exact) - 0.02 > 0.9


@pytest.mark.parametrize("rare", [lambda q: q > 0.995, lambda q: q < 0.005])
@pytest.mark.parametrize(("kind", "features"), [("uniform", 1), ("normal", 2)])
def test_rotated_bins_lose_little_to_exact_trees(rare, kind, features):
    X, y, U, v = halves(lambda q, X, rng: rare(q), kind, features)
    model = Classifier(40, max_depth=2, rotation="random")
    ours = f1_score(v, model.fit(X, y).predict(U))
    model.set_params(base_learner=DecisionTreeRegressor(max_depth=2))
    assert ours > f1_score(v, model.fit(X, y).predict(U)) - 0.07 > 0.7
