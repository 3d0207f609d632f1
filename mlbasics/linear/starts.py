"""Where the descent starts: a function of the weights' shape and a generator."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats
from mlbasics.core.checks import as_numbers

Start: TypeAlias = Callable[[tuple[int, ...], Generator], Floats]


def zeros(shape: tuple[int, ...], rng: Generator) -> Floats:
    r"""Start with no opinion: every margin is 0.

    $$ w_j := 0 \tag{3.12a} $$

    Source: thesis §3.1.
    """
    return np.zeros(shape)


def small_uniform(shape: tuple[int, ...], rng: Generator) -> Floats:
    r"""Start at random, near enough to 0 that scaled features give small margins.

    $$ w_j := \operatorname{random}\Bigl(-\frac{1}{n}, \frac{1}{n}\Bigr) \tag{3.12b} $$

    Source: thesis §3.1.
    """
    n = shape[0] - 1
    return rng.uniform(-1 / n, 1 / n, shape)


STARTS: dict[str, Start] = {"zeros": zeros, "uniform": small_uniform}


def check_start(weights: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """Refuse a start of the user's own that is not finite weights of this shape."""
    w = as_numbers(weights, "init(shape, rng)")
    if w.shape != shape:
        raise ValueError(f"init must return weights of shape {shape}, not {w.shape}.")
    return w
