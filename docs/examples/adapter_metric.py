"""The metric classifiers as a candidate."""

import numpy as np

from mlbasics import loo_k
from mlbasics.metric import potentials, prototypes
from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.distances import Minkowski
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.parzen import ParzenClassifier, VariableParzenClassifier

potential_charges = potentials.potential_charges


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
