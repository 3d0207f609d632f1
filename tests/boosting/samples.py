"""Small seeded samples for the tests of boosting."""

import numpy as np


def noisy_classes(count=60, classes=2, features=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, features))
    scores = X @ rng.normal(size=(features, classes))
    return X, (scores + rng.normal(size=scores.shape)).argmax(axis=1)


def diagonal(count, classes=2, seed=0):
    """Return classes in bands across the main diagonal, which no axis follows."""
    X = np.random.default_rng(seed).uniform(-1, 1, (count, 4))
    return X, np.digitize(X.sum(axis=1), [0] if classes == 2 else [-0.5, 0.5])


def wave(count=400, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, (count, 3))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] + 0.1 * rng.normal(size=count)


class LeastSquares:
    """A base learner from outside the package: a line, with one output."""

    def fit(self, X, y):
        assert y.ndim == 1
        self.w = np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0]

    def predict(self, X):
        return X @ self.w[:-1] + self.w[-1]
