"""The paper's figures 3 to 5, drawn anew, and its Table 4 against ours."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.core.arrays import Floats, Ints
from mlbasics.data.shapes import SHAPES, Shape, shape_sample
from mlbasics.plots import plot_regions
from mlbasics.plots.style import GUIDE, line_style
from mlbasics.studies.rotations.results import Results
from mlbasics.studies.rotations.tables import Table


@dataclass(frozen=True)
class _Truth:
    """The classifier that knows the shape."""

    shape: Shape

    def predict(self, X: Floats) -> Ints:
        return np.where(self.shape(X), 1, -1)


def plot_shape(name: str, ax: Axes) -> None:
    """Draw a sample of one shape in the plane, without noise: a panel of figure 5."""
    _draw(_Truth(SHAPES[name]), *shape_sample(name, 200), name, ax)


def plot_boundary(model: GradientBoostingClassifier, ax: Axes) -> None:
    """Train `model` on a polyhedron and draw what it has learned: figure 3 or 4."""
    X, y = shape_sample("polyhedron", 200)
    error = 1 - model.fit(X, y).score(*shape_sample("polyhedron", 5000, random_state=1))
    name = f"{model.rotation or 'no'} rotations"
    _draw(model, X, y, f"{name}: test error {error:.1%}", ax)
    ax.plot([1, 0, -1, 0, 1], [0, 1, 0, -1, 0], "k--", linewidth=1)


def plot_scores(table: Table, ours: Axes, theirs: Axes) -> None:
    """Draw each row of Table 4 as a curve, for our run and for the paper's."""
    panels = (ours, table.ours, "this run"), (theirs, table.paper, "the paper")
    places = range(len(table.columns))
    for ax, sums, title in panels:
        ax.axhline(0, color=GUIDE, linewidth=0.8)
        for place, row in enumerate([] if sums is None else sums):
            ax.plot(
                places, row, marker=".", label=table.rows[place], **line_style(place)
            )
        ax.set_xticks(places, map(str, table.columns))
        ax.set(title=title, xlabel="dimension $D$")
    ours.set_ylabel("summed score")
    ours.legend(fontsize="small")


def draw_all(results: Results) -> Iterator[tuple[str, Figure]]:
    """Yield each figure of the command, with its name."""
    for name, rotated in (("figure-3", False), ("figure-4", True)):
        figure = Figure((5, 5.4), layout="constrained")
        plot_boundary(results.design.booster(rotated), figure.subplots())
        yield name, _with_key(figure)

    figure = Figure((8, 8.4), layout="constrained")
    shapes = "linear", "polyhedron", "parabola", "ball"
    for shape, ax in zip(shapes, figure.subplots(2, 2).flat, strict=True):
        plot_shape(shape, ax)
    yield "figure-5", _with_key(figure)

    figure = Figure((9, 4), layout="constrained")
    panels = figure.subplots(1, 2, sharey=not results.design.thinned)
    plot_scores(results.table(4), *panels)
    yield "table-4", figure


def _with_key(figure: Figure) -> Figure:
    handles, _ = figure.axes[0].get_legend_handles_labels()
    labels = "outside, $y = -1$", "inside, $y = +1$"
    figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False)
    return figure


def _draw(model: object, X: Floats, y: Ints, title: str, ax: Axes) -> None:
    plot_regions(model, X, y, ax=ax)
    for legend in ax.findobj(Legend):  # the points fill the square and leave it no room
        legend.remove()
    ax.set(title=title, xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
    ax.set(xlim=(-1, 1), ylim=(-1, 1), xticks=(-1, 0, 1), yticks=(-1, 0, 1))
