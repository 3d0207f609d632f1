"""The charges of a potential classifier, and the field that they make."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats
from mlbasics.core.checks import check_features, class_numbers
from mlbasics.metric.potentials import PotentialClassifier
from mlbasics.plots.plane import Plane, grid_around, nodes, shade_regions
from mlbasics.plots.style import (
    INK,
    axes,
    check_names,
    learned,
    legend,
    line_style,
    literal,
    point_style,
)

LEVELS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])


def plot_potentials(
    model: PotentialClassifier,
    X: ArrayLike,
    y: ArrayLike,
    *,
    features: Sequence[int | str] = (0, 1),
    feature_names: Iterable[object] | None = None,
    ax: Axes | None = None,
) -> Axes:
    r"""Draw each class's potential $\Gamma_y$, and the charged objects large.

    With one feature each potential is a curve. With more, the contours show how far
    the winning potential leads, and a marker's area grows with its object's charge.

    Args:
        model: A fitted classifier.
        X: Its training objects, in their order.
        y: Their classes.
        features: The two columns to draw; any others are held at their medians.
        feature_names: A name for each column; by default a data frame's own.
        ax: Where to draw.
    """
    charges = learned(model, "charges_", "PotentialClassifier")
    objects = check_features(X)
    if objects.shape != (len(charges), model.n_features_in_):
        raise ValueError(
            f"X must be the model's training sample, of shape ({len(charges)}, "
            f"{model.n_features_in_}), not {objects.shape}."
        )
    if objects.shape[1] == 1:
        names = getattr(X, "columns", None) if feature_names is None else feature_names
        label = "$x$" if names is None else check_names("feature_names", names, 1)[0]
        return _on_a_line(model, objects, y, label, ax)

    plane, ax = Plane.of(X, y, features, feature_names), axes(ax)
    # Each node of the grid is a whole object, so many features get a coarser grid.
    ticks = grid_around(
        plane.points, int(np.clip(2000 / objects.shape[1] ** 0.5, 30, 120))
    )
    shade_regions(
        ax, ticks, lambda u: model.predict(plane.objects_at(u)), plane.classes
    )
    gamma = np.sort(model.gamma(plane.objects_at(nodes(ticks))), axis=1)
    lead = (gamma[:, -1] - gamma[:, -2]).reshape(len(ticks), -1)
    if lead.any():
        ax.contour(*ticks.T, lead, LEVELS * lead.max(), colors="0.55", linewidths=0.5)
    plane.scatter(ax, alpha=0.6)
    areas = 50 + 200 * (charges - 1) / max(charges.max(), 4)
    bold = {"s": areas, "edgecolors": INK, "linewidths": 1, "zorder": 4}
    plane.scatter(ax, charges > 0, named=False, **bold)
    legend(ax)
    return ax


def _on_a_line(
    model: PotentialClassifier, X: Floats, y: ArrayLike, name: str, ax: Axes | None
) -> Axes:
    codes, u = class_numbers(y, model.classes_, len(X)), grid_around(X, 400, margin=0.2)
    ax, gamma = axes(ax), model.gamma(u)
    for place, label in enumerate(model.classes_):
        ax.plot(u[:, 0], gamma[:, place], label=literal(label), **line_style(place))
        own = codes == place
        ax.scatter(X[own, 0], model.charges_[own], zorder=3, **point_style(place))
    ax.set(xlabel=name, ylabel=r"$\Gamma_y$ (lines), $\gamma_i$ (points)")
    legend(ax)
    return ax
