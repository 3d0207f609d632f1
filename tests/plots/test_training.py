import numpy as np
import pytest

from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.boosting.regression_losses import SquaredError
from mlbasics.linear.classifier import SGDClassifier
from mlbasics.plots import (
    plot_boosting,
    plot_line_search,
    plot_losses,
    plot_risk_history,
    plot_weight_path,
)
from tests.plots.drawn import blobs, legend, line


def test_losses_pass_through_their_values_in_different_dashes(ax):
    plot_losses(ax=ax)
    at_minus_one = [np.interp(-1, *curve.get_xydata().T) for curve in ax.lines]
    e = np.e
    np.testing.assert_allclose(
        at_minus_one, [np.log2(1 + e), 2, e, 4, 2 / (1 + 1 / e), 1]
    )
    assert len({str(curve._unscaled_dash_pattern) for curve in ax.lines}) == 6


def test_a_loss_of_ones_own_is_named_by_its_class(ax):
    class Ramp:
        def value(self, M):
            return np.clip(1 - M, 0, 2)

    plot_losses(Ramp(), ax=ax)
    assert line(ax, "Ramp")[[0, -1], 1].tolist() == [2, 0]


def test_each_shake_is_marked_on_the_risk(ax):
    model = SGDClassifier(shakes=2).fit(*blobs())
    plot_risk_history(model, ax=ax)
    assert line(ax, "$Q$")[:, 1].tolist() == model.history_.Q
    marks = [segment[0, 0] for segment in ax.collections[0].get_segments()]
    assert marks == model.history_.shakes
    assert len(marks) == 2


def test_the_path_runs_from_zero_and_breaks_at_each_shake(ax):
    model = SGDClassifier(shakes=2).fit(*blobs())
    plot_weight_path(model, ax=ax)
    descents = [curve.get_xydata() for curve in ax.lines[:3]]
    np.testing.assert_array_equal(
        np.vstack(descents), np.array(model.history_.path)[:, 1:]
    )
    assert line(ax, "start").tolist() == [[0, 0]]
    np.testing.assert_array_equal(line(ax, "after"), [descents[1][0], descents[2][0]])
    np.testing.assert_array_equal(line(ax, "result"), model.coef_)


def test_the_path_of_one_class_among_many(ax):
    X, y = blobs(classes=3, features=4)
    model = SGDClassifier().fit(X, y + 5)
    plot_weight_path(model, X, y + 5, weights=(0, 4), of_class=7, ax=ax)
    assert line(ax, "result").tolist() == [[-model.intercept_[2], model.coef_[2, 3]]]


@pytest.mark.parametrize("scale", [True, False])
def test_contours_are_levels_of_the_penalised_risk(ax, scale):
    X, y = blobs(features=1)
    x, signs = X[:, 0], 2 * y - 1
    model = SGDClassifier(loss="squared", penalty_weight=3, scale=scale).fit(X, y)
    plot_weight_path(model, X, y, ax=ax)
    contours = ax.collections[0]
    w0, w1 = contours.get_paths()[-1].vertices[0]
    penalty = 3 * (w1 * (x.std() if scale else 1)) ** 2
    risk = (np.sum((1 - signs * (w1 * x - w0)) ** 2) + penalty) / len(x)
    assert risk == pytest.approx(contours.levels[-1], rel=0.005)


def test_line_search_rings_the_least_loss(ax):
    # 2 exp(−α) + exp(α) is least at α = ln(2) / 2.
    plot_line_search([0, 0, 0], [1, 1, 1], [1, 1, -1], "exponential", ax=ax)
    alpha, total = ax.lines[0].get_xydata().T
    np.testing.assert_allclose(total, 2 * np.exp(-alpha) + np.exp(alpha))
    np.testing.assert_allclose(line(ax, r"$\alpha$"), [[np.log(2) / 2, 8**0.5]])


def test_line_search_says_when_it_stops_at_the_bound(ax):
    plot_line_search(np.zeros((3, 3)), np.eye(3), [0, 1, 2], bound=2, ax=ax)
    assert legend(ax) == [r"$\alpha$ = 2, the bound"]


def test_line_search_for_regression(ax):
    plot_line_search([0, 0], [1, 1], [2, 4], SquaredError(), ax=ax)
    np.testing.assert_allclose(line(ax, r"$\alpha$"), [[3, 1]])


def test_boosting_curves_count_rounds_from_one(ax):
    X, y = blobs()
    model = GradientBoostingClassifier(n_estimators=3).fit(X, y)
    model.validation_risk_ = np.array([0.9, 0.5, 0.7])
    plot_boosting(model, ax=ax)
    np.testing.assert_array_equal(
        line(ax, "training").T, [[1, 2, 3], model.train_risk_]
    )
    assert line(ax, "validation")[:, 1].tolist() == [0.9, 0.5, 0.7]
    assert line(ax, "least").tolist() == [[2, 0.5]]


def test_bad_input_is_named(ax):
    X, y = blobs()
    model = SGDClassifier().fit(X, y)
    with pytest.raises(ValueError, match="loss must be one of"):
        plot_losses(["log"], ax=ax)
    with pytest.raises(ValueError, match="fitted SGDClassifier"):
        plot_risk_history(SGDClassifier(), ax=ax)
    with pytest.raises(ValueError, match="both X and y"):
        plot_weight_path(model, X, ax=ax)
    with pytest.raises(ValueError, match="weights below 3"):
        plot_weight_path(model, weights=(1, 3), ax=ax)
    with pytest.raises(ValueError, match="fitted gradient boosting"):
        plot_boosting(model, ax=ax)
    with pytest.raises(ValueError, match="y = ±1"):
        plot_line_search([0, 0], [1, 1], [0, 1], ax=ax)
    with pytest.raises(ValueError, match=r"\(2,\) and \(1,\)"):
        plot_line_search([0, 0], [1], [1, 1], ax=ax)
