import math
from types import SimpleNamespace

import numpy as np
import pytest

from mlbasics import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    SGDClassifier,
    check_gradient,
)
from mlbasics.core.margin_losses import Hinge

X, Y = [[0], [1], [2], [3]], [0, 0, 1, 1]
CLASSIFIERS = [SGDClassifier, GradientBoostingClassifier]


def exponential(**changes):
    right = {"value": lambda M: np.exp(-M), "derivative": lambda M: -np.exp(-M)}
    return SimpleNamespace(**right | changes)


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (exponential(value=lambda M: max(1 - M, 0)), "use np.maximum"),
        (exponential(value=lambda M: math.exp(-M)), "np.exp, not"),
        (exponential(derivative=lambda M: None), "must return an array"),
        (exponential(gradient=lambda M: M), r"value\(M\) and derivative\(M\)"),
        (exponential(value=lambda M: np.exp(-M).mean()), "one for each object"),
        (exponential(derivative=lambda M: M[:, None]), "must have the shapes"),
        (Hinge, r"not a class: Hinge\(\)"),
    ],
)
def test_a_beginners_slip_is_named(loss, message):
    with pytest.raises(ValueError, match=message):
        check_gradient(loss)
    for kind in CLASSIFIERS:
        with pytest.raises(ValueError, match=message):
            kind(loss=loss).fit(X, Y)


def test_a_regression_loss_is_tried_too():
    loss = SimpleNamespace(value=lambda f, y: max(f, y), gradient=lambda f, y: f - y)
    with pytest.raises(ValueError, match=r"use np\.maximum"):
        GradientBoostingRegressor(loss=loss).fit(X, Y)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_loss_that_would_teach_the_wrong_answers_is_refused(kind):
    with pytest.raises(ValueError, match="reward errors"):
        kind(loss=exponential(value=np.exp, derivative=np.exp)).fit(X, Y)
    with pytest.raises(ValueError, match="check its sign"):
        kind(loss=exponential(derivative=lambda M: np.exp(-M))).fit(X, Y)


def test_the_curvature_is_checked_too():
    assert check_gradient(exponential(curvature=lambda M: np.exp(-M))) < 1e-5
    with pytest.raises(AssertionError, match=r"curvature .* the sign is wrong"):
        check_gradient(exponential(curvature=lambda M: -np.exp(-M)))
