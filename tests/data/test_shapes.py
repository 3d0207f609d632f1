import math

import numpy as np
import pytest

from mlbasics.data.shapes import (
    SHAPES,
    ball,
    linear,
    parabola,
    polyhedron,
    shape_sample,
)


@pytest.mark.equation("5.3a")
def test_linear_adds_the_features():
    X = np.array([[0.5, -0.2, -0.2], [0.5, -0.3, -0.3], [0.5, -0.25, -0.25]])
    assert linear(X).tolist() == [True, False, False]


@pytest.mark.equation("5.3b")
def test_polyhedron_ends_at_half_the_dimension():
    X = np.array([[-0.5, 0.5, 0.4], [-0.5, -0.5, 0.6], [0.5, 0.5, 0.5]])
    assert polyhedron(X).tolist() == [True, False, False]


@pytest.mark.equation("5.3c")
def test_parabola_divides_by_the_whole_dimension():
    # (0.36 + 0.81) / 3 = 0.39
    X = np.array([[0.4, 0.6, -0.9], [0.38, 0.6, -0.9], [-0.1, 0, 0]])
    assert parabola(X).tolist() == [True, False, False]


@pytest.mark.equation("5.3d")
def test_ball_ends_at_a_third_of_the_dimension():
    X = np.array([[0.6, -0.7, 0.3], [0.6, -0.7, 0.4], [1, 0, 0]])
    assert ball(X).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("shape", "dimension", "volume"),
    [
        ("linear", 7, 1 / 2),
        ("polyhedron", 5, 1 / 2),
        ("parabola", 2, 5 / 12),
        ("parabola", 15, (1 - 14 / 45) / 2),
        ("ball", 2, math.pi / 6),
        ("ball", 3, math.pi / 6),
    ],
)
def test_the_share_of_positives_is_the_share_of_the_cube(shape, dimension, volume):
    X, y = shape_sample(shape, 40_000, dimension)
    assert X.shape == (40_000, dimension)
    assert -1 <= X.min() < -0.99 < 0.99 < X.max() <= 1
    assert set(y) == {-1, 1}
    assert np.mean(y == 1) == pytest.approx(volume, abs=0.01)


@pytest.mark.equation("5.3e")
@pytest.mark.parametrize("noise", [0, 0.05, 0.3, 1])
def test_noise_flips_that_share_of_each_class(noise):
    X, y = shape_sample("parabola", 40_000, 3, noise)
    inside = SHAPES["parabola"](X)
    assert np.mean(y[inside] == -1) == pytest.approx(noise, abs=0.01)
    assert np.mean(y[~inside] == 1) == pytest.approx(noise, abs=0.01)


def test_the_seed_decides_the_sample():
    first, again, other = (shape_sample(random_state=seed)[0] for seed in (3, 3, 4))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_shape_of_ones_own():
    X, y = shape_sample(lambda X: X[:, 0] * X[:, 1] > 0)
    assert np.array_equal(y, np.sign(X[:, 0]) * np.sign(X[:, 1]))


@pytest.mark.parametrize(
    "wrong",
    [
        {"shape": "cube"},
        {"shape": lambda X: X > 0},
        {"shape": lambda X: X[:, 0]},
        {"size": 0},
        {"dimension": 2.5},
        {"noise": 1.5},
    ],
)
def test_a_bad_argument_is_named(wrong):
    with pytest.raises(ValueError, match=f"^{next(iter(wrong))} must"):
        shape_sample(**wrong)
