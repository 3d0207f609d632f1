"""Promises that every metric classifier keeps."""

import pickle

import numpy as np
import pytest

from mlbasics import loo_h, loo_k, stolp
from mlbasics.core.errors import NotFittedError
from mlbasics.core.estimator import clone
from mlbasics.fast.neighbours import blocks
from mlbasics.metric.class_mean import ClassMeanDistanceClassifier
from mlbasics.metric.classifier import MetricClassifier
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.parzen import ParzenClassifier, VariableParzenClassifier
from mlbasics.metric.potentials import PotentialClassifier
from tests.metric.literal import column, tied_sample

NEAREST = [
    MetricClassifier(),
    KNNClassifier(1),
    ClassMeanDistanceClassifier(1),
    ParzenClassifier(),
    ParzenClassifier(kernel="gaussian"),
    VariableParzenClassifier(1),
    PotentialClassifier(),
]
VOTING = [
    MetricClassifier(),
    KNNClassifier("loo", max_k=12),
    KNNClassifier(9, "geometric"),
    ClassMeanDistanceClassifier(),
    ParzenClassifier(),
    ParzenClassifier(0.8, "gaussian"),
    VariableParzenClassifier("loo", max_k=6),
    PotentialClassifier(tolerance=1),
]
nearest = pytest.mark.parametrize("model", NEAREST, ids=repr)
voting = pytest.mark.parametrize("model", VOTING, ids=repr)


@nearest
@pytest.mark.parametrize(
    ("X", "u"),
    [
        (column(8e11, 8e11 + 10), 8e11 + 9),
        (column(1, 2, 4) * 1e200, 3.9e200),
        (column(1, 2, 4) * 1e-200, 3.9e-200),
        (column(20, 7).astype(np.uint8), 4),
    ],
)
def test_arithmetic_does_not_lose_the_nearest_object(model, X, u):
    labels = ["a", "b", "c"][: len(X)]
    found = clone(model).fit(X, labels).predict(np.array([[u]], dtype=X.dtype))
    assert found.tolist() == labels[-1:]


@nearest
def test_cancellation_that_centring_does_not_cure(model):
    X = np.zeros((4, 16))
    X[:, :2] = [[0, 0], [0, 1], [2**40, 0], [2**40, 1]]
    assert clone(model).fit(X, range(4)).predict(X).tolist() == [0, 1, 2, 3]


@voting
@pytest.mark.parametrize("n", [1, 3, 9])
def test_the_order_of_the_rows_changes_no_digit(model, n):
    X, y, _ = tied_sample(n, size=300, n=n, values=3)
    U, rows = X[:80] + 0.5, np.argsort(-y)
    one, other = clone(model).fit(X, y), clone(model).fit(X[rows], y[rows])
    assert (one.class_scores(U) == other.class_scores(U)).all()


@pytest.mark.parametrize("model", [ParzenClassifier(), PotentialClassifier()], ids=repr)
def test_what_is_taken_from_the_data_does_not_depend_on_the_unit(model):
    rng = np.random.default_rng(0)
    X, U = rng.normal(size=(400, 4)), rng.normal(size=(50, 4))
    y = X[:, 0] > X[:, 1]
    scaled = clone(model).fit(1024 * X, y).gamma(1024 * U)
    np.testing.assert_allclose(scaled, clone(model).fit(X, y).gamma(U))


def test_a_file_sorted_by_class_is_as_good_as_a_shuffled_one():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 8, (8000, 1))
    y = rng.random(8000) < np.where(X[:, 0] == 7, 0.7, 0.15)
    rows = np.argsort(~y)
    best = np.mean(y == (X[:, 0] == 7))
    assert KNNClassifier(250).fit(X[rows], y[rows]).score(X, y) == pytest.approx(best)
    assert KNNClassifier(250, ties="first").fit(X[rows], y[rows]).score(X, y) < 0.6


@voting
@pytest.mark.parametrize("n", [2, 9])
def test_neither_the_search_nor_the_block_size_matters(monkeypatch, model, n):
    X, y, _ = tied_sample(n, size=400, n=n, values=30 // n)
    X, U = X / 10, X[:100] / 10 + 0.05
    fast = clone(model).fit(X, y).class_scores(U)
    monkeypatch.setattr(blocks, "CELLS", 5000)
    plain = clone(model, search="plain").fit(X, y).class_scores(U)
    np.testing.assert_allclose(fast, plain, rtol=1e-12)
    assert (fast.argmax(axis=1) == plain.argmax(axis=1)).all()


@voting
def test_labels_come_back_and_a_second_fit_starts_afresh(model):
    X, y, U = tied_sample(0)
    expected = np.array([1, 5, 7])[clone(model).fit(X, y).predict(U)]
    model = clone(model).fit(X[:20] + 3, y[:20] % 2).fit(X, np.array([1, 5, 7])[y])
    X += 100
    assert (model.predict(U) == expected).all()
    assert model.class_scores(U).shape == (len(U), 3)


@voting
def test_a_model_pickles_with_the_searches_it_has_built(model):
    X, y, _ = tied_sample(0, size=300, n=5)
    model = clone(model).fit(X, y)
    expected = model.class_scores(X)
    assert (pickle.loads(pickle.dumps(model)).class_scores(X) == expected).all()


@voting
def test_bad_queries_are_refused(model):
    X, y, _ = tied_sample(0)
    with pytest.raises(NotFittedError):
        clone(model).loo_margins()
    with pytest.raises(ValueError, match="NaN"):
        clone(model).fit(X, y).predict([[0, np.nan]])
    with pytest.raises(ValueError, match="too large for float64"):
        clone(model).fit(X, y).predict([[1.7e308, -1.7e308]])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (KNNClassifier(31), "k=31 is too large.*30"),
        (KNNClassifier(0), "k must be a whole number"),
        (KNNClassifier(2.5), "k must be a whole number"),
        (KNNClassifier("auto"), "k must be a number or 'loo'"),
        (KNNClassifier("loo", max_k=30), "max_k=30 is too large"),
        (KNNClassifier(metric="taxi"), "metric must be one of"),
        (KNNClassifier(metric=lambda u, x: -1.0), "distance is negative"),
        (KNNClassifier(metric=lambda u, x: u - x), "metric must return one number"),
        (KNNClassifier(ties="last"), "ties must be one of"),
        (KNNClassifier(search="tree"), "search must be one of"),
        (KNNClassifier(rank_weights=2), "rank_weights must be"),
        (KNNClassifier(rank_weights=[2, 1]), "each of 5 ranks"),
        (KNNClassifier(rank_weights=lambda i, k: -i), "rank_weights gave a negative"),
        (MetricClassifier(lambda i, rho: -rho), "weight gave a negative"),
        (MetricClassifier(lambda i, rho: 1 / rho), "also at distance 0"),
        (MetricClassifier(lambda i, rho: i[:2]), "weight gave the shape"),
        (ClassMeanDistanceClassifier(31), "k=31 is too large"),
        (VariableParzenClassifier(30), "k=30 is too large.*29"),
        (KNNClassifier(n_jobs=0), "n_jobs must be"),
        (ParzenClassifier(progress=True), "progress must be"),
        (PotentialClassifier(progress=True), "progress must be"),
        (PotentialClassifier(update="double"), "update must be one of"),
        (ParzenClassifier(0), "h must be"),
        (ParzenClassifier(widths=[1, -1]), "widths must be"),
        (ParzenClassifier(kernel="box"), "kernel must be one of"),
        (ParzenClassifier(kernel=lambda z: 1 - z), "kernel gave a negative"),
        (ParzenClassifier(kernel=lambda z: 1 + z), "must not increase"),
        (PotentialClassifier([1, 2]), "2 widths for 30 objects"),
        (PotentialClassifier("loo"), "h must be"),
        (PotentialClassifier(max_epochs=0), "max_epochs must be"),
    ],
)
def test_a_bad_parameter_is_named(model, message):
    X, y, _ = tied_sample(0)
    with pytest.raises(ValueError, match=message):
        model.fit(X, y).predict(X)


def test_curves_refuse_what_the_classifiers_refuse():
    with pytest.raises(ValueError, match="max_k=2 is too large"):
        loo_k(column(0, 1), [0, 1], 2)
    with pytest.raises(ValueError, match="one class"):
        loo_h(column(0, 1), [0, 0], [1])


@pytest.mark.parametrize(
    "run",
    [
        lambda X, y, **more: loo_k(X, y, **more).errors,
        lambda X, y, **more: loo_h(X, y, **more).errors,
        lambda X, y, **more: VariableParzenClassifier("loo", **more).fit(X, y).k_,
        lambda X, y, **more: PotentialClassifier(**more).fit(X, y).charges_,
        lambda X, y, **more: stolp(X, y, **more).prototypes,
    ],
)
def test_progress_sees_the_work_and_changes_nothing(run):
    X, y, _ = tied_sample(0, values=99)
    seen = []

    def progress(steps):
        for step in steps:
            seen.append(step)
            yield step

    assert np.array_equal(run(X, y, progress=progress), run(X, y))
    assert seen
