"""Compositions of algorithms, and gradient boosting, which builds them."""

from mlbasics.boosting.estimators import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from mlbasics.boosting.regression_losses import Huber
from mlbasics.boosting.rotations import random_rotation
from mlbasics.boosting.tree import RegressionTree
from mlbasics.boosting.voting import VotingClassifier

__all__ = [
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "Huber",
    "RegressionTree",
    "VotingClassifier",
    "random_rotation",
]
