from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlbasics.core.gradient_check import check_gradient, numerical_gradient


def logistic_with(derivative):
    return SimpleNamespace(
        value=lambda M: np.log2(1 + np.exp(-M)), derivative=derivative
    )


@pytest.mark.equation("3.5g")
def test_central_difference_of_a_cube():
    cube = SimpleNamespace(value=lambda f, y: f**3)
    # (2.5³ − 1.5³) / 1
    assert_allclose(numerical_gradient(cube, np.array([2.0]), None, 0.5), [12.25])


@pytest.mark.parametrize(
    ("derivative", "message"),
    [
        (lambda M: 1 / (1 + np.exp(M)) / np.log(2), "the sign is wrong"),
        (lambda M: -1 / (1 + np.exp(M)), "1/ln 2 is missing"),
        (lambda M: -np.exp(-M), r"At M = -5.\d+ the derivative is given as -3"),
        (lambda M: M * np.nan, "given as nan"),
    ],
)
def test_a_wrong_derivative_is_named(derivative, message):
    with pytest.raises(AssertionError, match=message):
        check_gradient(logistic_with(derivative))


def test_a_regression_loss_at_given_points():
    loss = SimpleNamespace(value=lambda f, y: (f - y) ** 2, gradient=lambda f, y: f - y)
    with pytest.raises(
        AssertionError, match=r"f = 5, y = 2 .* 3, .* 6\. .* 2 is missing"
    ):
        check_gradient(loss, [5], [2])


@pytest.mark.parametrize("shape", [(2, 2), (5, 2), (5, 1)])
def test_a_margin_loss_is_not_blamed_for_the_shape_of_the_scores(shape):
    with pytest.raises(ValueError, match="one score for each object"):
        check_gradient("hinge", np.full(shape, 0.3))
