"""Everything that the formulas allow when distances or votes are equal."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, product
from math import dist

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle.loops import Matrix, Numbers, Vector


def tied_groups(X: Matrix, y: Numbers, u: Vector) -> list[tuple[float, Numbers]]:
    """Return each distance from `u`, nearest first, with the classes found at it."""
    # Twelve digits make equal distances equal, however the square root was rounded.
    pairs = sorted((float(f"{dist(x, u):.12e}"), c) for x, c in zip(X, y, strict=True))
    groups = groupby(pairs, key=lambda pair: pair[0])
    return [(distance, [c for _, c in group]) for distance, group in groups]


def possible_winners(groups: list[tuple[float, Numbers]], k: int) -> set[int]:
    """Return the classes that get the most votes for some choice of the k nearest."""
    sure: Counter[int] = Counter()
    for _, group in groups:
        if sure.total() + len(group) >= k:
            break
        sure.update(group)
    tied, places = Counter(group), k - sure.total()
    winners = set()
    for c in sure + tied:
        # The class takes all the places it can; the rest must not put a rival ahead.
        taken = min(tied[c], places)
        votes = sure[c] + taken
        room = sum(min(tied[rival], votes - sure[rival]) for rival in tied.keys() - {c})
        if votes >= max(sure.values(), default=0) and taken + room >= places:
            winners.add(c)
    return winners


def class_sets(count: int) -> Floats:
    """Return a row of zeros and ones for each non-empty set of classes."""
    return np.array(list(product([0.0, 1.0], repeat=count))[1:])


def score_bounds(
    groups: list[tuple[float, Numbers]],
    sets: Floats,
    low: Sequence[float],
    high: Sequence[float],
) -> tuple[Floats, Floats]:
    """Return the least and the greatest total Γ that each set of classes can have.

    `low` and `high` bound the weight of each rank. Among tied objects, the set's own
    get the lightest weights or the heaviest. A Γ within all these bounds is the result
    of some order of the tied objects, or an average of such results.
    """
    least, most, rank = np.zeros(len(sets)), np.zeros(len(sets)), 0
    for _, group in groups:
        ranks = slice(rank, rank := rank + len(group))
        own = sets[:, group].sum(axis=1).astype(int)
        least += np.cumsum([0, *sorted(low[ranks])])[own]
        most += np.cumsum([0, *sorted(high[ranks], reverse=True)])[own]
    return least, most


def fits_some_scale(values: Floats, least: Floats, most: Floats) -> bool:
    """Tell whether c·least ≤ values ≤ c·most for one c > 0. `most` is positive."""
    lowest = np.max(values / most)
    lowest = np.max(values[least < 0] / least[least < 0], initial=lowest)
    highest = np.min(values[least > 0] / least[least > 0], initial=np.inf)
    return bool(lowest <= highest and highest > 0)
