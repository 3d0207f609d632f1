import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine
from sklearn.neighbors import KNeighborsClassifier

from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.classifier import MetricClassifier
from mlbasics.metric.distances import Minkowski
from mlbasics.metric.knn import KNNClassifier
from tests.metric import literal
from tests.metric.literal import column, tied_sample

LINE, CLASSES = column(1, 2, 3, 4, 5), list("abbaa")


@pytest.mark.equation("2.2")
@pytest.mark.parametrize("ties", ["share", "first"])
@pytest.mark.parametrize("seed", range(4))
def test_any_weight_matches_the_loop(ties, seed):
    X, y, U = tied_sample(seed)
    model = MetricClassifier(lambda i, rho: 1 / (i + rho), ties=ties).fit(X, y)
    expected = literal.gamma(X, y, U, lambda i, rho: 1 / (i + rho[i - 1]), ties)
    np.testing.assert_allclose(model.gamma(U), expected)
    assert (model.predict(U) == expected.round(9).argmax(axis=1)).all()


@pytest.mark.equation("2.3")
def test_nearest_neighbour_by_hand():
    model = MetricClassifier().fit(LINE, CLASSES)
    assert model.gamma(column(0, 2.2)).tolist() == [[1, 0], [0, 1]]


@pytest.mark.equation("2.4")
def test_knn_by_hand():
    model = KNNClassifier(k=3).fit(LINE, CLASSES)
    assert model.gamma(column(0, 9)).tolist() == [[1, 2], [2, 1]]
    assert model.predict(column(0, 9)).tolist() == ["b", "a"]
    np.testing.assert_allclose(model.predict_proba([[0]]), [[1 / 3, 2 / 3]])


@pytest.mark.equation("2.7a", "2.7b", "2.7c")
@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ("linear", [1 + 1 / 4, 3 / 4 + 2 / 4]),
        ("geometric", [0.8 + 0.8**4, 0.8**2 + 0.8**3]),
        (0.5, [1 / 2 + 1 / 16, 1 / 4 + 1 / 8]),
        ([8, 4, 2, 1], [9, 6]),
        (lambda i, k: 1 / i, [1 + 1 / 4, 1 / 2 + 1 / 3]),
        (lambda i, k: 3 if i == 1 else 1, [4, 2]),
    ],
)
def test_rank_weights_by_hand(weights, expected):
    model = KNNClassifier(k=4, rank_weights=weights).fit(LINE, CLASSES)
    np.testing.assert_allclose(model.gamma([[0]]), [expected])


@pytest.mark.equation("2.15")
def test_tied_objects_share_the_last_ranks():
    X, y = column(0, 1, 1, -1, -1), list("baaab")
    assert KNNClassifier(k=3).fit(X, y).gamma([[0]]).tolist() == [[1.5, 1.5]]
    first = KNNClassifier(k=3, ties="first").fit(X, y)
    assert first.gamma([[0]]).tolist() == [[2, 1]]


def test_scores_equal_but_for_rounding_go_to_the_lowest_class():
    # 1 + 2/3 is less than 5/3 in float64.
    X, y = column(0, *[1] * 9), list("aaabbbbbcc")
    for k in range(2, 10):
        shares = np.array([9 + 2 * (k - 1), 5 * (k - 1), 2 * (k - 1)])
        assert KNNClassifier(k).fit(X, y).predict([[0]])[0] == "abc"[shares.argmax()]


@pytest.mark.parametrize("ties", ["share", "first"])
@pytest.mark.parametrize("k", [1, 4, 13, 30])
def test_knn_matches_the_loop(ties, k):
    X, y, U = tied_sample(k)
    expected = literal.gamma(X, y, U, lambda i, rho: i <= k, ties)
    np.testing.assert_allclose(KNNClassifier(k, ties=ties).fit(X, y).gamma(U), expected)


@pytest.mark.parametrize(
    ("metric", "peer"),
    [(name, {"metric": name}) for name in ("euclidean", "manhattan", "cosine")]
    + [(Minkowski(3), {"p": 3})],
)
def test_knn_matches_scikit_learn(metric, peer):
    X, y = load_wine(return_X_y=True)
    ours = KNNClassifier(7, metric=metric).fit(X[::2], y[::2])
    theirs = KNeighborsClassifier(7, **peer).fit(X[::2], y[::2])
    np.testing.assert_allclose(
        ours.predict_proba(X[1::2]), theirs.predict_proba(X[1::2])
    )


def test_digits_match_exact_integer_arithmetic_with_ties_to_the_earlier_row():
    X, y = load_digits(return_X_y=True)
    A, B = X[:1200].astype(int), X[1200:].astype(int)
    squares = (B**2).sum(axis=1)[:, None] - 2 * B @ A.T + (A**2).sum(axis=1)
    votes = np.eye(10)[y[np.argsort(squares, kind="stable")[:, :11]]].cumsum(axis=1)
    for k in range(1, 12):
        found = KNNClassifier(k, ties="first").fit(A, y[:1200]).predict(B)
        assert (found == votes[:, k - 1].argmax(axis=1)).all()


def test_neighbours_lists_distances_and_rows():
    model = KNNClassifier(k=1).fit(column(7, 3, 3, 0), list("abab"))
    distances, rows = model.neighbours([[4]], 3)
    assert distances.tolist() == [[1, 1, 3]]
    assert rows.tolist() == [[1, 2, 0]]


@pytest.mark.equation("2.6")
def test_class_mean_distance_by_hand():
    X, y = column(1, 9, 20, 3, 4, 30), list("aaabbb")
    model = ClassMeanDistanceClassifier(k=2).fit(X, y)
    assert model.gamma([[0]]).tolist() == [[-5, -3.5]]
    assert model.predict([[0]]).tolist() == ["b"]
    assert not hasattr(model, "predict_proba")


def test_a_class_smaller_than_k_gives_all_its_objects():
    model = ClassMeanDistanceClassifier(k=3).fit(column(1, 2, 6, 7, 5), list("aaaab"))
    assert model.gamma([[0]]).tolist() == [[-3, -5]]
    assert model.loo_margins()[-1] == -np.inf


@pytest.mark.parametrize("search", ["auto", "plain"])
def test_cosine_neighbours_with_zero_and_negative_features(search):
    X = 1e-3 * np.array([[3.0, 4], [0, 5], [-4, 0], [-3, -4]])
    model = KNNClassifier(1, metric="cosine", search=search).fit(X, list("abcd"))
    np.testing.assert_allclose(
        model.neighbours([[4, 3]], 4)[0], [[0.04, 0.4, 1.8, 1.96]]
    )
