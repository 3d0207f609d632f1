import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_iris, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale

from mlbasics.core.errors import ConvergenceWarning
from mlbasics.core.margin_losses import MARGIN_LOSSES
from mlbasics.linear.activation import Activated
from mlbasics.linear.classifier import SGDClassifier

PEERS_GAMMA = 0.5 / math.log(2)  # scikit-learn's default penalty, in bits
PLAIN = {"scale": False, "precondition": False, "decay": False}


def sample(classes=2, count=600, seed=0):
    return make_classification(
        count, 8, n_informative=4, n_classes=classes, flip_y=0.1, random_state=seed
    )


@pytest.mark.equation("3.8", "3.9", "3.10", "3.10d")
@pytest.mark.parametrize(("gamma", "momentum"), [(0, 0), (3, 0), (0, 0.5)])
def test_one_object_a_step_is_the_algorithm_to_the_letter(gamma, momentum):
    X, labels = sample(count=20)
    order = [3, 3, 19, 0, 7, 12, 5]
    model = SGDClassifier(
        penalty_weight=gamma,
        learning_rate=0.1,
        smoothing=0.2,
        order=lambda y, losses, rng: order,
        batch_size=1,
        momentum=momentum,
        max_epochs=3,
        stop=None,
        **PLAIN,
    ).fit(X, labels)

    w, v, Q, path = np.zeros(9), 0, [1.0], [np.zeros(9)]
    for i in order * 3:
        x, y = np.array([-1, *X[i]]), 2 * labels[i] - 1
        M = y * sum(w * x)
        force = gamma / 20 * 2 * np.array([0, *w[1:]])
        v = momentum * v - x * y / (1 + math.exp(M)) / math.log(2) + force
        w = w - 0.1 * v
        Q.append(0.8 * Q[-1] + 0.2 * math.log2(1 + math.exp(-M)))
        path.append(w)
    assert_allclose([-model.intercept_[0], *model.coef_[0]], w)
    assert_allclose(model.history_.Q, Q)
    assert_allclose(model.history_.path, path)
    assert model.history_.path_steps == list(range(22))
    assert model.history_.errors[-1] == np.sum(model.predict(X) != labels)


@pytest.mark.equation("3.7")
def test_the_full_batch_is_gradient_descent():
    X, labels = sample(count=30)
    model = SGDClassifier(
        "squared", None, learning_rate=0.05, batch_size="full", stop=None, max_epochs=4
    )
    model.set_params(**PLAIN).fit(X, labels)
    w, X, y = np.zeros(9), np.insert(X, 0, -1, axis=1), 2 * labels - 1
    risks = []
    for _ in range(4):
        risks.append(np.mean((X @ w - y) ** 2))
        w = w - 0.05 * sum(2 * (x @ w - t) * x for x, t in zip(X, y, strict=True)) / 30
    assert_allclose(model.coef_[0], w[1:])
    assert_allclose(model.history_.Q[1:], risks)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_defaults_reach_the_optimum_of_logistic_regression(classes, seed):
    X, y = sample(classes, 2000, seed)
    peer = LogisticRegression(tol=1e-8).fit(scale(X), y)
    model = SGDClassifier(penalty_weight=PEERS_GAMMA, random_state=seed)
    ours = log_loss(y, model.fit(X, y).predict_proba(X))
    assert ours == pytest.approx(log_loss(y, peer.predict_proba(scale(X))), rel=0.005)


def test_defaults_come_near_the_optimum_where_classes_are_steep():
    rng = np.random.default_rng(0)
    X = scale(rng.normal(size=(2000, 30)))
    y = np.digitize(X[:, 0] + 0.2 * rng.normal(size=2000), [-1.2, -0.6, 0, 0.6, 1.2])

    def risk(model):
        penalty = PEERS_GAMMA * np.sum(model.coef_**2) / len(y)
        return log_loss(y, model.predict_proba(X)) / math.log(2) + penalty

    peer = LogisticRegression(max_iter=1000)
    model = SGDClassifier(penalty_weight=PEERS_GAMMA)
    assert risk(model.fit(X, y)) < 1.02 * risk(peer.fit(X, y))


@pytest.mark.parametrize("loss", [*MARGIN_LOSSES, Activated()])
@pytest.mark.parametrize("order", ["random", "classes", "loss"])
def test_every_loss_and_order_learns_raw_features(loss, order):
    X, y = load_breast_cancer(return_X_y=True)
    assert SGDClassifier(loss, order=order).fit(X, y).score(X, y) > 0.94


@pytest.mark.parametrize("multiclass", ["margin", "one_vs_rest"])
def test_many_classes_in_other_ways(multiclass):
    X, y = load_iris(return_X_y=True)
    assert SGDClassifier(multiclass=multiclass).fit(X, y).score(X, y) > 0.92


@pytest.mark.parametrize("precondition", [True, False])
def test_the_automatic_constant_step_survives_a_rare_feature(precondition):
    X, y = sample()
    X = np.column_stack([X, np.eye(600, 5)])
    model = SGDClassifier("squared", decay=False, precondition=precondition).fit(X, y)
    assert model.score(X, y) > LogisticRegression().fit(X, y).score(X, y) - 0.03


def test_huge_useless_columns_cost_nothing():
    X, y = sample(count=3000)
    X = np.column_stack([X, np.random.default_rng(0).integers(2**40, size=(3000, 10))])
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    expected = LogisticRegression().fit(Z, y).score(Z, y)
    assert SGDClassifier().fit(X, y).score(X, y) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("classes", [2, 3])
def test_weights_are_in_the_features_own_units(classes):
    X, y = sample(classes)
    X = X * np.logspace(-3, 4, 8) + 50
    model = SGDClassifier().fit(X, y)
    f = np.squeeze(X @ model.coef_.T + model.intercept_)
    assert_allclose(model.decision_function(X), f, atol=1e-8)
    assert_allclose(model.history_.path[-1][1:].T, np.squeeze(model.coef_))


@pytest.mark.parametrize(
    "settings", [{}, {"stop": None}, {"stop": None, "max_epochs": 1}]
)
def test_divergence_is_an_error_that_names_the_step(settings):
    model = SGDClassifier("squared", learning_rate=0.1, batch_size=1, **PLAIN)
    model.set_params(**settings)
    with pytest.raises(ValueError, match=r"diverged .* learning_rate=0\.1"):
        model.fit([[-20], [-10], [10], [20]], [0, 0, 1, 1])


def test_decay_recovers_from_a_step_that_is_far_too_long():
    X, y = load_breast_cancer(return_X_y=True)
    model = SGDClassifier("exponential", learning_rate=1e6).fit(X, y)
    assert model.score(X, y) > 0.95
    assert model.history_.rates[0] < 10


def test_settling_is_judged_over_epochs():
    X, y = sample()
    model = SGDClassifier(batch_size=1, smoothing=1 / 600, learning_rate=0.01, **PLAIN)
    assert len(model.fit(X, y).history_.Q) > 3 * 600


def test_a_run_cut_short_says_so():
    with pytest.warns(ConvergenceWarning, match="max_epochs=2"):
        SGDClassifier(max_epochs=2).fit(*sample())


def test_a_stopping_rule_sees_the_last_epochs():
    seen = []

    def stop(Q, w, tolerance):
        seen.append((len(Q), len(w), tolerance))
        return len(seen) == 2

    model = SGDClassifier(stop=stop, patience=3, tolerance=0.5).fit(*sample())
    assert seen == [(4, 4, 0.5)] * 2
    assert len(model.history_.risks) == 5


def test_the_perceptron_leaves_zero_and_separates():
    X, y = load_iris(return_X_y=True)
    model = SGDClassifier("perceptron", None, learning_rate=1, batch_size=1, **PLAIN)
    assert model.fit(X, y == 0).score(X, y == 0) == 1


@pytest.mark.equation("3.13")
def test_shaking_escapes_a_local_minimum_of_the_sigmoid_loss():
    # A threshold at −5 makes 20 errors and one at 5 makes 10; between them, 30.
    X = np.repeat([-10.0, -1, 1, 10], [40, 10, 20, 40])[:, None]
    y = np.repeat([0, 1, 0, 1], [40, 10, 20, 40])
    model = SGDClassifier("sigmoid", None, init=lambda shape, rng: np.array([-8.0, 12]))
    assert np.sum(model.fit(X, y).predict(X) != y) == 20
    assert np.sum(model.set_params(shakes=10).fit(X, y).predict(X) != y) == 10
    assert len(model.history_.shakes) == 10


def test_l1_makes_useless_weights_exactly_zero():
    rng = np.random.default_rng(0)
    X = scale(rng.normal(size=(500, 10)))
    y = X[:, 0] - X[:, 1] + rng.normal(size=500) > 0
    model = SGDClassifier(penalty="l1", penalty_weight=50).fit(X, y)
    assert np.flatnonzero(model.coef_[0]).tolist() == [0, 1]
    # At the optimum the loss pulls each live weight with force γ, and the rest less.
    force = np.abs(X.T @ (model.predict_proba(X)[:, 1] - y)) / math.log(2)
    assert_allclose(force[:2], 50, rtol=0.01)
    assert force[2:].max() < 50


def test_cross_validation_prefers_a_strong_penalty_only_where_it_helps():
    rng = np.random.default_rng(0)
    y = np.arange(80) % 2
    wide = rng.normal(size=(80, 60)) + 0.35 * y[:, None]
    assert SGDClassifier(penalty_weight="cv").fit(wide, y).penalty_weight_ >= 10
    # Only the small difference between two large columns tells the classes apart.
    narrow = rng.normal(size=(80, 1)) + np.column_stack([0 * y, 0.05 * y])
    assert SGDClassifier(penalty_weight="cv").fit(narrow, y).penalty_weight_ <= 0.1


def test_probabilities_exist_only_where_the_loss_defines_them():
    X, y = sample(3)
    assert not hasattr(SGDClassifier("hinge"), "predict_proba")
    assert not hasattr(SGDClassifier(multiclass="margin"), "predict_proba")
    assert hasattr(SGDClassifier(multiclass="margin").fit(X, y == 0), "predict_proba")
    model = SGDClassifier("exponential").fit(X, y)
    p = 1 / (1 + np.exp(-2 * model.decision_function(X)))
    assert_allclose(model.predict_proba(X), p / p.sum(axis=1, keepdims=True))


def test_a_loss_of_ones_own():
    class SquaredHinge:
        def value(self, M):
            return np.maximum(1 - M, 0) ** 2

        def derivative(self, M):
            return -2 * np.maximum(1 - M, 0)

    X, y = load_iris(return_X_y=True)
    assert SGDClassifier(SquaredHinge()).fit(X, y).score(X, y) > 0.93


@pytest.mark.parametrize("name", MARGIN_LOSSES)
def test_a_loss_of_ones_own_is_given_arrays_even_one_object_at_a_time(name):
    class ArraysOnly:
        value = MARGIN_LOSSES[name].value

        def derivative(self, M):
            return MARGIN_LOSSES[name].derivative(M[:])

    X, y = sample(count=40)
    settings = {"batch_size": 1, "stop": None, "max_epochs": 2, "decay": False}
    expected = SGDClassifier(name, **settings).fit(X, y).coef_
    assert_allclose(SGDClassifier(ArraysOnly(), **settings).fit(X, y).coef_, expected)


def test_an_order_of_ones_own():
    def first_half_only(y, losses, rng):
        return rng.permutation(len(y) // 2)

    X = np.tile([[-1.0], [1]], (20, 1))
    y = np.concatenate([X[:20, 0], -X[20:, 0]])
    model = SGDClassifier(order=first_half_only, decay=False).fit(X, y)
    assert model.predict([[-1], [1]]).tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("loss", "log"),
        ("loss", np.square),
        ("penalty", "l3"),
        ("penalty_weight", -1),
        ("learning_rate", 0),
        ("smoothing", 1.5),
        ("order", "sorted"),
        ("order", lambda y, losses, rng: [-1]),
        ("init", "ones"),
        ("init", lambda shape, rng: np.zeros(shape)[1:]),
        ("shakes", -1),
        ("shake_radius", 0),
        ("batch_size", 0.5),
        ("batch_size", "all"),
        ("momentum", 1),
        ("multiclass", "ovo"),
        ("stop", "never"),
        ("tolerance", np.nan),
        ("patience", 0),
        ("max_epochs", 0),
        ("scale", "yes"),
        ("random_state", "a"),
        ("step", "adam"),
        ("step", lambda w, g, eta: None),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        SGDClassifier(**{name: value}).fit(*sample(count=20))


def test_a_start_may_be_a_list():
    X, y = sample(count=20)
    listed = SGDClassifier(init=lambda shape, rng: np.zeros(shape, int).tolist())
    assert listed.fit(X, y).coef_.tolist() == SGDClassifier().fit(X, y).coef_.tolist()


def with_wild_cells(seed, classes):
    X, y = make_classification(
        3000,
        10,
        n_informative=6,
        n_redundant=0,
        n_classes=classes,
        n_clusters_per_class=1,
        random_state=seed,
    )
    X[np.random.default_rng(seed).random(X.shape) < 0.002] *= 1000
    return X, y


def with_heavy_tails(seed, classes):
    rng = np.random.default_rng(seed)
    X = rng.lognormal(0, 2.5, (3000, 10)) * rng.choice([-1, 1], (3000, 10))
    edges = np.linspace(-3, 3, classes + 1)[1:-1]
    return X, np.digitize(X[:, 0] - X[:, 1] + rng.normal(size=3000), edges)


@pytest.mark.parametrize("make", [with_wild_cells, with_heavy_tails])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("seed", range(6))
def test_training_does_not_stop_on_a_plateau(make, classes, seed):
    X, y = make(seed, classes)
    expected = LogisticRegression().fit(scale(X), y).score(scale(X), y)
    assert SGDClassifier().fit(X, y).score(X, y) > expected - 0.04


def test_a_rare_class_is_learned_as_by_an_exact_solver():
    X, y = make_classification(
        6000, n_informative=5, weights=[0.995], flip_y=0, class_sep=2, random_state=0
    )
    peer = LogisticRegression(tol=1e-8).fit(scale(X), y)
    ours = SGDClassifier(penalty_weight=PEERS_GAMMA).fit(X, y)
    assert_allclose(ours.predict_proba(X), peer.predict_proba(scale(X)), atol=0.01)


def test_the_smoothed_risk_takes_part_in_the_default_stop():
    X, y = sample(count=2000)
    quick, slow = (SGDClassifier(smoothing=lam).fit(X, y) for lam in (1, 0.01))
    assert len(slow.history_.risks) > 2 * len(quick.history_.risks)


def test_the_thesis_is_one_call():
    X, y = sample(count=40)
    spelt_out = SGDClassifier(penalty=None, batch_size=1, learning_rate=0.1, **PLAIN)
    model = SGDClassifier.thesis(learning_rate=0.1).fit(X, y)
    assert model.history_.Q == spelt_out.fit(X, y).history_.Q


def test_a_step_rule_of_ones_own_runs_unaided_and_starts_afresh():
    class Falling:
        t = 0

        def __call__(self, w, g, eta):
            self.t += 1
            w -= eta / self.t * np.sign(g)
            return w

    model = SGDClassifier("squared", None, step=Falling(), learning_rate=0.1, stop=None)
    model.set_params(batch_size="full", max_epochs=3)
    for _ in range(2):
        path = model.fit([[-1], [1]], [0, 1]).history_.path
        assert_allclose([w[1] for w in path], np.cumsum([0, 0.1, 0.05, 0.1 / 3]))


def test_progress_sees_every_epoch():
    seen = []

    def progress(epochs):
        return (seen.append(1) or epoch for epoch in epochs)

    model = SGDClassifier(progress=progress).fit(*sample())
    assert len(seen) == len(model.history_.risks)


def test_features_far_from_the_origin_keep_their_scores():
    X, y = sample()
    X = np.round(X * 4)
    expected = SGDClassifier().fit(X, y).decision_function(X)
    far = X + 2.0**45
    assert_allclose(
        SGDClassifier().fit(far, y).decision_function(far), expected, 0, 0.02
    )
