"""Check the derivative of a loss of your own against its values."""

from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.checks import as_numbers
from mlbasics.core.loss_classifier import classification_loss
from mlbasics.core.losses import Loss
from mlbasics.core.margin_losses import MarginLoss
from mlbasics.core.own_losses import try_loss

KNOWN_SLIPS = {
    -1.0: "the sign is wrong",
    np.log(2): "a factor 1/ln 2 is missing: the loss is in base 2",
    1 / np.log(2): "a factor 1/ln 2 is too many: the loss is in base e",
    0.5: "a factor 2 is missing",
    2.0: "a factor 2 is too many",
}
"""What it means when the returned derivative is the right one times a constant."""


def numerical_gradient(loss: Loss, f: Floats, y: Targets, step: float) -> Floats:
    r"""Estimate the derivative by each score from two values of the loss.

    $$ L'(f) \approx \frac{L(f + \delta) - L(f - \delta)}{2 \delta} \tag{3.5g} $$

    Source: not in the thesis.
    """
    shifts = step * (np.eye(f.shape[1]) if f.ndim == 2 else np.ones(1))
    rises = [loss.value(f + d, y) - loss.value(f - d, y) for d in shifts]
    return np.column_stack(rises).reshape(f.shape) / (2 * step)


def check_gradient(
    loss: str | MarginLoss | Loss,
    f: ArrayLike | None = None,
    y: ArrayLike | None = None,
    tolerance: float = 1e-5,
) -> float:
    """Compare a loss's derivative with finite differences of its values.

    A `curvature`, if it has one, is compared with differences of the derivative.

    Args:
        loss: An object with `value(M)` and `derivative(M)`, or with `value(f, y)` and
            `gradient(f, y)`.
        f: The scores at which to compare; by default 200 points between −6 and 6.
            Keep them off the loss's kinks.
        y: The answers; by default +1 and −1 in turn. For scores of shape
            (ℓ, classes), class numbers, by default each in turn.
        tolerance: The largest error allowed, relative to the derivative's size.

    Returns:
        The largest relative error found.

    Raises:
        AssertionError: If the two differ. It names the worst point and, where the
            difference is a known slip, the slip.
    """
    f, y = _points(f, y)
    checked = classification_loss(loss, f.shape[1] if f.ndim == 2 else 2)
    of_margin = checked is not loss
    if of_margin and f.shape[1:] in [(1,), (2,)]:
        raise ValueError("With two classes, f holds one score for each object.")

    try_loss(checked, f, y)
    slope = numerical_gradient(checked, f, y, step=1e-6)
    error = _compare(
        "derivative", checked.gradient(f, y), slope, f, y, tolerance, of_margin
    )
    if hasattr(getattr(checked, "loss", checked), "curvature") and f.ndim == 1:
        second = (checked.gradient(f + 1e-6, y) - checked.gradient(f - 1e-6, y)) / 2e-6
        returned = cast(Any, checked).curvature(f, y)
        error = max(
            error, _compare("curvature", returned, second, f, y, tolerance, of_margin)
        )
    return error


def _compare(
    name: str,
    returned: Floats,
    expected: Floats,
    f: Floats,
    y: Targets,
    tolerance: float,
    of_margin: bool,
) -> float:
    """Return the largest relative error, or raise one that says where it is."""
    returned = np.broadcast_to(returned, f.shape)
    size = np.abs(expected) + np.median(np.abs(expected)) + 1e-4
    errors = np.nan_to_num(np.abs(returned - expected) / size, nan=np.inf)
    worst = np.unravel_index(errors.argmax(), f.shape)
    if errors[worst] <= tolerance:
        return float(errors[worst])

    slips = [
        f" Everywhere {slip}."
        for factor, slip in KNOWN_SLIPS.items()
        if np.all(np.abs(returned / factor - expected) <= tolerance * size)
    ]
    place, sign = f"f = {f[worst]:.4g}, y = {y[worst[0]]:g}", 1.0
    if of_margin and f.ndim == 1:  # speak of L′(M), as the user wrote it
        place = f"M = {y[worst] * f[worst]:.4g}"
        sign = float(y[worst]) if name == "derivative" else 1.0
    raise AssertionError(
        f"At {place} the {name} is given as {sign * returned[worst]:.6g}, but finite "
        f"differences give {sign * expected[worst]:.6g}.{''.join(slips)}"
    )


def _points(f: ArrayLike | None, y: ArrayLike | None) -> tuple[Floats, Targets]:
    """Return the scores and the answers at which to compare, given or by default."""
    if f is None:
        f = np.random.default_rng(0).uniform(-6, 6, 200)
    f = np.atleast_1d(as_numbers(f, "f"))
    if y is None:
        turns = np.arange(len(f))
        y = turns % f.shape[1] if f.ndim == 2 else (-1.0) ** turns
    return f, np.asarray(y)
