"""Classical machine learning from its formulas, in NumPy."""

from mlbasics.boosting.estimators import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from mlbasics.boosting.regression_losses import Huber
from mlbasics.boosting.rotations import random_rotation
from mlbasics.boosting.tree import RegressionTree
from mlbasics.boosting.voting import VotingClassifier
from mlbasics.core.errors import ConvergenceWarning, NotFittedError
from mlbasics.core.gradient_check import check_gradient
from mlbasics.core.margins import margins
from mlbasics.linear.activation import Activated
from mlbasics.linear.classifier import SGDClassifier
from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.classifier import MetricClassifier
from mlbasics.metric.distances import Minkowski
from mlbasics.metric.knn import KNNClassifier, loo_k
from mlbasics.metric.parzen import ParzenClassifier, VariableParzenClassifier, loo_h
from mlbasics.metric.potentials import PotentialClassifier
from mlbasics.metric.prototypes import object_types, stolp

__all__ = [
    "Activated",
    "ClassMeanDistanceClassifier",
    "ConvergenceWarning",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "Huber",
    "KNNClassifier",
    "MetricClassifier",
    "Minkowski",
    "NotFittedError",
    "ParzenClassifier",
    "PotentialClassifier",
    "RegressionTree",
    "SGDClassifier",
    "VariableParzenClassifier",
    "VotingClassifier",
    "check_gradient",
    "loo_h",
    "loo_k",
    "margins",
    "object_types",
    "random_rotation",
    "stolp",
]
