import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlbasics.boosting.line_search import Search, flat_point, to_unit

SLOPES = {  # each turns at 3
    "straight": lambda a: a - 3,
    "curved": lambda a: np.exp(a - 3) - 1,
    "steep": lambda a: np.exp(20 * (a - 3)) - 1,
    "fading": lambda a: np.exp(-9) - np.exp(-3 * a),
    "kinked": lambda a: np.where(a < 3, -1.0, 50),
}


def find(slope, **settings):
    """Return the answer, and the number of probes that it took."""
    probes = []

    def counted(alpha):
        probes.append(alpha)
        return slope(alpha)

    return flat_point(counted, slope(0.0), Search(**settings)), len(probes)


@pytest.mark.parametrize(
    ("name", "most"), [("straight", 2), ("curved", 26), ("kinked", 70)]
)
@pytest.mark.parametrize("unit", [2.0**-60, 1, 2.0**60])
def test_the_number_of_probes_is_small_in_any_unit(name, most, unit):
    alpha, probes = find(lambda a: SLOPES[name](a / unit) / unit, guess=unit)
    assert alpha / unit == pytest.approx(3, rel=1e-9)
    assert probes <= most


@pytest.mark.parametrize("name", ["curved", "steep", "fading", "kinked"])
@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_a_rough_search_is_not_fooled_by_a_short_step(name, unit):
    for guess in unit * np.geomspace(0.01, 30, 15):
        alpha, _ = find(
            lambda a: SLOPES[name](a / unit) * unit, guess=guess, tolerance=0.01
        )
        assert alpha / unit == pytest.approx(3, rel=0.01)


@pytest.mark.parametrize("guess", [1, 6.85, 8, 20])
def test_a_slope_that_has_nearly_vanished_does_not_end_the_search(guess):
    # The logistic loss, where b is wrong about one object in 1,000: e^α = 999.
    def slope(a):
        return 1 / (1 + np.exp(-a)) - 999 / (1 + np.exp(a))

    alpha, _ = find(slope, guess=guess, tolerance=0.01)
    assert alpha == pytest.approx(np.log(999), rel=0.01)


@pytest.mark.parametrize("tolerance", [0.01, 1e-10])
def test_a_kink_within_rounding_of_the_start_gives_no_step(tolerance):
    assert find(lambda a: np.where(a < 1e-16, -1.0, 1), tolerance=tolerance)[0] == 0


def test_the_search_ends_at_its_bound():
    assert find(SLOPES["straight"], bound=2) == (2, 2)


def test_searches_side_by_side_each_run_to_their_own_end():
    def slopes(a):
        a = np.broadcast_to(a, 3)
        return np.array([SLOPES["straight"](a[0]), SLOPES["kinked"](a[1]), a[2] + 1])

    assert_allclose(find(slopes)[0], [3, 3, 0])


def test_a_direction_is_scaled_by_its_largest_size():
    b = np.array([[-8.0, 0, 1], [2, 0, 4]])
    assert to_unit(b, axis=0).tolist() == [[-1, 0, 0.25], [0.25, 0, 1]]
