"""Check the parameters that metric classifiers share, and the user's own functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints, Progress
from mlbasics.core.checks import as_numbers
from mlbasics.core.parameters import check_count


def check_k(k: Any, most: int, name: str = "k") -> int:
    """Return `k` if it is a whole number from 1 to `most`."""
    if check_count(name, k) > most:
        raise ValueError(
            f"{name}={k} is too large: the training sample allows at most {most}."
        )
    return int(k)


def largest_k(max_k: int | None, most: int) -> int:
    """Return the largest k to try, given the most that the sample allows."""
    return check_k(max(min(50, most), 1) if max_k is None else max_k, most, "max_k")


def check_widths(name: str, widths: ArrayLike) -> Floats:
    """Return a copy of `widths` if they are one or more positive numbers."""
    h = np.array(as_numbers(widths, name), ndmin=1)
    if h.ndim != 1 or not h.size or h.min() <= 0:
        raise ValueError(f"{name} must be one or more numbers above 0.")
    return h


def check_progress(progress: Any) -> Progress:
    """Return the function that `progress` stands for."""
    if not (progress is None or callable(progress)):
        raise ValueError(
            f"progress must be None or a function like tqdm: {progress!r}."
        )
    return progress or iter


def by_loo(name: str, value: object) -> bool:
    """Tell whether a parameter is left to leave-one-out."""
    if isinstance(value, str) and value != "loo":
        raise ValueError(f"{name} must be a number or 'loo', not {value!r}.")
    return isinstance(value, str)


def check_weights(name: str, values: Any, shape: tuple[int, ...]) -> Floats:
    """Return what a weight or a kernel gave, as non-negative numbers of this shape."""
    weights = np.asarray(values, dtype=np.float64)
    if weights.size and not (weights.min() >= 0 and weights.max() < np.inf):
        raise ValueError(
            f"{name} gave a negative, infinite or NaN value; it must be finite and at "
            "least 0 everywhere, also at distance 0."
        )
    try:
        return weights if weights.shape == shape else np.broadcast_to(weights, shape)
    except ValueError as error:
        raise ValueError(
            f"{name} gave the shape {weights.shape} where {shape} was expected."
        ) from error


def for_arrays(
    function: Callable[..., Any], signature: str | None, *trial: Floats | Ints
) -> Callable[..., Floats]:
    """Let a function written for one object or number take whole arrays.

    A function that already gives the same answers on the `trial` arrays is called on
    arrays directly, which is far faster than a loop.
    """
    looped = _Looped(function, signature)
    expected = looped(*trial)
    try:
        found = function(*trial)
        same = found.shape == expected.shape and np.allclose(found, expected, atol=0)
    except Exception:  # whatever it raises, it was not written for arrays
        same = False
    return function if same else looped


@dataclass(frozen=True)
class _Looped:
    function: Callable[..., Any]
    signature: str | None

    def __call__(self, *arrays: Floats | Ints) -> Floats:
        loop = np.vectorize(self.function, otypes=[float], signature=self.signature)
        return np.asarray(loop(*arrays))
