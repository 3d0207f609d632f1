"""The k nearest neighbours: weights that depend on a neighbour's rank alone.

`i` holds the ranks 1, 2, … and `rho` the neighbours' distances, of shape (m, ranks).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Bools, Floats, Ints, Progress
from mlbasics.core.checks import as_numbers, check_answers
from mlbasics.core.parameters import check_number, resolve
from mlbasics.fast.neighbours.trials import Weight, ranks_needed
from mlbasics.metric.checks import by_loo, check_k, check_weights, for_arrays, largest_k
from mlbasics.metric.classifier import NeighbourClassifier
from mlbasics.metric.distances import Metric
from mlbasics.metric.loo import Curve, gamma_for_each_k, loo_curve

RankWeights: TypeAlias = (
    str | float | Sequence[float] | Floats | Callable[[Ints, int], Floats] | None
)


def k_nearest(i: Ints, rho: Floats, k: int) -> Bools:
    r"""Give one vote to each of the k nearest objects.

    $$ w(i, u) = [i \le k] \tag{2.4} $$

    Source: thesis §2.2.
    """
    return i <= k


def ranked(i: Ints, rho: Floats, k: int, w: Floats) -> Floats:
    r"""Give the k nearest objects the votes $w_1, \dots, w_k$, which fall with rank.

    $$ w(i, u) = [i \le k]\, w_i \tag{2.7a} $$

    Source: thesis §2.2.
    """
    return (i <= k) * w.take(i - 1, mode="clip")


def linear(i: Ints, k: int) -> Floats:
    r"""Fall in equal steps. Classes can still tie: 1 + 4 = 2 + 3.

    $$ w_i = \frac{k + 1 - i}{k} \tag{2.7b} $$

    Source: not in the thesis, whose §2.2 warns against a linear sequence.
    """
    return (k + 1 - i) / k


def geometric(i: Ints, k: int, q: float = 0.8) -> Floats:
    r"""Fall by the same factor at each rank.

    $$ w_i = q^i, \quad 0 < q < 1 \tag{2.7c} $$

    Source: not in the thesis, whose §2.2 asks for a sequence that is not linear.
    """
    return np.power(q, i, dtype=np.float64)


def knn_weights(rank_weights: RankWeights, ks: Sequence[int]) -> list[Weight]:
    """Return w(i, u) for each of the ascending `ks`, given the parameter."""
    if rank_weights is None:
        return [partial(k_nearest, k=k) for k in ks]
    w = _rank_sequence(rank_weights, ks[-1])
    lists = (check_weights("rank_weights", w(np.arange(1, k + 1), k), (k,)) for k in ks)
    return [partial(ranked, k=len(listed), w=listed) for listed in lists]


def _rank_sequence(value: RankWeights, k: int) -> Callable[[Ints, int], Floats]:
    if isinstance(value, Real):
        return partial(geometric, q=check_number("rank_weights", value, most=1))
    if isinstance(value, list | tuple | np.ndarray):
        listed = as_numbers(value, "rank_weights")
        if listed.ndim != 1 or len(listed) < k or listed.min() < 0:
            raise ValueError(
                f"rank_weights must list a weight of at least 0 for each of {k} ranks."
            )
        return lambda i, k: listed[i - 1]
    named: dict[str, Callable[..., Floats]] = {"linear": linear, "geometric": geometric}
    own = "a ratio q, a list of weights or a function of i and k"
    function = resolve("rank_weights", value, named, own)
    return for_arrays(function, None, np.arange(1, k + 1), np.array(k))


@dataclass(eq=False, repr=False)
class KNNClassifier(NeighbourClassifier):
    """Classify by a vote [@2.2] of the k nearest training objects [@2.4].

    Args:
        k: The number of neighbours, or `"loo"` to choose it by leave-one-out [@2.5].
        rank_weights: The votes w_i of [@2.7a]: `None` for equal ones, `"linear"`
            [@2.7b], `"geometric"` [@2.7c] with q = 0.8, another ratio q, a list with a
            weight per rank, or a function `w(i, k)`.
        metric: The distance: `"euclidean"` [@2.1a], `"manhattan"` [@2.1b],
            `Minkowski(p)` [@2.1c], `"chebyshev"` [@2.1d], `"cosine"` [@2.1e], or a
            function `metric(u, x)`.
        ties: `"share"` lets equally near objects share their ranks [@2.15]; `"first"`
            ranks the earlier row first.
        max_k: The largest k that `"loo"` tries; by default 50, or ℓ − 1 if less.
        search: `"auto"`, or `"plain"` to measure every distance. Both find the same.
        n_jobs: How many threads search; −1 is one for each core. It changes no answer.
        progress: A function that wraps an iterable, such as `tqdm`, to follow `"loo"`.

    Attributes:
        k_: The number of neighbours in use.
        loo_: The leave-one-out curve, if `k="loo"`.
        weight_: The weight in use, as a function of `i` and `rho`.
        classes_: The classes, in the order of the columns of Γ.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
    """

    k: int | str = 5
    rank_weights: RankWeights = None
    metric: str | Metric = "euclidean"
    ties: str = "share"
    max_k: int | None = None
    search: str = "auto"
    n_jobs: int | None = -1
    progress: Progress | None = None

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Keep the sample. With `groups`, `"loo"` leaves out whole groups."""
        size = self._remember(*self._training_sample(X, y), self.ties)
        if choose := by_loo("k", self.k):
            self.loo_ = self._curve(groups)
        self.k_ = check_k(self.loo_.best if choose else self.k, size)
        (self.weight_,) = knn_weights(self.rank_weights, [self.k_])
        self.ranks_ = ranks_needed(self.weight_, self.k_, size)  # k, unless edited
        return self

    def _curve(self, groups: ArrayLike | None) -> Curve:
        sample, numbers, left_out = self.index_, None, 1
        if groups is not None:
            numbers, left_out = _group_numbers(groups, len(sample))
        ks = range(1, largest_k(self.max_k, len(sample) - left_out) + 1)
        return loo_curve(
            "k",
            np.array(ks),
            sample,
            self._left_out(numbers),
            gamma=gamma_for_each_k(sample, knn_weights(self.rank_weights, ks)),
            if_empty=lambda queries: self._if_empty(queries)[:, None],
            progress=self.progress,
        )


def _group_numbers(groups: ArrayLike, size: int) -> tuple[Ints, int]:
    """Return each object's group as a number from 0, and the largest group's size."""
    try:
        labels = check_answers(groups, size)
    except ValueError as error:
        raise ValueError(
            f"groups must name a group for each of the {size} objects, none missing."
        ) from error
    _, numbers, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) == 1:
        raise ValueError("groups names one group only; leaving it out leaves nothing.")
    return numbers, int(sizes.max())


def loo_k(
    X: ArrayLike,
    y: ArrayLike,
    max_k: int | None = None,
    *,
    rank_weights: RankWeights = None,
    metric: str | Metric = "euclidean",
    ties: str = "share",
    search: str = "auto",
    groups: ArrayLike | None = None,
    n_jobs: int | None = -1,
    progress: Progress | None = None,
) -> Curve:
    """Return the leave-one-out errors [@2.5] of `KNNClassifier` for k = 1, …, `max_k`.

    `groups` may name a group for each object, such as the patient whom a record is of.
    An object is then left out with its whole group. `max_k` is by default 50, or the
    number of objects that always remain if that is less. The other arguments are the
    classifier's.
    """
    model = KNNClassifier(
        "loo", rank_weights, metric, ties, max_k, search, n_jobs, progress
    )
    return model.fit(X, y, groups).loo_
