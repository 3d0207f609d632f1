"""The order in which training meets the objects.

An order is a function `order(y, losses, rng)`. It is called before each epoch, with
the objects' classes and current losses, and returns the row numbers to present.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints, Targets

Order: TypeAlias = Callable[[Targets, Floats, Generator], Ints]


def at_random(y: Targets, losses: Floats, rng: Generator) -> Ints:
    r"""Present every object once, in a fresh random order.

    $$ (i_1, \dots, i_\ell) \text{ is a random permutation of } (1, \dots, \ell)
    \tag{3.11a} $$

    Source: thesis §3.1.
    """
    return rng.permutation(len(y))


def classes_in_turn(y: Targets, losses: Floats, rng: Generator) -> Ints:
    r"""Present a random object of each class in turn; small classes come round again.

    $$ y_{i_t} = t \bmod |Y| \tag{3.11b} $$

    Source: thesis §3.1.
    """
    classes = rng.permutation(np.unique(y))
    turns = -(-len(y) // len(classes))
    queues = [rng.permutation(np.flatnonzero(y == c)) for c in classes]
    return np.column_stack([np.resize(q, turns) for q in queues]).ravel()[: len(y)]


def by_loss(y: Targets, losses: Floats, rng: Generator) -> Ints:
    r"""Present an object the more often, the larger its loss.

    $$ \Pr(i_t = i) = \frac{\varepsilon_i}{\sum_j \varepsilon_j} \tag{3.11c} $$

    Source: thesis §3.1.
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
