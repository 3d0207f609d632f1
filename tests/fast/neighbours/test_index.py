import threading
import tracemalloc

import numpy as np
import pytest

from mlbasics import KNNClassifier, Minkowski, ParzenClassifier, PotentialClassifier
from mlbasics.fast.neighbours import blocks, repeats
from mlbasics.fast.neighbours.repeats import Repeats
from mlbasics.metric.distances import resolve_metric
from tests.fast.neighbours.samples import KINDS, lattice, normal, sample


def labelled(kind, n, **sizes):
    X, U = sample(kind, n, **sizes)
    return X, np.random.default_rng(1).integers(0, 3, len(X)), U


def distances(U, X):
    return resolve_metric("euclidean", X).function(U[:, None], X[None])


@pytest.mark.equation("2.1f")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [1, 2, 10])
def test_rows_are_those_of_a_stable_sort(kind, n):
    X, y, U = labelled(kind, n, size=300)
    model = KNNClassifier(7, 0.5, ties="first").fit(X, y)
    expected = np.argsort(distances(U, X), kind="stable")[:, :7]
    assert (model.neighbours(U, 7)[1] == expected).all()

    table = distances(X, X)
    np.fill_diagonal(table, np.inf)
    votes = np.eye(3)[y[np.argsort(table, kind="stable")[:, :7]]]
    assert (model.loo_gamma() == 0.5 ** np.arange(1, 8) @ votes).all()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [1, 2, 10])
def test_every_object_within_the_last_distance_is_counted(kind, n):
    X, y, U = labelled(kind, n, size=300)
    table, Y = distances(U, X), np.eye(3)[y]
    last = np.sort(table)[:, [6]]
    nearer, tied = table < last, table == last
    share = (7 - nearer.sum(axis=1)) / tied.sum(axis=1)
    found = KNNClassifier(7).fit(X, y).gamma(U)
    np.testing.assert_allclose(found, (nearer + share[:, None] * tied) @ Y)

    h = max(np.sort(last[:, 0])[40], 1e-300)
    found = ParzenClassifier(h, "rectangular").fit(X, y).gamma(U)
    assert (found == (table <= h) @ Y).all()


@pytest.mark.parametrize(
    ("model", "n"),
    [
        (KNNClassifier("loo", max_k=9), 12),
        (KNNClassifier(metric=Minkowski(3)), 4),
        (ParzenClassifier(), 12),
        (ParzenClassifier(1, "gaussian"), 12),
        (PotentialClassifier(1, tolerance=1), 6),
    ],
    ids=repr,
)
def test_the_number_of_threads_changes_no_digit(model, n):
    X, y, U = labelled(normal, n, size=1600, queries=5000 if n == 4 else 2500)
    one, many = (model.set_params(n_jobs=j).fit(X, y).gamma(U) for j in (1, 3))
    assert (one == many).all()


@pytest.mark.parametrize(
    ("platform", "n_jobs", "alone"),
    [("linux", 2, False), ("linux", 1, True), ("emscripten", 2, True)],
)
def test_threads_start_only_if_asked_for_and_possible(
    monkeypatch, platform, n_jobs, alone
):
    X, y, U = labelled(normal, 8, size=2000, queries=3000)
    threads = set()

    def weight(z):
        threads.add(threading.current_thread())
        return np.maximum(1 - z, 0)

    model = ParzenClassifier(1, weight, n_jobs=n_jobs).fit(X, y)
    with monkeypatch.context() as patch:
        patch.setattr(blocks.sys, "platform", platform)
        model.gamma(U)
    assert (threads == {threading.current_thread()}) == alone


def test_a_table_too_long_for_its_sort_key_in_32_bits():
    X = (np.arange(70_000) // 2)[:, None].astype(float)
    found = Repeats.find(X)
    assert (found.first[found.inverse] == np.arange(70_000) // 2 * 2).all()


def test_repeats_are_merged_and_minus_zero_is_zero():
    X = np.array([[0.0, 1.0], [1.0, 0.0], [-0.0, 1.0], [0.0, 1.0]])
    found = Repeats.find(X)
    assert found.counts[found.inverse].tolist() == [3, 1, 3, 3]
    found = Repeats.find(X, np.array([0, 0, 1, 0]))
    assert found.first[found.inverse].tolist() == [0, 1, 2, 0]


def test_rows_with_one_hash_are_not_taken_for_equal(monkeypatch):
    monkeypatch.setattr(repeats, "_hashes", lambda X: np.zeros(len(X), dtype=np.uint64))
    X, _ = sample(lattice, 2)
    found = Repeats.find(X)
    assert (X[found.first][found.inverse] == X).all()


@pytest.mark.parametrize("n", [2, 16])
def test_memory_stays_far_below_a_full_table(n):
    X, y, _ = labelled(normal, n, size=10_000)
    tracemalloc.start()
    KNNClassifier(n_jobs=1).fit(X, y).loo_gamma()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2 / 2  # half a byte for each pair
