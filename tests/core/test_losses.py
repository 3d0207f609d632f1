from math import e, log, log2

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlbasics.core.gradient_check import check_gradient
from mlbasics.core.loss_classifier import classification_loss
from mlbasics.core.margin_losses import MARGIN_LOSSES
from mlbasics.core.probabilities import softmax

SMOOTH = ["logistic", "exponential", "squared"]


@pytest.mark.equation("3.5a", "3.5b", "3.5c", "3.5d", "3.5e", "3.5f")
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("logistic", [log2(1 + e), 1, log2(1 + e**-2)]),
        ("hinge", [2, 1, 0]),
        ("exponential", [e, 1, e**-2]),
        ("squared", [4, 1, 1]),
        ("sigmoid", [2 / (1 + 1 / e), 1, 2 / (1 + e**2)]),
        ("perceptron", [1, 0, 0]),
    ],
)
def test_margin_losses_at_minus_one_zero_and_two(name, values):
    assert_allclose(MARGIN_LOSSES[name].value(np.array([-1.0, 0, 2])), values)


@pytest.mark.parametrize("name", sorted(set(MARGIN_LOSSES) - {"perceptron"}))
def test_losses_bound_the_error(name):
    M = np.linspace(-9, 9, 181)
    assert np.all(MARGIN_LOSSES[name].value(M) >= (M < 0))


@pytest.mark.parametrize(
    ("name", "M", "slope"),
    [
        ("exponential", 0.5, -0.606531),
        ("logistic", 0, -0.721348),
        ("perceptron", 0, -1),
    ],
)
def test_derivatives_have_the_right_sign_and_base(name, M, slope):
    assert_allclose(MARGIN_LOSSES[name].derivative(np.array([M], float)), slope, 1e-6)


def test_extreme_margins_do_not_overflow():
    M = np.array([-800.0, 800])
    logistic, sigmoid = MARGIN_LOSSES["logistic"], MARGIN_LOSSES["sigmoid"]
    assert_allclose(logistic.value(M), [1154.156033, 0], atol=1e-6)
    assert_allclose(logistic.derivative(M), [-1 / log(2), 0], atol=1e-12)
    assert_allclose(sigmoid.value(M), [2, 0], atol=1e-12)
    assert_allclose(sigmoid.derivative(M), 0, atol=1e-12)


@pytest.mark.equation("3.3c")
def test_softmax_of_very_low_scores():
    p = softmax(np.array([[-800.0, -801, -900]]))
    assert_allclose(p, [[0.731059, 0.268941, 2.7196e-44]], rtol=1e-4)


@pytest.mark.equation("3.3a")
def test_two_class_loss_is_a_loss_of_y_times_f():
    loss, f, y = classification_loss("squared"), np.array([3.0, 3]), np.array([1.0, -1])
    assert loss.value(f, y).tolist() == [4, 16]
    assert loss.gradient(f, y).tolist() == [4, 8]


@pytest.mark.equation("3.3b", "3.3d", "3.3e")
@pytest.mark.parametrize(
    ("name", "multiclass", "expected"),
    [
        ("hinge", "margin", 1 - (2 - 3)),
        ("hinge", "auto", 0 + (1 + 3) + 0),
        ("logistic", "auto", -log2(e**2 / (e**2 + e**3 + e**-1))),
        ("logistic", "one_vs_rest", log2((1 + e**-2) * (1 + e**3) * (1 + e**-1))),
    ],
)
def test_many_class_losses_by_hand(name, multiclass, expected):
    loss = classification_loss(name, 3, multiclass)
    assert_allclose(loss.value(np.array([[3.0, 2, -1]]), np.array([1])), expected)


@pytest.mark.parametrize("name", MARGIN_LOSSES)
@pytest.mark.parametrize("multiclass", ["auto", "margin", "one_vs_rest"])
@pytest.mark.parametrize("shape", [(50,), (50, 4)])
def test_gradients_match_the_values(name, multiclass, shape):
    f = np.random.default_rng(1).normal(size=shape)
    loss = classification_loss(name, 2 * len(shape), multiclass)
    assert check_gradient(loss, f) < 1e-5


@pytest.mark.parametrize("name", SMOOTH)
@pytest.mark.parametrize("multiclass", ["auto", "margin"])
def test_curvature_matches_the_gradient(name, multiclass):
    f, y = np.random.default_rng(2).normal(size=(30, 3)), np.arange(30) % 3
    loss, d = classification_loss(name, 3, multiclass), np.array([0, 1e-6, 0])
    bend = (loss.gradient(f + d, y) - loss.gradient(f - d, y)) / 2e-6
    assert_allclose(loss.curvature(f, y)[:, 1], bend[:, 1], atol=1e-6)


def test_a_loss_without_curvature_says_so():
    with pytest.raises(ValueError, match="Hinge has no curvature"):
        classification_loss("hinge").curvature(np.zeros(1), np.ones(1))


def test_scores_far_apart_do_not_overflow():
    f, y = np.array([[900.0, 0, -900]] * 2), np.array([0, 1])
    assert softmax(f).tolist() == [[1, 0, 0]] * 2
    assert_allclose(classification_loss("logistic", 3).value(f, y), [0, 900 / log(2)])


def test_the_tails_keep_their_digits_on_both_sides():
    M = np.array([-50.0, 50])
    assert_allclose(MARGIN_LOSSES["logistic"].curvature(M), e**-50 / log(2))
    assert_allclose(MARGIN_LOSSES["sigmoid"].derivative(M), -2 * e**-50)


def test_the_hinge_stops_pulling_at_a_margin_of_one():
    slopes = MARGIN_LOSSES["hinge"].derivative(np.array([0.99, 1, 1.01]))
    assert slopes.tolist() == [-1, 0, 0]
