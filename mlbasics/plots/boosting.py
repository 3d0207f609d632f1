"""One round of boosting, and the risk over all rounds."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlbasics.boosting.booster import Booster
from mlbasics.boosting.composition import total_loss
from mlbasics.boosting.gradient_boosting import line_search
from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.checks import as_numbers, check_targets, class_numbers
from mlbasics.core.loss_classifier import classification_loss
from mlbasics.core.losses import Loss
from mlbasics.core.margin_losses import MarginLoss
from mlbasics.core.parameters import check_number
from mlbasics.plots.style import axes, learned, legend, line_style, mark_choice


def plot_line_search(
    f: ArrayLike,
    b: ArrayLike,
    y: ArrayLike,
    loss: str | MarginLoss | Loss = "logistic",
    *,
    bound: float = 8.0,
    ax: Axes | None = None,
) -> Axes:
    r"""Draw the loss along $f + \alpha b$, and ring the $\alpha$ that the search finds.

    Args:
        f: The scores so far: of shape (ℓ,), or (ℓ, classes) for more than two classes.
        b: The base algorithm's answers, of the same shape.
        y: The answers: ±1, class numbers from 0, or real numbers for regression.
        loss: A classifier's `loss`, or for regression an object such as `Huber(1)`.
        bound: The greatest α allowed.
        ax: Where to draw.
    """
    f, b = as_numbers(f, "f"), as_numbers(b, "b")
    if f.shape != b.shape or f.ndim not in (1, 2) or not f.size:
        raise ValueError(
            "f and b must both have the shape (ℓ,) or (ℓ, classes), not "
            f"{f.shape} and {b.shape}."
        )
    if f.shape[1:] in [(1,), (2,)]:
        raise ValueError("With two classes, f and b hold one score for each object.")
    of_scores = classification_loss(loss, 2 if f.ndim == 1 else f.shape[1])
    y = _targets(y, f, signs=of_scores is not loss)
    bound = check_number("bound", bound)
    best = line_search(of_scores, f, b, y, of_scores.gradient(f, y), bound)

    ax, alphas = axes(ax), np.linspace(0, min(bound, 2.5 * best or bound), 121)
    with np.errstate(over="ignore"):
        totals = [total_loss(of_scores, f + alpha * b, y) for alpha in alphas]
    ax.plot(alphas, totals, **line_style(0))
    label = rf"$\alpha$ = {best:.3g}" + (", the bound" if best == bound else "")
    mark_choice(ax, best, total_loss(of_scores, f + best * b, y), label)
    ax.set(xlabel=r"weight $\alpha$", ylabel="total loss")
    legend(ax)
    return ax


def plot_boosting(model: Booster, *, ax: Axes | None = None) -> Axes:
    """Draw the training risk after each round, and the validation risk if any."""
    training = learned(model, "train_risk_", "gradient boosting model")
    ax, rounds = axes(ax), np.arange(1, len(training) + 1)
    marker = "." if len(rounds) <= 30 else ""
    ax.plot(rounds, training, label="training", marker=marker, **line_style(0))
    if len(held := model.validation_risk_):
        ax.plot(rounds, held, label="validation", marker=marker, **line_style(1))
        best = held.argmin()
        mark_choice(ax, rounds[best], held[best], f"least, at round {rounds[best]}")
    ax.locator_params("x", integer=True, min_n_ticks=1)
    ax.set(xlabel="round", ylabel="mean loss")
    legend(ax)
    return ax


def _targets(y: ArrayLike, f: Floats, signs: bool) -> Targets:
    if f.ndim == 2:
        return class_numbers(y, np.arange(f.shape[1]), len(f))
    y = check_targets(y, len(f))
    if signs and not np.isin(y, [-1, 1]).all():
        raise ValueError(
            "A loss of the margin needs y = ±1; for regression, pass a loss such as "
            "SquaredError()."
        )
    return y
