"""What a metric classifier is made of: k or h, kernels, margins and prototypes."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Bools
from mlbasics.core.checks import check_answers
from mlbasics.metric.kernels import KERNELS, Kernel, resolve_kernel
from mlbasics.metric.loo import Curve
from mlbasics.metric.prototypes import OBJECT_TYPES, Prototypes, object_types
from mlbasics.plots.plane import Plane
from mlbasics.plots.style import (
    INK,
    axes,
    by_name,
    legend,
    line_style,
    mark_choice,
)

# From noise to prototypes: red to blue, and in grey dark to light to dark.
TYPE_COLOURS = ["#a63d00", "#e69f00", "#dddddd", "#8ccbf0", "#0072b2"]
TYPE_HATCHES = ["xxx", "///", "", "..", ""]


def plot_loo(curve: Curve, *, ax: Axes | None = None) -> Axes:
    """Draw the leave-one-out errors for each k or h, and ring the best.

    Args:
        curve: The result of `loo_k` or `loo_h`, or a model's `loo_`. If some windows
            were empty, a second line counts those as errors too.
        ax: Where to draw.
    """
    if not isinstance(curve, Curve):
        raise ValueError(
            "plot_loo takes a leave-one-out curve: the result of loo_k or loo_h, or "
            'the loo_ of a model fitted with k="loo" or h="loo".'
        )
    order = np.argsort(curve.values)
    ax, name, values = axes(ax), curve.parameter, curve.values[order]
    marker = "." if len(values) <= 60 else ""
    ax.plot(values, curve.errors[order], label="errors", marker=marker, **line_style(0))
    if (curve.strict_errors != curve.errors).any():
        strict = curve.strict_errors[order]
        ax.plot(values, strict, label="with empty windows as errors", **line_style(1))
        # This line can climb to ℓ, which would flatten the one that decides.
        top = 1.05 * min(strict.max(), max(3 * curve.errors.max(), 2 * strict.min(), 5))
        ax.set_ylim(-0.03 * top, top)
    mark_choice(
        ax, curve.best, curve.errors.min(), f"best: ${name}$ = {curve.best:.4g}"
    )
    # Widths that grow by a factor, not by a step, are evenly spaced on a log scale.
    if len(values) > 2 and values[-1] - values[-2] > 5 * (values[1] - values[0]):
        ax.set_xscale("log")
        steps = (1, 2, 5) if values[-1] < 1000 * values[0] else (1,)
        ax.xaxis.set_major_locator(LogLocator(subs=steps))
        ax.xaxis.set_minor_formatter(NullFormatter())
        ax.xaxis.set_major_formatter("{x:g}")
    else:
        ax.locator_params("x", integer=name == "k", min_n_ticks=1)
    ax.locator_params("y", integer=True, min_n_ticks=1)
    ax.set(xlabel=f"${name}$", ylabel=f"leave-one-out errors of {curve.size}")
    legend(ax)
    return ax


def plot_kernels(
    kernels: Iterable[str | Kernel] | Mapping[str, Kernel] = KERNELS,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw kernels as functions of $z$, the distance in units of the window's width.

    Args:
        kernels: Names or functions of your own, or a dictionary of them by label.
        ax: Where to draw.
    """
    curves = [(label, resolve_kernel(kernel)) for label, kernel in by_name(kernels)]
    ax, z = axes(ax), np.linspace(-3, 3, 1201)
    for place, (label, kernel) in enumerate(curves):
        ax.plot(z, kernel(np.abs(z)), label=label, **line_style(place))
    ax.set(xlabel=r"$z = \rho / h$", ylabel="$K(z)$", xlim=(-3, 3))
    legend(ax)
    return ax


def plot_margins(
    M: ArrayLike, types: ArrayLike | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the margins in rising order, coloured by the type of object.

    Args:
        M: Each object's margin, such as a model's `loo_margins()`.
        types: Each object's type; by default `object_types(M)`.
        ax: Where to draw.
    """
    by_default = object_types(M)  # also refuses what are no margins
    M = np.asarray(M, dtype=float)
    types = by_default if types is None else check_answers(types, len(M))
    if not np.isfinite(M).any():
        raise ValueError("M holds no finite margin.")
    if unknown := set(types.tolist()) - set(OBJECT_TYPES):
        raise ValueError(f"types must be among {OBJECT_TYPES}, not {min(unknown)!r}.")
    # An infinite margin is drawn as high as the largest finite one.
    reach, order = np.abs(M[np.isfinite(M)]).max(), np.argsort(M, kind="stable")
    heights, types = M[order].clip(-reach, reach).repeat(2), types[order].repeat(2)
    ax, edges = axes(ax), np.arange(len(M) + 1).repeat(2)[1:-1]
    for name, colour, hatch in zip(
        OBJECT_TYPES, TYPE_COLOURS, TYPE_HATCHES, strict=True
    ):
        if count := np.count_nonzero(types == name) // 2:
            ax.fill_between(
                edges,
                heights,
                where=types == name,
                label=f"{name} ({count})",
                facecolor=colour,
                hatch=hatch,
                edgecolor=INK,
                linewidth=0.5,
            )
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.locator_params("x", integer=True)
    ax.set(xlabel="objects in order of margin", ylabel="margin $M$", xlim=(0, len(M)))
    ax.legend(loc="best", fontsize="small", reverse=True)
    return ax


def plot_prototypes(
    X: ArrayLike,
    y: ArrayLike,
    prototypes: Prototypes | ArrayLike,
    *,
    features: Sequence[int | str] = (0, 1),
    feature_names: Iterable[object] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the prototypes large over the faded sample, and cross out the noise.

    Args:
        X: The objects.
        y: Their classes.
        prototypes: The result of `stolp`, or just the rows of the prototypes.
        features: The two columns to draw, by name or counted from 0.
        feature_names: A name for each column; by default a data frame's own.
        ax: Where to draw.
    """
    plane = Plane.of(X, y, features, feature_names)
    dropped: ArrayLike = []
    if isinstance(prototypes, Prototypes):
        dropped, prototypes = prototypes.noise, prototypes.prototypes
    chosen, noise = _mask(prototypes, len(plane.X)), _mask(dropped, len(plane.X))
    ax = axes(ax)
    plane.scatter(ax, ~chosen, named=False, alpha=0.4)
    plane.scatter(ax, chosen, s=80, edgecolors=INK, linewidths=1.2, zorder=4)
    if noise.any():
        ax.plot(*plane.points[noise].T, "x", color=INK, label="noise", ms=5, zorder=3)
    legend(ax)
    return ax


def _mask(rows: ArrayLike, count: int) -> Bools:
    rows = np.asarray(rows)
    if rows.dtype == bool and rows.shape == (count,):
        return rows
    if rows.dtype == bool or not np.isin(rows, np.arange(count)).all():
        raise ValueError(f"prototypes must list row numbers from 0 to {count - 1}.")
    return np.isin(np.arange(count), rows)
