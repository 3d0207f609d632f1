"""What a trained model relies on, and where it goes wrong."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlbasics.core.checks import as_numbers, check_answers
from mlbasics.core.parameters import check_count
from mlbasics.plots.plane import MOST_CLASSES
from mlbasics.plots.style import COLOURS, INK, axes, feature_labels, literal

MOST_COUNTED, MOST_NAMED = 16, 26


def plot_importances(
    importances: ArrayLike,
    names: Iterable[object] | None = None,
    *,
    top: int = 20,
    ax: Axes | None = None,
) -> Axes:
    """Draw a bar for each of the `top` features of largest size, the largest first.

    Args:
        importances: A number for each feature, such as `feature_importances_`.
        names: A name for each feature.
        top: The most bars to draw.
        ax: Where to draw.
    """
    if hasattr(importances, "fit"):
        raise ValueError("Pass the model's feature_importances_, not the model.")
    values = as_numbers(importances, "importances")
    if values.ndim != 1 or not values.size:
        raise ValueError(
            f"importances must hold one number per feature, not shape {values.shape}."
        )
    labels = feature_labels("names", names, len(values))
    order = np.argsort(-np.abs(values), kind="stable")[: check_count("top", top)]
    ax, rows = axes(ax), np.arange(len(order))
    ax.barh(rows, values[order], color=COLOURS[0])
    ax.set_yticks(rows, [labels[j] for j in order], size="small")
    part = f" (the top {top} of {len(values)} features)" if top < len(values) else ""
    ax.set(xlabel=f"importance{part}", ylim=(len(order) - 0.4, -0.6))
    return ax


def plot_confusion(
    y: ArrayLike, predicted: ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """Count the objects by true class (rows) and predicted class (columns).

    A cell's shade is its share of the row, so that a rare class shows as clearly as a
    common one. The counts are written in for up to 16 classes.
    """
    y = check_answers(y, np.size(y))
    predicted = check_answers(predicted, np.size(predicted))
    if len(y) != len(predicted) or not len(y):
        raise ValueError(
            "y and predicted must hold one answer for each object, but they hold "
            f"{len(y)} and {len(predicted)}."
        )
    if (y.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        raise ValueError("One of y and predicted holds text and the other numbers.")
    classes, codes = np.unique(np.concatenate([y, predicted]), return_inverse=True)
    if (size := len(classes)) > MOST_CLASSES:
        raise ValueError(f"There are {size} classes; a plot shows {MOST_CLASSES}.")
    counts = np.zeros((size, size), dtype=np.intp)
    np.add.at(counts, (codes[: len(y)], codes[len(y) :]), 1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    ax = axes(ax)
    image = ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    scale = ax.inset_axes((1.03, 0, 0.04, 1))
    ax.figure.colorbar(image, cax=scale, label="share of the true class")
    if size <= MOST_COUNTED:
        font = min(10, 300 / size / max(len(str(counts.max())), 3))
        for row, column in np.argwhere(counts).tolist():
            colour = "white" if shares[row, column] > 0.6 else INK
            count = str(counts[row, column])
            ax.text(column, row, count, ha="center", va="center", c=colour, size=font)
    named = np.arange(size)[:: -(-size // MOST_NAMED)]
    labels = [literal(label) for label in classes[named]]
    ax.set_yticks(named, labels, size="small")
    ax.set_xticks(named, labels, size="small")
    if len(labels) * max(map(len, labels)) > 36:
        ax.tick_params("x", rotation=90)
    ax.set(xlabel="predicted class", ylabel="true class")
    return ax
