"""The example course agrees with scikit-learn, and refuses wrong solutions."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import AdaBoostClassifier, BaggingRegressor
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlbasics.oracle import check_function
from mlbasics.oracle.course import load_course
from mlbasics.oracle.frozen import freeze, thaw
from tests.oracle.zoo.student import KERNELS


@pytest.fixture(scope="module")
def course():
    return load_course(Path(__file__).parents[2] / "docs/examples/course.py").tasks


@pytest.fixture(scope="module")
def hand_out(course):
    return thaw(freeze(course.values()))


def nadaraya_watson(X, y, U, k, kernel, p=2):
    def weights(rho):
        return KERNELS[kernel](rho / rho[:, -1:]) * (np.arange(k + 1) < k)

    return KNeighborsRegressor(k + 1, weights=weights, p=p).fit(X, y).predict(U)


def linear_descent(X, y, w, steps, eta, power, method, nesterov=False):
    w = w.copy()
    peer = SGDOptimizer([w], 1.0, momentum=0.9 * (method != "plain"), nesterov=nesterov)
    if method == "adam":  # its epsilon stands before the correction
        peer = AdamOptimizer([w], 1.0, epsilon=1e-10)
    for t in range(1, steps + 1):
        w += eta / t**power * peer._get_updates([2 * (X @ w - y) @ X / len(X)])[0]
    return w


def gini_split(X, y, criterion="gini"):
    tree = DecisionTreeClassifier(max_depth=1, criterion=criterion).fit(X, y).tree_
    Q = tree.impurity[1:] @ tree.n_node_samples[1:] / len(X)
    return tree.feature[0], tree.threshold[0], Q


def bagging(x, y, u, bags, centre=np.mean):
    stumps = [DecisionTreeRegressor(max_depth=1).fit(x[b, None], y[b]) for b in bags]
    answers, misses = [s.predict(np.r_[x, u][:, None]) for s in stumps], []
    for i in range(len(x)):
        if own := [a[i] for a, bag in zip(answers, bags, strict=True) if i not in bag]:
            misses.append(centre(own) - y[i])
    return centre(answers, axis=0)[len(x) :], np.mean(np.square(misses))


class Stump(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, sample_weight):
        self.classes_, least = np.unique(y), np.inf
        for j, column in enumerate(np.sort(X, axis=0).T):
            for t in (column[1:] + column[:-1]) / 2:
                for sign in (-1, 1):
                    error = sample_weight @ (sign * np.sign(X[:, j] - t) != y)
                    if error < least:
                        least, self.rule_ = error, (j, t, sign)
        return self

    def predict(self, X):
        j, t, sign = self.rule_
        return sign * np.sign(X[:, j] - t)


def adaboost(X, y, U, rounds, stump=Stump, factor=0.5):
    model = AdaBoostClassifier(stump(), n_estimators=rounds).fit(X, y)
    terms = zip(model.estimator_weights_, model.estimators_, strict=False)
    return factor * sum(alpha * b.predict(U) for alpha, b in terms)


def roc_auc(y, scores):
    return roc_auc_score(y, scores)


@pytest.mark.parametrize(
    "peer", [nadaraya_watson, linear_descent, gini_split, bagging, adaboost, roc_auc]
)
def test_scikit_learn_earns_all_points(course, hand_out, peer):
    for task in course[peer.__name__], hand_out[peer.__name__]:
        verdict = check_function(peer, task)
        assert (verdict.credit, verdict.message) == (1, "")


def test_the_out_of_bag_error_is_that_of_scikit_learn(course):
    rng = np.random.default_rng(0)
    x, y, u = rng.normal(size=(3, 12))
    peer = BaggingRegressor(
        DecisionTreeRegressor(max_depth=1), 30, oob_score=True, random_state=0
    )
    peer.fit(x[:, None], y)
    answers, error = course["bagging"](x, y, u, np.array(peer.estimators_samples_))
    np.testing.assert_allclose(answers, peer.predict(u[:, None]))
    assert error == pytest.approx(np.mean((peer.oob_prediction_ - y) ** 2))


def by_rank(y, scores):
    ranks, ones = scores.argsort().argsort(), y.sum()
    return (ranks[y == 1].sum() - ones * (ones - 1) / 2) / ones / (len(y) - ones)


@pytest.mark.parametrize(
    ("name", "function", "points", "mistake"),
    [
        ("nadaraya_watson", lambda *a: nadaraya_watson(*a, p=1), 0, ""),
        ("linear_descent", lambda *a: linear_descent(*a, nesterov=True), 2, ""),
        ("linear_descent", lambda *a: linear_descent(*a[:5], 0, a[6]), 0, "ignored"),
        ("gini_split", lambda X, y: gini_split(X, y, "entropy"), 0, ""),
        ("gini_split", lambda X, y: gini_split(X[:, :1], y), 0, ""),
        ("gini_split", lambda X, y: (7.5, -1, 0), 0, ""),
        ("bagging", lambda *a: bagging(*a, centre=np.median), 0, ""),
        ("bagging", lambda *a: bagging(*a[:3], [*map(np.unique, a[3])]), 0, "twice"),
        ("bagging", lambda *a: (bagging(*a)[0], 1), 1.5, ""),
        (
            "adaboost",
            lambda *a: adaboost(*a, lambda: DecisionTreeClassifier(max_depth=1)),
            0,
            "",
        ),
        ("roc_auc", by_rank, 0, ""),
        ("roc_auc", lambda y, scores: roc_auc(1 - y, scores), 0, "class 0"),
    ],
)
def test_wrong_solutions_fail(course, name, function, points, mistake, monkeypatch):
    monkeypatch.setattr("mlbasics.oracle.shrinking.SECONDS", 0)
    verdict = check_function(function, course[name])
    assert (verdict.status, verdict.points) == ("failed", points)
    assert mistake in verdict.mistake
    assert bool(mistake) == bool(verdict.mistake)


def test_doubled_scores_are_a_convention(course):
    verdict = check_function(lambda *a: adaboost(*a, factor=1), course["adaboost"])
    assert (verdict.points, verdict.convention) == (3, "all scores are doubled")
