import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlbasics import RegressionTree
from mlbasics.boosting.tree import Tree, add_up, gain, grow, leaf_means
from mlbasics.fast.trees.bins import careful_bins, quick_bins, squash, stretches
from mlbasics.fast.trees.counting import pack
from mlbasics.fast.trees.forest import Forest, walk
from mlbasics.fast.trees.histograms import Histograms, grow_on_bins
from tests.boosting.loops import loop_tree


@pytest.mark.equation("7.5")
def test_a_repeated_value_weighs_as_much_as_one_stretch():
    # c = 4, so the gaps have q = 4/16, 5/16, …, and the stretches begin at
    # q = sin²(0°, 22.5°, 45°, 67.5°) = 0, 0.146, 0.5 and 0.854.
    counts = np.array([1000] + [1] * 12)
    assert stretches(counts, 4).tolist() == [0, 4, 6, 2]


@pytest.mark.equation("7.5")
def test_few_values_get_a_bin_each():
    X = np.array([[1.0], [1], [1], [2], [6]])
    assert careful_bins(X, np.ones(5), 3, gain).edges.tolist() == [[1.5, 4, np.inf]]


@pytest.mark.parametrize("max_bins", [2, 7, 256, 300])
def test_codes_agree_with_the_edges(max_bins):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=900), rng.zipf(1.3, 900), np.ones(900)])
    bins = careful_bins(X, rng.normal(size=900), max_bins, gain)
    for j, column in enumerate(X.T):
        edges = bins.edges[0, bins.feature == j]
        assert len(edges) <= max_bins
        below = np.sum(column[:, None] > edges, axis=1)
        assert_array_equal(bins.codes[j], bins.starts[j] + below)


@pytest.mark.parametrize("seed", range(6))
def test_two_bins_are_enough_for_the_exact_stump(seed):
    rng = np.random.default_rng(seed)
    X, r = rng.normal(size=(80, 3)), rng.normal(size=(80, 2))
    assert_allclose(RegressionTree(1, 1, 2).fit(X, r).predict(X), loop_tree(X, r, 1))


@pytest.mark.parametrize("beside", [False, True])
@pytest.mark.parametrize(
    ("layout", "values", "density"),
    [(None, 40, 1), ("joint", 3, 1), ("skipped", 40, 0.1)],
)
def test_every_layout_gives_the_literal_sums(layout, values, density, beside):
    rng = np.random.default_rng(0)
    X = rng.integers(values, size=(1500, 13)) * (rng.random((1500, 13)) < density)
    r, sample = rng.normal(size=(1500, 2)), rng.random(1500) < 0.7
    bins = careful_bins(1.0 * X, r, 64, gain)
    used = [k for k in ("joint", "skipped") if getattr(bins.layouts[0], k) is not None]
    assert used == [layout] * bool(layout)
    if beside:
        bins = quick_bins(rng.normal(size=(1500, 2)), 16, 0, beside=bins)
    in_bin = np.arange(len(bins.feature)) == bins.codes[bins.feature].T
    centred, sums = r - r.mean(axis=0), Histograms(add_up, bins, r, 1, sample)
    for node, level in (np.zeros(1500, int), [0]), (1 + (r[:, 0] > 0.5), [1, 2]):
        ((V, H),) = sums(node, np.array(level))
        inside = 1.0 * (node == V[:, None]) * sample
        assert_array_equal(H[-1], inside @ in_bin)
        S = inside * centred.T[:, None] @ in_bin
        assert_allclose(H[:-1] / np.abs(H[:-1]).max(), S / np.abs(S).max(), atol=1e-9)


@pytest.mark.equation("7.6")
def test_packed_targets_worked_by_hand():
    packed = pack(np.array([[[1.0, 2, 6, 7]]]), bits=3)[0, 0]
    assert_allclose((packed >> 3) / 2**58, [-0.3, -0.2, 0.2, 0.3])
    assert (packed & 7).tolist() == [1, 1, 1, 1]
    assert (packed.cumsum() & 7).tolist() == [1, 2, 3, 4]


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
    bins = quick_bins(columns.reshape(6, -1).T, 32, turn=count, runs=2)
    codes = bins.codes.reshape(columns.shape)
    for j, run in np.ndindex(columns.shape[:2]):
        for cut in set(codes[j, run]):
            above = columns[j, run] > bins.edges[run, cut]
            assert_array_equal(codes[j, run] > cut, above)
    for column, of_column in zip(columns[2:, 0], codes[2:, 0], strict=True):
        assert len(set(of_column)) == len(set(column))


def test_quick_bins_do_not_collapse_on_heavy_tails():
    z = np.random.default_rng(0).standard_cauchy((5000, 1))
    z[0, 0] = 1e30
    assert np.bincount(quick_bins(z, 64, 0).codes.ravel()).max() < 300


@pytest.mark.parametrize("depth", [2, 9])
def test_several_roots_grow_as_each_would_on_its_own_sample(depth):
    rng = np.random.default_rng(0)
    X, r, sample = (
        rng.normal(size=(180, 2)),
        rng.normal(size=180),
        rng.random(180) < 0.7,
    )
    root = np.arange(180) // 60
    questions, leaf = grow_on_bins(
        grow, add_up, quick_bins(X, 64, 0, runs=3), r, depth, 1, sample
    )
    trees = Tree(*questions, leaf_means(r[sample], leaf[sample], len(questions[0])))
    for rows in (root == np.arange(3)[:, None]) & sample:
        assert_allclose(trees.value[leaf[rows]], loop_tree(X[rows], r[rows], depth))
    assert_array_equal(walk(trees, X, root, trees.depth), trees.value[leaf])


@pytest.mark.parametrize("queries", [1, 301])
def test_joined_trees_answer_as_they_did_apart(queries):
    rng = np.random.default_rng(0)
    X, U = rng.normal(size=(1500, 4)), rng.normal(size=(queries, 4))
    trees = [RegressionTree().fit(X, np.zeros((1500, 2)))] + [
        RegressionTree(depth).fit(X, X[:, :2] + rng.normal(size=(1500, 2)))
        for depth in (1, 14, 2, 3, 5, 6, 7, 8, 11, 1)
    ]
    for some in trees, trees[:1], trees[3:6]:
        answers = np.hstack(list(Forest([tree.tree_ for tree in some]).answers(U)))
        assert_array_equal(answers, [tree.predict(U) for tree in some])


@pytest.mark.equation("7.6")
def test_the_largest_output_sets_the_scale_of_all():
    packed = pack(np.array([[[1.0, 3]], [[0, 16]]]), bits=2)[:, 0]
    assert_allclose((packed >> 2) / 2**59, [[-1 / 16, 1 / 16], [-0.5, 0.5]])
