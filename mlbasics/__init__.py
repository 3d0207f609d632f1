"""Classical machine learning from its formulas, in NumPy."""

from mlbasics.boosting import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    Huber,
    RegressionTree,
    VotingClassifier,
    random_rotation,
)
from mlbasics.core.errors import ConvergenceWarning, NotFittedError
from mlbasics.core.gradient_check import check_gradient
from mlbasics.core.margins import margins
from mlbasics.linear.activation import Activated
from mlbasics.linear.classifier import SGDClassifier
from mlbasics.metric import (
    ClassMeanDistanceClassifier,
    KNNClassifier,
    MetricClassifier,
    Minkowski,
    ParzenClassifier,
    PotentialClassifier,
    VariableParzenClassifier,
    loo_h,
    loo_k,
    object_types,
    stolp,
)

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
