"""The pictures of a comparison: each choice with its evidence, and the mistakes."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlbasics.data.labels import NO_LABEL
from mlbasics.plots import plot_confusion, plot_importances, plot_loo, plot_risk_history
from mlbasics.plots.style import axes, legend, line_style, mark_choice
from mlbasics.studies.comparison.report import FAMILIES
from mlbasics.studies.comparison.results import Comparison
from mlbasics.studies.comparison.scoring import standard_error
from mlbasics.studies.comparison.selection import Selection
from mlbasics.studies.comparison.tuning import Tuning


def plot_selection(selection: Selection, *, ax: Axes | None = None) -> Axes:
    """Draw kNN's least leave-one-out error against the number of columns kept."""
    ax = axes(ax)
    for place, (ranking, rates) in enumerate(selection.error_rates.items()):
        label = f"ranked by {ranking}"
        ax.plot(
            [*rates], [*rates.values()], marker=".", label=label, **line_style(place)
        )
    most, with_all = max(next(iter(selection.error_rates.values())).items())
    noise = standard_error(with_all, selection.rows)
    label = "not clearly better than all"
    ax.axhspan(with_all - noise, with_all, color="0.6", alpha=0.25, lw=0, label=label)
    ax.axvline(len(selection.columns), color="0.6", linewidth=1, label="chosen")
    ticks = [m for m in (1, 2, 3, 5, 10, 20, 50, 100, 1000) if m <= most]
    ax.set(xscale="log", xlabel="columns kept", ylabel="leave-one-out error rate")
    ax.set_xticks(ticks, map(str, ticks))
    ax.set_xticks([], minor=True)
    legend(ax)
    return ax


def plot_tuning(tuning: Tuning, *, ax: Axes | None = None) -> Axes:
    """Draw boosting's validation risk after each tree, for each step that was tried."""
    ax = axes(ax)
    for place, (step, risks) in enumerate(tuning.risks.items()):
        trees = np.arange(1, len(risks) + 1)
        ax.plot(trees, risks, label=f"step {step}", **line_style(place))
    risk = tuning.risks[tuning.step][: tuning.trees][-1]
    mark_choice(ax, tuning.trees, risk, f"{tuning.trees} trees, step {tuning.step}")
    ax.set(xlabel="trees", ylabel="validation loss, bits")
    legend(ax)
    return ax


def draw_all(result: Comparison) -> Iterator[tuple[str, Axes]]:
    """Draw each picture that fits the study on a figure of its own, and name it."""

    def new(title: str) -> Axes:
        return Figure(figsize=(6.4, 4.6), layout="constrained").add_subplot(title=title)

    knn, linear, boosting = result.outcomes.values()
    if selection := knn.plan.evidence:
        yield "knn-columns", plot_selection(selection, ax=new("kNN: which columns?"))
        yield "knn-k", plot_loo(selection.loo, ax=new("kNN: how many neighbours?"))
    yield "linear-risk", plot_risk_history(linear.model, ax=new("SGD: the descent"))
    if (tuning := boosting.plan.evidence) and tuning.risks:
        yield "boosting-trees", plot_tuning(tuning, ax=new("Boosting: trees and step"))

    problem = result.problem
    # A split on a rotated feature belongs to no column, so ask the plain trials.
    rotated = tuning and tuning.rotation
    splits = tuning.importances if rotated else boosting.model.feature_importances_
    shares = np.bincount(result.features.owner, splits)
    names = [column.name for column in problem.train.columns]
    ax = new("Boosting: each column's share of the splits")
    yield "importances", plot_importances(shares, names, ax=ax)

    # Unlike their text, the numbers of the classes sort as 2 before 10.
    labels = np.array(
        result.classes if problem.labels == problem.classes else problem.labels
    )
    known = problem.scored.y != NO_LABEL
    truth = labels[problem.scored.y[known]]
    for name, outcome in result.outcomes.items():
        ax = new(f"{FAMILIES[name]}: {result.accuracy[name]:.1%} correct")
        predicted = labels[outcome.scored[known]]
        yield f"confusion-{name}", plot_confusion(truth, predicted, ax=ax)
