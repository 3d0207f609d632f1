"""Six projects beyond the thesis.

Each extends a chapter of the book, whose part "Projects" explains the formulas. Arrays
come as NumPy arrays, with a row for each object. Leave the arguments unchanged.
"""

import numpy as np

from mlbasics.oracle.course import task

KERNELS = {
    "rectangular": lambda z: 1 + 0 * z,
    "triangular": lambda z: 1 - z,
    "epanechnikov": lambda z: 1 - z**2,
    "quartic": lambda z: (1 - z**2) ** 2,
    "gaussian": lambda z: np.exp(-(z**2) / 2),
}


def neighbourhood(rng, size):
    X, U = rng.normal(size=(size + 3, 2)), rng.normal(size=(3, 2))
    y, k = rng.normal(size=len(X)), rng.integers(2, len(X))
    return X, y, U, k, rng.choice(list(KERNELS))


@task(
    neighbourhood,
    points=2,
    parts="kernel",
    mistakes={
        "the sum is divided by k, not by the sum of the weights": {"w.sum()": "k"},
        "the width is the distance to neighbour k": {"rho[near[k]]": "rho[near[k-1]]"},
        "the distance lacks its square root": {"np.sqrt(": "("},
    },
)
def nadaraya_watson(X, y, U, k, kernel):
    """Predict a number for each query, as a weighted mean over its k nearest objects.

    a(u) = Σ w_i y_i / Σ w_i, with w_i = K(ρ_i / ρ_{k+1}), where ρ_i is the Euclidean
    distance from u to its neighbour number i.

    X (ℓ, n), y (ℓ,): the training objects and their answers, which are any numbers
    U (m, n): the queries; no two of a query's distances are equal
    k: the number of neighbours, below ℓ
    kernel: K(z) by name: "rectangular" 1, "triangular" 1 − z, "epanechnikov" 1 − z²,
        "quartic" (1 − z²)² or "gaussian" exp(−z²/2)

    Returns the answers, of shape (m,).
    """
    answers = []
    for u in U:
        rho = np.sqrt(((X - u) ** 2).sum(axis=1))
        near = rho.argsort()
        w = KERNELS[kernel](rho[near[:k]] / rho[near[k]])
        answers.append(w @ y[near[:k]] / w.sum())
    return answers


def regression(rng, size):
    X = rng.normal(size=(size + 2, rng.integers(1, 4)))
    y, w = rng.normal(size=len(X)), rng.normal(size=X.shape[1])
    eta, power = rng.choice([0.02, 0.1]), rng.choice([0.0, 0.5, 1.0])
    return X, y, w, size + 1, eta, power, rng.choice(["plain", "momentum", "adam"])


@task(
    regression,
    points=3,
    parts="method",
    mistakes={
        "the gradient is a sum, not a mean": {"- y) / len(X)": "- y)"},
        "the schedule is ignored": {"eta / t**power": "eta"},
        "the schedule starts from t = 2": {"/ t**power": "/ (t + 1) ** power"},
        "momentum averages the gradients": {"0.9 * m + g": "0.9 * m + 0.1 * g"},
        "Adam's moments are not corrected": {"0.9**t": "0", "0.999**t": "0"},
    },
    conventions={"the loss is half the mean square": {"2 * X.T": "X.T"}},
    tolerance=1e-5,
)
def linear_descent(X, y, w, steps, eta, power, method):
    """Fit a linear regression by gradient descent on Q(w) = mean (⟨w, x_i⟩ − y_i)².

    For t = 1, ..., steps: g := ∇Q(w); w := w − (η / t^power) d, where d depends on
    the method, and m and v start from 0:
      "plain":    d = g
      "momentum": m := 0.9 m + g; d = m
      "adam":     m := 0.9 m + 0.1 g; v := 0.999 v + 0.001 g²;
                  d = (m / (1 − 0.9^t)) / (√(v / (1 − 0.999^t)) + 10⁻⁸)

    X (ℓ, n), y (ℓ,): the objects and their answers; add no constant feature
    w (n,): the starting weights

    Returns the last weights, of shape (n,).
    """
    m = v = 0
    for t in range(1, steps + 1):
        d = g = 2 * X.T @ (X @ w - y) / len(X)
        if method == "momentum":
            d = m = 0.9 * m + g
        elif method == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            d = m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        w = w - eta / t**power * d
    return w


def midpoints(x):
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2


def impurity(y, left):
    shares = [np.bincount(y[side]) / side.sum() for side in (left, ~left)]
    H_left, H_right = (1 - (p**2).sum() for p in shares)
    return left.mean() * H_left + (~left).mean() * H_right


def table(rng, size):
    X = rng.integers(0, 6, size=(size + 4, rng.integers(2, 4))).astype(float)
    return X, rng.integers(0, rng.integers(2, 5), len(X))


def is_a_best_split(answer, expected, X, y):
    j, t, Q = answer
    if j not in range(X.shape[1]) or len(set(left := X[:, int(j)] <= t)) < 2:
        return False
    return np.allclose([impurity(y, left), Q], expected[2], atol=1e-6)


@task(
    table,
    points=2,
    valid=lambda X, y: len(set(y)) > 1 and np.ptp(X, axis=0).all(),
    accepts=is_a_best_split,
    mistakes={
        "the sides are not weighted by their sizes": {
            "left.mean() * H_left + (~left).mean() * H_right": "H_left + H_right"
        },
        "the greatest impurity is taken": {"= min(": "= max("},
    },
)
def gini_split(X, y):
    """Find the split x_j ≤ t that leaves the least Gini impurity.

    Q = (ℓ_L / ℓ) H(left) + (ℓ_R / ℓ) H(right), where H = 1 − Σ_c p_c², and p_c is the
    share of class c on that side. Neither side may be empty.

    X (ℓ, n): the objects; values repeat, but no feature is constant
    y (ℓ,): their classes, as integers from 0; some may be absent

    Returns j (from 0), t and Q. Any of several best splits is right, and t may lie
    anywhere in its gap.
    """
    splits = [(j, t) for j in range(X.shape[1]) for t in midpoints(X[:, j])]
    Q, j, t = min((impurity(y, X[:, j] <= t), j, t) for j, t in splits)
    return j, t, Q


def regression_stump(x, y, u):
    def error(t):
        return sum(side.sum() * y[side].var() for side in (x <= t, x > t))

    t = min(midpoints(x), key=error)
    return np.where(u <= t, y[x <= t].mean(), y[x > t].mean())


def bootstrap(rng, size):
    x, u = rng.normal(size=size + 3), rng.normal(size=3)
    bags = rng.integers(len(x), size=(rng.integers(2, 6), len(x)))
    return x, x + rng.normal(size=len(x)), u, bags


@task(
    bootstrap,
    points=3,
    valid=lambda x, bags: all(1 < len(set(bag)) < len(x) for bag in bags),
    mistakes={
        "a row that is drawn twice counts once": {
            "bag in bags]": "bag in map(np.unique, bags)]"
        },
        "every stump answers, not only those that lack the object": {
            "np.average(b[:, seen], 0, out[:, seen])": "b.mean(axis=0)[seen]"
        },
        "objects that are in every bag count as no error": {
            "np.mean(misses**2)": "np.sum(misses**2) / len(x)"
        },
    },
)
def bagging(x, y, u, bags):
    """Average regression stumps over bootstrap samples; find the out-of-bag error.

    Stump b_k is fitted by least squares to the rows bags[k], repeats included. Its
    threshold is midway between two neighbouring values of x in that bag. Then
    a(u) = mean_k b_k(u), and the out-of-bag answer for an object is the mean over the
    stumps whose bags lack it. The error is the mean of (that answer − y_i)², over the
    objects that have such an answer.

    x (ℓ,), y (ℓ,): the objects, which have one feature, and their answers
    u (m,): the queries
    bags (K, ℓ): row numbers from 0; a bag has two different rows or more, but not all

    Returns a(u), of shape (m,), and the out-of-bag error.
    """
    answers = [regression_stump(x[bag], y[bag], np.append(x, u)) for bag in bags]
    b, at_queries = np.split(np.array(answers), [len(x)], axis=1)
    out = np.array([np.bincount(bag, minlength=len(x)) == 0 for bag in bags])
    seen = out.any(axis=0)
    misses = np.average(b[:, seen], 0, out[:, seen]) - y[seen]
    return at_queries.mean(axis=0), np.mean(misses**2)


def boosted(X, y, U, rounds):
    """Yield each round's two least errors, and what it adds to the queries' scores."""
    splits = [(j, t) for j in range(X.shape[1]) for t in midpoints(X[:, j])]
    signs = np.array([np.where(np.vstack([X, U])[:, j] > t, 1, -1) for j, t in splits])
    B, at_queries = np.split(np.vstack([signs, -signs]), [len(X)], axis=1)
    w = np.full(len(X), 1 / len(X))
    for _ in range(rounds):
        errors = (y != B) @ w
        best = errors.argmin()
        alpha = np.log((1 - errors[best]) / errors[best]) / 2
        w = w * np.exp(-alpha * y * B[best])
        w = w / w.sum()
        yield np.sort(errors)[:2], alpha * at_queries[best]


def two_classes(rng, size):
    X = rng.normal(size=(size + 6, 2))
    y = np.where(X.sum(axis=1) + rng.normal(size=len(X)) > 0, 1, -1)
    return X, y, rng.normal(size=(4, 2)), 2 + size // 7


def no_close_call(X, y, U, rounds):
    return all(0 < e[0] < e[1] - 1e-3 for e, _ in boosted(X, y, U, rounds))


@task(
    two_classes,
    points=3,
    valid=no_close_call,
    mistakes={
        "the weights are not divided by their sum": {"w = w / w.sum()": "pass"},
        "the right answers gain weight": {"np.exp(-alpha": "np.exp(alpha"},
        "the stumps vote without their weights": {"alpha * at_q": "at_q"},
        "α lacks its half, in the weights too": {"[best]) / 2": "[best])"},
    },
    conventions={"all scores are doubled": {"alpha * at_q": "2 * alpha * at_q"}},
)
def adaboost(X, y, U, rounds):
    """Run AdaBoost on stumps, and return the scores of the queries.

    w_i := 1/ℓ. In each round: b := the stump with the least weighted error
    ε = Σ_i w_i [b(x_i) ≠ y_i]; α := ½ ln((1 − ε) / ε); w_i := w_i exp(−α y_i b(x_i)),
    and then the weights are divided by their sum. A stump answers −1 on one side of a
    threshold and +1 on the other, either way round. The threshold is midway between
    two neighbouring values of a feature. One stump is always best, and ε > 0.

    X (ℓ, n), y (ℓ,): the objects and their classes, −1 or +1
    U (m, n): the queries

    Returns f(u) = Σ_k α_k b_k(u), of shape (m,).
    """
    return sum(term for _, term in boosted(X, y, U, rounds))


def ranking(rng, size):
    y = rng.permutation([0, 1, *rng.integers(0, 2, 2 * size)])
    return y, rng.normal(y, 1.5).round(rng.integers(0, 3))


@task(
    ranking,
    mistakes={
        "a tie counts as a wrong order": {" + np.mean(gaps == 0) / 2": ""},
        "a tie counts as a right order": {"== 0) / 2": "== 0)"},
        "class 0 is taken for the positive one": {"gaps > 0": "gaps < 0"},
    },
)
def roc_auc(y, scores):
    """Find the area under the ROC curve.

    It is the share of the pairs of a positive and a negative object in which the
    positive one has the higher score. A pair with equal scores counts as a half.

    y (ℓ,): the classes, 0 or 1, both present; 1 is positive
    scores (ℓ,): any numbers; some are equal

    Returns the area, a number from 0 to 1.
    """
    gaps = scores[y == 1, None] - scores[y == 0]
    return np.mean(gaps > 0) + np.mean(gaps == 0) / 2


TASKS = [nadaraya_watson, linear_descent, gini_split, bagging, adaboost, roc_auc]
