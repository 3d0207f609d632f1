"""A sample, and what a classifier makes of the plane around it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Labels
from mlbasics.plots.plane import Plane, grid_around, shade_regions
from mlbasics.plots.style import axes, learned, legend


def plot_sample(
    X: ArrayLike,
    y: ArrayLike,
    *,
    features: Sequence[int | str] = (0, 1),
    feature_names: Iterable[object] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the objects as points, with a colour and a marker for each class.

    Args:
        X: The objects, of shape (ℓ, n).
        y: Their classes.
        features: The two columns to draw, by name or counted from 0.
        feature_names: A name for each column; by default a data frame's own.
        ax: Where to draw; by default in a new figure. Every plot takes this argument
            and returns its axes.
    """
    plane, ax = Plane.of(X, y, features, feature_names), axes(ax)
    plane.scatter(ax)
    legend(ax)
    return ax


def plot_regions(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    features: Sequence[int | str] = (0, 1),
    feature_names: Iterable[object] | None = None,
    resolution: int = 200,
    ax: Axes | None = None,
) -> Axes:
    """Shade the plane by a classifier's answers, under the sample.

    With more than two features the picture is a slice: the others are held at their
    medians, so a point's own answer may differ from the shade beneath it.

    Args:
        model: Any fitted classifier with `predict`.
        X: The objects to draw, with all the model's features.
        y: Their classes.
        features: The two columns to draw, by name or counted from 0.
        feature_names: A name for each column; by default a data frame's own.
        resolution: The number of points tried along each axis.
        ax: Where to draw.
    """
    plane = Plane.of(X, y, features, feature_names)
    ticks = grid_around(plane.points, resolution)
    answer = learned(model, "predict", "classifier")
    frame: Any = X

    def predict(points: Floats) -> Labels:
        objects = plane.objects_at(points)
        if hasattr(frame, "iloc"):  # a model fitted on a data frame may want one back
            objects = type(frame)(objects, columns=frame.columns)
        return np.asarray(answer(objects))

    if not np.isin(answer(X), getattr(model, "classes_", plane.classes)).all():
        raise ValueError("The model's answers are not classes; pass a classifier.")
    ax = axes(ax)
    shade_regions(ax, ticks, predict, plane.classes)
    plane.scatter(ax)
    if plane.X.shape[1] > 2:
        ax.set_title("other features at their medians", loc="right", size="small")
    legend(ax)
    return ax
