"""Read what a candidate returned, and write values down for a learner."""

from typing import Any, TypeAlias

import numpy as np

from mlbasics.core.arrays import Floats

Answer: TypeAlias = tuple[Floats, ...]
"""What a call returned: one array, or the two of a pair."""


class MalformedError(ValueError):
    """What came back is not finite numbers of the right shape."""


def read_answer(value: Any, expected: Any) -> Answer:
    """Return `value` as arrays shaped like `expected`, which is a tuple for a pair."""
    if value is None:
        raise MalformedError("returned None; is the return statement missing?")
    if not isinstance(expected, tuple):
        return (_read_array(value, np.shape(expected), ""),)
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise MalformedError(f"returned {_brief(value)}, which is not a pair")
    return (
        _read_array(value[0], np.shape(expected[0]), " first in the pair"),
        _read_array(value[1], np.shape(expected[1]), " second in the pair"),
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


def show(value: Any, like: Any = None) -> str:
    """Write a value with 7 digits. An `Answer` is laid out `like` the expected one."""
    if like is not None and not isinstance(like, tuple):
        [value] = value
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = ", ".join(map(show, value))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return f"{value + 0.0:.7g}" if isinstance(value, float) else repr(value)
