import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlbasics.trees.bins import quantile_bins, quantile_edges
from mlbasics.trees.forest import Forest, as_columns
from mlbasics.trees.histograms import counts, pack, split_gains
from mlbasics.trees.partition import Partition, partition
from mlbasics.trees.quick_bins import quick_bins, squash
from mlbasics.trees.regression_tree import RegressionTree
from tests.trees.loops import loop_tree, squared_error


@pytest.mark.equation("7.5")
def test_a_repeated_value_takes_one_bin():
    column = np.concatenate([np.zeros(1000), np.arange(1.0, 13)])
    assert quantile_edges(column, 4).tolist() == [0.5, 4.5, 8.5, np.inf]


@pytest.mark.equation("7.5")
def test_few_values_get_a_bin_each():
    assert quantile_edges(np.array([1.0, 1, 1, 2, 6]), 3).tolist() == [1.5, 4, np.inf]


@pytest.mark.parametrize("max_bins", [2, 7, 256, 300])
def test_codes_agree_with_the_edges(max_bins):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=900), rng.zipf(1.3, 900), np.ones(900)])
    bins = quantile_bins(X, max_bins)
    by_feature = np.split(bins.edges[0], bins.starts[1:])
    for column, codes, edges in zip(X.T, bins.codes[:, 0], by_feature, strict=True):
        assert len(edges) <= max_bins
        assert_array_equal(codes, np.sum(column[:, None] > edges, axis=1))


@pytest.mark.equation("7.6")
def test_packed_targets_worked_by_hand():
    packed = pack(np.array([[[1.0, 2, 6, 7]]]), bits=3)[0, 0]
    assert_allclose((packed >> 3) / 2**58, [-0.3, -0.2, 0.2, 0.3])
    assert (packed & 7).tolist() == [1, 1, 1, 1]
    assert counts(packed.cumsum()[None], bits=3).tolist() == [1, 2, 3, 4]


@pytest.mark.equation("7.7")
def test_gains_are_in_proportion_to_the_fall_in_squared_error():
    r = np.random.default_rng(0).normal(size=(9, 2))
    left = pack(r.T[:, None], bits=4).cumsum(axis=2)
    gains = split_gains(left, left[..., -1:], bits=4, min_leaf=2)[0]
    falls = [
        squared_error(r) - squared_error(r[:k]) - squared_error(r[k:])
        for k in range(2, 8)
    ]
    assert_allclose(gains[1:7] / gains[1], np.array(falls) / falls[0])
    assert (gains[[0, 7, 8]] < 0).all()


@pytest.mark.equation("7.8")
def test_squash_worked_by_hand():
    z = np.array([-1.0, 5, 7, 23])
    assert_allclose(squash(z, np.array(5.0), np.array(2.0)), [-0.75, 0, 0.5, 0.9])


@pytest.mark.parametrize("count", [1, 2, 32, 33, 5000])
def test_quick_codes_agree_with_the_edges(count):
    rng = np.random.default_rng(0)
    columns = np.array(
        [
            rng.normal(size=(2, count)),
            rng.standard_cauchy((2, count)),
            rng.integers(-2, 3, (2, count)),
            rng.random((2, count)) < 0.01,
            8e11 + 10 * rng.integers(2, size=(2, count)),
            np.zeros((2, count)),
        ]
    )
    bins = quick_bins(columns, 32)
    edges = bins.edges.reshape(2, len(columns), -1).swapaxes(0, 1)
    for at in np.ndindex(columns.shape[:2]):
        for cut in set(bins.codes[at]):
            assert_array_equal(bins.codes[at] > cut, columns[at] > edges[at][cut])
    for column, codes in zip(columns[2:, 0], bins.codes[2:, 0], strict=True):
        assert len(set(codes)) == len(set(column))


def test_quick_bins_do_not_collapse_on_heavy_tails():
    z = np.random.default_rng(0).standard_cauchy((1, 1, 5000))
    z[0, 0, 0] = 1e30
    assert np.bincount(quick_bins(z, 64).codes.ravel()).max() < 300


@pytest.mark.parametrize("depth", [2, 9])
def test_several_roots_grow_as_each_would_on_its_own_sample(depth):
    rng = np.random.default_rng(0)
    columns, r = rng.normal(size=(2, 3, 60)), rng.normal(size=(60, 3))
    sample = rng.random((3, 60)) < 0.7
    leaves = partition(quick_bins(columns, 64), r, depth, 1, sample)
    means = leaves.means(r)
    fitted = leaves.spread(means)
    for root, rows in enumerate(sample):
        expected = loop_tree(columns[:, root, rows].T, r[rows, root], depth)
        assert_allclose(fitted[rows, root], expected)
    assert_array_equal(leaves.forest(means, False).answers(columns), fitted.T)


@pytest.mark.parametrize("queries", [1, 301])
def test_joined_trees_answer_as_they_did_apart(queries):
    rng = np.random.default_rng(0)
    X, U = rng.normal(size=(1500, 4)), rng.normal(size=(queries, 4))
    trees = [RegressionTree().fit(X, np.zeros((1500, 2)))] + [
        RegressionTree(depth).fit(X, X[:, :2] + rng.normal(size=(1500, 2)))
        for depth in (1, 14, 2, 3, 5, 6, 7, 8, 11, 1)
    ]
    forest = Forest.join([tree.tree_ for tree in trees])
    assert_array_equal(forest.answers(as_columns(U)), [t.predict(U) for t in trees])
    assert_array_equal(forest[-2].predict(U), trees[-2].predict(U))
    assert len(list(forest)) == len(trees)


@pytest.mark.equation("7.6")
def test_the_largest_output_sets_the_scale_of_all():
    packed = pack(np.array([[[1.0, 3]], [[0, 16]]]), bits=2)[:, 0]
    assert_allclose((packed >> 2) / 2**59, [[-1 / 16, 1 / 16], [-0.5, 0.5]])


def test_the_last_leaf_of_the_last_tree_may_be_empty():
    leaves = Partition([], 2, np.array([[0, 1, 1], [2, 2, 2]]), None)
    r = np.array([[1.0, 1], [2, 2], [4, 9]])
    assert leaves.means(r).tolist() == [[1, 3, 4, 0]]
    assert leaves.medians(r).tolist() == [[1, 3, 2, 0]]
