import math

import numpy as np
import pytest
from sklearn.metrics import pairwise_distances

from mlbasics import KNNClassifier
from mlbasics.metric.distances import (
    Minkowski,
    chebyshev,
    cosine,
    euclidean,
    manhattan,
)

U, X = np.array([1.0, 2.0, 2.0]), np.array([4.0, 6.0, 2.0])


@pytest.mark.equation("2.1a", "2.1b", "2.1c", "2.1d", "2.1e")
def test_distances_by_hand():
    assert euclidean(U, X) == 5
    assert manhattan(U, X) == 7
    assert Minkowski(3)(U, X) == pytest.approx(91 ** (1 / 3))
    assert chebyshev(U, X) == 4
    assert cosine(U, X) == pytest.approx(1 - 20 / (3 * math.sqrt(56)))


@pytest.mark.parametrize("metric", [euclidean, manhattan, chebyshev, cosine])
def test_tables_match_scikit_learn(metric):
    A, B = np.random.default_rng(0).normal(size=(2, 7, 5))
    expected = pairwise_distances(A, B, metric=metric.__name__)
    np.testing.assert_allclose(metric(A[:, None], B[None]), expected)


@pytest.mark.parametrize("scale", [1e-300, 1e-200, 1e-160, 1e160, 1e200, 1e300])
def test_powers_neither_overflow_nor_underflow(scale):
    u, x = U * scale, X * scale
    rho, _ = KNNClassifier(1).fit([x, x], [0, 1]).neighbours([u], 1)
    assert rho[0, 0] / scale == pytest.approx(5)
    assert Minkowski(3)(u, x) / scale == pytest.approx(91 ** (1 / 3))
    assert Minkowski(5000)(u, x) / scale == pytest.approx(4)
    assert cosine(u, x) == pytest.approx(cosine(U, X))


def test_cosine_of_zero_parallel_and_nearly_parallel_vectors():
    assert cosine(np.zeros(3), X) == cosine(np.zeros(3), np.zeros(3)) == 1
    assert cosine(X, 7 * X) == 0
    small = cosine(np.array([1.0, 0.0]), np.array([1.0, 1e-10]))
    assert small == pytest.approx(5e-21, rel=1e-9, abs=0)


@pytest.mark.parametrize("p", [0, -1, math.nan, "2"])
def test_minkowski_refuses_a_bad_order(p):
    with pytest.raises(ValueError, match="p must be"):
        Minkowski(p)
