"""mlbasics itself as a candidate: each task calls the library and nothing else."""

import numpy as np

from mlbasics.boosting import composition
from mlbasics.boosting import line_search as searching
from mlbasics.boosting import rotations as rotating
from mlbasics.boosting.estimators import GradientBoostingClassifier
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
from mlbasics.metric import potential, prototypes
from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.loo import loo_k
from mlbasics.metric.parzen import ParzenClassifier, VariableParzenClassifier
from mlbasics.search.distances import Minkowski
from mlbasics.studies.rotations import score
from mlbasics.trees.regression_tree import RegressionTree

kitov_score = score.kitov_score
margins = margining.margins
potential_charges = potential.potential_charges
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
    model = potential.PotentialClassifier(h=h, kernel=kernel).partial_fit(X, y)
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


def weighted_vote_predict(b, alphas):
    return composition.best_class(composition.weighted_vote(b, alphas))


def best_stump(X, r):
    return RegressionTree(max_depth=1).fit(X, r).predict(X)


def line_search(f, b, y, loss):
    loss = classification_loss(loss)
    return searching.line_search(loss, f, b, y, loss.gradient(f, y), searching.Search())


def _booster(rounds, shrinkage, loss, **more):
    return GradientBoostingClassifier(
        n_estimators=rounds,
        learning_rate=shrinkage,
        loss=loss,
        max_depth=1,
        min_samples_leaf=1,
        start="zero",
        max_alpha=np.inf,
        **more,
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
