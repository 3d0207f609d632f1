"""Metric classifiers: an object belongs with the objects near it."""

from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.classifier import MetricClassifier
from mlbasics.metric.curve import Curve
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.loo import loo_h, loo_k
from mlbasics.metric.parzen import ParzenClassifier, VariableParzenClassifier
from mlbasics.metric.potential import PotentialClassifier
from mlbasics.metric.prototypes import object_types, stolp
from mlbasics.search.distances import Minkowski

__all__ = [
    "ClassMeanDistanceClassifier",
    "Curve",
    "KNNClassifier",
    "MetricClassifier",
    "Minkowski",
    "ParzenClassifier",
    "PotentialClassifier",
    "VariableParzenClassifier",
    "loo_h",
    "loo_k",
    "object_types",
    "stolp",
]
