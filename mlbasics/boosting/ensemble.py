"""The terms of a fitted booster, and their weighted vote on new objects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlbasics.boosting.composition import weighted_vote
from mlbasics.boosting.learners import answers_of
from mlbasics.boosting.rotations import Frame, rotate
from mlbasics.core.arrays import Floats
from mlbasics.trees.forest import Forest, as_columns

ROWS = 1024
"""How many objects go down the trees together."""

ANSWERS = 1 << 18
"""About how many numbers a block of trees may take, as answers or turned features."""


class Viewer:
    """Shows some objects to base algorithms, as each saw its training objects."""

    def __init__(self, X: Floats, frame: Frame | None) -> None:
        self.rotated = frame is not None
        self.parts = (as_columns(X),) if frame is None else frame.parts(X)

    def answers(self, term: Any) -> Floats:
        """Return the answers of a forest or of one model, in the shape (models, m, …).

        With a frame, `term` is a pair: a stack of rotations, and the forest or model.
        """
        if self.rotated:
            columns, algorithm = rotate(np.asarray(term[0]), *self.parts), term[1]
        else:
            columns, algorithm = self.parts[0], term
        if isinstance(algorithm, Forest):
            return algorithm.answers(columns)
        return answers_of(algorithm, columns[:, 0].T.copy())[None]


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The function `start + Σ weights[k] · algorithms[k](rotations[k] @ x)`."""

    start: Floats
    weights: Floats
    algorithms: Forest | list[Any]
    rotations: list[Floats]
    frame: Frame | None

    @classmethod
    def of(
        cls, start: Floats, weights: Floats, terms: Sequence[Any], frame: Frame | None
    ) -> Self:
        """Gather the terms that the rounds of boosting gave."""
        rotations = [] if frame is None else [R[0] for R, _ in terms]
        models = [term if frame is None else term[1] for term in terms]
        algorithms = Forest.join(models) if isinstance(models[0], Forest) else models
        return cls(start, weights, algorithms, rotations, frame)

    def scores(self, X: Floats) -> Floats:
        """Return f for each row of `X`."""
        f = np.zeros((len(X), *self.start.shape))
        step = ROWS if isinstance(self.algorithms, Forest) else len(X)
        blocks = list(self._blocks(min(step, len(X)), X.shape[1]))
        for first in range(0, len(X), step):
            viewer = Viewer(X[first : first + step], self.frame)
            for weights, block in blocks:
                f[first : first + step] += weighted_vote(viewer.answers(block), weights)
        f += self.start
        return f

    def staged_scores(self, X: Floats) -> Iterator[Floats]:
        """Yield f after each term."""
        viewer, f = Viewer(X, self.frame), self.start
        for weights, block in self._blocks(*X.shape):
            for weight, b in zip(weights, viewer.answers(block), strict=True):
                f = f + weight * b
                yield f.copy()

    def split_counts(self, features: int) -> Floats:
        """Count the splits on each feature, in the terms that have a weight.

        A split on a rotated axis is shared among the features, by the squares of
        their weights in that axis.
        """
        total, used = np.zeros(features), np.flatnonzero(self.weights).tolist()
        if self.frame is None:
            for k in used:
                total += _split_counts(self.algorithms[k], features)
            return total
        turning = self.frame.turning
        for k in used:
            R = self.rotations[k]
            counts = _split_counts(self.algorithms[k], len(R) + int(np.sum(~turning)))
            lengths = np.sum(R**2, axis=1)
            total[turning] += counts[: len(R)] / np.where(lengths, lengths, 1) @ R**2
            total[~turning] += counts[len(R) :]
        return total

    def _blocks(self, objects: int, features: int) -> Iterator[tuple[Floats, Any]]:
        """Yield the terms as a viewer takes them, with their weights."""
        trees = isinstance(self.algorithms, Forest)
        step = ANSWERS // (objects * max(1, self.start.size // 4))
        if self.frame is not None:
            step = min(step, ANSWERS // (max(objects, features) * features))
        if step < 1 or not trees or len({R.shape for R in self.rotations}) > 1:
            step = 1
        for first in range(0, len(self.weights), step):
            terms = slice(first, first + step)
            block = self.algorithms[terms] if trees else self.algorithms[first]
            if self.frame is not None:
                block = self.rotations[terms], block
            yield self.weights[terms], block


def _split_counts(algorithm: Any, features: int) -> Floats:
    if isinstance(algorithm, Forest):
        of_tree: Floats = algorithm.split_counts(features)[0]
        return of_tree
    if not hasattr(algorithm, "split_counts_"):
        raise AttributeError(
            f"Importances count splits, and {type(algorithm).__name__} has no "
            "split_counts_; use the default trees or a RegressionTree."
        )
    return np.asarray(algorithm.split_counts_)
