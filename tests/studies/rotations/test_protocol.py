from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, r2_score

from mlbasics import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RegressionTree,
)
from mlbasics.core.estimator import clone
from mlbasics.data.shapes import shape_sample
from mlbasics.studies.rotations import kitov_score, measure, protocol
from mlbasics.studies.rotations.protocol import at_best_round, split_sample


@pytest.mark.equation("5.4a")
@pytest.mark.parametrize(
    ("count", "sizes"), [(200, [100, 50, 50]), (4, [2, 1, 1]), (7, [3, 2, 2])]
)
def test_the_split_uses_each_row_once(count, sizes):
    parts = split_sample(np.arange(count))
    assert [len(part) for part in parts] == sizes
    assert sorted(np.concatenate(parts)) == list(range(count))


@pytest.mark.equation("5.4b")
def test_validation_chooses_the_first_best_round_and_the_test_part_has_no_say():
    validation = np.array([[0.6, 0.8, 0.8, 0.7], [0.9, 0.5, 0.5, 0.5]])
    test = np.array([[0.5, 0.6, 0.7, 1.0], [0.4, 0.9, 0.9, 0.9]])
    accuracy, rounds = at_best_round(validation, test)
    assert rounds.tolist() == [2, 1]
    assert accuracy.tolist() == [0.6, 0.4]


@pytest.mark.equation("5.5")
@pytest.mark.parametrize(
    ("plain", "scores"),
    [
        (0.85, [1, 1, 1, 0]),
        (0.87, [1, 1, 0, 0]),
        (0.88, [1, 0, 0, 0]),
        (0.90, [0, 0, 0, 0]),
        (0.95, [-1, -1, -1, 0]),
    ],
)
def test_the_score_by_hand(plain, scores):
    rotated = [0.88, 0.92]  # mean 0.90, deviation 0.02
    assert [kitov_score(rotated, plain, gamma) for gamma in range(4)] == scores


@pytest.mark.equation("5.5")
def test_rounding_decides_no_score():
    rng = np.random.default_rng(0)
    for _ in range(300):
        plain, size = int(rng.integers(30, 48)), int(rng.choice([2, 4, 30]))
        right = (plain + rng.integers(-1, 2, size) * rng.integers(2)).tolist()
        mean = Fraction(sum(right), size)
        variance = sum((count - mean) ** 2 for count in right) / size
        for gamma in range(4):
            clear = (mean - plain) ** 2 > gamma**2 * variance
            exact = (1 if mean > plain else -1) if clear else 0
            assert kitov_score(np.divide(right, 50), plain / 50, gamma) == exact


def literally(model, X, y, restarts, seed, quality):
    order = np.random.default_rng(seed).permutation(len(X))
    train, validation, test = order[:150], order[150:225], order[225:]
    accuracies, rounds = [], []
    for r in range(1, restarts + 1):
        one = clone(model, random_state=seed + r).fit(X[train], y[train])
        curve = [quality(y[validation], a) for a in one.staged_predict(X[validation])]
        rounds.append(curve.index(max(curve)) + 1)
        short = clone(one, n_estimators=rounds[-1]).fit(X[train], y[train])
        accuracies.append(quality(y[test], short.predict(X[test])))
    return accuracies, rounds


X, SIGNS = shape_sample("ball", 300, 3, 0.1)
THREE = np.array(["a", "b", "c"])[np.digitize(X.sum(axis=1), [-0.4, 0.4])]


@pytest.mark.equation("5.4a", "5.4b")
@pytest.mark.parametrize(
    ("settings", "y"),
    [
        ({"rotation": None}, SIGNS),
        ({"rotation": "random"}, SIGNS),
        ({"rotation": "chosen"}, SIGNS),
        ({"rotation": "random", "base_learner": RegressionTree(max_depth=2)}, SIGNS),
        ({"rotation": "random"}, THREE),
    ],
)
def test_each_restart_equals_the_estimator_trained_alone(settings, y):
    model = GradientBoostingClassifier(n_estimators=12, max_depth=3, **settings)
    accuracies, rounds = literally(model, X, y, 3, 5, accuracy_score)
    runs = measure(model, X, y, restarts=3, seed=5)
    assert runs.rounds.tolist() == rounds
    assert runs.accuracy == pytest.approx(accuracies)


def test_a_regressor_is_measured_by_r_squared():
    model = GradientBoostingRegressor(n_estimators=12, max_depth=3, rotation="random")
    accuracies, rounds = literally(model, X, X.sum(axis=1), 2, 5, r2_score)
    runs = measure(model, X, X.sum(axis=1), restarts=2, seed=5)
    assert runs.rounds.tolist() == rounds
    assert runs.accuracy == pytest.approx(accuracies)


def test_the_size_of_the_groups_of_restarts_changes_nothing(monkeypatch):
    model = GradientBoostingClassifier(n_estimators=12, max_depth=3, rotation="random")
    together = measure(model, X, SIGNS, restarts=5)
    monkeypatch.setattr(protocol, "MOST_VALUES", 1000)
    assert np.array_equal(measure(model, X, SIGNS, restarts=5), together)
    assert np.ptp(together.accuracy) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((X[:3], SIGNS[:3]), "number of objects"),
        ((X, SIGNS[1:]), "one answer for each"),
        ((X, SIGNS, 0), "restarts"),
        ((X, SIGNS, 1, -1), "seed"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        measure(GradientBoostingClassifier(), *arguments)
