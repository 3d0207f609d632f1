import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler

from mlbasics.core.scaling import Scaler


@pytest.mark.equation("1.3")
@pytest.mark.parametrize("unit", [1, 1e200, 1e-200])
def test_scaling_agrees_with_scikit_learn_in_any_unit(unit):
    X, U = np.random.default_rng(0).exponential([1, 50, 0.01], size=(2, 40, 3))
    expected = StandardScaler().fit(X).transform(U)
    assert_allclose(Scaler.fit(X * unit).transform(U * unit), expected)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ([0.1, 0.1, 0.1], [0, 0, 0]),
        ([1e-12, 3e-12], [-1, 1]),
        ([3e-12, 1e-12], [1, -1]),
        ([8e11, 8e11 + 1], [-1, 1]),
    ],
)
def test_constant_and_nearly_constant_columns(column, expected):
    X = np.array(column)[:, None]
    assert_allclose(Scaler.fit(X).transform(X)[:, 0], expected)


def test_a_constant_column_keeps_its_unit():
    assert Scaler.fit(np.full((3, 1), 5.0)).transform(np.array([[7.0]])) == 2
