"""Equal distances and equal scores, settled without regard to the order of the rows."""

from collections.abc import Iterator

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.search.blocks import blocks
from mlbasics.search.neighbours import Neighbours, class_sums

ROUNDING = 1e-12
"""Scores that differ by a smaller share than this are equal: 1 + 2/3 is 5/3."""


def shared_sum(neighbours: Neighbours, weights: Floats) -> Floats:
    r"""Sum weights by class, where the objects $T_i$ tied at rank i share that rank.

    $$ [y_u^{(i)} = y] \;\to\; \frac{|\{x_j \in T_i : y_j = y\}|}{|T_i|} \tag{2.15} $$

    Source: not in the thesis.
    """
    if not (neighbours.shared and _any_tied(neighbours)):
        return neighbours.sum_by_class(weights)
    tie, sizes = _ties(neighbours)
    # It is the same to give each tied object the mean weight of the tie's ranks.
    means = (np.bincount(tie.ravel(), weights.ravel()) / sizes)[tie]
    return neighbours.sum_by_class(means) + means[:, -1:] * neighbours.beyond


def class_shares(neighbours: Neighbours) -> Iterator[Floats]:
    """Yield [y_u^(i) = y] for a few queries at a time, of shape (classes, m, k)."""
    (m, k), classes = neighbours.classes.shape, neighbours.beyond.shape[1]
    tied = neighbours.shared and _any_tied(neighbours)
    all_ties, sizes = _ties(neighbours) if tied else (np.arange(m * k).reshape(m, k), 1)
    for part in blocks(m, k * classes, scale=2):
        first, last = all_ties[part][0, 0], all_ties[part][-1, -1]
        tie, count = all_ties[part] - first, last + 1 - first
        cells = (neighbours.classes[part] * count + tie).ravel()
        shares = class_sums(cells, np.ones(len(cells)), (classes, count))
        if tied:
            shares[:, tie[:, -1]] += neighbours.beyond[part].T
            shares = (shares / np.asarray(sizes)[first : last + 1]).take(tie, axis=1)
        yield shares.reshape(classes, -1, k)


def level(scores: Floats, axis: int = -1) -> Floats:
    """Raise to the best score every score that only rounding keeps below it."""
    best = scores.max(axis=axis, keepdims=True)
    return np.where(scores >= best - ROUNDING * np.abs(best), best, scores)


def best_class(scores: Floats, axis: int = -1) -> Ints:
    """Return the class of the greatest score; among equals, the lowest."""
    best: Ints = level(scores, axis).argmax(axis=axis)
    return best


def _any_tied(neighbours: Neighbours) -> bool:
    distances = neighbours.distances
    return bool(
        neighbours.beyond.any() or (distances[:, 1:] == distances[:, :-1]).any()
    )


def _ties(neighbours: Neighbours) -> tuple[Ints, Floats]:
    """Give each run of equal distances a number, and count the objects in it."""
    distances = neighbours.distances
    new = np.ones(distances.shape, dtype=bool)
    new[:, 1:] = distances[:, 1:] != distances[:, :-1]
    tie = np.cumsum(new).reshape(new.shape) - 1
    sizes = np.bincount(tie.ravel()).astype(np.float64)
    sizes[tie[:, -1]] += neighbours.beyond.sum(axis=1)
    return tie, sizes
