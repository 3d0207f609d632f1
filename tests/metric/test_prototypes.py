import math

import numpy as np
import pytest
from sklearn.datasets import load_iris

from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.parzen import ParzenClassifier, VariableParzenClassifier
from mlbasics.metric.potentials import PotentialClassifier
from mlbasics.metric.prototypes import OBJECT_TYPES, object_types, stolp
from tests.metric import literal
from tests.metric.literal import column, tied_sample


@pytest.mark.equation("2.13")
def test_types_on_both_sides_of_each_threshold():
    M = [-5, -4.9, -1.1, -1, 1, 1.1, 7.9, 8]
    found = object_types(M, noise=5, border=1, prototype=8).tolist()
    assert found == [OBJECT_TYPES[place] for place in (0, 1, 1, 2, 2, 3, 3, 4)]


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_default_thresholds_follow_the_scale_of_the_margins(unit):
    M = unit * np.array([-math.inf, -3, 0, 5, 10, 10, 10])
    assert object_types(M).tolist() == [*OBJECT_TYPES, "prototype", "prototype"]


def margin(scores, y):
    return scores[y] - np.delete(scores, y).max()


@pytest.mark.equation("2.14")
@pytest.mark.parametrize(
    ("model", "weight"),
    [
        (
            ParzenClassifier(1, "gaussian"),
            lambda i, rho: math.exp(-(rho[i - 1] ** 2) / 2),
        ),
        (ParzenClassifier(4, "triangular"), lambda i, rho: max(1 - rho[i - 1] / 4, 0)),
        (
            VariableParzenClassifier(2, "triangular"),
            lambda i, rho: (i <= 2) * (1 - rho[i - 1] / rho[2]),
        ),
    ],
)
def test_stolp_matches_the_loop(model, weight):
    rng = np.random.default_rng(3)
    y = np.arange(45) % 3
    X = rng.normal(size=(45, 2)) + y[:, None]

    def M(i, rows):
        return margin(literal.gamma(X[rows], y[rows], X[[i]], weight, "first")[0], y[i])

    loo = [M(i, [j for j in range(45) if j != i]) for i in range(45)]
    chosen = [max(range(c, 45, 3), key=loo.__getitem__) for c in range(3)]
    while True:
        rest = {i: M(i, chosen) for i in range(45) if loo[i] >= 0 and i not in chosen}
        if all(value > 0 for value in rest.values()):
            break
        chosen.append(min(rest, key=lambda i: (rest[i], -loo[i])))

    found = stolp(X, y, model, tolerance=0)
    assert len(chosen) > 3
    assert found.prototypes.tolist() == chosen
    assert found.noise.tolist() == [i for i in range(45) if loo[i] < 0]


def test_among_equal_margins_a_class_starts_from_its_densest_place():
    X = column(-9, -1, 0, 1, 9, 91, 99, 100, 101, 109)
    assert stolp(X, [0] * 5 + [1] * 5, KNNClassifier(2)).prototypes[:2].tolist() == [
        2,
        7,
    ]


def test_noise_is_dropped_unless_asked_otherwise():
    X, y = column(0, 1, 2, 3, 4.6, 7, 8, 20, 21, 22), list("aaaabaabbb")
    found = stolp(X, y)
    assert found.noise.tolist() == [4]
    assert found.model.predict([[4.6], [30]]).tolist() == ["a", "b"]
    assert 4 in stolp(X, y, noise=math.inf).prototypes


@pytest.mark.parametrize(
    "model", [None, KNNClassifier(3), ClassMeanDistanceClassifier(2)]
)
def test_few_prototypes_classify_iris(model):
    X, y = load_iris(return_X_y=True)
    found = stolp(X, y, model, tolerance=0)
    assert len(found.prototypes) < 30
    rest = np.setdiff1d(np.arange(150), [*found.noise, *found.prototypes])
    assert found.model.score(X[rest], y[rest]) == 1
    assert len(found.errors) == len(found.prototypes) - 2


def test_the_order_of_the_rows_does_not_change_the_prototypes():
    X, y, _ = tied_sample(0, size=90, values=6)
    rows = np.random.default_rng(0).permutation(90)
    one, other = stolp(X, y).prototypes, rows[stolp(X[rows], y[rows]).prototypes]
    assert (X[one] == X[other]).all()
    assert (y[one] == y[other]).all()


@pytest.mark.parametrize("model", [PotentialClassifier(), "knn"])
def test_an_unsuitable_model_is_refused(model):
    with pytest.raises(ValueError, match="model must be"):
        stolp(column(0, 1), [0, 1], model)


def test_default_thresholds_are_shares_of_the_upper_quartile_of_the_sizes():
    # The quartile is 10: margins that are 0 or infinite do not count.
    M = [-10, -10, -10, -5, -4.9, -2.1, -2, 2, 2.1, 9.9, 10]
    found = object_types(M + [0] * 30 + [math.inf] * 9)[: len(M)].tolist()
    assert found == [OBJECT_TYPES[at] for at in (0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4)]


@pytest.mark.equation("2.14")
def test_a_margin_of_zero_is_not_noise():
    # Each object's two neighbours are of different classes.
    assert stolp(column(0, 1, 2, 3), list("aabb"), KNNClassifier(2)).noise.size == 0


@pytest.mark.equation("2.14")
def test_stolp_stops_as_soon_as_the_tolerated_share_is_wrong():
    X, y = column(*range(40)), np.arange(40) // 5 % 2
    errors = stolp(X, y, tolerance=0.2).errors
    assert 0 < errors[-1] <= 8 < errors[:-1].min()


def test_the_default_model_suits_a_sample_of_under_ten():
    found = stolp(column(0, 1, 8, 9), list("aabb"))
    assert found.model.predict([[2], [7]]).tolist() == ["a", "b"]


def test_a_rare_class_does_not_vanish_within_the_default_tolerance():
    # Two groups of four rare objects, at both ends of a thousand common ones.
    X = column(*range(1000), -53, -52, -51, -50, 1050, 1051, 1052, 1053)
    y = np.arange(1008) >= 1000
    assert stolp(X, y).model.predict([[-51], [1051]]).tolist() == [True, True]
