"""An edited formula must change what the estimators do, alike on every path."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlbasics import GradientBoostingClassifier as Classifier
from mlbasics import GradientBoostingRegressor as Regressor
from mlbasics import RegressionTree, VotingClassifier
from mlbasics.boosting import (
    composition,
    gradient_boosting,
    learners,
    regression_losses,
    rotations,
    tree,
)
from mlbasics.boosting.restarts import restart_accuracies
from tests.boosting.samples import noisy_classes, wave

# Each edit uses no name but its arguments and `np`, so it can run in any module.


def add_up(H, k, r):
    for c in range(len(H)):
        np.add.at(H[c], k, r[c, ::-1])


def running_sums(H, ends):
    return np.concatenate([h.cumsum(-1) for h in np.split(H, ends[:-1], -1)], -1) ** 2


def gain(S_left, m_left, S, m):
    return np.abs(S_left - m_left * (S / m)).sum(axis=0)


def best_split(S_left, m_left, S, m, min_leaf):
    balance = m_left * (m - m_left)
    return balance.argmax(axis=-1), balance.max(axis=-1) - 0.5


def leaf_means(r, leaf, nodes):
    S = np.zeros((nodes, *r.shape[1:]))
    np.add.at(S, leaf, r)
    return (S.T / (np.bincount(leaf, minlength=nodes) + 30)).T


def gradient(loss, f, y):
    return loss.gradient(f / 2, y)


def base_algorithm(fit, X, g):
    return fit(X, -np.sign(g))


def line_search(loss, f, b, y, g, bound=0, minimise=None, axis=None):
    return 0.5


def boost(X, y, f, loss, fit, line_search, nu, rounds):
    g = loss.gradient(f, y)  # never renewed
    for _ in range(rounds):
        algorithm, b = fit(X, -g)
        alpha = line_search(loss, f, b, y, g)
        f = f + nu * alpha * b
        yield algorithm, alpha, f


def best_constant(loss, y, shape):
    return np.full(shape, 1.5)


def uniform_rotation(gaussian):
    return gaussian


def rotate(Z, R):
    return np.abs(R @ Z.T).T


def rotated(fit, rule, rng):
    def fit_rotated(Z, r):
        R = np.abs(rule(Z, -r, rng))
        algorithm, b = fit(Z @ R.T, r)
        return (R, algorithm), b

    return fit_rotated


def draw_sample(count, share, rng):
    return np.arange(count) < share * count


def project(r, d, rng):
    return r[:, :d]


def newton_leaves(g, h, lam, leaf, nodes):
    return -np.array([np.bincount(leaf, column, nodes) for column in g.T]).T / 100


def median_leaves(f, y, leaf, nodes):
    return np.bincount(leaf, y - f, nodes) / 100


def weighted_vote(answers, alphas):
    return -np.tensordot(alphas, answers, 1)


def simple_vote(answers):
    return -answers.sum(axis=0)


def best_class(scores):
    return scores.argmin(axis=1)


def compose(answers, correct, decide):
    return decide(-correct(answers))


def total_loss(loss, f, y):
    return len(y)


def error_count(predicted, y):
    return (predicted == y).sum(axis=0)


def split_counts(feature, threshold, n):
    return np.full(n, 0.5)


TRAINING = {
    tree: [running_sums, gain, best_split, leaf_means],
    gradient_boosting: [gradient, base_algorithm, line_search, boost, best_constant],
}
EVERYWHERE = [(module, new) for module, edits in TRAINING.items() for new in edits]
TURNING = [(rotations, new) for new in (uniform_rotation, rotate, rotated)]


@pytest.fixture(params=["in the file", "in the module"])
def edit(request, monkeypatch):
    def apply(module, new):
        if request.param == "in the module":
            monkeypatch.setattr(module, new.__name__, new)
        else:
            monkeypatch.setattr(getattr(module, new.__name__), "__code__", new.__code__)

    return apply


def scores(model, X, y):
    """Return f on the training objects, once every way to it has given the same."""
    model.fit(X, y, validation=(X, y))
    method = "predict" if isinstance(model, Regressor) else "decision_function"
    f = getattr(model, method)(X)
    assert_allclose(getattr(model, method)(X[:3]), f[:3])
    assert_allclose(list(getattr(model, f"staged_{method}")(X))[-1], f)
    assert_allclose(model.validation_risk_, model.train_risk_)
    return f


@pytest.mark.parametrize(
    ("module", "new", "settings"),
    [(*pair, {}) for pair in EVERYWHERE]
    + [(*pair, {"rotation": "random"}) for pair in EVERYWHERE + TURNING]
    + [(tree, add_up, {}), (tree, add_up, {"rotation": "random"})]
    + [(learners, draw_sample, {"subsample": 0.5})]
    + [(learners, newton_leaves, {"leaves": "newton"})],
)
def test_an_edit_reaches_every_booster(edit, module, new, settings):
    cases = [
        (Classifier(3, max_depth=2, **settings), *noisy_classes(100)),
        (Classifier(3, max_depth=2, **settings), *noisy_classes(100, 3)),
        (Regressor(3, max_depth=2, **settings), *wave(100)),
    ]
    before = [scores(*case) for case in cases]
    edit(module, new)
    for case, f in zip(cases, before, strict=True):
        assert not np.allclose(scores(*case), f)


@pytest.mark.parametrize(("module", "new"), EVERYWHERE + TURNING)
def test_restarts_follow_an_edit_as_the_estimator_does(edit, module, new):
    edit(module, new)
    (X, y), model = noisy_classes(100), Classifier(4, 0.5, 2, rotation="random")
    together = restart_accuracies(model, X, y, [(X, y)], [1, 0])[0, 1]
    assert_allclose(
        together, [np.mean(a == y) for a in model.fit(X, y).staged_predict(X)]
    )


def fitted(model, classes=3):
    X, y = noisy_classes(100, classes)
    return model.fit(X, y), X


def answers(model, method="predict"):
    model, X = fitted(model)
    return getattr(model, method)(X)


def restarts():
    X, y = noisy_classes()
    return restart_accuracies(Classifier(2), X, y, [(X, y)], [0])


@pytest.mark.parametrize(
    ("module", "new", "result"),
    [
        *[(tree, new, lambda: answers(RegressionTree(2))) for new in TRAINING[tree]],
        (tree, add_up, lambda: answers(RegressionTree(2))),
        (tree, split_counts, lambda: fitted(RegressionTree(2))[0].split_counts_),
        (tree, split_counts, lambda: fitted(Classifier(2))[0].split_counts_),
        (
            learners,
            project,
            lambda: answers(Classifier(2, projections=1), "class_scores"),
        ),
        (learners, median_leaves, lambda: answers(Regressor(2, loss="absolute"))),
        (composition, weighted_vote, lambda: answers(Regressor(2))),
        (composition, weighted_vote, lambda: answers(Regressor(2, rotation="random"))),
        (
            composition,
            weighted_vote,
            lambda: list(answers(Regressor(2), "staged_predict")),
        ),
        (composition, best_class, lambda: answers(Classifier(2))),
        (composition, simple_vote, lambda: answers(VotingClassifier())),
        (composition, compose, lambda: answers(VotingClassifier())),
        (composition, total_loss, lambda: fitted(Classifier(2))[0].train_risk_),
        (composition, error_count, restarts),
    ],
)
def test_an_edit_changes_the_result(edit, module, new, result):
    before = result()
    edit(module, new)
    assert not np.allclose(result(), before)


@pytest.mark.parametrize(
    ("name", "loss"),
    [("SquaredError", "squared"), ("AbsoluteError", "absolute"), ("Huber", "huber")],
)
def test_an_edited_regression_loss_is_used(monkeypatch, name, loss):
    kind = getattr(regression_losses, name)
    monkeypatch.setattr(kind, "gradient", lambda self, f, y: f - y - 10)
    assert Regressor(1, loss=loss).fit([[0], [1]], [1, 3]).start_ == pytest.approx(12)
