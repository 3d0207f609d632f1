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
    # The mean leverage is the trace of PS, which also bounds its eigenvalues.
    if P is None:
        own = others = np.vdot(X, X) / len(X)
    else:  # PS is nearly the identity
        own, others = X.shape[1], 1
    if cautious:
        own = np.einsum("ij,ij->i", X, X if P is None else X @ P).max()
    zero_score = linear_scores(X[:1], 0 * w)
    slope = np.abs(sgd.objective.loss.gradient(zero_score, y[:1])).max()
    return float((1 - sgd.momentum) / (others + own / sgd.batch_size) / (slope or 1))
