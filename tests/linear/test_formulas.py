import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlbasics.core.gradient_check import check_gradient
from mlbasics.core.loss_classifier import classification_loss
from mlbasics.linear import presentation, schedules, scores, sgd, steps
from mlbasics.linear.activation import Activated
from mlbasics.linear.objective import Objective, Point
from mlbasics.linear.penalties import (
    L1,
    L2,
    penalised_gradient,
    penalised_risk,
    proximal_step,
)
from mlbasics.linear.schedules import settle_zeros
from mlbasics.linear.sgd import descend_with_shakes, shake

X = np.array([[-1.0, 2, 0], [-1, 1, 3]])
Y = np.array([1.0, -1])
W = np.array([1.0, 2, -1])  # the scores are 3 and −2, the margins 3 and 2
SQUARED = classification_loss("squared")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.equation("3.1a", "3.1b")
def test_the_threshold_is_subtracted():
    design = scores.with_constant(np.array([[2.0, 0], [1, 3]]))
    assert scores.linear_scores(design, W).tolist() == [3, -2]


@pytest.mark.equation("3.2")
def test_each_class_has_its_own_column_of_weights():
    weights = np.array([[1.0, 0, 0], [2, 1, 0], [-1, 0, 1]])
    assert scores.linear_scores(X, weights).tolist() == [[3, 2, 0], [-2, 1, 3]]


@pytest.mark.equation("3.4")
def test_only_negative_margins_are_errors():
    assert scores.error_count(np.array([1, -1, 0, -2])) == 2


@pytest.mark.equation("3.6", "3.6a", "3.6b")
@pytest.mark.parametrize(("penalty", "R"), [(L1(), 3), (L2(), 5)])
def test_the_penalty_leaves_out_the_threshold(penalty, R):
    assert penalised_risk(np.array([4, 1]), W, penalty, 10) == (4 + 1 + 10 * R) / 2


@pytest.mark.equation("3.7", "3.8")
def test_the_full_step_by_hand():
    # L′ is 4 and 2, so the gradient is (4 x₁ − 2 x₂) / 2.
    g = sgd.batch_gradient(X, Y, X @ W, SQUARED)
    assert g.tolist() == [-1, 3, -3]
    assert sgd.gradient_step(W, g, 0.5).tolist() == [1.5, 0.5, 0.5]


@pytest.mark.equation("3.6d")
@pytest.mark.parametrize(
    ("penalty", "g"), [(L1(), [-4, 13, -5]), (L2(), [-4, 28, -10])]
)
def test_one_object_carries_its_share_of_the_penalty(penalty, g):
    of_loss = sgd.batch_gradient(X[:1], Y[:1], X[:1] @ W, SQUARED)
    assert penalised_gradient(of_loss, W, penalty, 10, 2).tolist() == g


@pytest.mark.equation("3.6c")
def test_the_proximal_step_stops_at_zero():
    # The plain step of 0.25 gives (1.25, 1.25, −0.25); the weights then shrink by 0.5.
    g = np.array([-1.0, 3, -3])
    assert proximal_step(W, g, 0.25, L1().shrink, 4, 2).tolist() == [1.25, 0.75, 0]


@pytest.mark.equation("3.8a")
def test_the_step_through_an_activation():
    a = np.tanh(0.5)
    gradient = Activated().gradient(np.array([0.5]), np.array([-1.0]))
    assert_allclose(gradient, 2 * (a + 1) * (1 - a * a))
    assert check_gradient(Activated("logistic"), X) < 1e-5


@pytest.mark.equation("3.9")
def test_smoothing_by_hand():
    assert sgd.smooth_risk(2, 6, 0.25) == 3


@pytest.mark.equation("3.10a")
@pytest.mark.parametrize(
    ("Q", "settled"),
    [
        ([10, 9.5, 9], True),
        ([10, 8.9, 12], False),
        ([10, 11, 12], True),
        ([9e-4, 1e-4, 0], True),
        ([2e-3, 1e-4, 0], False),
        ([-10, -10.5], True),
    ],
)
def test_the_risk_has_settled_when_it_no_longer_falls(Q, settled):
    assert sgd.risk_settled(Q, [], 0.1) == settled


@pytest.mark.equation("3.10b")
def test_the_weights_have_settled_when_they_stay_put():
    w = list(np.array([[3.0, 4], [3, 5], [3, 4]]))
    assert sgd.weights_settled([], w, 0.2)
    assert not sgd.weights_settled([], w, 0.19)
    assert sgd.both_settled([1, 1], w, 0.2)
    assert not sgd.both_settled([1, 1], w, 0.19)
    assert not sgd.both_settled([2, 1], w, 0.2)


@pytest.mark.equation("3.11a")
def test_the_random_order_is_a_fresh_permutation(rng):
    first, second = (presentation.at_random(np.zeros(30), None, rng) for _ in range(2))
    assert sorted(first) == sorted(second) == list(range(30))
    assert first.tolist() != second.tolist()


@pytest.mark.equation("3.11b")
def test_classes_take_turns_whatever_their_size(rng):
    y = np.repeat([0, 1, 2], [2, 7, 22])
    order = presentation.classes_in_turn(y, None, rng)
    assert len(order) == 31
    assert all(set(y[order[t : t + 3]]) == {0, 1, 2} for t in range(29))
    assert set(range(9)) <= set(order)


@pytest.mark.equation("3.11c")
def test_objects_are_drawn_in_proportion_to_their_loss(rng):
    kind = np.arange(9000) % 3
    order = presentation.by_loss(kind, np.array([0.0, 1, 3])[kind], rng)
    assert_allclose(np.bincount(kind[order]) / 9000, [0, 0.25, 0.75], atol=0.015)
    assert sorted(presentation.by_loss(kind[:3], np.zeros(3), rng)) == [0, 1, 2]


@pytest.mark.equation("3.12a", "3.12b")
def test_the_starts(rng):
    assert presentation.zeros((2, 3), rng).tolist() == [[0] * 3] * 2
    w = presentation.small_uniform((5, 2000), rng)
    assert_allclose(np.quantile(w, [0, 0.25, 1]), [-1 / 4, -1 / 8, 1 / 4], atol=0.005)


@pytest.mark.equation("3.13a")
@pytest.mark.parametrize(("weight", "reach"), [(-3.0, 6), (0.0, 2)])
def test_a_shake_reaches_a_multiple_of_the_largest_weight(rng, weight, reach):
    w = np.append(np.full(5000, weight / 2), weight)
    moves = shake(w, 2, rng) - w
    assert_allclose([moves.min(), moves.max()], [-reach, reach], rtol=0.01)


@pytest.mark.equation("3.13")
def test_shaking_keeps_the_best_weights_but_never_zero(rng):
    ends = iter(np.array([[5.0], [2], [0], [4]]))
    best = descend_with_shakes(lambda w: next(ends), np.sum, np.ones(1), 3, 1.0, rng)
    assert best.tolist() == [2]
    assert next(ends, None) is None


@pytest.mark.equation("3.14")
def test_momentum_by_hand():
    step = steps.with_momentum(sgd.gradient_step, 0.5)
    assert [step(0, g, 1) for g in (4, 1)] == [-4, -3]


@pytest.mark.equation("3.15")
def test_the_preconditioner_by_hand():
    P = steps.preconditioner(np.array([[-1.0, 1], [-1, 3]]), gamma=0.1)
    assert_allclose(np.linalg.inv(P), [[1.001, -2], [-2, 5.005 + 3 / 2]])


@pytest.mark.equation("3.17")
def test_variance_reduction_subtracts_the_batchs_own_error():
    # At W the first object's gradient is (−4, 8, 0), and the full one is (−1, 3, −3).
    batch = X[:1], Y[:1], X[:1] @ W
    g = schedules.reduce_variance(np.ones(3), *batch, SQUARED, [-1, 3, -3])
    assert g.tolist() == [4, -4, -2]


@pytest.mark.equation("3.16a", "3.16b")
def test_the_step_falls_within_an_epoch_and_adapts_between_them():
    assert schedules.falling_rates(8, 4).tolist() == [8, 6, 4, 2]
    rates = [schedules.adapt_rate(10, 1, after) for after in (0.9, 1, np.nan)]
    assert rates == [15, 3, 3]


@pytest.mark.equation("3.10b")
def test_the_weights_are_compared_with_the_oldest():
    w = list(np.array([[3.0, 4], [3, 5], [3, 5]]))
    assert not sgd.weights_settled([], w, 0.19)


@pytest.mark.equation("3.13")
def test_shaking_may_keep_weights_of_which_only_some_are_zero(rng):
    ends = iter(np.array([[5.0, 1], [2, 0]]))
    best = descend_with_shakes(lambda w: next(ends), np.sum, np.ones(2), 1, 1.0, rng)
    assert best.tolist() == [2, 0]


@pytest.mark.equation("3.6c")
@pytest.mark.parametrize("s", [0.5, 3])
def test_proximal_steps_reach_the_lasso_solution_from_afar(s):
    # Q = (1 − s w₁)² + (s w₂)² + (|w₁| + |w₂|) / 4. At s = 3 a step overshoots.
    corners = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    design = scores.with_constant(s * corners)
    objective = Objective(design, corners[:, 0], SQUARED, L1(), gamma=1)
    w = settle_zeros(objective, L1().shrink, np.array([0.0, 5, -4]))
    assert w[1] == pytest.approx((1 - 1 / (8 * s)) / s, rel=0.002)
    assert w[2] == 0


@pytest.mark.equation("3.10c")
def test_rest_needs_a_flat_q_and_still_scores_for_the_typical_object():
    # The median is 0 and the spread 2, so at δ = 0.01 the typical move may be 0.1.
    f, outlier = np.array([-500.0, -2, 0, 1, 3]), np.array([90, 0, 0, 0, 0])
    assert schedules.at_rest([1, 1], [f, f + 0.09 + outlier], 0.01)
    assert not schedules.at_rest([1, 1], [f, f + 0.11], 0.01)
    assert not schedules.at_rest([1, 0.9], [f, f], 0.01)


def test_scores_wander_when_they_turn_back():
    f = np.array([-2.0, -1, 0, 1, 2])
    assert schedules.wandering([1, 1, 1], [f, 3 * f, 2 * f], 0.01)
    assert not schedules.wandering([1, 1, 1], [f, 2 * f, 3 * f], 0.01)
    assert not schedules.wandering([3, 2, 1], [f, 3 * f, 2 * f], 0.01)


@pytest.mark.equation("3.18")
def test_extrapolation_doubles_its_stride_while_the_risk_falls():
    def measure(w, f):
        return Point(w, f, None, abs(w - 11))

    # From 4, the strides 1, 2 and 4 reach 11; the next, 8, would overshoot.
    reached = schedules.extrapolate(measure(4, 40), measure(0, 0), measure)
    assert (reached.w, reached.f) == (11, 110)


@pytest.mark.equation("3.10d")
def test_an_undone_epoch_leaves_no_trace():
    verdicts, seen = iter([True, False, True]), []
    epochs = sgd.descend(
        np.ones((1, 1)),
        np.ones(1),
        np.zeros(1),
        SQUARED,
        0.5,
        plan=lambda: ([[0]], lambda w, g: w - 0.25 * g),
        stop=lambda Q, w, tolerance: seen.append(Q) or True,
        p=1,
        review=lambda w: w if next(verdicts) else None,
    )
    # w halves its distance to 1; the losses before the two steps are 1 and 1/4.
    found = [(w.item(), Q, settled) for w, Q, settled in epochs]
    assert found == [(0.5, [1], False), (0.75, [0.625], True)]
    assert seen == [[1, 0.625]]
