"""What the thesis leaves open in SGD: the order of the objects, and the first weights.

An order is a function `order(y, losses, rng)`. It is called before each epoch, with
the objects' classes and current losses, and returns the row numbers to present.
A start is a function `start(shape, rng)`, which returns weights of that shape.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints, Targets
from mlbasics.core.checks import as_numbers

Order: TypeAlias = Callable[[Targets, Floats, Generator], Ints]
Start: TypeAlias = Callable[[tuple[int, ...], Generator], Floats]


def at_random(y: Targets, losses: Floats, rng: Generator) -> Ints:
    r"""Present every object once, in a fresh random order.

    $$ (i_1, \dots, i_\ell) \text{ is a random permutation of } (1, \dots, \ell)
    \tag{3.11a} $$

    Source: thesis §3.1 gives the rule in words.
    """
    return rng.permutation(len(y))


def classes_in_turn(y: Targets, losses: Floats, rng: Generator) -> Ints:
    r"""Present a random object of each class in turn; small classes come round again.

    $$ y_{i_t} = t \bmod |Y| \tag{3.11b} $$

    Source: thesis §3.1 gives the rule in words.
    """
    classes = rng.permutation(np.unique(y))
    turns = math.ceil(len(y) / len(classes))
    queues = [rng.permutation(np.flatnonzero(y == c)) for c in classes]
    return np.column_stack([np.resize(q, turns) for q in queues]).ravel()[: len(y)]


def by_loss(y: Targets, losses: Floats, rng: Generator) -> Ints:
    r"""Present an object the more often, the larger its loss.

    $$ \Pr(i_t = i) = \frac{\varepsilon_i}{\sum_j \varepsilon_j} \tag{3.11c} $$

    Source: thesis §3.1 gives the rule in words.
    """
    if not losses.any():
        return at_random(y, losses, rng)
    return rng.choice(len(y), size=len(y), p=losses / losses.sum())


ORDERS: dict[str, Order] = {
    "random": at_random,
    "classes": classes_in_turn,
    "loss": by_loss,
}


def check_order(order: ArrayLike, count: int) -> Ints:
    """Refuse an order of the user's own that holds anything but row numbers."""
    rows = np.asarray(order)
    whole = rows.ndim == 1 and rows.size and rows.dtype.kind in "iu"
    if not whole or rows.min() < 0 or rows.max() >= count:
        raise ValueError(f"order must return a list of row numbers, 0 to {count - 1}.")
    return rows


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
