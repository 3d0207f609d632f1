"""Equal distances and equal scores, settled without regard to the order of the rows."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.search.blocks import blocks
from mlbasics.search.neighbours import Neighbours, class_sums

ROUNDING = 1e-12
"""Scores that differ by a smaller share than this are equal: 1 + 2/3 is 5/3."""


def shared_sum(neighbours: Neighbours, weights: Floats) -> Floats:
    r"""Sum weights by class, where the objects $T_i$ tied at rank i share that rank.

    $$ \begin{aligned}
    \Gamma_y(u) &= \sum_{i} \frac{|\{x_j \in T_i : y_j = y\}|}{|T_i|}\, w(i, u) \\
    &= \sum_{i} [y_u^{(i)} = y]\, \frac{1}{|T_i|} \sum_{r :\, T_r = T_i} w(r, u)
    \end{aligned} \tag{2.15} $$

    Source: not in the thesis.
    """
    if not (neighbours.shared and _any_tied(neighbours)):
        return neighbours.sum_by_class(weights)
    tie, sizes = _ties(neighbours)
    # Each tied object gets the mean weight of its tie's ranks, also beyond the k-th.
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


def level(scores: Floats) -> Floats:
    """Raise to the best score every score that only rounding keeps below it."""
    best = scores.max(axis=1, keepdims=True)
    return np.where(scores >= _least_equal(best), best, scores)


def best_class(scores: Floats, axis: int = -1) -> NDArray[np.unsignedinteger]:
    """Return the class of the greatest score; among equals, the lowest."""
    # NumPy reduces slowly along a short last axis, so the classes go first.
    scores = np.ascontiguousarray(np.moveaxis(scores, axis, 0))
    count = len(scores)
    # The first class that leads has the greatest number in a countdown to 1.
    countdown = np.arange(count, 0, -1, dtype=np.min_scalar_type(count))
    leads = scores >= _least_equal(scores.max(axis=0))
    best: NDArray[np.unsignedinteger] = count - (leads.T * countdown).max(axis=-1).T
    return best


def _least_equal(best: Floats) -> Floats:
    return best - ROUNDING * np.abs(best)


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
