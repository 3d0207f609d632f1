"""Many restarts of two-class boosting with rotations, grown side by side.

The restarts are the columns of one table of scores. They go through the estimator's own
gradient, grower and line search, so each NumPy call serves all of them.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.boosting.composition import error_count
from mlbasics.boosting.ensemble import Viewer
from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.core.arrays import Floats, Seed
from mlbasics.core.estimator import clone
from mlbasics.core.parameters import generator


def restart_accuracies(
    model: GradientBoostingClassifier,
    X: ArrayLike,
    y: ArrayLike,
    held_out: Sequence[tuple[ArrayLike, ArrayLike]],
    seeds: Sequence[Seed],
) -> Floats:
    """Train `model` once for each seed, and measure its accuracy after every round.

    Each restart gives what `model` would with that seed as its `random_state`.

    Args:
        model: The settings; it is left as it is. Several seeds need a rotation rule,
            the built-in trees and a margin loss.
        X: The training objects.
        y: Their classes, of which there must be two.
        held_out: Samples (X, y) to measure on, such as a validation and a test sample.
        seeds: One `random_state` for each restart.

    Returns:
        The accuracies, of shape (samples, restarts, rounds).
    """
    if not len(seeds) or not len(held_out):
        raise ValueError("Restarts need at least one seed and one held-out sample.")
    if model.patience is not None:
        raise ValueError("Restarts run for all the rounds; leave patience at None.")
    model = clone(model, random_state=seeds[0])
    problem = model._problem(X, y)
    if len(model.classes_) != 2:
        raise ValueError(f"Restarts need two classes; y has {len(model.classes_)}.")
    objects, signs = zip(*map(model._held_out, held_out), strict=True)

    U = np.concatenate(objects)
    if len(seeds) > 1:
        scores = _side_by_side(model, *problem, U, seeds)
    else:
        scores = (f[:, None] for f in model.fit(X, y).staged_decision_function(U))
    positive = np.array([f.T > 0 for f in scores]).T  # (objects, restarts, rounds)

    parts = np.split(positive, np.cumsum([len(part) for part in signs])[:-1])
    return np.array(
        [
            1 - error_count(predicted, truth[:, None, None] > 0) / len(truth)
            for predicted, truth in zip(parts, signs, strict=True)
        ]
    )


def _side_by_side(
    model: GradientBoostingClassifier,
    X: Floats,
    y: Floats,
    start: Floats,
    U: Floats,
    seeds: Sequence[Seed],
) -> Iterator[Floats]:
    """Yield after each round the scores of the objects `U`, a column per restart."""
    frame = model._frame(X)
    of_margin = model.loss_ is not model.loss  # a loss of the scores is used as it is
    if frame is None or model.base_learner is not None or not of_margin:
        raise ValueError(
            "Several restarts at once need a rotation, the built-in trees and a margin "
            "loss; with other settings, pass one seed at a time."
        )
    rounds = model._rounds(model.loss_, X, y, start, frame, list(map(generator, seeds)))
    viewer, f = Viewer(U, frame), start
    for term, alpha, _ in rounds:
        f = f + model.learning_rate * alpha * viewer.answers(term).T
        yield f
