"""Scaling, voting and scoring: formulas of one or two lines."""

from math import sqrt

from mlbasics.oracle.loops import Matrix, Numbers, Vector


def z_score_queries(X: Matrix, U: Matrix) -> Matrix:
    """Scale the queries by the mean and the deviation of each training column."""
    Z = [list(u) for u in U]
    for j in range(len(X[0])):
        column = [x[j] for x in X]
        mean = sum(column) / len(column)
        s = sqrt(sum((v - mean) ** 2 for v in column) / len(column))
        for z in Z:
            z[j] = (z[j] - mean) / (s or 1)
    return Z


def weighted_vote_predict(b: list[Matrix], alphas: Vector) -> Numbers:
    """Add up the algorithms' class scores with their weights, and take the best."""
    labels = []
    for i in range(len(b[0])):
        total = [0.0] * len(b[0][i])
        for k in range(len(b)):
            for c in range(len(total)):
                total[c] += alphas[k] * b[k][i][c]
        labels.append(total.index(max(total)))
    return labels


def kitov_score(rotated: Vector, plain: float, gamma: float) -> int:
    """Score a gain or a loss that is greater than γ deviations."""
    mean = sum(rotated) / len(rotated)
    s = sqrt(sum((a - mean) ** 2 for a in rotated) / len(rotated))
    if mean - plain > gamma * s:
        return 1
    if mean - plain < -gamma * s:
        return -1
    return 0
