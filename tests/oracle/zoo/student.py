"""A right first solution in plain NumPy. The rest of the zoo borrows from it."""

import numpy as np

KERNELS = {
    "rectangular": lambda z: 1.0 * (z <= 1),
    "triangular": lambda z: np.clip(1 - z, 0, None),
    "epanechnikov": lambda z: np.clip(1 - z**2, 0, None),
    "quartic": lambda z: np.clip(1 - z**2, 0, None) ** 2,
    "gaussian": lambda z: np.exp(-(z**2) / 2),
}


def rho(U, X):
    return np.sqrt(((U[:, None] - X) ** 2).sum(axis=2))


def one_hot(y):
    return np.eye(y.max() + 1)[y]


def knn_predict(X, y, U, k):
    return one_hot(y)[rho(U, X).argsort(axis=1)[:, :k]].sum(axis=1).argmax(axis=1)


def knn_loo(X, y, max_k):
    D = rho(X, X) + np.diag(np.full(len(X), np.inf))
    votes = one_hot(y)[D.argsort(axis=1)[:, :max_k]].cumsum(axis=1)
    return (votes.argmax(axis=2) != y[:, None]).sum(axis=0)


def ranked_knn_scores(X, y, U, weights):
    return weights @ one_hot(y)[rho(U, X).argsort(axis=1)[:, : len(weights)]]


def class_mean_distance_predict(X, y, U, k):
    means = [np.sort(rho(U, X[y == c]))[:, :k].mean(axis=1) for c in np.unique(y)]
    return np.argmin(means, axis=0)


def parzen_scores(X, y, U, h, kernel):
    return KERNELS[kernel](rho(U, X) / h) @ one_hot(y)


def variable_parzen_scores(X, y, U, k, kernel):
    near, D = rho(U, X).argsort(axis=1), np.sort(rho(U, X))
    w = KERNELS[kernel](D[:, :k] / D[:, [k]])
    return np.einsum("mk,mkc->mc", w, one_hot(y)[near[:, :k]])


def potential_charges(X, y, h, kernel, order):
    K, gamma = KERNELS[kernel](rho(X, X) / h), np.zeros(len(X), X.dtype)
    for i in order:
        gamma[i] += ((K[i] * gamma) @ one_hot(y)).argmax() != y[i]
    return gamma


def margins(scores, y):
    own = one_hot(y) > 0
    return scores[own] - np.where(own, -np.inf, scores).max(axis=1)


def margin_loss(loss, M):
    e = np.exp(-M)
    return {
        "logistic": (np.log2(1 + e), -e / (1 + e) / 0.6931471805599453),
        "hinge": (np.maximum(1 - M, 0), -1.0 * (M < 1)),
        "exponential": (e, -e),
        "squared": ((1 - M) ** 2, 2 * (M - 1)),
        "sigmoid": (2 / (1 + 1 / e), -2 / (2 + e + 1 / e)),
        "perceptron": (np.maximum(-M, 0), -1.0 * (M <= 0)),
    }[loss]


def sgd(X, y, w, order, eta, lam, loss, margin_loss=margin_loss):
    Q = margin_loss(loss, y * (X @ w))[0].mean()
    for i in order:
        value, slope = margin_loss(loss, y[i] * (X[i] @ w))
        w = w - eta * float(slope) * y[i] * X[i]
        Q = (1 - lam) * Q + lam * value
    return w, Q


def midpoints(column):
    values = np.unique(column)
    return (values[1:] + values[:-1]) / 2


def squared_error(left, right):
    return len(left) * left.var() + len(right) * right.var()


def fit_stump(X, r, thresholds=midpoints, error=squared_error, leaf=np.mean):
    best = np.inf, 0, np.inf, r.mean(), r.mean()
    for j in range(X.shape[1]):
        for t in thresholds(X[:, j]):
            left, right = r[X[:, j] <= t], r[X[:, j] > t]
            if len(left) and len(right) and (e := error(left, right)) < best[0]:
                best = e, j, t, leaf(left), leaf(right)
    _, j, t, a, b = best
    return lambda U: np.where(U[:, j] <= t, a, b)


def best_stump(X, r):
    return fit_stump(X, r)(X)


def line_search(f, b, y, loss, high=None, steps=30):
    def falls(alpha):
        return margin_loss(loss, y * (f + alpha * b))[1] @ (y * b) < 0

    low, high = 0, high or next(2.0**p for p in range(40) if not falls(2.0**p))
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (middle, high) if falls(middle) else (low, middle)
    return (low + high) / 2


def antigradient(f, y, loss):
    return -margin_loss(loss, y * f)[1] * y


def boost(X, y, rotations, shrinkage, loss, search=line_search, fit=fit_stump):
    """Return a weight and a stump for each round."""
    f, terms = np.zeros_like(y), []
    for R in rotations:
        b = fit(X @ R.T, antigradient(f, y, loss))
        terms.append((shrinkage * search(f, b(X @ R.T), y, loss), b))
        f = f + terms[-1][0] * b(X @ R.T)
    return terms


def rotated_boost_scores(X, y, U, rotations, shrinkage, loss, **parts):
    terms = boost(X, y, rotations, shrinkage, loss, **parts)
    return sum(a * b(U @ R.T) for (a, b), R in zip(terms, rotations, strict=True))


def boost_scores(X, y, rounds, shrinkage, loss, **parts):
    unturned = [np.eye(X.shape[1], dtype=X.dtype)] * rounds
    return rotated_boost_scores(X, y, X, unturned, shrinkage, loss, **parts)


def orthogonal(A):
    Q, R = np.linalg.qr(A)
    return Q * np.sign(np.diag(R))


def turned(Q):
    Q[:, 0] *= np.sign(np.linalg.det(Q))
    return Q


def random_rotation(n, seed):
    return turned(orthogonal(np.random.default_rng(seed).normal(size=(n, n))))
