"""mlbasics itself as a candidate: each task calls the library and nothing else."""

import numpy as np

from mlbasics import GradientBoostingClassifier, RegressionTree, loo_k
from mlbasics.boosting import composition, gradient_boosting
from mlbasics.boosting import rotations as rotating
from mlbasics.core import margins as margining
from mlbasics.core.loss_classifier import classification_loss
from mlbasics.core.losses import CrossEntropy, RivalMargin
from mlbasics.core.margin_losses import MARGIN_LOSSES
from mlbasics.core.scaling import Scaler
from mlbasics.linear import presentation
from mlbasics.linear import sgd as descent
from mlbasics.linear.penalties import PENALTIES
from mlbasics.linear.steps import penalised
from mlbasics.metric import potentials, prototypes
from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.distances import Minkowski
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.parzen import ParzenClassifier, VariableParzenClassifier
from mlbasics.studies.rotations import score

kitov_score = score.kitov_score
margins = margining.margins
potential_charges = potentials.potential_charges
random_rotation = rotating.random_rotation


def z_score_queries(X, U):
    return Scaler.fit(X).transform(U)


def minkowski_table(X, U, p):
    return Minkowski(p)(U[:, None], X)


def knn_predict(X, y, U, k):
    return KNNClassifier(k=k).fit(X, y).predict(U)


def knn_loo(X, y, max_k):
    return loo_k(X, y, max_k).errors


def ranked_knn_scores(X, y, U, weights):
    return KNNClassifier(k=len(weights), rank_weights=weights).fit(X, y).gamma(U)


def class_mean_distance_predict(X, y, U, k):
    return ClassMeanDistanceClassifier(k=k).fit(X, y).predict(U)


def parzen_scores(X, y, U, h, kernel):
    model = ParzenClassifier(h=h, kernel=kernel).fit(X, y)
    gamma = model.gamma(U)
    # Where Γ is too small for a float, class_scores still has it, times a constant.
    return model.class_scores(U) if kernel == "gaussian" and not gamma.any() else gamma


def variable_parzen_scores(X, y, U, k, kernel):
    return VariableParzenClassifier(k=k, kernel=kernel).fit(X, y).gamma(U)


def charged_scores(X, y, U, charges, h, kernel):
    model = potentials.PotentialClassifier(h=h, kernel=kernel).partial_fit(X, y)
    model.charges_ = charges
    return model.gamma(U)


def margin_type_numbers(M, noise, border, prototype):
    types = prototypes.object_types(M, noise, border, prototype)
    return [prototypes.OBJECT_TYPES.index(name) for name in types]


def stolp_choice(X, y, h, delta, few):
    model = ParzenClassifier(h=h, kernel="gaussian")
    chosen = prototypes.stolp(X, y, model, noise=-delta, tolerance=(few + 0.5) / len(X))
    return np.isin(range(len(X)), chosen.prototypes)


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


def weighted_vote_predict(b, alphas):
    return composition.best_class(composition.weighted_vote(b, alphas))


def best_stump(X, r):
    return RegressionTree(max_depth=1).fit(X, r).predict(X)


def line_search(f, b, y, loss):
    loss = classification_loss(loss)
    return gradient_boosting.line_search(loss, f, b, y, loss.gradient(f, y))


def _booster(rounds, shrinkage, loss, **more):
    return GradientBoostingClassifier.thesis(
        rounds, learning_rate=shrinkage, loss=loss, max_depth=1, **more
    )


def boost_scores(X, y, rounds, shrinkage, loss):
    return _booster(rounds, shrinkage, loss).fit(X, y).decision_function(X)


def rotated_boost_scores(X, y, U, rotations, shrinkage, loss):
    unused = iter(rotations)
    model = _booster(
        len(rotations),
        shrinkage,
        loss,
        rotation=lambda Z, g, rng: next(unused),
        scale=False,
        rotate_binary=True,
    )
    return model.fit(X, y).decision_function(U)
