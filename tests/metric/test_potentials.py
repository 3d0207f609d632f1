import math

import numpy as np
import pytest
from sklearn.datasets import load_iris

from mlbasics.core.errors import ConvergenceWarning
from mlbasics.fast.neighbours import growing
from mlbasics.metric.potentials import PotentialClassifier, potential_charges
from tests.metric.literal import KERNELS, column, distance, tied_sample


def literal_gamma(X, y, charges, h, kernel, u):
    scores = [0.0] * 3
    for i in np.flatnonzero(charges):
        scores[y[i]] += charges[i] * KERNELS[kernel](distance(u, X[i]) / h[i])
    return scores


def literal_charges(X, y, h, kernel, order):
    charges = np.zeros(len(X))
    for i in order:
        scores = literal_gamma(X, y, charges, h, kernel, X[i])
        charges[i] += scores.pop(y[i]) <= max(scores) * (1 + 1e-12)
    return charges


@pytest.mark.equation("2.11")
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("kept", [0, 10**6])
def test_training_matches_the_loop(monkeypatch, kernel, kept):
    monkeypatch.setattr(growing, "KEPT", kept)
    X, y, _ = tied_sample(0, values=7)
    rng = np.random.default_rng(0)
    h, order = rng.integers(1, 4, len(X)), rng.integers(0, len(X), 150)
    expected = literal_charges(X, y, h, kernel, order)
    assert expected.max() > 1
    assert (potential_charges(X, y, h, kernel, order) == expected).all()


@pytest.mark.equation("2.10")
@pytest.mark.parametrize("kernel", KERNELS)
def test_gamma_matches_the_loop(kernel):
    X, y, U = tied_sample(1, values=9)
    h = np.random.default_rng(0).uniform(1, 3, len(X))
    model = PotentialClassifier(h, kernel, tolerance=0.6).fit(X, y)
    expected = [literal_gamma(X, y, model.charges_, h, kernel, u) for u in U]
    np.testing.assert_allclose(model.gamma(U), expected)
    others = model.charges_ * (1 - np.eye(len(X)))
    expected = [literal_gamma(X, y, others[i], h, kernel, X[i]) for i in range(len(X))]
    np.testing.assert_allclose(model.loo_gamma(), expected)


def test_training_that_cannot_converge_stops_and_says_so():
    with pytest.warns(ConvergenceWarning, match="max_epochs=7"):
        model = PotentialClassifier(max_epochs=7).fit(column(0, 0), [0, 1])
    assert len(model.errors_) == 7


def test_both_of_two_separated_classes_get_a_charge():
    model = PotentialClassifier(h=1).fit(column(0, 1, 10, 11), list("aabb"))
    assert model.charges_[:2].sum() == model.charges_[2:].sum() == 1


def test_errors_are_counted_and_training_stops_when_they_are_few():
    X, y = load_iris(return_X_y=True)
    model = PotentialClassifier(tolerance=0.02).fit(X, y)
    assert model.errors_[-1] == (model.predict(X) != y).sum() <= 3
    assert all(errors > 3 for errors in model.errors_[:-1])


def test_beyond_all_potentials():
    X, y = column(0, 1), ["a", "b"]
    finite = PotentialClassifier(0.5, "quartic").fit(X, y)
    assert finite.gamma([[50]]).tolist() == [[0, 0]]
    assert finite.predict([[50]]).tolist() == ["b"]
    gaussian = PotentialClassifier(1).fit(X, y)
    assert gaussian.predict_proba([[50]])[0, 0] == pytest.approx(
        math.exp(-49.5), rel=1e-9, abs=0
    )


@pytest.mark.parametrize("batch", [1, 7, 30])
def test_a_stream_presents_each_object_once_however_it_is_cut(batch):
    X, y, U = tied_sample(2, values=9)
    model = PotentialClassifier(2, "triangular")
    for start in range(0, len(X), batch):
        model.partial_fit(X[start : start + batch], y[start : start + batch], [0, 1, 2])
    h = np.full(len(X), 2)
    charges = literal_charges(X, y, h, "triangular", range(len(X)))
    assert (model.charges_ == charges).all()
    expected = [literal_gamma(X, y, charges, h, "triangular", u) for u in U]
    np.testing.assert_allclose(model.gamma(U), expected)


def test_a_stream_takes_its_widths_from_the_objects_seen_so_far():
    X, y = load_iris(return_X_y=True)
    model = PotentialClassifier()
    for i in np.random.default_rng(0).permutation(150):
        model.partial_fit(X[[i]], y[[i]], classes=[0, 1, 2])
    assert model.score(X, y) > 0.9


def test_the_first_object_of_a_stream_gets_its_width_from_the_next():
    model = PotentialClassifier()
    for x, label in [(0, "a"), (0, "a"), (4, "b")]:
        model.partial_fit([[x]], [label], classes=["a", "b"])
    assert model.widths_.tolist() == [2, 2, 2]  # half the distance, for a Gaussian
    assert model.predict(column(1, 3)).tolist() == ["a", "b"]


def test_a_stream_continues_a_fit_and_refuses_new_classes():
    model = PotentialClassifier(h=1).fit(column(0, 10), ["a", "b"])
    model.partial_fit(column(1, 2), ["a", "b"])
    assert model.charges_.tolist() == [1, 1, 0, 1]
    with pytest.raises(ValueError, match="'c'"):
        model.partial_fit([[5]], ["c"])
    with pytest.raises(ValueError, match="classes must stay"):
        model.partial_fit([[5]], ["a"], classes=["a", "b", "c"])
    assert len(model.charges_) == 4


@pytest.mark.parametrize("order", [[2], [-1], [0.5], [[0]]])
def test_a_bad_order_is_refused(order):
    with pytest.raises(ValueError, match="order must"):
        potential_charges(column(0, 1), [0, 1], 1, "gaussian", order)


@pytest.mark.parametrize("kernel", ["gaussian", "quartic"])
def test_the_function_takes_the_same_widths_as_the_classifier(kernel):
    X, y = load_iris(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(X))
    X, y = X[order, :2], y[order]
    model = PotentialClassifier("auto", kernel).partial_fit(X, y)
    charges = potential_charges(X, y, "auto", kernel, range(len(X)))
    assert charges.tolist() == model.charges_.tolist()


@pytest.mark.equation("2.10")
def test_an_object_left_out_feels_the_whole_charge_of_the_others():
    model = PotentialClassifier(2, "triangular").fit(column(0, 1), ["a", "b"])
    model.charges_ = np.array([3.0, 5])
    assert model.loo_gamma().tolist() == [[0, 2.5], [1.5, 0]]


def test_potentials_that_underflow_keep_their_charges_and_widths():
    model = PotentialClassifier([2, 4, 0.5]).fit(column(0, -100, -300), list("abb"))
    model.charges_ = np.array([3.0, 1, 1])
    # At 100 the first two are both 50 widths away, and the third is 800.
    np.testing.assert_allclose(model.predict_proba([[100]]), [[0.75, 0.25]])


def test_one_faint_class_does_not_rescale_the_scores():
    model = PotentialClassifier(1).fit(column(0, 100), ["a", "b"])
    np.testing.assert_allclose(model.class_scores([[2]]), [[math.exp(-2), 0]])


@pytest.mark.parametrize(("h", "kernel"), [(0.5, "quartic"), (1e-200, "gaussian")])
def test_the_nearest_neighbour_has_the_whole_vote_where_nothing_reaches(h, kernel):
    model = PotentialClassifier(h, kernel).fit(column(0, 1), ["a", "b"])
    assert model.predict_proba([[1.6]]).tolist() == [[0, 1]]


@pytest.mark.equation("2.11")
def test_a_lead_that_only_rounding_gives_is_an_error():
    # At the last object its own class has 0.3, and the other 0.1 + 0.2.
    X, y = column(-0.9, 0.8, 0.7, 0), list("aabb")
    assert potential_charges(X, y, 1, "triangular", range(4)).tolist() == [1] * 4
