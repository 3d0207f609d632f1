"""A sample seen in the plane of two features, and the regions of a classifier there."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Bools, Floats, Ints, Labels
from mlbasics.core.checks import check_answers, check_features
from mlbasics.core.parameters import check_count
from mlbasics.plots.style import GUIDE, feature_labels, literal, point_style

MOST_CLASSES = 1000
MOST_VECTOR_POINTS = 2000
"""More points than this are drawn as pixels, which keeps an SVG small."""

BISECTIONS = 5


@dataclass(frozen=True, eq=False)
class Plane:
    """A labelled sample, and the two of its features that are drawn."""

    X: Floats
    classes: Labels
    codes: Ints
    features: list[int]
    names: list[str]

    @classmethod
    def of(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        features: Sequence[int | str],
        names: Iterable[object] | None,
    ) -> Self:
        """Check the sample. Without `names`, a data frame's columns name the axes."""
        names = getattr(X, "columns", None) if names is None else names
        X = check_features(X)
        classes, codes = np.unique(check_answers(y, len(X)), return_inverse=True)
        if len(classes) > MOST_CLASSES:
            raise ValueError(
                f"y has {len(classes)} different values; a plot shows at most "
                f"{MOST_CLASSES} classes."
            )
        width = X.shape[1]
        drawn = feature_labels("feature_names", names, width)
        places = [
            drawn.index(literal(j)) if isinstance(j, str) and literal(j) in drawn else j
            for j in np.array(features, dtype=object, ndmin=1).tolist()
        ]
        pair = check_pair("features", places, width)
        return cls(X, classes, codes, pair, [drawn[j] for j in pair])

    @property
    def points(self) -> Floats:
        """The two drawn features of each object."""
        return self.X[:, self.features]

    def objects_at(self, points: Floats) -> Floats:
        """Return objects at these points, with any other features at their medians."""
        objects = np.tile(np.median(self.X, axis=0), (len(points), 1))
        objects[:, self.features] = points
        return objects

    def scatter(
        self, ax: Axes, chosen: Bools | bool = True, *, named: bool = True, **style: Any
    ) -> None:
        """Draw the `chosen` objects, each class with its own colour and marker.

        Only classes that are `named` enter the legend.
        """
        area = np.clip(10_000 / len(self.X), 8, 40)
        sizes = np.broadcast_to(style.pop("s", area), len(self.X))
        style = {"edgecolors": "white", "linewidths": area / 72, "zorder": 3} | style
        points = self.points
        for place, label in enumerate(self.classes):
            members = (self.codes == place) & chosen
            ax.scatter(
                points[members, 0],
                points[members, 1],
                s=sizes[members] if np.ptp(sizes) else sizes[0],
                label=literal(label) if named else "_",
                rasterized=len(self.X) > MOST_VECTOR_POINTS,
                **point_style(place) | style,
            )
        ax.set(xlabel=self.names[0], ylabel=self.names[1])


def check_pair(name: str, pair: Sequence[int], count: int) -> list[int]:
    """Return two different positions below `count`."""
    places = [check_count(name, place, least=0) for place in np.ravel(pair).tolist()]
    if len(places) != 2 or places[0] == places[1] or max(places) >= count:
        raise ValueError(
            f"A plane needs two different {name} below {count}, but {name}={pair!r}."
        )
    return places


def grid_around(points: Floats, resolution: int, margin: float = 0.08) -> Floats:
    """Return the ticks of a grid that covers `points`, a column for each coordinate."""
    low, high = points.min(axis=0), points.max(axis=0)
    room = margin * np.where(high > low, high - low, np.maximum(np.abs(high), 1))
    return np.linspace(
        low - room, high + room, check_count("resolution", resolution, 2)
    )


def nodes(ticks: Floats) -> Floats:
    """Return every point of a grid, row after row."""
    return np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, ticks.shape[1])


def shade_regions(
    ax: Axes, ticks: Floats, predict: Callable[[Floats], Labels], classes: Labels
) -> None:
    """Tint and outline the part of the grid where each class is the answer."""
    answers = predict(nodes(ticks)).reshape(len(ticks), -1)
    places = {label: place for place, label in enumerate(classes.tolist())}
    for label in np.unique(answers).tolist():
        # A class that the drawn sample lacks takes the next free colour.
        tint = to_rgba(
            point_style(places.setdefault(label, len(places)))["color"], 0.17
        )
        inside = (answers == label).astype(float)
        region = ax.contourf(*ticks.T, inside, levels=[0.5, 2], colors=[tint], zorder=0)
        region.set(edgecolor=GUIDE, linewidth=0.7, antialiased=True)
        for path in region.get_paths():
            path.vertices = _on_border(np.asarray(path.vertices), ticks, predict)
    ax.set(xlim=ticks[[0, -1], 0], ylim=ticks[[0, -1], 1])


def _on_border(
    corners: Floats, ticks: Floats, predict: Callable[[Floats], Labels]
) -> Floats:
    """Move each corner from halfway between two nodes to where the answer changes."""
    step = (ticks[-1] - ticks[0]) / (len(ticks) - 1)
    place = np.round(2 * (corners - ticks[0]) / step) / 2
    low, high = (
        np.take_along_axis(ticks, side(place).astype(np.intp), axis=0)
        for side in (np.floor, np.ceil)
    )
    first = predict(low)
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        same = (predict(middle) == first)[:, None]
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    return (low + high) / 2
