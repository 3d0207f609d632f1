import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import NearestCentroid

from mlbasics.core.risk import empirical_risk, error_rate, minimise_risk
from mlbasics.core.validation import (
    assign_folds,
    cross_validation_risk,
    hold_out,
    hold_out_risk,
)


@pytest.mark.equation("1.1a")
def test_risk_is_the_mean_loss():
    assert empirical_risk(np.array([0.0, 1.0, 8.0])) == 3


@pytest.mark.equation("1.1b")
def test_error_rate_is_the_share_of_wrong_answers():
    assert error_rate(np.array(list("abbc")), np.array(list("abcc"))) == 0.25


@pytest.mark.equation("1.2a")
def test_the_first_algorithm_of_least_risk_is_chosen():
    assert minimise_risk("abcd", {"a": 3, "b": 1, "c": 1, "d": 2}.get) == "b"


@pytest.mark.equation("1.2b")
def test_held_objects_are_not_trained_on():
    # Without the last two rows the centres are 1 and 9, so 4 is wrong and 6 is right.
    X, y = [[0], [2], [8], [10], [4], [6]], [0, 0, 1, 1, 1, 1]
    held = np.array([False] * 4 + [True] * 2)
    assert hold_out_risk(NearestCentroid(), X, y, held) == 0.5


@pytest.mark.equation("1.2c")
def test_cross_validation_agrees_with_scikit_learn_on_the_same_folds():
    X, y = load_iris(return_X_y=True)
    folds = PredefinedSplit(assign_folds(y, 4, random_state=3))
    expected = 1 - cross_val_score(NearestCentroid(), X, y, cv=folds).mean()
    risk = cross_validation_risk(NearestCentroid(), X, y, 4, random_state=3)
    assert risk == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(20))
def test_splits_take_their_share_of_every_class(seed):
    rng = np.random.default_rng(seed)
    sizes, share = rng.integers(1, 40, size=6), rng.uniform(0.1, 0.9)
    y = rng.permutation(np.repeat(np.arange(6), sizes))
    held = np.bincount(y[hold_out(y, share, seed)], minlength=6)
    assert np.all(np.abs(held - share * sizes) <= 1)
    assert np.all(held < sizes)
    fold = assign_folds(y, 3, seed)
    counts = np.array([np.bincount(y[fold == j], minlength=6) for j in range(3)])
    assert np.ptp(counts, axis=0).max() <= 1


def test_a_split_depends_on_the_seed_alone():
    y = np.arange(60) % 2
    assert np.array_equal(hold_out(y, random_state=1), hold_out(y, random_state=1))
    assert not np.array_equal(hold_out(y, random_state=1), hold_out(y, random_state=2))


def test_more_folds_than_objects_are_refused():
    with pytest.raises(ValueError, match="3 objects cannot fill 5 folds"):
        assign_folds([0, 1, 1])
