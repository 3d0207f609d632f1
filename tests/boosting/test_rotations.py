import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlbasics import RegressionTree
from mlbasics.boosting.estimators import GradientBoostingClassifier as Classifier
from mlbasics.boosting.estimators import GradientBoostingRegressor as Regressor
from mlbasics.boosting.restarts import restart_accuracies
from mlbasics.boosting.rotations import random_rotation
from mlbasics.core.estimator import clone
from tests.boosting.loops import loop_tree
from tests.boosting.samples import diagonal, noisy_classes


def with_gradient_axis(Z, g, rng):
    """Offer the features as they are, a random axis, and the gradient's direction."""
    return np.vstack([np.eye(Z.shape[1]), rng.normal(size=Z.shape[1]), g.T @ Z])


def one_more_axis(Z, g, rng):
    return rng.normal(size=(1, Z.shape[1]))


one_more_axis.beside = True


@pytest.mark.parametrize("learner", [None, RegressionTree(2, 2)])
def test_new_axes_may_stand_beside_the_original_ones(learner):
    X, y = np.split(np.random.default_rng(0).normal(size=(40, 4)), [3], axis=1)
    y, f = y[:, 0], np.zeros(40)
    model = Regressor(5, 0.5, 2, base_learner=learner, rotation=one_more_axis)
    model.set_params(scale=False, start="zero").fit(X, y)
    for R in model.rotations_:
        f = f + 0.5 * loop_tree(np.hstack([X @ R.T, X]), y - f, depth=2, min_leaf=2)
    assert_allclose(model.predict(X), f)
    assert model.feature_importances_.sum() == pytest.approx(1)


@pytest.mark.parametrize("seeds", [[0], [0, 1]])
def test_there_may_be_nothing_to_rotate(seeds):
    X, y = [[0, 1], [1, 1]] * 5, [0, 1] * 5
    model = Classifier(3, rotation="random")
    assert (restart_accuracies(model, X, y, [(X, y)], seeds) == 1).all()


@pytest.mark.equation("5.1")
def test_rotations_are_uniform():
    rng = np.random.default_rng(0)
    R = np.array([random_rotation(3, rng) for _ in range(4000)])
    assert_allclose(R.mean(axis=0), 0, atol=0.03)
    assert_allclose((R**2).mean(axis=0), 1 / 3, atol=0.02)
    assert_allclose(np.linalg.det(R), 1)


@pytest.mark.equation("5.1")
@pytest.mark.parametrize("n", [1, 2, 15])
def test_a_rotation_is_orthogonal_and_seeded(n):
    R = random_rotation(n, 5)
    assert_allclose(R @ R.T, np.eye(n), atol=1e-14)
    assert np.linalg.det(R) == pytest.approx(1)
    assert_array_equal(R, random_rotation(n, 5))


@pytest.mark.equation("5.2")
def test_given_rotations_equal_a_literal_loop():
    X, y = np.split(np.random.default_rng(0).normal(5, 3, (40, 4)), [3], axis=1)
    y, rotations = y[:, 0], [random_rotation(3, seed) for seed in range(5)]
    f = np.zeros(len(y))
    for R in rotations:
        f = f + 0.5 * loop_tree(X @ R.T, y - f, depth=2, min_leaf=2)
    given = iter(rotations)
    model = Regressor(
        5, 0.5, 2, rotation=lambda Z, g, rng: next(given), scale=False, start="zero"
    )
    assert_allclose(model.fit(X, y).predict(X), f)
    assert_array_equal(model.rotations_, rotations)


@pytest.mark.equation("5.2")
def test_each_term_keeps_a_fresh_rotation_of_the_scaled_features():
    (X, y), U = noisy_classes(300), noisy_classes(seed=1)[0]
    model = Classifier(10, rotation="random").fit(X, y)
    Z = (U - X.mean(axis=0)) / X.std(axis=0)
    terms = zip(model.alphas_, model.estimators_, model.rotations_, strict=True)
    f = model.start_ + 0.1 * sum(alpha * b.predict(Z @ R.T) for alpha, b, R in terms)
    assert_allclose(model.decision_function(U), f)
    assert len({R.tobytes() for R in model.rotations_}) == 10


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("learner", [None, RegressionTree(3, 10)])
def test_rotations_help_on_a_slanted_boundary(classes, learner):
    train, test = diagonal(300, classes), diagonal(2000, classes, seed=1)
    plain = Classifier(50, max_depth=3, base_learner=learner)
    rotated = clone(plain, rotation="random")
    assert rotated.fit(*train).score(*test) > plain.fit(*train).score(*test) + 0.02


def test_the_units_of_the_features_do_not_matter():
    X, y = diagonal(300)
    moved = X * [1e-9, 1, 1e12, 3] + [0, 1e5, 0, -7]
    model = Classifier(10, rotation="random")
    scores = model.fit(X, y).decision_function(X)
    assert_allclose(model.fit(moved, y).decision_function(moved), scores)


def test_two_valued_features_stay_unrotated_by_default():
    X = diagonal(200)[0]
    X[:, 1], X[:, 3] = np.where(X[:, 1] > 0.8, 9, 4), 0.1
    model = Classifier(5, max_depth=1, rotation="random").fit(X, X[:, 1])
    assert model.rotations_[0].shape == (2, 2)
    assert model.split_counts_.tolist() == [0, 5, 0, 0]
    assert model.score(X, X[:, 1]) == 1
    model.set_params(rotate_binary=True).fit(X, X[:, 1])
    assert model.rotations_[0].shape == (4, 4)


def test_a_split_on_a_rotated_axis_is_shared_among_the_features():
    X, y = noisy_classes()
    model = Classifier(4, max_depth=1, rotation=lambda Z, g, rng: [[3, 0, 4]])
    assert_allclose(model.fit(X, y).feature_importances_, [0.36, 0, 0.64])


@pytest.mark.parametrize("classes", [2, 3])
def test_a_rule_may_use_the_gradient_and_offer_more_axes(classes):
    train, test = diagonal(300, classes), diagonal(1000, classes, seed=1)
    model = Classifier(10, max_depth=2, rotation=with_gradient_axis).fit(*train)
    plain = Classifier(10, max_depth=2).fit(*train)
    assert model.score(*test) > plain.score(*test) + 0.1


def test_a_rule_may_offer_another_number_of_axes_each_round():
    def some_axes(Z, g, rng):
        return rng.normal(size=(rng.integers(1, 6), Z.shape[1]))

    X, y = diagonal(200)
    model = Regressor(10, rotation=some_axes).fit(X, y)
    assert np.mean((model.predict(X) - y) ** 2) / 2 == pytest.approx(
        model.train_risk_[-1]
    )


@pytest.mark.parametrize("count", [50, 400])
@pytest.mark.parametrize(
    "options",
    [
        {"rotation": "random"},
        {"rotation": "random", "subsample": 0.6, "leaves": "newton"},
        {"rotation": "random", "loss": "hinge", "max_depth": 8, "min_samples_leaf": 1},
        {"rotation": with_gradient_axis},
        {"rotation": one_more_axis},
    ],
    ids=["random", "newton", "deep", "own rule", "beside"],
)
def test_a_batched_restart_equals_the_estimator(options, count):
    X, y = noisy_classes(count + 500)
    X[:, 2] = X[:, 2] > 0
    samples = [(X[count:-200], y[count:-200]), (X[-200:], y[-200:])]
    model = Classifier(**{"n_estimators": 25, "max_depth": 3} | options)
    seeds = [4, 0, 9]
    together = restart_accuracies(model, X[:count], y[:count], samples, seeds)
    assert together.shape == (2, 3, 25)
    for seed, accuracies in zip(seeds, together.swapaxes(0, 1), strict=True):
        alone = clone(model, random_state=seed).fit(X[:count], y[:count])
        staged = [
            [np.mean(a == v) for a in alone.staged_predict(U)] for U, v in samples
        ]
        assert_allclose(accuracies, staged)


def test_a_single_restart_may_be_plain_boosting():
    (X, y), (U, v) = diagonal(100), diagonal(100, seed=1)
    model = Classifier(8)
    accuracies = restart_accuracies(model, X, y, [(U, v)], [0])
    assert accuracies[0, 0, -1] == pytest.approx(model.fit(X, y).score(U, v))


@pytest.mark.parametrize(
    ("model", "classes", "seeds", "cause"),
    [
        (Classifier(rotation="random"), 3, [0, 1], "two classes"),
        (Classifier(), 2, [0, 1], "need a rotation"),
        (Classifier(patience=2), 2, [0], "patience"),
        (Classifier(), 2, [], "one seed"),
    ],
)
def test_restarts_name_what_they_cannot_do(model, classes, seeds, cause):
    sample = diagonal(50, classes)
    with pytest.raises(ValueError, match=cause):
        restart_accuracies(model, *sample, [sample], seeds)
