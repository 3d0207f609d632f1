"""A student's own kernel, metric and weight, added from outside the package."""

import math

import numpy as np
import pytest

from mlbasics.metric.classifier import MetricClassifier
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.parzen import ParzenClassifier
from mlbasics.metric.potentials import PotentialClassifier


def test_a_new_kernel():
    def cauchy(z):
        return 1 / (1 + z**2)

    model = ParzenClassifier(h=2, kernel=cauchy).fit([[0], [2], [6]], ["a", "b", "b"])
    np.testing.assert_allclose(model.gamma([[0]]), [[1, 1 / 2 + 1 / 10]])


def test_a_new_kernel_written_for_one_number():
    def arch(z):
        return math.cos(math.pi * z / 2) if z < 1 else 0

    model = ParzenClassifier(h=3, kernel=arch).fit([[0], [2], [6]], ["a", "b", "b"])
    np.testing.assert_allclose(model.gamma([[0], [20]]), [[1, 0.5], [0, 0]])


def test_a_kernel_that_never_falls_to_zero_leaves_the_object_out_too():
    model = PotentialClassifier(1, lambda z: 0.1 + (z < 1)).fit([[0], [5]], ["a", "b"])
    np.testing.assert_allclose(model.loo_gamma(), [[0, 0.1], [0.1, 0]])


@pytest.mark.parametrize(
    "hamming",
    [
        lambda u, x: (u != x).sum(axis=-1),
        lambda u, x: (u != x).sum(),
        lambda u, x: sum(a != b for a, b in zip(u, x, strict=True)),
    ],
)
def test_a_new_metric(hamming):
    X, y = [[0, 0, 90], [1, 1, 1]], ["one change", "three changes"]
    model = KNNClassifier(k=1, metric=hamming).fit(X, y)
    assert model.predict([[0, 0, 0]]).tolist() == ["one change"]


def test_a_new_weight():
    def dudani(i, rho):
        nearest, farthest = rho[:, :1], rho[:, -1:]
        return (farthest - rho) / (farthest - nearest)

    model = MetricClassifier(dudani, k=3).fit([[1], [2], [5], [9]], list("abba"))
    assert model.gamma([[0]]).tolist() == [[1, 0.75]]


def test_a_new_update_of_the_charges():
    def up_to_margin_one(charge, M):
        return charge + max(1 - M, 0)

    # The first gets 1. The second then has the margin −1/2, and gets 3/2.
    model = PotentialClassifier(2, "triangular", update=up_to_margin_one)
    assert model.partial_fit([[0], [1]], ["a", "b"]).charges_.tolist() == [1, 1.5]


@pytest.mark.parametrize("new", [-1, math.nan, math.inf, None])
def test_an_update_that_gives_no_charge_is_named(new):
    with pytest.raises(ValueError, match="update"):
        PotentialClassifier(update=lambda charge, M: new).fit([[0], [1]], ["a", "b"])
