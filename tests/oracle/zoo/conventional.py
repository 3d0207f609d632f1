"""Code that is right by another textbook."""

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

from tests.oracle.zoo import student
from tests.oracle.zoo.registry import follows
from tests.oracle.zoo.student import antigradient, margin_loss, one_hot


@follows("margin_loss", "natural logarithm")
def natural_logarithm(loss, M):
    return np.array(margin_loss(loss, M)) * (np.log(2) if loss == "logistic" else 1)


@follows("boost_scores", "fixed step")
def no_line_search(*arguments):
    return student.boost_scores(*arguments, search=lambda *_: 1)


@follows("boost_scores", "search in each leaf")
def searches_each_leaf_apart(X, y, rounds, shrinkage, loss):
    f = np.zeros(len(y))
    for _ in range(rounds):
        b = student.best_stump(X, antigradient(f, y, loss))
        for leaf in (b == value for value in np.unique(b)):
            f += shrinkage * student.line_search(f, b * leaf, y, loss, 50) * b * leaf
    return f


@follows("knn_loo", "error rate")
def error_rates(X, y, max_k):
    return student.knn_loo(X, y, max_k) / len(X)


@follows("parzen_scores", "shares")
def probabilities(*arguments):
    scores = student.parzen_scores(*arguments)
    return scores / np.maximum(scores.sum(axis=1, keepdims=True), 1e-300)


@follows("sgd", "natural logarithm, half square")
def nats_and_halves(*arguments):
    def scaled(loss, M):
        factor = {"logistic": np.log(2), "squared": 0.5}.get(loss, 1)
        return factor * np.array(margin_loss(loss, M))

    return student.sgd(*arguments, scaled)


@follows("full_gradient_step", "natural logarithm, summed loss")
def summed_cross_entropy(X, y, w, eta, loss):
    slopes = margin_loss(loss, y * (X @ w))[1] * y
    if loss == "logistic":
        slopes = 1 / (1 + np.exp(-X @ w)) - (y > 0)
    return w - eta * X.T @ slopes


@follows("penalised_sgd_weights", "penalty on the mean, half penalty")
def weight_decay(X, y, w, order, eta, gamma, penalty, loss):
    for i in order:
        decay = np.append(0, (w if penalty == "l2" else np.sign(w))[1:])
        w = w - eta * (
            margin_loss(loss, y[i] * X[i] @ w)[1] * y[i] * X[i] + gamma * decay
        )
    return w


@follows("softmax_sgd_weights", "natural logarithm")
def softmax_in_nats(X, y, W, order, eta):
    for i in order:
        p = np.exp(X[i] @ W)
        W = W - eta * np.outer(X[i], p / p.sum() - one_hot(y)[i])
    return W


@follows("z_score_queries", "sample deviation")
def scales_as_in_r(X, U):
    return (U - X.mean(axis=0)) / np.where(np.ptp(X, axis=0), X.std(axis=0, ddof=1), 1)


@follows("parzen_scores", "labels")
def no_answer_in_an_empty_window(*arguments):
    scores = student.parzen_scores(*arguments)
    return np.where(scores.any(axis=1), scores.argmax(axis=1), -1)


@follows("variable_parzen_scores", "labels")
def last_of_the_best_labels(X, y, *rest):
    return y.max() - student.variable_parzen_scores(X, y, *rest)[:, ::-1].argmax(axis=1)


@follows("ranked_knn_scores", "labels")
def ranked_labels(*arguments):
    return student.ranked_knn_scores(*arguments).argmax(axis=1)


def on_a_grid(f, b, y, loss, points=100):
    grid = np.linspace(0, 1, points)
    return grid[margin_loss(loss, y * (f + grid[:, None] * b))[0].sum(axis=1).argmin()]


follows("line_search", "grid on [0, 1]")(on_a_grid)


@follows("line_search", "grid on [0, 1]")
def on_tenths(*arguments):
    return on_a_grid(*arguments, 11)


@follows("boost_scores", "grid on [0, 1]")
def boosts_on_a_grid(*arguments):
    return student.boost_scores(*arguments, search=on_a_grid)


@follows("boost_scores", "start from the mean")
def starts_from_the_mean(X, y, rounds, shrinkage, loss):
    f = np.full(len(y), y.mean())
    for _ in range(rounds):
        b = student.best_stump(X, antigradient(f, y, loss))
        f += shrinkage * student.line_search(f, b, y, loss) * b
    return f


@follows("boost_scores", "best constant, Newton leaves")
def scikit_learn_as_it_comes(X, y, rounds, shrinkage, loss):
    options = {"n_estimators": rounds, "learning_rate": shrinkage, "max_depth": 1}
    if loss == "squared":
        return GradientBoostingRegressor(**options).fit(X, y).predict(X)
    name = "log_loss" if loss == "logistic" else loss
    return (
        GradientBoostingClassifier(loss=name, **options).fit(X, y).decision_function(X)
    )
