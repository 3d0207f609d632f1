"""Many restarts of two-class boosting with rotations, grown side by side.

The restarts are the columns of one table of scores. They go through the estimator's own
gradient, grower and line search, so each NumPy call serves all of them.
"""

from collections.abc import Sequence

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
    model = clone(model)
    X, y, start = model._problem(X, y)
    _check_restarts(model, len(seeds), len(held_out))
    samples = [model._held_out(sample) for sample in held_out]
    frame = model._frame(X)
    rounds = model._rounds(model.loss_, X, y, start, frame, list(map(generator, seeds)))

    viewer = Viewer(np.concatenate([objects for objects, _ in samples]), frame)
    positive = [signs[:, None] > 0 for _, signs in samples]
    sizes = np.array([len(signs) for signs in positive])
    f, errors = start, []
    for term, alpha, _ in rounds:
        f = f + model.learning_rate * alpha * viewer.answers(term).T
        predicted = np.split(f > 0, np.cumsum(sizes)[:-1])
        errors.append(list(map(error_count, predicted, positive)))
    accuracies: Floats = 1 - np.moveaxis(np.array(errors), 0, -1) / sizes[:, None, None]
    return accuracies


def _check_restarts(
    model: GradientBoostingClassifier, restarts: int, samples: int
) -> None:
    if len(model.classes_) != 2:
        raise ValueError(f"Restarts need two classes; y has {len(model.classes_)}.")
    if not restarts or not samples:
        raise ValueError("Restarts need at least one seed and one held-out sample.")
    if model.patience is not None:
        raise ValueError("Restarts run for all the rounds; leave patience at None.")
    own_parts = model.base_learner is not None or model.loss_ is model.loss
    if restarts > 1 and (model.rotation is None or own_parts):
        raise ValueError(
            "Several restarts at once need a rotation, the built-in trees and a margin "
            "loss; with other settings, pass one seed at a time."
        )
