"""Many restarts of two-class boosting with rotations, grown side by side.

Each restart has a copy of the sample, and the copies lie end to end. To `boost` they
are one long sample, and to `grow` several roots, so most NumPy calls serve them all.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.boosting import composition, gradient_boosting, rotations
from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.boosting.learners import side_by_side
from mlbasics.boosting.tree import Tree
from mlbasics.core.arrays import Floats, Seed
from mlbasics.core.estimator import clone
from mlbasics.core.losses import Loss
from mlbasics.core.parameters import generator
from mlbasics.fast.trees.forest import walk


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
        model: The settings; it is left as it is. Several seeds need a rotation rule, a
            margin loss, and the built-in trees and line search.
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
        scores = _together(model, *problem, U, seeds)
    else:
        scores = (f[None] for f in model.fit(X, y).staged_decision_function(U))
    positive = np.array([f > 0 for f in scores]).T  # (objects, restarts, rounds)

    parts = np.split(positive, np.cumsum([len(part) for part in signs])[:-1])
    return np.array(
        [
            1
            - composition.error_count(predicted, truth[:, None, None] > 0) / len(truth)
            for predicted, truth in zip(parts, signs, strict=True)
        ]
    )


def _together(
    model: GradientBoostingClassifier,
    X: Floats,
    y: Floats,
    start: Floats,
    U: Floats,
    seeds: Sequence[Seed],
) -> Iterator[Floats]:
    """Yield after each round the scores of the objects `U`, a row for each restart."""
    rule, rngs, runs = model._rotation(X), list(map(generator, seeds)), len(seeds)
    built_in = model.line_search is None and model.loss_ is not model.loss
    if rule is None or model.base_learner is not None or not built_in:
        raise ValueError(
            "Several restarts at once need a rotation, a margin loss, and the built-in "
            "trees and line search; with other settings, pass one seed at a time."
        )
    f, y = np.full(runs * len(X), start), np.tile(y, runs)
    learner = model._learner(f, y, rngs)
    (Z, fixed), (held_Z, held_fixed) = map(model._features.parts, (X, U))
    held_fixed, roots = np.tile(held_fixed.T, runs).T, np.arange(runs).repeat(len(U))
    parts = [slice(k * len(X), (k + 1) * len(X)) for k in range(runs)]
    by_columns = model._search(f[parts[0]], y[parts[0]], _argmin_each, axis=0)

    def all_axes(Z: Floats, g: Floats, _: object) -> Floats:
        """Return every restart's first axis, then every second one, and so on."""
        n = Z.shape[1]
        if model.rotation == "random":  # the same as below, with one call of QR
            gaussian = np.array([rng.standard_normal((n, n)) for rng in rngs])
            R = list(rotations.uniform_rotation(gaussian))
        else:
            R = [rule(Z, g[i], rng) for i, rng in zip(parts, rngs, strict=True)]
        return np.hstack(R).reshape(runs * len(R[0]), n)

    def end_to_end(turned: Floats) -> Floats:
        return turned.T.reshape(-1, runs * len(turned)).T

    def fit(turned: Floats, r: Floats) -> tuple[Any, Floats]:
        return learner.fit_beside(fixed, end_to_end(turned), r)

    def search(loss: Loss, *arrays: Floats) -> Floats:
        alphas = by_columns(loss, *(a.reshape(runs, -1).T for a in arrays))
        return np.broadcast_to(alphas, runs).repeat(len(X))

    def answers(trees: Tree, turned: Floats) -> Floats:
        seen = side_by_side(end_to_end(turned), held_fixed)
        return walk(trees, seen, roots, trees.depth).reshape(runs, -1)

    scores, fit_rotated = start, rotations.rotated(fit, all_axes, rngs[0])
    for term, alpha, _ in model._boost(Z, y, f, fit_rotated, search, learner):
        b = rotations.rotated_answers(answers, term, held_Z)
        scores = scores + model.learning_rate * alpha[:: len(X), None] * b
        yield scores


def _argmin_each(
    slope: Callable[[Floats], Floats],
    at_zero: Floats,
    bound: float,
    tolerance: float,
    guess: Any,
) -> Floats:
    """Run `argmin` for each restart, with one call of `slope` for a probe of them all.

    A search that asks for a slope not yet known ends in a KeyError that names its α,
    and is run again once that slope is in its table.
    """
    guesses = np.broadcast_to(guess, len(at_zero)).tolist()
    alphas = [min(first, bound) for first in guesses]
    pending: dict[int, dict[float, float]] = {k: {} for k in range(len(alphas))}
    while pending:
        with np.errstate(all="ignore"):
            slopes = slope(np.array(alphas, dtype=at_zero.dtype)).tolist()
        for k, known in list(pending.items()):
            known[alphas[k]] = slopes[k]
            try:
                alphas[k] = gradient_boosting.argmin(
                    known.__getitem__, at_zero[k], bound, tolerance, guesses[k]
                )
                del pending[k]
            except KeyError as wanted:
                (alphas[k],) = wanted.args
    return np.array(alphas)
