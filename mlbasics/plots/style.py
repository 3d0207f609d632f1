"""What all plots share. Colour never stands alone: a marker or a dash repeats it."""

from collections.abc import Iterable, Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#222222", "#56b4e9", "#d55e00"]
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""

# The lengths share no factor with 7, so the pairs take long to repeat.
MARKERS = "o^sDvPX<>*"
DASHES = ["-", "--", "-.", ":", (0, (8, 2)), (0, (4, 1.5, 1, 1.5, 1, 1.5))]

INK, GUIDE = "#222222", "#888888"
LONGEST_NAME = 32
LEGEND_INSIDE, LEGEND_ROWS, LEGEND_MOST = 6, 15, 30


def axes(ax: Axes | None) -> Axes:
    """Return `ax`, or the axes of a new pyplot figure."""
    if ax is None:
        # Imported late, so that callers who bring axes never start a window system.
        import matplotlib.pyplot as plt

        return plt.subplots(layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise ValueError(f"ax must be one matplotlib Axes, not {type(ax).__name__}.")
    return ax


def point_style(place: int) -> dict[str, Any]:
    """Return the colour and the marker of the class at this place."""
    colour, marker = COLOURS[place % len(COLOURS)], MARKERS[place % len(MARKERS)]
    return {"color": colour, "marker": marker}


def line_style(place: int) -> dict[str, Any]:
    """Return the colour and the dashes of the curve at this place."""
    colour, dashes = COLOURS[place % len(COLOURS)], DASHES[place % len(DASHES)]
    return {"color": colour, "linestyle": dashes}


def literal(name: object) -> str:
    """Return a user's name for something as one short line that is drawn as it is."""
    text = "".join(sign if sign.isprintable() else " " for sign in str(name))
    if len(text) > LONGEST_NAME:
        half = LONGEST_NAME // 2
        text = f"{text[:half]}…{text[1 - half :]}"
    # matplotlib reads $…$ as maths, and leaves "" and "_name" out of a legend.
    shield = "\N{ZERO WIDTH SPACE}" if text[:1] in ("", "_") else ""
    return shield + text.replace("$", r"\$")


def check_names(name: str, names: Iterable[object], count: int) -> list[str]:
    """Return `count` names, ready to draw."""
    drawn = [literal(one) for one in names]
    if len(drawn) != count:
        raise ValueError(f"{name} must hold {count} names, not {len(drawn)}.")
    return drawn


def feature_labels(name: str, names: Iterable[object] | None, count: int) -> list[str]:
    """Return the features' names, ready to draw; by default x₁, x₂ and so on."""
    if names is None:
        return [f"$x_{{{j + 1}}}$" for j in range(count)]
    return check_names(name, names, count)


def legend(ax: Axes) -> None:
    """Name what is drawn: inside the axes if the list is short, else beside them."""
    handles, labels = ax.get_legend_handles_labels()
    place: dict[str, Any] = {"loc": "best"}
    if len(labels) > LEGEND_INSIDE:
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    key = ax.legend(
        handles[:LEGEND_MOST],
        labels[:LEGEND_MOST],
        title=f"{LEGEND_MOST} of {len(labels)}" if len(labels) > LEGEND_MOST else None,
        ncols=1 + (len(labels) > LEGEND_ROWS),
        fontsize="small",
        **place,
    )
    # A large sample has small points, whose shapes the legend must still show.
    for handle in key.legend_handles:
        if isinstance(handle, PathCollection):
            handle.set(sizes=[40], alpha=1)


def learned(model: object, attribute: str, kind: str) -> Any:
    """Return something that a fitted `model` of the right kind has learned."""
    if not hasattr(model, attribute):
        raise ValueError(
            f"This plot needs a fitted {kind}, but this {type(model).__name__} has no "
            f"{attribute}."
        )
    return getattr(model, attribute)


def mark_choice(ax: Axes, x: float, y: float, label: str) -> None:
    """Ring the point of a curve that was chosen."""
    ax.plot(x, y, "o", ms=10, mfc="none", mec=INK, mew=1.5, label=label, zorder=4)


def by_name(parts: object) -> list[tuple[str, Any]]:
    """Label a part, or each in a list or a dictionary, by its key or its own name."""
    if isinstance(parts, Mapping):
        return [(literal(name), part) for name, part in parts.items()]
    if isinstance(parts, str) or not isinstance(parts, Iterable):
        parts = [parts]
    named = [
        (part if isinstance(part, str) else getattr(part, "__name__", None), part)
        for part in parts
    ]
    return [(literal(name or type(part).__name__), part) for name, part in named]
