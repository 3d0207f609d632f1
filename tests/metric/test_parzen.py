import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.neighbors import RadiusNeighborsClassifier

from mlbasics.metric.kernels import KERNELS, resolve_kernel
from mlbasics.metric.parzen import (
    ParzenClassifier,
    VariableParzenClassifier,
)
from tests.metric import literal
from tests.metric.literal import column, tied_sample


@pytest.mark.equation("2.8a", "2.8b", "2.8c", "2.8d", "2.8e")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rectangular", [1, 1, 1, 0]),
        ("triangular", [1, 0.5, 0, 0]),
        ("epanechnikov", [1, 0.75, 0, 0]),
        ("quartic", [1, 0.5625, 0, 0]),
        ("gaussian", [1, 0.882497, 0.606531, 0.135335]),
    ],
)
def test_kernels_by_hand(name, expected):
    z = np.array([0, 0.5, 1, 2])
    np.testing.assert_allclose(resolve_kernel(name)(z), expected, atol=1e-6)
    np.testing.assert_allclose(resolve_kernel(name)(-z), expected, atol=1e-6)


@pytest.mark.equation("2.8")
@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("h", [0.5, 1, 2.3])
def test_fixed_window_matches_the_loop(name, h):
    X, y, U = tied_sample(0, values=7)
    K = literal.KERNELS[name]
    expected = literal.gamma(X, y, U, lambda i, rho: K(rho[i - 1] / h))
    np.testing.assert_allclose(ParzenClassifier(h, name).fit(X, y).gamma(U), expected)


@pytest.mark.equation("2.9")
@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("ties", ["share", "first"])
@pytest.mark.parametrize("k", [1, 6, 29])
def test_variable_window_matches_the_loop(name, ties, k):
    X, y, U = tied_sample(k)

    def weight(i, rho):
        return literal.KERNELS[name](rho[i - 1] / rho[k]) if i <= k and rho[k] else 0

    found = VariableParzenClassifier(k, name, ties=ties).fit(X, y).gamma(U)
    np.testing.assert_allclose(found, literal.gamma(X, y, U, weight, ties))


def test_rectangular_window_matches_scikit_learn():
    X, y = load_wine(return_X_y=True)
    ours = ParzenClassifier(150, "rectangular").fit(X[::2], y[::2])
    theirs = RadiusNeighborsClassifier(150).fit(X[::2], y[::2])
    np.testing.assert_allclose(
        ours.predict_proba(X[1::2]), theirs.predict_proba(X[1::2])
    )


def test_gaussian_weights_underflow():
    model = ParzenClassifier(1, "gaussian").fit(column(0, 1), ["a", "b"])
    assert model.gamma([[50]]).tolist() == [[0, 0]]
    assert model.predict([[50]]).tolist() == ["b"]
    np.testing.assert_allclose(model.predict_proba([[50]]), [[3.18e-22, 1]], rtol=1e-3)


def test_underflow_does_not_reduce_the_vote_to_the_nearest_neighbour():
    X, y = column(100, -100.001, -100.001), list("abb")
    assert ParzenClassifier(1, "gaussian").fit(X, y).predict([[0]]).tolist() == ["b"]


@pytest.mark.parametrize("name", KERNELS)
def test_a_width_far_below_the_distances(name):
    model = ParzenClassifier(1e-200, name).fit(column(0, 1e200), ["a", "b"])
    assert model.predict_proba([[9e199]]).tolist() == [[0, 1]]


def test_an_empty_window_answers_by_the_nearest_neighbour():
    model = ParzenClassifier(1).fit(column(0, 10), ["a", "b"])
    assert model.gamma([[8]]).tolist() == [[0, 0]]
    assert model.class_scores([[8]]).tolist() == [[0, 1]]


@pytest.mark.parametrize("X", [column(0, 0, 0, 9), column(-1, 1, 1, 9)])
def test_a_variable_window_with_no_weight_answers_by_a_plain_vote(X):
    model = VariableParzenClassifier(k=2).fit(X, [1, 1, 1, 0])
    assert model.gamma([[0]]).tolist() == [[0, 0]]
    assert model.class_scores([[0]]).tolist() == [[0, 2]]


@pytest.mark.parametrize("name", ["epanechnikov", "gaussian"])
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_the_default_width_suits_any_unit(name, scale):
    rng = np.random.default_rng(0)
    y = np.arange(600) % 2
    X = scale * (rng.normal(size=(600, 2)) + 2.0 * y[:, None])
    model = ParzenClassifier(kernel=name).fit(X[:300], y[:300])
    assert model.score(X[300:], y[300:]) > 0.89  # the best possible is 0.92


@pytest.mark.equation("2.9")
@pytest.mark.parametrize(
    ("k", "expected"), [(1, [0.5, 0, 0]), (2, [0.75, 0.5, 0]), (5, [0.75, 0.5, 0])]
)
def test_the_window_ends_at_the_next_neighbour_or_else_the_last(k, expected):
    i, rho = np.array([1, 2, 3]), np.array([[0.125, 0.25, 0.5]])
    model = VariableParzenClassifier(k, "triangular")
    weights = model.fit(column(*range(6)), [0, 1] * 3).weight_(i, rho)
    assert weights.tolist() == [expected]


def test_only_the_queries_whose_weights_all_underflow_are_rescaled():
    model = ParzenClassifier(1, "gaussian").fit(column(0, 100), ["a", "b"])
    np.testing.assert_allclose(
        model.class_scores([[2], [50]]), [[np.exp(-2), 0], [1, 1]]
    )
