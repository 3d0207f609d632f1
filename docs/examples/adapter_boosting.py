"""Boosting as a candidate."""

from mlbasics import GradientBoostingClassifier, RegressionTree
from mlbasics.boosting import composition, gradient_boosting
from mlbasics.boosting import rotations as rotating
from mlbasics.core.loss_classifier import classification_loss

random_rotation = rotating.random_rotation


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
