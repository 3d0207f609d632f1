"""Classifiers that go by the ranks of the neighbours."""

from math import dist

from mlbasics.oracle.loops import Matrix, Numbers, Vector


def nearest_first(X: Matrix, u: Vector) -> Numbers:
    """Return the row numbers in order of distance from `u`."""
    return sorted(range(len(X)), key=lambda i: dist(X[i], u))


def ranked_knn_scores(X: Matrix, y: Numbers, U: Matrix, weights: Vector) -> Matrix:
    """Give each neighbour's class the weight of the neighbour's rank."""
    scores = []
    for u in U:
        gamma = [0.0] * (max(y) + 1)
        for w, i in zip(weights, nearest_first(X, u), strict=False):
            gamma[y[i]] += w
        scores.append(gamma)
    return scores


def knn_predict(X: Matrix, y: Numbers, U: Matrix, k: int) -> Numbers:
    """Let the k nearest objects vote."""
    labels = []
    for u in U:
        votes = [0] * (max(y) + 1)
        for i in nearest_first(X, u)[:k]:
            votes[y[i]] += 1
        labels.append(votes.index(max(votes)))
    return labels


def knn_loo(X: Matrix, y: Numbers, max_k: int) -> list[int]:
    """Count the errors on objects that are left out one at a time."""
    counts = []
    for k in range(1, max_k + 1):
        errors = 0
        for i in range(len(X)):
            rest = X[:i] + X[i + 1 :], y[:i] + y[i + 1 :]
            if knn_predict(*rest, [X[i]], k) != [y[i]]:
                errors += 1
        counts.append(errors)
    return counts


def class_mean_distance_predict(X: Matrix, y: Numbers, U: Matrix, k: int) -> Numbers:
    """Choose the class whose own k nearest objects are nearest on average."""
    labels = []
    for u in U:
        means = []
        for c in range(max(y) + 1):
            own = [dist(X[i], u) for i in range(len(X)) if y[i] == c]
            means.append(sum(sorted(own)[:k]) / k)
        labels.append(means.index(min(means)))
    return labels


def minkowski_table(X: Matrix, U: Matrix, p: float) -> Matrix:
    """Measure the distance from each query to each object."""
    table = []
    for u in U:
        row = []
        for x in X:
            total = sum(abs(u[j] - x[j]) ** p for j in range(len(u)))
            row.append(total ** (1 / p))
        table.append(row)
    return table
