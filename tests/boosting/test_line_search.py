import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlbasics import GradientBoostingClassifier, GradientBoostingRegressor
from mlbasics.boosting.gradient_boosting import argmin, next_probe, secant
from tests.boosting.samples import noisy_classes, wave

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

    return argmin(counted, slope(0.0), **settings), len(probes)


@pytest.mark.equation("4.7a", "4.7b")
def test_the_next_probe_by_hand():
    assert secant(1, -3, 2, -1) == 2.5
    assert next_probe(2, 2.5, 2, np.inf, 0.01, trust=True) == 2.5
    assert next_probe(2, 2.001, 2, np.inf, 0.01, trust=True) == pytest.approx(2.018)
    assert next_probe(2, secant(1, -1, 2, -1), 2, np.inf, 0.01, trust=True) == 32
    assert next_probe(2, 7, 2, 6, 0.01, trust=True) == 4
    assert next_probe(2, 2.5, 2, 6, 0.01, trust=False) == 4


@pytest.mark.equation("4.7c")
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


def armijo(loss, f, b, y, g):
    alpha, now, slope = 8.0, loss.value(f, y).sum(), np.sum(g * b)
    while loss.value(f + alpha * b, y).sum() > now + alpha * slope / 2:
        alpha /= 2
    return alpha


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("rotation", [None, "random"])
def test_the_search_may_be_the_users_own(classes, rotation):
    model = GradientBoostingClassifier(
        20, max_depth=2, rotation=rotation, line_search=armijo
    ).fit(*noisy_classes(200, classes))
    assert set(model.alphas_) <= {1, 2, 4, 8}
    assert (np.diff(model.train_risk_) < 0).all()


def test_the_users_search_is_bounded_and_checked():
    model = GradientBoostingRegressor(2, max_alpha=0.25, line_search=lambda *_: 3)
    assert model.fit(*wave()).alphas_.tolist() == [0.25, 0.25]
    for answer in (None, -1, np.nan):
        with pytest.raises(ValueError, match="line_search's α"):
            model.set_params(line_search=lambda *_, a=answer: a).fit(*wave())


@pytest.mark.parametrize("loss", ["logistic", "exponential"])
def test_the_thesis_has_no_bound_and_yet_stays_finite(loss):
    X, y = [[0], [1], [2]], [0, 1, 1]
    model = GradientBoostingClassifier.thesis(60, loss=loss).fit(X, y)
    assert model.alphas_[0] > 20
    assert np.isfinite(model.decision_function(X)).all()
    assert_allclose(model.predict_proba(X)[:, 1], y, atol=1e-12)
