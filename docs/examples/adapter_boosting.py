"""Boosting as a candidate."""

import numpy as np

from mlbasics.boosting import composition
from mlbasics.boosting import line_search as searching
from mlbasics.boosting import rotations as rotating
from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.core.loss_classifier import classification_loss
from mlbasics.trees.regression_tree import RegressionTree

random_rotation = rotating.random_rotation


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
