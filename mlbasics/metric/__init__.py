"""Metric classifiers: an object belongs with the objects near it."""

from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.classifier import MetricClassifier
from mlbasics.metric.distances import Minkowski
from mlbasics.metric.knn import KNNClassifier, loo_k
from mlbasics.metric.loo import Curve
from mlbasics.metric.parzen import ParzenClassifier, VariableParzenClassifier, loo_h
from mlbasics.metric.potentials import PotentialClassifier
from mlbasics.metric.prototypes import object_types, stolp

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
