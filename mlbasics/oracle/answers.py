"""Read what a candidate returned, and write values down for a learner."""

from typing import Any, TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats

Answer: TypeAlias = tuple[Floats, ...]
"""What a call returned: one array, or one for each of several results."""


class MalformedError(ValueError):
    """What came back is not finite numbers of the right shape."""


def read_answer(value: Any, expected: Any) -> Answer:
    """Return `value` as arrays shaped like `expected`, which may be a tuple."""
    if value is None:
        raise MalformedError("returned None; is the return statement missing?")
    if not isinstance(expected, tuple):
        return (_read_array(value, np.shape(expected), ""),)
    listed = isinstance(value, list | tuple) and len(value) == len(expected)
    # One flat array is no pair of arrays, even if it has two numbers.
    flat = listed and not any(isinstance(v, list | tuple | np.ndarray) for v in value)
    if not listed or (flat and any(map(np.shape, expected))):
        due = "a pair" if len(expected) == 2 else f"{len(expected)} results"
        shapes = ", ".join(str(np.shape(result) or "a number") for result in expected)
        raise MalformedError(f"returned {_brief(value)}, which is not {due}: {shapes}")
    return tuple(
        _read_array(result, np.shape(expected[i]), f" as result {i + 1}")
        for i, result in enumerate(value)
    )


def _read_array(value: Any, shape: tuple[int, ...], place: str) -> Floats:
    try:
        array = np.array(value)
    except ValueError:
        raise MalformedError(f"returned rows of different lengths{place}") from None
    if array.dtype.kind not in "biuf":
        raise MalformedError(f"returned {_brief(value)}{place}, which is not numbers")
    if array.size == 1 and not shape:  # as from scipy.optimize.minimize
        array = array.reshape(())
    if array.shape != shape:
        got, due = (f"shape {s}" if s else "one number" for s in (array.shape, shape))
        raise MalformedError(f"returned {got}{place}, expected {due}")
    if not np.isfinite(array).all():
        what = "NaN" if np.isnan(array).any() else "infinity"
        raise MalformedError(f"returned {what}{place}: {_brief(value)}")
    return array.astype(np.float64)


def _brief(value: Any) -> str:
    text = show(value)
    return text if len(text) <= 120 else f"{text[:120]} ..."


def show(value: Any) -> str:
    """Write a value with 7 digits."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = ", ".join(map(show, value))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return f"{value + 0.0:.7g}" if isinstance(value, float) else repr(value)
