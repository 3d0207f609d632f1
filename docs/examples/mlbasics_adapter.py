"""mlbasics itself as a candidate: each task calls the library and nothing else."""

import runpy
from pathlib import Path

import numpy as np

from mlbasics.core import margins as margining
from mlbasics.core.loss_classifier import classification_loss
from mlbasics.core.losses import CrossEntropy, RivalMargin
from mlbasics.core.margin_losses import MARGIN_LOSSES
from mlbasics.core.risk import empirical_risk
from mlbasics.core.scaling import Scaler
from mlbasics.linear import presentation, shaking
from mlbasics.linear.objective import Objective
from mlbasics.linear.penalties import PENALTIES
from mlbasics.linear.sgd import SGD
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


def _epoch(objective, w, order, eta, lam=0.5, batch_size=1):
    Q = empirical_risk(objective.losses(w))
    rates = np.full(len(order) // batch_size, eta)
    return SGD(objective, lam, batch_size).epoch(w, np.zeros_like(w), Q, order, rates)


def full_gradient_step(X, y, w, eta, loss):
    objective = Objective(X, y, classification_loss(loss))
    return _epoch(objective, w, np.arange(len(X)), eta, batch_size=len(X)).w


def sgd(X, y, w, order, eta, lam, loss):
    epoch = _epoch(Objective(X, y, classification_loss(loss)), w, order, eta, lam)
    return epoch.w, epoch.Q[-1]


def penalised_sgd_weights(X, y, w, order, eta, gamma, penalty, loss):
    objective = Objective(X, y, classification_loss(loss), PENALTIES[penalty], gamma)
    return _epoch(objective, w, order, eta).w


def softmax_sgd_weights(X, y, W, order, eta):
    return _epoch(Objective(X, y, CrossEntropy()), W, order, eta).w


def rival_sgd_weights(X, y, W, order, eta, loss):
    return _epoch(Objective(X, y, RivalMargin(MARGIN_LOSSES[loss])), W, order, eta).w


def classes_in_turn_order(y, seed):
    return presentation.classes_in_turn(y, np.ones(len(y)), np.random.default_rng(seed))


def loss_weighted_order(losses, seed):
    y = np.zeros(len(losses))
    return presentation.by_loss(y, losses, np.random.default_rng(seed))


def shaken_weights(w, radius, seed):
    return shaking.shake(w, radius, np.random.default_rng(seed))
