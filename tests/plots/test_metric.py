import numpy as np
import pytest

from mlbasics import loo_h, loo_k
from mlbasics.metric.potentials import PotentialClassifier
from mlbasics.metric.prototypes import stolp
from mlbasics.plots import (
    plot_kernels,
    plot_loo,
    plot_margins,
    plot_potentials,
    plot_prototypes,
)
from tests.plots.drawn import blobs, legend, line, scatters

LINE, LABELS = [[0], [1], [10], [11]], list("aabb")


def test_loo_over_k(ax):
    plot_loo(loo_k(LINE, LABELS, 3), ax=ax)
    # With k = 2 the vote ties and goes to a; with k = 3 the other class always wins.
    assert line(ax, "errors").tolist() == [[1, 0], [2, 2], [3, 4]]
    assert line(ax, "best").tolist() == [[1, 0]]
    assert (ax.get_xlabel(), ax.get_xscale(), len(ax.lines)) == ("$k$", "linear", 2)


def test_loo_over_h_is_in_order_and_shows_empty_windows(ax):
    plot_loo(loo_h(LINE, LABELS, [50, 0.5, 5], kernel="rectangular"), ax=ax)
    assert line(ax, "errors").tolist() == [[0.5, 0], [5, 0], [50, 4]]
    assert line(ax, "with empty")[:, 1].tolist() == [4, 0, 4]
    assert ax.get_xscale() == "log"


def test_kernels_by_name_and_of_ones_own(ax):
    def laplace(z):
        return np.exp(-z)

    plot_kernels(["quartic", laplace], ax=ax)
    assert np.interp(-0.5, *line(ax, "quartic").T) == pytest.approx(0.5625)
    assert np.interp(-1, *line(ax, "laplace").T) == pytest.approx(1 / np.e)


def test_margins_rise_and_are_grouped_by_type(ax):
    types = ["prototype", "noise", "prototype", "borderline"]
    plot_margins([3, -2, np.inf, 0.1], types, ax=ax)
    boxes = [part.get_paths()[0].get_extents().extents for part in ax.collections]
    np.testing.assert_allclose(boxes, [[0, -2, 1, 0], [1, 0, 2, 0.1], [2, 0, 4, 3]])
    assert legend(ax) == ["prototype (2)", "borderline (1)", "noise (1)"]


def test_the_five_types_differ_in_grey(ax):
    plot_margins([-1, -0.3, 0, 0.5, 1, 1], ax=ax)
    looks = {
        (part.get_hatch(), part.get_facecolor()[0, :3].mean() > 0.5)
        for part in ax.collections
    }
    assert len(looks) == 5


@pytest.mark.parametrize("rows", [[3, 0], np.isin(np.arange(40), [0, 3])])
def test_prototypes_are_drawn_large(ax, rows):
    X, y = blobs()
    plot_prototypes(X, y, rows, ax=ax)
    faded, _, first, second = scatters(ax)
    assert first.get_offsets().tolist() == [X[0].tolist()]
    assert second.get_offsets().tolist() == [X[3].tolist()]
    assert len(faded.get_offsets()) == 19
    assert first.get_sizes()[0] > faded.get_sizes()[0]
    assert legend(ax) == ["0", "1"]


def test_noise_is_crossed_out(ax):
    X, y = blobs()
    X[0] = [6, 6]
    plot_prototypes(X, y, stolp(X, y), ax=ax)
    assert [6, 6] in line(ax, "noise").tolist()


def test_potentials_on_a_line(ax):
    X, y = [[0], [4]], ["a", "b"]
    plot_potentials(PotentialClassifier(h=2).fit(X, y), X, y, ax=ax)
    u, gamma = line(ax, "b").T
    np.testing.assert_allclose(gamma, np.exp(-((u - 4) ** 2) / 8))
    assert [part.get_offsets().tolist() for part in scatters(ax)] == [
        [[0, 1]],
        [[4, 1]],
    ]


def test_only_charged_objects_are_bold_and_they_grow_with_the_charge(ax):
    X, y = blobs(size=3)
    model = PotentialClassifier().fit(X, y)
    model.charges_ = np.array([1.0, 2, 0, 0, 3, 0])
    plot_potentials(model, X, y, ax=ax)
    first, second = scatters(ax)[2:]
    np.testing.assert_array_equal(first.get_offsets(), X[[0, 4]])
    np.testing.assert_array_equal(second.get_offsets(), X[[1]])
    assert first.get_sizes()[0] < second.get_sizes()[0] < first.get_sizes()[1]


def test_bad_input_is_named(ax):
    X, y = blobs(size=3)
    with pytest.raises(ValueError, match="leave-one-out curve"):
        plot_loo([1, 2], ax=ax)
    with pytest.raises(ValueError, match="kernel must be one of"):
        plot_kernels("box", ax=ax)
    with pytest.raises(ValueError, match="no finite margin"):
        plot_margins([], ax=ax)
    with pytest.raises(ValueError, match="not 'odd'"):
        plot_margins([1], ["odd"], ax=ax)
    with pytest.raises(ValueError, match="from 0 to 5"):
        plot_prototypes(X, y, [6], ax=ax)
    with pytest.raises(ValueError, match="fitted PotentialClassifier"):
        plot_potentials(PotentialClassifier(), X, y, ax=ax)
    with pytest.raises(ValueError, match="training sample"):
        plot_potentials(PotentialClassifier().fit(X, y), X[:4], y[:4], ax=ax)
