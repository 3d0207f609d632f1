"""Losses of the margin, and the course of a gradient descent."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats
from mlbasics.core.checks import check_features, class_numbers
from mlbasics.core.margin_losses import MARGIN_LOSSES, MarginLoss
from mlbasics.core.parameters import has_methods, resolve
from mlbasics.core.scaling import Scaler
from mlbasics.linear.classifier import SGDClassifier
from mlbasics.linear.history import History
from mlbasics.plots.plane import check_pair, grid_around, nodes
from mlbasics.plots.style import (
    COLOURS,
    GUIDE,
    INK,
    axes,
    by_name,
    learned,
    legend,
    line_style,
    mark_choice,
)


def plot_losses(
    losses: Iterable[str | MarginLoss] | Mapping[str, MarginLoss] = MARGIN_LOSSES,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw losses as functions of the margin, over the step of the error $[M < 0]$.

    Args:
        losses: Names or losses of your own, or a dictionary of them by label.
        ax: Where to draw.
    """
    own, fits = "an object with value(M)", has_methods("value")
    curves = [
        (label, resolve("loss", loss, MARGIN_LOSSES, own, fits))
        for label, loss in by_name(losses)
    ]
    ax, M = axes(ax), np.linspace(-3, 3, 301)
    ax.fill_between([-3, 0], 1, color="0.88", linewidth=0, label="error $[M < 0]$")
    for place, (label, loss) in enumerate(curves):
        ax.plot(M, loss.value(M), label=label, **line_style(place))
    ax.set(xlabel="margin $M$", ylabel="loss $L(M)$", xlim=(-3, 3), ylim=(-0.08, 4))
    legend(ax)
    return ax


def plot_risk_history(model: SGDClassifier, *, ax: Axes | None = None) -> Axes:
    """Draw the smoothed risk $Q$ after each step, with a line at each shake."""
    history: History = learned(model, "history_", "SGDClassifier")
    ax, Q = axes(ax), np.array(history.Q)
    ax.plot(Q, color=COLOURS[0], linewidth=1.2, label="$Q$")
    if history.shakes:
        height = ax.get_xaxis_transform()
        ax.vlines(history.shakes, 0, 1, INK, ":", label="shake", transform=height)
        legend(ax)
    if 0 < 100 * Q.min() < Q.max():
        ax.set_yscale("log")
    ax.locator_params("x", integer=True)
    ax.set(xlabel="step", ylabel="smoothed risk $Q$")
    return ax


def plot_weight_path(
    model: SGDClassifier,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    weights: Sequence[int] | None = None,
    of_class: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the path of two weights during training, in the features' own units.

    Args:
        model: A fitted classifier.
        X: With `y`, a sample whose penalised risk is drawn as contours. The other
            weights are held where training left them, on the scaled features.
        y: The classes of `X`.
        weights: The two j whose $w_j$ are drawn, where $w_0$ is the threshold. By
            default 1 and 2, or 0 and 1 if there is one feature.
        of_class: With more than two classes, whose weights; by default the first's.
        ax: Where to draw.
    """
    history: History = learned(model, "history_", "SGDClassifier")
    final = np.vstack([-model.intercept_, model.coef_.T])
    default = (1, 2) if len(final) > 2 else (0, 1)
    pair = check_pair("weights", default if weights is None else weights, len(final))
    column = 0
    if of_class is not None and final.shape[1] > 1:
        column = class_numbers([of_class], model.classes_, 1).item()
    path = np.reshape(history.path, (-1, *final.shape))[:, pair, column]

    if (X is None) != (y is None):
        raise ValueError("Contours need both X and y; pass both or neither.")
    ax = axes(ax)
    if X is not None and y is not None:
        risk = _risk_in_plane(model, X, y, pair, column)
        ticks = grid_around(path, 40, margin=0.25)
        with np.errstate(over="ignore"):
            risks = [risk(point) for point in nodes(ticks)]
        _contours(ax, ticks, np.reshape(risks, (len(ticks), -1)))
    descents = np.split(path, np.searchsorted(history.path_steps, history.shakes))
    for descent in descents:
        ax.plot(*descent.T, color=COLOURS[0], linewidth=1.2)
    ax.plot(*path[0], "s", color=INK, label="start")
    if shaken := [descent[0] for descent in descents[1:]]:
        ax.plot(*np.transpose(shaken), "^", color=COLOURS[1], label="after a shake")
    across, up = final[pair, column]
    mark_choice(ax, across, up, "result")
    ax.set(xlabel=f"$w_{{{pair[0]}}}$", ylabel=f"$w_{{{pair[1]}}}$")
    legend(ax)
    return ax


def _risk_in_plane(
    model: SGDClassifier, X: ArrayLike, y: ArrayLike, pair: list[int], column: int
) -> Callable[[Floats], float]:
    """Return what training minimised, as a function of two weights."""
    model.decision_function(X)  # refuses other columns than the model's
    X = check_features(X)
    codes, width = class_numbers(y, model.classes_, len(X)), X.shape[1]
    scaler = model.scaler_ or Scaler(np.zeros(width), np.ones(width))
    objective = model._objective(X, model._targets(codes))
    units = np.append(1, scaler.deviation)[pair]

    def risk(point: Floats) -> float:
        w = model.scaled_weights_.copy()
        own = w.reshape(width + 1, -1)[:, column]
        own[pair] = point * units
        if 0 in pair:
            own[0] -= scaler.mean @ (own[1:] / scaler.deviation)
        return objective.at(w).risk

    return risk


def _contours(ax: Axes, ticks: Floats, risks: Floats) -> None:
    # Quantiles crowd the lines round the minimum, where even steps would leave none.
    shares = np.linspace(0.08, 0.95, 10) ** 2
    levels = np.unique(np.quantile(risks[np.isfinite(risks)], shares))
    ax.contour(*ticks.T, risks, levels, colors=GUIDE, linewidths=0.6, zorder=1)
