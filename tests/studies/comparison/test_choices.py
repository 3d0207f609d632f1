import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.metrics import balanced_accuracy_score, log_loss

from mlbasics import GradientBoostingClassifier, SGDClassifier
from mlbasics.data.association import correlation_ratio
from mlbasics.studies.comparison import tuning
from mlbasics.studies.comparison.parts import Judge
from mlbasics.studies.comparison.pictures import plot_selection, plot_tuning
from mlbasics.studies.comparison.scoring import (
    accuracy,
    balanced_accuracy,
    balanced_answers,
    is_unequal,
    majority_class,
    standard_error,
)
from mlbasics.studies.comparison.selection import (
    Selection,
    clearly_fewer,
    column_counts,
    drop_weakest,
    halve_columns,
    rank_columns,
    select_columns,
)
from mlbasics.studies.comparison.tuning import choose_step, choose_trees, tune_boosting


@pytest.mark.equation("6.2b")
def test_a_column_ranks_by_its_best_feature():
    scores, owner = (
        np.array([0.3, 0.2, 0.2, 0.2, 0.1, 0.5]),
        np.array([0, 1, 1, 1, 2, 2]),
    )
    assert rank_columns(scores, owner).tolist() == [2, 0, 1]


@pytest.mark.equation("6.2c")
def test_the_weakest_column_goes_first():
    assert drop_weakest(np.array([4, 1, 2]), sum) == {3: 7, 2: 5, 1: 4}
    assert column_counts(20) == [20, 15, 11, *range(10, 0, -1)]


@pytest.mark.equation("6.2d")
def test_a_gain_must_exceed_the_noise():
    # 20 errors of 100 have the deviation √(20 · 0.8) = 4.
    assert clearly_fewer(15, 20, 100)
    assert not clearly_fewer(16, 20, 100)
    assert not clearly_fewer(0, 0, 100)


@pytest.mark.equation("6.3a", "6.3b")
def test_trees_and_step():
    assert choose_trees(np.array([0.9, 0.5, 0.4, 0.4, 0.6])) == 3
    assert choose_step([0.1, 0.05, 0.2], {0.1: 0.4, 0.05: 0.5, 0.2: 0.3}.get) == 0.2


@pytest.mark.equation("6.4a", "6.4b", "6.4c")
def test_scores():
    assert accuracy(np.array([0, 1, 2, 2]), np.array([0, 1, 1, 2])) == 0.75
    assert majority_class(np.array([2, 0, 2, 1])) == 2
    assert standard_error(0.9, 100) == pytest.approx(0.03)


@pytest.mark.equation("6.4d", "6.4e")
def test_balanced_scores():
    y, given = np.random.default_rng(0).choice(3, (2, 200), p=[0.8, 0.15, 0.05])
    assert balanced_accuracy(given, y) == pytest.approx(
        balanced_accuracy_score(y, given)
    )
    P = np.array([[0.995, 0.005], [0.98, 0.02]])
    assert balanced_answers(P, np.array([0.99, 0.01])).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("sizes", "unequal"),
    [
        ([2000, 10], True),
        ([500, 500, 20], True),
        ([76, 24], False),
        ([500, 500, 2], False),
    ],
)
def test_which_classes_are_unequal(sizes, unequal):
    assert is_unequal(np.repeat(np.arange(len(sizes)), sizes)) == unequal


@pytest.fixture(autouse=True)
def little_work():
    """Let tuning here grow all its trees."""


def sample(rows, columns, useful):
    X = np.random.default_rng(0).normal(size=(rows, columns))
    y = (X[:, useful].sum(axis=1) > 0).astype(int)
    owner = np.arange(columns)
    return X, y, owner, rank_columns(correlation_ratio(X, y), owner)


@pytest.mark.parametrize(("columns", "useful"), [(30, [3, 17]), (4, [0, 1, 2, 3])])
def test_noise_is_dropped_and_signal_is_kept(columns, useful):
    X, y, owner, ranking = sample(300, columns, useful)
    assert sorted(select_columns(X, y, owner, {"r": ranking}).columns) == useful
    kept = halve_columns(SGDClassifier(), X, y, owner, ranking)
    assert set(useful) <= set(kept)
    assert len(kept) <= 15


def test_the_tuned_risk_is_the_risk_of_a_refit():
    X, y, *_ = sample(150, 3, [0, 1])
    y[::5] ^= 1
    tuning = tune_boosting(GradientBoostingClassifier(max_depth=2), X, y)
    model = GradientBoostingClassifier(
        max_depth=2, n_estimators=tuning.trees, learning_rate=tuning.step
    )
    bits = [
        log_loss(y[part], model.fit(X[~part], y[~part]).predict_proba(X[part]))
        / np.log(2)
        for _, part in Judge.plain(y).parts()
    ]
    assert tuning.risks[tuning.step][tuning.trees - 1] == pytest.approx(np.mean(bits))
    assert tuning.trees < 100


def test_separable_classes_do_not_use_up_the_trees():
    y = np.arange(800) % 2
    model = GradientBoostingClassifier(max_depth=1, leaves="newton")
    assert tune_boosting(model, y[:, None] * 1.0, y).trees < 100


def test_a_cap_on_the_trials_does_not_cap_the_final_model(monkeypatch):
    monkeypatch.setattr(tuning, "most_trees", lambda X, parts: 4 if parts else 500)
    X, y, *_ = sample(100, 2, [0])
    found = tune_boosting(GradientBoostingClassifier(leaves="newton"), X, y)
    assert (found.trees, found.step) == (12, 0.1)
    plot_tuning(found, ax=Figure().add_subplot())


def test_parts_leave_every_class_to_learn_from():
    y = np.array([0] * 20 + [1] * 2 + [2])
    parts = [check for _, check in Judge.plain(y).parts()]
    assert np.sum(parts, axis=0).tolist() == [1] * 22 + [0]
    assert all(set(y[~part]) == {0, 1, 2} for part in parts)
    assert set(Judge.plain(y).some_rows(8)[1].y) == {0, 1, 2}
    assert len(Judge.plain(np.arange(5000) % 2).parts()) == 1


def test_the_picture_shades_the_gains_that_are_only_noise():
    rates = {"correlation": {3: 0.2, 2: 0.18, 1: 0.3}}
    selection = Selection(np.arange(3), None, rates, rows=100)
    (band,) = plot_selection(selection, ax=Figure().add_subplot()).patches
    assert (band.get_y(), band.get_height()) == pytest.approx((0.16, 0.04))
