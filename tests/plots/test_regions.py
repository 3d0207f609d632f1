from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

from mlbasics import KNNClassifier
from mlbasics.plots import plot_regions, plot_sample
from tests.plots.drawn import blobs, colours_at, legend, scatters

CORNERS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])


def rule(answer):
    return SimpleNamespace(predict=lambda X: answer(np.asarray(X)))


def tint(scatter):
    return 1 - 0.17 * (1 - scatter.get_facecolor()[0, :3])


def border(ax):
    """Return the corners of the first region that are not on the frame."""
    corners = ax.collections[0].get_paths()[0].vertices
    frame = np.array([ax.get_xlim(), ax.get_ylim()]).T
    return corners[~np.isclose(corners[:, None], frame, rtol=1e-13).any(axis=(1, 2))]


def test_each_class_has_its_own_points_and_marker(ax):
    X, y = blobs(classes=7, features=3)
    plot_sample(X, y, features=(2, 0), feature_names="abc", ax=ax)
    for label, scatter in enumerate(scatters(ax)):
        np.testing.assert_array_equal(scatter.get_offsets(), X[y == label][:, [2, 0]])
    assert len({part.get_paths()[0].vertices.tobytes() for part in scatters(ax)}) == 7
    assert legend(ax) == list("0123456")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("c", "a")


def test_many_classes_stay_apart_and_the_legend_stays_in_the_figure(ax):
    plot_sample(*blobs(classes=70, size=2), ax=ax)
    looks = {
        (part.get_paths()[0].vertices.tobytes(), part.get_facecolor().tobytes())
        for part in scatters(ax)
    }
    assert len(looks) == 70
    ax.figure.draw_without_rendering()
    assert ax.get_legend().get_title().get_text() == "30 of 70"
    box = ax.get_legend().get_window_extent()
    assert ax.figure.bbox.count_contains(box.corners()) == 4
    assert ax.bbox.width > ax.figure.bbox.width / 2


def test_a_region_has_the_tint_of_its_class(ax):
    model = rule(lambda X: np.where(X[:, 0] > 0.3, "east", "west"))
    plot_regions(model, CORNERS, ["west", "west", "east", "east"], ax=ax)
    ax.get_legend().remove()
    east, west = map(tint, scatters(ax))
    found = colours_at(ax, [[0.35, 0.1], [0.25, 0.9]])
    np.testing.assert_allclose(found, [east, west], atol=0.01)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-9, 0), (1, 1e6)])
def test_the_border_is_finer_than_the_grid(ax, unit, offset):
    def side(X):
        return (X - offset) / unit @ [1, 0.3] - 0.6

    X = CORNERS * unit + offset
    plot_regions(rule(lambda X: side(X) > 0), X, side(X) > 0, resolution=20, ax=ax)
    corners = ax.collections[0].get_paths()[0].vertices
    inner = corners[(np.abs((corners - offset) / unit - 0.5) < 0.5).all(axis=1)]
    assert len(inner) > 10
    assert np.abs(side(inner)).max() < 0.002  # a cell is 0.06 wide


def test_other_features_are_held_at_their_medians(ax):
    X = np.column_stack([[0.1, 0.2, 0.4, 9], CORNERS])
    model = rule(lambda X: X[:, 1] > X[:, 0])
    plot_regions(model, X, [False, False, True, True], features=(1, 2), ax=ax)
    np.testing.assert_allclose(border(ax)[:, 0], 0.3, atol=1e-3)
    assert "medians" in ax.get_title("right")


def test_a_class_that_the_drawn_sample_lacks_has_another_tint(ax):
    model = KNNClassifier(k=1).fit([[0, 0.5], [1, 0.5]], ["a", "b"])
    plot_regions(model, CORNERS, ["b"] * 4, ax=ax)
    ax.get_legend().remove()
    of_a, of_b = colours_at(ax, [[0.2, 0.5], [0.8, 0.5]])
    np.testing.assert_allclose(of_b, tint(scatters(ax)[0]), atol=0.01)
    assert np.abs(of_a - of_b).max() > 0.1


def test_a_data_frame_names_the_axes_and_suits_another_librarys_model(ax):
    X, y = blobs()
    frame = pd.DataFrame(X, columns=["height", "mass"])
    plot_regions(LogisticRegression().fit(frame, y), frame, y, ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("height", "mass")


def test_a_constant_feature_still_has_a_range(ax):
    X, y = [[0, 5], [1, 5]], [0, 1]
    plot_regions(KNNClassifier(k=1).fit(X, y), X, y, ax=ax)
    assert ax.get_ylim()[0] < 5 < ax.get_ylim()[1]
    np.testing.assert_allclose(border(ax)[:, 0], 0.5, atol=1e-3)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": CORNERS[:, :1]}, "two different features below 1"),
        ({"X": CORNERS * np.nan}, "NaN"),
        ({"y": [0, 1]}, "each of the 4 rows"),
        ({"features": (1, 1)}, "two different features"),
        ({"features": (0, "a")}, "whole number"),
        ({"feature_names": ["a"]}, "2 names"),
        ({"resolution": 1}, "resolution"),
        ({"model": KNNClassifier()}, "not fitted"),
        ({"model": "knn"}, "no predict"),
        ({"model": LinearRegression().fit(CORNERS, [0, 1, 1, 1])}, "not classes"),
        ({"ax": [None, None]}, "one matplotlib Axes"),
    ],
)
def test_bad_input_is_named(ax, changes, message):
    y = [0, 1, 1, 1]
    sound = {
        "model": KNNClassifier(k=1).fit(CORNERS, y),
        "X": CORNERS,
        "y": y,
        "ax": ax,
    }
    with pytest.raises(ValueError, match=message):
        plot_regions(**sound | changes)
