"""Choose a step size from the data, so that the user need not."""

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.linear.scores import linear_scores
from mlbasics.linear.sgd import SGD


def first_rate(sgd: SGD, w: Floats, cautious: bool) -> float:
    """Return a step size η at which one step changes a margin by about 1.

    A step changes the score of x by η L′ times the batch's mean of ⟨x, P xᵢ⟩. The
    object's own term is its leverage ⟨x, Px⟩; the others add up to at most the largest
    eigenvalue of PS. A `cautious` step allows for the greatest leverage, not the mean.
    """
    X, y, P = sgd.objective.X, sgd.objective.y, sgd.preconditioner
    typical = np.vdot(X, X) / len(X) if P is None else X.shape[1]
    others, own = (typical if P is None else 1), typical
    if cautious:
        own = np.einsum("ij,ij->i", X, X if P is None else X @ P).max()
    slope = np.abs(
        sgd.objective.loss.gradient(linear_scores(X[:1], 0 * w), y[:1])
    ).max()
    return float((1 - sgd.momentum) / (others + own / sgd.batch_size) / (slope or 1))
