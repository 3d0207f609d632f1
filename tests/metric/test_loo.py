import numpy as np
import pytest
from sklearn.datasets import load_iris

from mlbasics import loo_h, loo_k
from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.classifier import MetricClassifier
from mlbasics.metric.kernels import KERNELS
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.parzen import ParzenClassifier, VariableParzenClassifier
from tests.metric.literal import column, refit_errors, tied_sample

IRIS, SPECIES = load_iris(return_X_y=True)
PETALS = IRIS[:, 2:]


@pytest.mark.equation("2.5")
@pytest.mark.parametrize("ties", ["share", "first"])
@pytest.mark.parametrize("weights", [None, "linear", 0.7])
@pytest.mark.parametrize("values", [2, 5])
def test_loo_over_k_equals_refitting(ties, weights, values):
    X, y, _ = tied_sample(values, size=18, values=values)
    curve = loo_k(X, y, 17, rank_weights=weights, ties=ties)
    for k in (1, 2, 3, 6, 17):
        model = KNNClassifier(k, weights, ties=ties)
        assert curve.errors[k - 1] == refit_errors(model, X, y)


@pytest.mark.parametrize("ties", ["share", "first"])
@pytest.mark.parametrize("kernel", ["rectangular", "quartic"])
def test_loo_of_a_variable_window_equals_refitting(ties, kernel):
    X, y, _ = tied_sample(3, size=18, values=3)
    curve = VariableParzenClassifier("loo", kernel, ties=ties).fit(X, y).loo_
    assert curve.values.tolist() == list(range(1, 17))
    assert curve.empty[0] > 0
    for k in (1, 2, 3, 6, 16):
        model = VariableParzenClassifier(k, kernel, ties=ties)
        assert curve.errors[k - 1] == refit_errors(model, X, y)


@pytest.mark.parametrize("kernel", KERNELS)
def test_loo_over_h_equals_refitting(kernel):
    X, y, _ = tied_sample(1, size=24, values=7)
    widths = [2, 0.01, 1, 5]
    expected = [refit_errors(ParzenClassifier(h, kernel), X, y) for h in widths]
    assert loo_h(X, y, widths, kernel=kernel).errors.tolist() == expected


def test_empty_windows_are_reported():
    curve = loo_h(column(0, 1, 5, 9), list("aabb"), [0.5, 2, 4.5])
    assert curve.empty.tolist() == [4, 2, 0]
    assert curve.errors.tolist() == [1, 1, 1]  # 5 is as near to 1 as to 9
    assert curve.strict_errors.tolist() == [4, 2, 1]


@pytest.mark.parametrize("ties", ["share", "first"])
def test_the_object_is_left_out_and_not_its_twin(ties):
    assert loo_k(column(0, 0, 5, 6), list("abcc"), 1, ties=ties).errors.tolist() == [2]


def test_iris_in_whole_millimetres():
    curve = loo_k(np.round(10 * PETALS), SPECIES, 7, ties="first")
    assert curve.errors.tolist() == [7, 8, 6, 6, 6, 7, 6]
    assert curve.best == 3


@pytest.mark.parametrize("kernel", KERNELS)
def test_iris_parzen_figures(kernel):
    h = 0.1 if kernel == "gaussian" else 0.4
    assert loo_h(PETALS, SPECIES, [h], kernel=kernel).strict_errors.tolist() == [6]


def test_estimators_take_the_best_value_of_their_curve():
    knn = KNNClassifier("loo").fit(IRIS, SPECIES)
    assert knn.loo_.values.tolist() == list(range(1, 51))
    assert knn.k_ == np.argmin(knn.loo_.errors) + 1
    assert (
        knn.gamma(IRIS) == KNNClassifier(knn.k_).fit(IRIS, SPECIES).gamma(IRIS)
    ).all()
    assert ParzenClassifier(widths=[50, 0.4]).fit(PETALS, SPECIES).h_ == 0.4


@pytest.mark.parametrize(
    "model",
    [
        KNNClassifier(4),
        KNNClassifier(4, "linear", ties="first"),
        MetricClassifier(lambda i, rho: 1 / (i + rho)),
        ClassMeanDistanceClassifier(3),
        ParzenClassifier(1.5),
        ParzenClassifier(1, "gaussian"),
        VariableParzenClassifier(4),
    ],
    ids=lambda model: type(model).__name__,
)
def test_margins_of_training_objects_equal_refitting(model):
    X, y, _ = tied_sample(5)
    found = model.fit(X, y).loo_margins()
    for i in range(len(y)):
        scores = model.fit(np.delete(X, i, 0), np.delete(y, i)).gamma(X[[i]])[0]
        expected = scores[y[i]] - np.delete(scores, y[i]).max()
        assert found[i] == pytest.approx(expected, abs=1e-9)


def test_empty_windows_are_counted_for_each_k():
    # With k = 1 the window of each triplet has the width 0.
    X, y = column(0, 0, 0, 5, 7), list("aaabb")
    assert VariableParzenClassifier("loo").fit(X, y).loo_.empty.tolist() == [3, 0, 0]


def test_two_objects_allow_one_neighbour():
    curve = loo_k(column(0, 1), ["a", "b"])
    assert (curve.values.tolist(), curve.errors.tolist()) == ([1], [2])


@pytest.mark.parametrize("ties", ["share", "first"])
def test_loo_in_several_blocks_equals_refitting(monkeypatch, ties):
    monkeypatch.setattr("mlbasics.fast.neighbours.blocks.CELLS", 16)
    X, y, _ = tied_sample(0, size=22)
    expected = [refit_errors(KNNClassifier(k, ties=ties), X, y) for k in range(1, 7)]
    assert loo_k(X, y, 6, ties=ties).errors.tolist() == expected


def test_a_tie_that_begins_at_the_last_rank_leaves_the_earlier_ranks_alone():
    X, y = column(0, 1, 3, -3, -3), np.array([0, 0, 1, 1, 1])
    expected = [refit_errors(KNNClassifier(k), X, y) for k in (1, 2)]
    assert loo_k(X, y, 2).errors.tolist() == expected


@pytest.mark.parametrize("ties", ["share", "first"])
@pytest.mark.parametrize("weights", [None, "linear"])
@pytest.mark.parametrize("values", [2, 50])
def test_loo_by_groups_equals_refitting_without_each_group(ties, weights, values):
    X, y, _ = tied_sample(0, size=120, values=values)
    groups = np.random.default_rng(0).choice(list("abcdefghijklmnopqrst"), len(y))
    curve = loo_k(X, y, 9, rank_weights=weights, ties=ties, groups=groups)
    for k in (1, 4, 9):
        model = KNNClassifier(k, weights, ties=ties)
        outs = [groups == name for name in set(groups)]
        wrong = [model.fit(X[~g], y[~g]).predict(X[g]) != y[g] for g in outs]
        assert curve.errors[k - 1] == np.concatenate(wrong).sum()


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([0, 1], "each of the 4"),
        ([0, 1, 2, np.nan], "none missing"),
        ([7] * 4, "one group"),
        ([0, 0, 0, 1], "max_k=2 is too large.*1"),
    ],
)
def test_bad_groups_are_refused(groups, message):
    with pytest.raises(ValueError, match=message):
        loo_k(column(0, 1, 2, 3), [0, 0, 1, 1], 2, groups=groups)


def test_a_window_that_ends_at_the_nearest_object_is_empty_in_a_whole_table_too():
    X = np.random.default_rng(0).normal(size=(300, 20))
    y = np.arange(300) % 2
    nearest = KNNClassifier().fit(X, y).neighbours(X, 2)[0][:, 1]
    widths = [*np.sort(nearest)[::10], 100]
    assert loo_h(X, y, widths).empty.tolist() == [sum(nearest >= h) for h in widths]
