"""Kinds of signature, convention and mistake that people's own code has."""

KNN = """
import numpy as np
class KNN:
    def __init__(self, n_neighbors=5, weights="uniform"):
        self.k, self.weights = n_neighbors, weights
    def fit(self, data, labels):
        self.data, self.labels = data, labels
    def predict(self, points):
        answers = []
        for point in points:
            d = np.linalg.norm(self.data - point, axis=1)
            near = np.argsort(d)[:self.k]
            w = 1 / (d[near] + 1e-9) if self.weights == "distance" else None
            answers.append(np.bincount(self.labels[near], w).argmax())
        return answers
"""
MUTE = """
import numpy as np
class MyKNN:
    def __init__(self, n=3):
        self.n = n
    def train(self, a, b):
        self.a, self.b = a, b
    def classify(self, c):
        order = ((c[:, None] - self.a) ** 2).sum(axis=2).argsort()
        return [np.bincount(self.b[row[:self.n]]).argmax() for row in order]
"""
ROWS = """
import math, statistics
def get_neighbours(rows, row, how_many):
    return sorted(rows, key=lambda r: math.dist(r[:-1], row[:-1]))[:how_many]
def vote(neighbours):
    return statistics.mode(r[-1] for r in neighbours)
k = 3
vote(get_neighbours(train, test[0], k))
"""
GLOBALS = """
import numpy as np
X_train, y_train = np.load("absent.npz").values()
def knn_regression(x, k):
    d = np.abs(X_train - x).sum(axis=1)
    return y_train[d.argsort()[:k]].mean()
"""
PARTS = """
import numpy as np
from typing import Callable
KernelFunction = Callable[[float], float]
class Minkowski:
    def __init__(self, p):
        self.p = p
    def distances(self, X, u):
        return np.linalg.norm(X - u, self.p, axis=1)
class Euclidean(Minkowski):
    def __init__(self):
        self.p = 2
def parzen(X, y, u, h, metric, kernel: KernelFunction):
    return np.bincount(y, kernel(metric.distances(X, u) / h)).argmax()
"""
SCORED = """
import numpy as np
def knn(x_train, y_train, x_test, y_test, k):
    order = ((x_test[:, None] - x_train) ** 2).sum(axis=2).argsort()
    predicted = y_train[order[:, :k]].mean(axis=1) > 0.5
    return (predicted == y_test).mean()
"""
PARZEN = """
import numpy as np
def quartic_kernel(r):
    return np.maximum(1 - r * r, 0) ** 2
def parzen(X, y, u, h, kernel):
    return np.bincount(y, kernel(np.linalg.norm(X - u, axis=1) / h)).argmax()
"""
POTENTIALS = """
import numpy as np
class Potentials:
    def __init__(self, h):
        self.h = h
    def fit(self, X, y):
        self.X, self.y, self.charges = X, y, np.zeros(len(X))
        for i in np.random.randint(len(X), size=200):
            self.charges[i] += self.predict(X[i]) != y[i]
    def predict(self, x):
        z = np.linalg.norm(self.X - x, axis=1) / self.h
        return np.bincount(self.y, self.charges / (1 + z)).argmax()
"""
LOGISTIC = """
import numpy as np
def logit(X, y, lr, epochs):
    w, b = np.random.randn(X.shape[1]), 0.0
    for _ in range(epochs):
        error = sigmoid(X @ w + b) - y
        w -= lr * X.T @ error / len(y)
        b -= lr * error.mean()
    return w, b
def sigmoid(z):
    return 1 / (1 + np.exp(-z))
def predict(b, w, X):
    return X @ w + b > 0
"""
WRAPPED = LOGISTIC.replace("return w, b", "return np.array(w), float(b)")
LEAST_SQUARES = """
import numpy as np
def logistic_regression(X, y, X_test):
    return X_test @ np.linalg.pinv(X) @ y > 0
"""
SVM = """
import numpy as np
def svm(X, y, eta=0.1, n_iter=10, lam=0.5):
    X, w = np.c_[X, np.ones(len(X))], np.zeros(X.shape[1] + 1)
    for _ in range(n_iter):
        w -= eta * (lam * w - X.T @ (y * (y * (X @ w) < 1)) / len(y))
    return w
"""
PERCEPTRON = """
class Perceptron:
    def train(self, X, y, epochs):
        self.w, self.b = 0 * X[0], 0
        for x, c in [*zip(X, y)] * epochs:
            if c * (x @ self.w + self.b) <= 0:
                self.w, self.b = self.w + c * x, self.b + c
    def predict(self, x):
        return 1 if x @ self.w + self.b > 0 else -1
"""
TREE = """
import numpy as np
def gini(y):
    return 1 - ((np.bincount(y) / len(y)) ** 2).sum()
def build_tree(X, y, max_depth, depth=0):
    splits = [(j, t) for j in range(X.shape[1]) for t in np.unique(X[:, j])[:-1]]
    if depth >= max_depth or not splits or gini(y) == 0:
        return np.bincount(y).argmax()
    def cost(split):
        left = X[:, split[0]] <= split[1]
        return sum(side.sum() * gini(y[side]) for side in (left, ~left))
    j, t = min(splits, key=cost)
    left = X[:, j] <= t
    sides = left, ~left
    return [j, t, *(build_tree(X[s], y[s], max_depth, depth + 1) for s in sides)]
def classify(x, node):
    while isinstance(node, list):
        node = node[2] if x[node[0]] <= node[1] else node[3]
    return node
"""
BOOSTING = """
import numpy as np
from sklearn.tree import DecisionTreeRegressor
class Boosting:
    def __init__(self, n_estimators=9, learning_rate=0.1, max_depth=3):
        self.n, self.rate, self.depth = n_estimators, learning_rate, max_depth
    def fit(self, X, y):
        self.start, self.trees, f = y.mean(), [], y.mean()
        for _ in range(self.n):
            self.trees.append(DecisionTreeRegressor(max_depth=self.depth).fit(X, y - f))
            f = f + self.rate * self.trees[-1].predict(X)
    def predict(self, X):
        return self.start + self.rate * sum(tree.predict(X) for tree in self.trees)
"""
NEWTON = """
import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
def boosting(X, y, X_test, n_trees, step, depth):
    options = dict(n_estimators=n_trees, learning_rate=step, max_depth=depth)
    return GradientBoostingClassifier(**options).fit(X, y).predict_proba(X_test)
"""
ADABOOST = """
import numpy as np
def adaboost(X, y, T):
    w, model = np.ones(len(y)), []
    cuts = [(j, t) for j in (0, 1) for t in np.unique(X[:, j])[1:]]
    stumps = [(j, t, s) for j, t in cuts for s in (1, -1)]
    for _ in range(T):
        j, t, s = min(stumps, key=lambda p: w @ (stump(X, *p) != y))
        missed = stump(X, j, t, s) != y
        alpha = np.log(w @ ~missed / (w @ missed))
        w = w * np.exp(alpha * missed)
        model.append((alpha, j, t, s))
    return model
def stump(X, j, t, s):
    return np.where(X[:, j] >= t, s, -s)
def predict(model, X):
    return np.sign(sum(alpha * stump(X, *rest) for alpha, *rest in model))
"""
REWEIGHTED = """
import numpy as np
from sklearn.tree import DecisionTreeClassifier
def boost(X, y, X_test, rounds):
    sample_weight, f = np.ones(len(y)), 0
    for _ in range(rounds):
        stump = DecisionTreeClassifier(max_depth=1).fit(X, y, sample_weight)
        missed = stump.predict(X) != y
        alpha = np.log(sample_weight @ ~missed / (sample_weight @ missed))
        sample_weight = sample_weight * np.exp(alpha * missed)
        f = f + alpha * stump.predict(X_test)
    return np.sign(f)
"""
