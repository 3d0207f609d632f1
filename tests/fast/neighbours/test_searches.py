"""Every search must find all that brute force finds, with the same distances."""

from fractions import Fraction

import numpy as np
import pytest

from mlbasics import Minkowski
from mlbasics.fast.neighbours import blocks, kd_tree
from mlbasics.fast.neighbours import search as searching
from mlbasics.fast.neighbours.filters import AbsoluteFilter, EuclideanFilter
from mlbasics.fast.neighbours.kd_tree import KDTree, Line, box_distance
from mlbasics.fast.neighbours.products import expanded_squares, rounding_bound
from mlbasics.fast.neighbours.search import Search, within_kth
from mlbasics.fast.neighbours.trials import behaves_as_claimed
from mlbasics.metric.distances import resolve_metric
from tests.fast.neighbours.samples import (
    KINDS,
    every_scale,
    huge_column,
    lattice,
    normal,
    sample,
)

ORDERS = [("euclidean", 2), ("manhattan", 1), ("chebyshev", np.inf), (Minkowski(3), 3)]


def assert_complete(method, metric, X, U, ks=(1, 6, 45)):
    """`method` is a search, None for the plain one, or "auto"."""
    search = Search(X, resolve_metric(metric, X))
    table = search.distance.function(U[:, None], X[None])
    ranked = np.sort(table)
    radii = [float(np.sort(ranked[:, 5])[len(U) // 2]), float(ranked[:, 0].min()) / 2]
    for k, radius in [(k, 0) for k in ks] + [(0, radius) for radius in radii]:
        used = search.choose(len(U), k, radius) if method == "auto" else method
        found, blocks_of = np.zeros(table.shape, dtype=int), np.zeros(len(U), dtype=int)
        for block, query, point, rho in search.pairs(used, U, k, radius):
            np.add.at(found, (query, point), 1)
            blocks_of[block] += 1
            assert np.isin(query, block).all()
            np.testing.assert_array_equal(rho, table[query, point])
        assert (blocks_of == 1).all()
        assert found.max() <= 1
        assert found[table <= (ranked[:, k - 1, None] if k else radius)].all()
        if not k:
            inside = np.zeros(table.shape, dtype=bool)
            for _, query, point, rho in search.pairs(used, U, 0, radius, flat=True):
                inside[query, point] = rho <= radius
            assert (inside == (table <= radius)).all()


@pytest.mark.equation("7.1")
def test_plain_search_keeps_every_object_tied_at_the_last_rank():
    assert within_kth(np.array([[5, 2, 0.5, 2]]), 2).tolist() == [[0, 1, 1, 1]]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [1, 3, 20])
def test_euclidean_filter(kind, n):
    X, U = sample(kind, n)
    assert_complete(EuclideanFilter(X), "euclidean", X, U)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("metric", "p"), ORDERS)
def test_tree(kind, metric, p):
    for n in (2, 5):
        X, U = sample(kind, n, size=1111 if p == 2 else 333, queries=50)
        assert_complete(KDTree(X, p), metric, X, U, ks=(1, 6, 100))


@pytest.mark.parametrize("kind", KINDS)
def test_line(kind):
    X, U = sample(kind, 1)
    assert_complete(Line(X), "euclidean", X, U, ks=(1, 6, 699, 700))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [2, 12])
def test_filters_of_other_metrics(kind, n):
    X, U = sample(kind, n, size=400, queries=50)
    for metric, p in ORDERS[1:3]:
        assert_complete(AbsoluteFilter(X, p), metric, X, U)
    assert_complete("auto", "cosine", X, U)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", ["cosine", *dict(ORDERS), Minkowski(0.5)])
def test_every_distance_of_the_library_passes_its_trial(kind, metric):
    X, _ = sample(kind, 6)
    assert behaves_as_claimed(resolve_metric(metric, X), X)


@pytest.mark.parametrize("kind", [normal, lattice, huge_column, every_scale])
@pytest.mark.parametrize(
    "metric", ["euclidean", "chebyshev", "cosine", Minkowski(2), Minkowski(0.5)]
)
def test_the_search_that_is_chosen(monkeypatch, kind, metric):
    monkeypatch.setattr(searching, "LARGE", 0)
    for n in (1, 3, 12):
        X, U = sample(kind, n, size=600, queries=60, seed=1)
        assert_complete("auto", metric, X, U, ks=(4,))


@pytest.mark.parametrize("size", [6, 31, 33, 256, 257, 513])
def test_sizes_around_the_padding(size):
    X, U = sample(normal, 4, size=size)
    for method in (EuclideanFilter(X), KDTree(X, 2)):
        assert_complete(method, "euclidean", X, U, ks=(1, size // 2, size))
    assert_complete(KDTree(X, 1), "manhattan", X, U, ks=(1, size // 2, size))


@pytest.mark.parametrize("cells", [16, 1000])
def test_small_blocks(monkeypatch, cells):
    for module in (blocks, kd_tree, searching):
        monkeypatch.setattr(module, "CELLS", cells)
    X, U = sample(lattice, 4, size=600, queries=20)
    for method in (None, EuclideanFilter(X), KDTree(X, 2)):
        assert_complete(method, "euclidean", X, U, ks=(3,))


def test_a_huge_column_does_not_flood_the_filter():
    X, U = sample(huge_column, 20, size=4000)
    found = EuclideanFilter(X).candidates(U, 5, 0)
    assert sum(len(point) for _, _, point, _ in found) < 10 * len(U)


@pytest.mark.equation("7.2")
def test_expanded_squares_by_hand():
    query = np.array([[-2 * 1, -2 * 2, 5, 1]], dtype=np.float32)
    points = np.array([[4, 6, 1, 52], [1, 2, 1, 5]], dtype=np.float32)
    assert expanded_squares(points, query).ravel().tolist() == [25, 0]


@pytest.mark.equation("7.3")
@pytest.mark.parametrize("kind", KINDS[:7])
@pytest.mark.parametrize("n", [1, 30])
def test_rounding_stays_within_the_bound(kind, n):
    X, U = sample(kind, n, size=16, queries=6)
    method, rough = EuclideanFilter(X), np.empty((16, 6), dtype=np.float32)
    a, b = rounding_bound(n, method.squares(U, rough))
    for (i, j), s in np.ndenumerate(rough):
        differences = (
            Fraction(p) - Fraction(q) for p, q in zip(X[i], U[j], strict=True)
        )
        square = float(sum(d**2 for d in differences) * Fraction(method.scale) ** 2)
        assert abs(float(s) - square) <= a * square + b[j]


@pytest.mark.equation("7.4")
def test_distance_to_a_box_by_hand():
    low, high = np.zeros((2, 3)), np.ones((2, 3))
    u = np.array([[4.0, 5.0], [0.5, -2.0], [0.5, 0.5]]).T
    for (_, p), expected in zip(
        ORDERS, [[25, 4, 0], [7, 2, 0], [4, 2, 0], [91, 8, 0]], strict=True
    ):
        assert box_distance(u, low, high, p).tolist() == expected


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [1, 20])
def test_product_table(kind, n):
    X, U = sample(kind, n)
    search = Search(X, resolve_metric("euclidean", X))
    expected = search.distance.function(U[:, None], X[None])
    exact = float(np.quantile(expected, 0.05))
    found = search.table(U, exact)
    np.testing.assert_allclose(found, expected, rtol=1e-12)
    np.testing.assert_array_equal(found[expected <= exact], expected[expected <= exact])
