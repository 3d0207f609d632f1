"""Choose the search that suits a metric and a sample. All of them find the same."""

from collections.abc import Callable

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.search.distances import Metric, Minkowski, chebyshev, euclidean, manhattan
from mlbasics.search.kd_tree import KDTree
from mlbasics.search.plain import PlainSearch, Search
from mlbasics.search.screen import Screen


def fastest_search(points: Floats, metric: Metric) -> Search:
    """Return the search that is likely to be the fastest."""
    p = _order(metric)
    if p and points.shape[1] <= 5:
        return KDTree(points, metric, p)
    return Screen(points) if metric is euclidean else PlainSearch(points, metric)


SEARCHES: dict[str, Callable[[Floats, Metric], Search]] = {
    "auto": fastest_search,
    "plain": PlainSearch,
}


def _order(metric: Metric) -> float | None:
    """Return p if `metric` is of the Minkowski family."""
    if isinstance(metric, Minkowski):
        return metric.p
    known = ((manhattan, 1), (euclidean, 2), (chebyshev, np.inf))
    return next((p for member, p in known if member is metric), None)
