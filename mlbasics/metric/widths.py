"""Take the widths of windows and potentials from the data."""

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats
from mlbasics.core.checks import as_numbers
from mlbasics.metric.kernels import Kernel
from mlbasics.search.index import Index
from mlbasics.search.neighbours import Queries

NARROWEST = float(np.finfo(np.float64).tiny)


def neighbour_distances(index: Index, X: Floats, k: int) -> Floats:
    """Return the distances from training objects to k other places in the sample.

    Equal objects are one place, or repeats would make every distance 0.
    """
    found = index.places().nearest(Queries(X), k + 1, lambda near: near.distances)
    return found[:, 1:] if found.shape[1] > 1 else found


def check_widths(name: str, widths: ArrayLike) -> Floats:
    """Return a copy of `widths` if they are one or more positive numbers."""
    h = np.array(as_numbers(widths, name), ndmin=1)
    if h.ndim != 1 or not h.size or h.min() <= 0:
        raise ValueError(f"{name} must be one or more numbers above 0.")
    return h


def potential_widths(h: str | ArrayLike, index: Index, X: Floats, K: Kernel) -> Floats:
    """Return a width for each of the training objects `X`."""
    if isinstance(h, str):
        if h != "auto":
            raise ValueError(f"h must be a number, one per object, or 'auto': {h!r}.")
        # A potential covers ten neighbours, but must tell the object from the first.
        distances = neighbour_distances(index, X, 10)
        widths = np.minimum(distances[:, -1], 4 * distances[:, 0])
        return np.maximum(widths if K.finite else widths / 2, NARROWEST)
    widths = check_widths("h", h)
    if np.ndim(h) and len(widths) != len(X):
        raise ValueError(f"h has {len(widths)} widths for {len(X)} objects.")
    return np.broadcast_to(widths, len(X)).copy()


def candidate_widths(index: Index, K: Kernel) -> Floats:
    """Return widths in equal ratios, from nearly empty windows to well-filled ones."""
    few = index.order()[:: len(index) // 256 + 1]
    distances = neighbour_distances(index, index.objects(few), 64)
    positive = distances[distances > 0]
    if not positive.size:
        return np.ones(1)
    narrow = max(np.quantile(distances[:, 0], 0.25), positive.min())
    wide = max(np.median(distances[:, -1]), 2 * narrow)
    if not K.finite:  # such a kernel has weight far beyond z = 1
        return np.geomspace(narrow / 6, wide / 2, 10)
    return np.geomspace(narrow, wide, 20)
