import tracemalloc

import numpy as np
import pytest

from mlbasics.search import repeats
from mlbasics.search.choice import FastSearch
from mlbasics.search.distances import euclidean
from mlbasics.search.index import Index
from mlbasics.search.neighbours import Queries
from mlbasics.search.ranking import sort_pairs
from mlbasics.search.repeats import Repeats
from tests.search.samples import KINDS, lattice, normal, sample


def labelled(kind, n, **sizes):
    X, U = sample(kind, n, **sizes)
    return X, np.random.default_rng(1).integers(0, 3, len(X)), U


@pytest.mark.equation("2.1f")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [1, 2, 10])
def test_rows_are_those_of_a_stable_sort(kind, n):
    X, y, U = labelled(kind, n, size=300)
    index = Index(X, y, 3, euclidean, FastSearch, shared=False)
    expected = np.argsort(euclidean(U[:, None], X[None]), kind="stable")[:, :7]
    assert (index.nearest(Queries(U), 7, lambda near: near.rows) == expected).all()

    table = euclidean(X[:, None], X[None])
    np.fill_diagonal(table, np.inf)
    found = index.nearest(index.left_out(), 7, lambda near: near.rows)
    assert (found == np.argsort(table, kind="stable")[:, :7]).all()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [1, 2, 10])
def test_every_object_within_the_last_distance_is_counted(kind, n):
    X, y, U = labelled(kind, n, size=300)
    index, table = Index(X, y, 3, euclidean, FastSearch), euclidean(U[:, None], X[None])
    last = np.sort(table)[:, 6]
    found = index.nearest(
        Queries(U),
        7,
        lambda near: near.sum_by_class(np.ones(near.rows.shape)) + near.beyond,
    )
    assert (found == (table <= last[:, None]) @ np.eye(3)[y]).all()

    radius = float(np.sort(last)[40])
    found = index.within(
        Queries(U), radius, lambda near: near.sum_by_class(np.ones(len(near.cells)))
    )
    assert (found == (table <= radius) @ np.eye(3)[y]).all()


def test_pairs_are_sorted_by_their_last_bits_too():
    rng = np.random.default_rng(0)
    query, distances = (
        rng.integers(0, 50, 3000),
        1 + rng.integers(0, 99, 3000) * 2.0**-52,
    )
    assert (sort_pairs(query, distances) == np.lexsort([distances, query])).all()


def test_repeats_are_merged_and_minus_zero_is_zero():
    X = np.array([[0.0, 1.0], [1.0, 0.0], [-0.0, 1.0], [0.0, 1.0]])
    found = Repeats.find(X)
    assert found.counts[found.group].tolist() == [3, 1, 3, 3]
    found = Repeats.find(X, np.array([0, 0, 1, 0]))
    assert found.first[found.group].tolist() == [0, 1, 2, 0]


def test_rows_with_one_hash_are_not_taken_for_equal(monkeypatch):
    monkeypatch.setattr(repeats, "_hashes", lambda X: np.zeros(len(X), dtype=np.uint64))
    X, _ = sample(lattice, 2)
    found = Repeats.find(X)
    assert (X[found.first][found.group] == X).all()


@pytest.mark.parametrize("n", [2, 16])
def test_memory_stays_far_below_a_full_table(n):
    X, y, _ = labelled(normal, n, size=10_000)
    tracemalloc.start()
    index = Index(X, y, 3, euclidean, FastSearch)
    index.nearest(index.left_out(), 5, lambda near: near.classes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2 / 2  # half a byte for each pair
