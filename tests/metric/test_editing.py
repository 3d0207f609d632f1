"""A student edits a formula, and every path of the estimators follows.

Each expectation is a plain sum over a whole table of distances, with the same edit.
The sample is large enough for the fast searches.
"""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlbasics import (
    ClassMeanDistanceClassifier,
    KNNClassifier,
    MetricClassifier,
    Minkowski,
    ParzenClassifier,
    PotentialClassifier,
    VariableParzenClassifier,
    loo_h,
    loo_k,
    object_types,
    stolp,
)
from mlbasics.core import margins
from mlbasics.fast.neighbours import ranks as ranking
from mlbasics.metric import (
    class_mean,
    classifier,
    distances,
    kernels,
    knn,
    loo,
    parzen,
    potentials,
    prototypes,
)

rng = np.random.default_rng(0)
y = np.arange(300) % 3
X, U = rng.normal(size=(300, 4)) + y[:, None], rng.normal(size=(80, 4)) + 1
Y = np.eye(3)[y]
RHO = np.linalg.norm(U[:, None] - X, axis=2)
OWN = np.linalg.norm(X[:, None] - X, axis=2) + np.diag(np.full(300, 1e6))


@pytest.fixture(params=["in the file", "in the module"])
def edit(request, monkeypatch):
    def replace(module, name, function):
        if request.param == "in the module":
            monkeypatch.setattr(module, name, function)
        else:
            monkeypatch.setattr(getattr(module, name), "__code__", function.__code__)

    return replace


def ranks(rho):
    return rho.argsort(axis=1).argsort(axis=1) + 1


def errors(w):
    """Count the errors of weights on OWN; the nearest answers for an empty window."""
    Gamma = (w * (OWN < 1e6) @ Y).round(9)
    nearest = y[OWN.argmin(axis=1)]
    return np.sum(np.where(Gamma.any(axis=1), Gamma.argmax(axis=1), nearest) != y)


@pytest.mark.parametrize(
    "formula",
    [
        lambda u, x: np.abs(u - x).sum(axis=-1),
        lambda u, x: np.sqrt(((u - x) ** 2 * [1, 1, 1, 9]).sum(axis=-1)),
        lambda u, x: ((u - x) ** 2).sum(axis=-1),
        lambda u, x: np.sqrt((np.minimum(abs(u - x), 2.5) ** 2).sum(axis=-1)),
        lambda u, x: np.sqrt(((u - x) ** 2).sum(axis=-1)) % 5,
    ],
    ids=["Manhattan", "weighted", "squared", "clipped", "periodic"],
)
def test_the_default_distance(edit, formula):
    edit(distances, "euclidean", formula)
    rho = formula(U[:, None], X)
    own = formula(X[:, None], X) + np.diag(np.full(300, 1e6))
    assert_allclose(KNNClassifier().fit(X, y).gamma(U), (ranks(rho) <= 5) @ Y)
    assert loo_k(X, y, 7).errors[6] == errors(ranks(own) <= 7)
    found = ParzenClassifier(3).fit(X, y).gamma(U)
    assert_allclose(found, np.maximum(1 - (rho / 3) ** 2, 0) @ Y)
    model = PotentialClassifier(1, tolerance=1).fit(X, y)
    assert_allclose(model.gamma(U), model.charges_ * np.exp(-(rho**2) / 2) @ Y)
    assert model.errors_[-1] == np.sum(model.predict(X) != y)
    expected = stolp(X, y, KNNClassifier(3, 0.5, metric=formula)).prototypes
    assert stolp(X, y, KNNClassifier(3, 0.5)).prototypes.tolist() == expected.tolist()


@pytest.mark.parametrize("name", ["manhattan", "chebyshev", "cosine", "minkowski"])
def test_the_other_distances(edit, name):
    def first_feature(u, x):
        return np.abs(u - x)[..., 0]

    def with_order(u, x, p):
        return np.abs(u - x)[..., 0]

    edit(distances, name, with_order if name == "minkowski" else first_feature)
    model = KNNClassifier(metric=Minkowski(1) if name == "minkowski" else name)
    expected = (ranks(first_feature(U[:, None], X)) <= 5) @ Y
    assert_allclose(model.fit(X, y).gamma(U), expected)


def test_the_order_of_the_neighbours(edit):
    def farthest_first(rho):
        return np.argsort(rho, axis=1)[:, ::-1]

    edit(ranking, "nearest_first", farthest_first)
    model = MetricClassifier(lambda i, rho: i <= 5).fit(X, y)
    assert_allclose(model.gamma(U), (ranks(-RHO) <= 5) @ Y)


@pytest.mark.parametrize(
    ("formula", "change"),
    [
        (
            lambda w, Y: np.einsum("mi,miy->my", w, Y) * [1, 3, 1],
            lambda G: G * [1, 3, 1],
        ),
        (
            lambda w, Y: np.minimum((w[..., None] * Y).sum(axis=1), 2),
            lambda G: G.clip(0, 2),
        ),
    ],
)
def test_gamma(edit, formula, change):
    edit(classifier, "gamma", formula)
    found = KNNClassifier().fit(X, y).gamma(U)
    assert_allclose(found, change((ranks(RHO) <= 5) @ Y))
    found = ParzenClassifier(2, "gaussian").fit(X, y).gamma(U)
    assert_allclose(found, change(np.exp(-(RHO**2) / 8) @ Y))
    answers = change((ranks(OWN) <= 9) @ Y).argmax(axis=1)
    assert loo_k(X, y, 9).errors[8] == np.sum(answers != y)


def test_the_nearest_neighbour(edit):
    edit(classifier, "nearest_neighbour", lambda i, rho: i == 2)
    assert_allclose(MetricClassifier().fit(X, y).gamma(U), (ranks(RHO) == 2) @ Y)
    empty = ParzenClassifier(1e-9).fit(X, y)
    assert_allclose(empty.class_scores(U), (ranks(RHO) == 2) @ Y)


@pytest.mark.parametrize(
    "formula",
    [
        lambda i, rho, k: i <= 2 * k,
        lambda i, rho, k: (i <= k) / (1 + rho),
        lambda i, rho, k: (i <= k) * (k + 1.5 - i),
    ],
)
def test_the_k_nearest(edit, formula):
    edit(knn, "k_nearest", formula)
    assert_allclose(KNNClassifier().fit(X, y).gamma(U), formula(ranks(RHO), RHO, 5) @ Y)
    expected = [errors(formula(ranks(OWN), OWN, k)) for k in range(1, 9)]
    assert loo_k(X, y, 8).errors.tolist() == expected


@pytest.mark.parametrize(
    ("name", "formula", "setting"),
    [
        ("ranked", lambda i, rho, k, w: (i <= k) / i, "linear"),
        ("linear", lambda i, k: 1 / i, "linear"),
        ("geometric", lambda i, k, q=0.8: 1 / i, "geometric"),
    ],
)
def test_rank_weights(edit, name, formula, setting):
    edit(knn, name, formula)
    found = KNNClassifier(5, setting).fit(X, y).gamma(U)
    assert_allclose(found, (ranks(RHO) <= 5) / ranks(RHO) @ Y)
    found = loo_k(X, y, 6, rank_weights=setting).errors[5]
    assert found == errors((ranks(OWN) <= 6) / ranks(OWN))


def test_the_criterion(edit):
    def right_answers(gamma_without, y, blocks):
        return sum((gamma_without(i).argmax(2) == y[i, None]).sum(0) for i in blocks)

    edit(loo, "leave_one_out", right_answers)
    expected = [300 - errors(ranks(OWN) <= k) for k in range(1, 11)]
    model = KNNClassifier("loo", max_k=10).fit(X, y)
    assert model.loo_.errors.tolist() == expected
    assert model.k_ == np.argmin(expected) + 1
    assert loo_h(X, y, [1], kernel="rectangular").errors == 300 - errors(OWN <= 1)


def test_the_class_mean(edit):
    edit(class_mean, "class_mean_gamma", lambda rho: -rho.max(axis=1))
    expected = [-np.sort(RHO[:, y == c])[:, 4] for c in range(3)]
    assert_allclose(ClassMeanDistanceClassifier().fit(X, y).gamma(U).T, expected)


@pytest.mark.parametrize("name", kernels.KERNELS)
@pytest.mark.parametrize(
    "formula", [lambda z: 1 / (1 + z**4), lambda z: np.maximum(1 - z**3, 0)]
)
def test_kernels(edit, name, formula):
    edit(kernels, name, formula)
    assert_allclose(ParzenClassifier(1, name).fit(X, y).gamma(U), formula(RHO) @ Y)
    assert loo_h(X, y, [1], kernel=name).errors == errors(formula(OWN))
    model = PotentialClassifier(1, name, tolerance=1).fit(X, y)
    assert_allclose(model.gamma(U), model.charges_ * formula(RHO) @ Y)


def test_the_window(edit):
    edit(parzen, "parzen", lambda rho, h, K: K(rho / (2 * h)))
    found = ParzenClassifier(1).fit(X, y).gamma(U)
    assert_allclose(found, np.maximum(1 - RHO**2 / 4, 0) @ Y)
    assert loo_h(X, y, [1]).errors == errors(np.maximum(1 - OWN**2 / 4, 0))


def test_the_variable_window(edit):
    edit(parzen, "variable_parzen", lambda i, rho, k, K: K(rho / rho[:, [2 * k]]))

    def weights(rho, k):
        return np.maximum(1 - (rho / np.sort(rho)[:, [2 * k]]) ** 2, 0)

    assert_allclose(VariableParzenClassifier().fit(X, y).gamma(U), weights(RHO, 5) @ Y)
    found = VariableParzenClassifier("loo", max_k=4).fit(X, y).loo_.errors
    assert found.tolist() == [errors(weights(OWN, k)) for k in range(1, 5)]


def test_potentials_in_training_and_afterwards(edit):
    edit(
        potentials, "potentials", lambda rho, Y, charges, h, K: charges**2 * K(rho) @ Y
    )
    model = PotentialClassifier(0.1, tolerance=0.15).fit(X, y)
    assert model.charges_.max() > 1
    assert_allclose(model.gamma(U), model.charges_**2 * np.exp(-(RHO**2) / 2) @ Y)
    assert model.errors_[-1] == np.sum(model.predict(X) != y)


def test_the_update(edit):
    edit(potentials, "add_one", lambda charge, M: charge + 0.25 * (M <= 0))
    assert set(PotentialClassifier(tolerance=1).fit(X, y).charges_) == {0, 0.25}


def test_the_training_of_potentials(edit):
    def all_ones(Gamma, y, potential, epochs, few, update):
        return np.ones(len(y)), [0]

    edit(potentials, "learn_charges", all_ones)
    assert_allclose(
        PotentialClassifier(1).fit(X, y).gamma(U), np.exp(-(RHO**2) / 2) @ Y
    )


def test_margins(edit):
    edit(margins, "class_margins", lambda scores, y: scores[np.arange(len(y)), y])
    votes = (ranks(OWN) <= 5) @ Y
    assert_allclose(KNNClassifier().fit(X, y).loo_margins(), votes[range(300), y])
    # Each class's first prototype now gives every object a positive margin.
    assert stolp(X, y, noise=math.inf).errors.tolist() == [0]


def test_types(edit):
    edit(prototypes, "types_by_margin", lambda M, *limits: np.where(M < 0, "-", "+"))
    assert object_types([-1, 1]).tolist() == ["-", "+"]


def test_stolp(edit):
    def typical(M, y, margins_against, noise, few):
        return [0, 1], [0]

    edit(prototypes, "select_prototypes", typical)
    found = stolp(X, y, KNNClassifier(1))
    assert len(found.prototypes) == 2
    assert (found.model.neighbours(X[found.prototypes], 1)[0] == 0).all()
