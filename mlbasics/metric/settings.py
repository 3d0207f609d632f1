"""Check the parameters that metric classifiers share, and the user's own functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints
from mlbasics.core.checks import check_features, encode_labels
from mlbasics.core.parameters import check_choice, check_count, resolve
from mlbasics.search.choice import SEARCHES
from mlbasics.search.distances import METRICS, Metric, Minkowski
from mlbasics.search.index import Index


def build_index(
    X: Floats, y: Ints, classes: int, metric: str | Metric, search: str, ties: str
) -> Index:
    """Check `metric`, `search` and `ties`, and make the sample searchable."""
    check_choice("ties", ties, ["share", "first"])
    check_choice("search", search, SEARCHES)
    rho = resolve("metric", metric, METRICS, "Minkowski(p) or a function of u and x")
    if not isinstance(metric, str | Minkowski) and rho not in METRICS.values():
        # Try the user's own function on a table of 2 × 3 pairs.
        u, x = X.take([0, -1], axis=0), X.take([0, len(X) // 2, -1], axis=0)
        if np.ndim(rho(u[0], x[1])):
            raise ValueError("metric must return one number for two objects.")
        rho = for_arrays(rho, "(n),(n)->()", u[:, None], x[None])
    return Index(X, y, classes, rho, SEARCHES[search], shared=ties == "share")


def index_sample(
    X: ArrayLike, y: ArrayLike, metric: str | Metric, search: str, ties: str = "share"
) -> Index:
    """Check a sample that comes without a classifier, and make it searchable."""
    X = check_features(X)
    classes, codes = encode_labels(y, len(X))
    return build_index(X, codes, len(classes), metric, search, ties)


def check_k(k: Any, most: int, name: str = "k") -> int:
    """Return `k` if it is a whole number from 1 to `most`."""
    if check_count(name, k) > most:
        raise ValueError(
            f"{name}={k} is too large: the training sample allows at most {most}."
        )
    return int(k)


def by_loo(name: str, value: object) -> bool:
    """Tell whether a parameter is left to leave-one-out."""
    if isinstance(value, str) and value != "loo":
        raise ValueError(f"{name} must be a number or 'loo', not {value!r}.")
    return isinstance(value, str)


def check_weights(name: str, values: Any, shape: tuple[int, ...]) -> Floats:
    """Return what a weight or a kernel gave, as non-negative numbers of this shape."""
    weights = np.asarray(values, dtype=np.float64)
    if weights.size and not (weights.min() >= 0 and weights.max() < np.inf):
        raise ValueError(
            f"{name} gave a negative, infinite or NaN value; it must be finite and at "
            "least 0 everywhere, also at distance 0."
        )
    try:
        return np.broadcast_to(weights, shape)
    except ValueError as error:
        raise ValueError(
            f"{name} gave the shape {weights.shape} where {shape} was expected."
        ) from error


def for_arrays(
    function: Callable[..., Any], signature: str | None, *trial: Floats | Ints
) -> Callable[..., Floats]:
    """Let a function written for one object or number take whole arrays.

    A function that already gives the same answers on the `trial` arrays is called on
    arrays directly, which is far faster than a loop.
    """
    looped = _Looped(function, signature)
    expected = looped(*trial)
    try:
        found = function(*trial)
        same = found.shape == expected.shape and np.allclose(found, expected, atol=0)
    except Exception:  # whatever it raises, it was not written for arrays
        same = False
    return function if same else looped


@dataclass(frozen=True)
class _Looped:
    function: Callable[..., Any]
    signature: str | None

    def __call__(self, *arrays: Floats | Ints) -> Floats:
        loop = np.vectorize(self.function, otypes=[float], signature=self.signature)
        return np.asarray(loop(*arrays))
