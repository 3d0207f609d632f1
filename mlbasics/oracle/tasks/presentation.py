"""The chance in SGD: orders of presentation, and shaking."""

from collections.abc import Iterator
from itertools import combinations
from random import Random

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle import samples
from mlbasics.oracle.answers import show
from mlbasics.oracle.loops import chance
from mlbasics.oracle.task import Arguments, Objection, Values
from mlbasics.oracle.tasks.chance import chance_task, first_seed, stray_mean


def _not_rows(draws: Floats) -> Iterator[Objection]:
    size = draws.shape[1]
    for order in draws[~np.isin(draws, range(size)).all(axis=1)]:
        yield Objection(f"row numbers from 0 to {size - 1}", show(order))


def _wrong_share(
    presented: Floats, row: int, share: float, mistake: str = ""
) -> Iterator[Objection]:
    deviation = np.sqrt(share * (1 - share))
    what = f"[the presented row is {row}]"
    return stray_mean(what, 1.0 * (presented == row), share, deviation, mistake)


def _out_of_turn(
    arguments: Arguments, draws: Floats, tolerance: float
) -> Iterator[Objection]:
    yield from _not_rows(draws)
    y = np.array(arguments["y"])
    turns, count = y[draws.astype(int)], y.max() + 1
    for turn in turns.tolist():
        if len(set(turn[:count])) < count or turn[count:] != turn[:-count]:
            yield Objection("the classes in turn", f"objects of the classes {turn}")
    for row, c in enumerate(y):
        yield from _wrong_share(draws[turns == c], row, 1 / np.sum(y == c))


@chance_task(chance.classes_in_turn_order, objections=_out_of_turn)
def classes_in_turn_order(rng: Random, number: int) -> Values:
    """Draw an order in which the classes take turns.

    step t presents a random object of class t mod C
    In the book: 3.11b, page linear/presentation.
    y (ℓ,): the classes 0..C−1, all present
    Returns ℓ row numbers, from 0, which may repeat.
    Also right: the classes in any repeating order; draws with or without replacement.
    """
    count = 2 + number
    y = samples.classes(rng, 4 * count + number, count, 2)
    return y, first_seed(rng, number)


def _out_of_proportion(
    arguments: Arguments, draws: Floats, tolerance: float
) -> Iterator[Objection]:
    yield from _not_rows(draws)
    losses, presented = np.array(arguments["losses"]), draws.ravel()
    of_least = np.sum(presented == losses.argmin())
    inverse = of_least > 2 * np.sum(presented == losses.argmax())
    mistake = "small losses come up more often, as the thesis is misprinted"
    for row, share in enumerate(losses / losses.sum()):
        yield from _wrong_share(presented, row, share, mistake if inverse else "")


@chance_task(chance.loss_weighted_order, objections=_out_of_proportion)
def loss_weighted_order(rng: Random, number: int) -> Values:
    """Draw an order in which objects come up in proportion to their losses.

    each step presents object i with the probability ε_i / Σ_j ε_j
    In the book: 3.11c, page linear/presentation.
    losses (ℓ,): the losses ε, not all 0
    Returns ℓ row numbers, from 0, which may repeat.
    """
    losses = [1.0, 6.0, *(rng.randint(4, 20) / 4 for _ in range(1 + 2 * number))]
    losses += [0.0] * (number == 2)
    rng.shuffle(losses)
    return [loss / 8**number for loss in losses], first_seed(rng, number)


def _not_uniform(
    arguments: Arguments, draws: Floats, tolerance: float
) -> Iterator[Objection]:
    w, radius, _ = arguments.values()
    reach = radius * np.abs(w).max()
    xi = (draws - w) / reach
    for shaken in draws[np.abs(xi).max(axis=1) > 1 + 10 * tolerance]:
        yield Objection(f"every weight within {reach:g} of its start", show(shaken))
    for j in range(len(w)):
        yield from stray_mean(f"ξ_{j}", xi[:, j], 0, np.sqrt(1 / 3))
    yield from stray_mean("ξ²", xi.ravel() ** 2, 1 / 3, np.sqrt(4 / 45))
    for j, k in combinations(range(len(w)), 2):
        mistake = "the weights share one random number" * np.allclose(*xi.T[[j, k]])
        yield from stray_mean(f"ξ_{j} ξ_{k}", xi[:, j] * xi[:, k], 0, 1 / 3, mistake)


@chance_task(chance.shaken_weights, objections=_not_uniform)
def shaken_weights(rng: Random, number: int) -> Values:
    """Move the weights at random, to leave a local minimum.

    w_j := w_j + radius · max_k |w_k| · ξ_j, each ξ_j uniform in (−1, 1)
    In the book: 3.13a, page linear/shaking.
    w (n,): the weights, not all 0
    radius: the reach, as a share of the largest weight
    Returns the new weights, of shape (n,).
    """
    w = [*samples.vector(rng, 1 + number, 1), (-1) ** number * 4.0]
    return w, [0.5, 2.0, 1.5][number], first_seed(rng, number)
