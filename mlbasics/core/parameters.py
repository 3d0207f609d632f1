"""Check an estimator's parameters, and turn names into the parts they stand for."""

import math
from collections.abc import Callable, Collection, Mapping
from numbers import Integral, Real
from typing import Any, TypeVar, cast

import numpy as np

from mlbasics.core.arrays import Seed

Part = TypeVar("Part")


def check_count(name: str, value: Any, least: int = 1) -> int:
    """Return `value` if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(
            f"{name} must be a whole number of at least {least}, not {value!r}."
        )
    return int(value)


def check_number(
    name: str, value: Any, *, zero: bool = False, most: float = math.inf
) -> float:
    """Return `value` if it is finite and in (0, most], or is 0 where `zero` allows."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if math.isfinite(number) and (0 < number <= most or (zero and number == 0)):
            return number
    low = "at least 0" if zero else "above 0"
    high = f" and at most {most:g}" if most < math.inf else ""
    raise ValueError(f"{name} must be a finite number {low}{high}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[object]) -> None:
    """Refuse a `value` that is not one of `choices`."""
    if not (value is None or np.isscalar(value)) or value not in choices:
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")


def resolve(
    name: str,
    value: Any,
    named: Mapping[str, Part],
    own: str = "a function",
    fits: Callable[[Any], bool] = callable,
) -> Part:
    """Return the part that `value` names, or `value` itself if it is the user's own.

    Args:
        name: The parameter, for the error message.
        value: A key of `named`, or the user's own part.
        named: The built-in parts.
        own: What a part of the user's own must be, for the error message.
        fits: Tells whether a value is such a part.
    """
    if isinstance(value, str) and value in named:
        return named[value]
    if not isinstance(value, str) and fits(value):
        return cast(Part, value)
    if isinstance(value, type):
        raise ValueError(f"{name} must be an object, not a class: {value.__name__}().")
    raise ValueError(f"{name} must be one of {list(named)} or {own}, not {value!r}.")


def has_methods(*methods: str) -> Callable[[Any], bool]:
    """Return a test for `resolve`: is this an instance with all these methods?"""
    return lambda part: (
        not isinstance(part, type)
        and all(callable(getattr(part, method, None)) for method in methods)
    )


def generator(random_state: Seed) -> np.random.Generator:
    """Return the source of randomness that `random_state` stands for."""
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError) as error:
        raise ValueError(
            "random_state must be a whole number of at least 0, a numpy Generator or "
            f"None, not {random_state!r}."
        ) from error
