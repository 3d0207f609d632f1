"""The function beside an equation is the one that runs: an edit changes the model."""

import inspect
import textwrap
import warnings

import numpy as np
import pytest
from sklearn.datasets import load_iris

from mlbasics import Activated, SGDClassifier
from mlbasics.core import losses, margin_losses, probabilities, scaling
from mlbasics.linear import activation, penalties, presentation, schedules, sgd, steps
from mlbasics.linear import scores as linear

X, Y = load_iris(return_X_y=True)
THREE = {"classes": 3}
EDITS = [
    (scaling.z_score, "X - mean", "X - 0.5 * mean", {}),
    (linear.with_constant, "-1.0", "0.1", {}),
    (linear.two_class_scores, "X.dot(w)", "X.dot(2 * w)", {}),
    (linear.many_class_scores, "W.T", "2 * W.T", THREE),
    (losses.TwoClass.gradient, "(y * f)", "(2 * y * f)", {}),
    (losses.CrossEntropy.gradient, "-= 1", "-= 0.9", THREE),
    (probabilities.softmax, "np.exp", "np.exp2", THREE),
    (margin_losses.Logistic.derivative, "-M", "-2 * M", {}),
    (activation.activated_gradient, "(f)\n", "(2 * f)\n", {"loss": Activated()}),
    (penalties.L2.gradient, "2 * w", "3 * w", {}),
    (penalties.penalised_risk, "gamma *", "90 * gamma *", {}),
    (penalties.penalised_gradient, "+= gamma", "+= 2 * gamma", {}),
    (penalties.proximal_step, "eta * gamma", "2 * eta * gamma", {"penalty": "l1"}),
    (sgd.batch_gradient, "/ len(X)", "/ len(X) / 2", {}),
    (sgd.gradient_step, "eta * g", "eta * g / 2", {}),
    (sgd.smooth_risk, "(1 - lam) * Q + lam * epsilon", "0.9 * Q", {}),
    (sgd.epoch, "in batches", "in batches[:-1]", {}),
    (sgd.descend, "stop(recent_Q, recent_w, tolerance)", "True", {}),
    (sgd.risk_settled, "return", "return False and", {}),
    (schedules.at_rest, "<= 5 *", "<= 5000 *", {}),
    (sgd.weights_settled, "<= tolerance", "<= 1", {"stop": "weights"}),
    (sgd.shake, "radius * s", "0", {"shakes": 3, "max_epochs": 1}),
    (sgd.descend_with_shakes, "best = minimise(w)", "best = minimise(w) / 2", {}),
    (presentation.at_random, "rng.permutation", "np.arange", {}),
    (presentation.zeros, "np.zeros", "np.ones", {}),
    (steps.with_momentum, "mu * v", "0 * v", {"momentum": 0.5}),
    (steps.preconditioner, "0.001 *", "0.1 *", {}),
    (schedules.falling_rates, "/ steps", "/ steps / 2", {}),
    (schedules.adapt_rate, "1.5 if", "1.2 if", {}),
    (schedules.reduce_variance, "return g -", "return g - 0.5 *", {}),
    (schedules.extrapolate, "0.25", "0.1", {}),
]


def edit(monkeypatch, function, old, new):
    source, names = textwrap.dedent(inspect.getsource(function)), {}
    assert old in source
    exec(source.replace(old, new), function.__globals__, names)
    monkeypatch.setattr(function, "__code__", names[function.__name__].__code__)


def fitted(classes=2, **settings):
    with warnings.catch_warnings(action="ignore"):
        model = SGDClassifier(**{"max_epochs": 40} | settings)
        return model.fit(X, Y if classes == 3 else Y == 2)


@pytest.mark.parametrize(
    ("function", "old", "new", "settings"),
    EDITS,
    ids=[e[0].__qualname__ for e in EDITS],
)
def test_an_edit_changes_the_model(monkeypatch, function, old, new, settings):
    before = fitted(**settings).decision_function(X)
    edit(monkeypatch, function, old, new)
    assert not np.array_equal(fitted(**settings).decision_function(X), before)


@pytest.mark.parametrize(("function", "old", "new", "settings"), EDITS[:4])
def test_prediction_follows_training(monkeypatch, function, old, new, settings):
    edit(monkeypatch, function, old, new)
    model = fitted(**settings)
    design = linear.with_constant(model.scaler_.transform(X))
    trained = linear.linear_scores(design, model.scaled_weights_)
    np.testing.assert_allclose(model.decision_function(X), trained)


def test_the_variance_correction_follows_an_edited_gradient(monkeypatch):
    # Half the gradient at twice the step is the same descent, exactly.
    before = fitted(penalty=None, learning_rate=0.5).coef_
    edit(monkeypatch, sgd.batch_gradient, "/ len(X)", "/ len(X) / 2")
    np.testing.assert_allclose(fitted(penalty=None, learning_rate=1).coef_, before)
