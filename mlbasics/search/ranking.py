"""Turn a list of measured pairs into a table with one column per rank."""

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.search.plain import Pairs


def nearest_first(pairs: Pairs) -> Pairs:
    r"""Put each query's neighbours in the order of their distances.

    $$ \rho(u, x_u^{(1)}) \le \rho(u, x_u^{(2)}) \le \dots \le \rho(u, x_u^{(\ell)})
    \tag{2.1f} $$

    Source: thesis §2.
    """
    block, query, point, distances = pairs
    order = sort_pairs(query, distances)
    return Pairs(block, query[order], point[order], distances[order])


def sort_pairs(query: Ints, distances: Floats) -> Ints:
    """Return the order of the pairs by query, and within a query by distance.

    This is `np.lexsort`, several times faster: the query, the leading bits of the
    distance and the pair's own number are packed into one integer and sorted.
    """
    low, high = len(query).bit_length(), int(query.max()).bit_length()
    keys = np.abs(distances).view(np.int64) >> (high + low) << low
    keys |= query << (63 - high)
    keys |= np.arange(len(keys))
    keys.sort()
    order = keys & (1 << low) - 1
    keys >>= low
    close = np.flatnonzero(keys[1:] == keys[:-1])
    if (distances[order[close]] > distances[order[close + 1]]).any():
        # The dropped bits matter here. Complex numbers sort by their real part first.
        order = order[np.argsort((query + 1j * distances)[order], kind="stable")]
    return order


def up_to_kth(query: Ints, distances: Floats, counts: Ints, k: int) -> Ints:
    """Return the sorted pairs that are no farther than their query's k-th object."""
    ends, starts = np.cumsum(counts), _starts(query)
    kth = np.searchsorted(ends, ends[starts] - counts[starts] + k)
    return np.flatnonzero(distances <= distances.take(kth).take(query))


def sort_ties(query: Ints, distances: Floats, key: Ints) -> Ints | slice:
    """Return the order that sorts each run of equal distances by `key`."""
    tied = (distances[1:] == distances[:-1]) & (query[1:] == query[:-1])
    if not (tied & (key[1:] < key[:-1])).any():
        return slice(None)
    run = np.concatenate([[0], np.cumsum(~tied)])
    return np.argsort(run * (key.max() + 1) + key, kind="stable")


def deal(query: Ints, counts: Ints, k: int) -> Ints:
    """Return how many of its query's k ranks each sorted pair fills."""
    before = np.cumsum(counts) - counts
    room = (before[_starts(query)] + k).take(query) - before
    taken: Ints = np.minimum(np.maximum(room, 0), counts)
    return taken


def _starts(query: Ints) -> Ints:
    return np.searchsorted(query, np.arange(query[-1] + 1))
