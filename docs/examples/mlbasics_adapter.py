"""mlbasics itself as a candidate: each task calls the library and nothing else."""

import runpy
from pathlib import Path

import numpy as np

from mlbasics.core import margins as margining
from mlbasics.core.loss_classifier import classification_loss
from mlbasics.core.losses import CrossEntropy, RivalMargin
from mlbasics.core.margin_losses import MARGIN_LOSSES
from mlbasics.core.scaling import Scaler
from mlbasics.linear import presentation
from mlbasics.linear import sgd as descent
from mlbasics.linear.penalties import PENALTIES
from mlbasics.linear.steps import penalised
from mlbasics.studies.rotations import score

for family in ("metric", "boosting"):
    names = runpy.run_path(str(Path(__file__).with_name(f"adapter_{family}.py")))
    globals().update({k: v for k, v in names.items() if not k.startswith("_")})

kitov_score = score.kitov_score
margins = margining.margins


def z_score_queries(X, U):
    return Scaler.fit(X).transform(U)


def margin_loss(loss, M):
    return MARGIN_LOSSES[loss].value(M), MARGIN_LOSSES[loss].derivative(M)


def _epoch(X, y, w, batches, loss, eta, lam=0.5, rule=descent.gradient_step):
    Q = np.mean(loss.value(X @ w, y))
    return descent.epoch(X, y, w, Q, batches, loss, lambda w, g: rule(w, g, eta), lam)


def full_gradient_step(X, y, w, eta, loss):
    g = descent.batch_gradient(X, y, X @ w, classification_loss(loss))
    return descent.gradient_step(w, g, eta)


def sgd(X, y, w, order, eta, lam, loss):
    w, Q = _epoch(X, y, w, order[:, None], classification_loss(loss), eta, lam)
    return w, Q[-1]


def penalised_sgd_weights(X, y, w, order, eta, gamma, penalty, loss):
    rule = penalised(descent.gradient_step, PENALTIES[penalty], gamma, len(X))
    return _epoch(X, y, w, order[:, None], classification_loss(loss), eta, rule=rule)[0]


def softmax_sgd_weights(X, y, W, order, eta):
    return _epoch(X, y, W, order[:, None], CrossEntropy(), eta)[0]


def rival_sgd_weights(X, y, W, order, eta, loss):
    return _epoch(X, y, W, order[:, None], RivalMargin(MARGIN_LOSSES[loss]), eta)[0]


def classes_in_turn_order(y, seed):
    return presentation.classes_in_turn(y, np.ones(len(y)), np.random.default_rng(seed))


def loss_weighted_order(losses, seed):
    y = np.zeros(len(losses))
    return presentation.by_loss(y, losses, np.random.default_rng(seed))


def shaken_weights(w, radius, seed):
    return descent.shake(w, radius, np.random.default_rng(seed))
