"""Parzen windows, of a fixed width and of a width that follows the density."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats
from mlbasics.core.parameters import check_number
from mlbasics.metric.classifier import WeightedVote, vote
from mlbasics.metric.kernels import Kernel, KernelFunction, rectangular
from mlbasics.metric.loo import largest_k, rank_curve, width_curve
from mlbasics.metric.settings import by_loo, check_k
from mlbasics.metric.windows import variable_weights, window_gamma, window_scores
from mlbasics.search.distances import Metric
from mlbasics.search.neighbours import Queries


@dataclass(eq=False, repr=False)
class ParzenClassifier(WeightedVote):
    """Classify by a vote of the objects in a window of width h.

    Where the window is empty, the answer is the nearest neighbour's class.

    Args:
        h: The width, or `"loo"` to choose it by leave-one-out.
        kernel: `"rectangular"`, `"triangular"`, `"epanechnikov"`, `"quartic"`,
            `"gaussian"`, or a non-increasing function `K(z)`. One that is 0 beyond
            z = 1 is faster, since only the objects in the window are measured.
        metric: The distance, as for `MetricClassifier`.
        widths: The widths that `"loo"` tries; by default they come from the distances
            between neighbours.
        search: `"auto"` or `"plain"`, as for `MetricClassifier`.

    Attributes:
        h_: The width in use.
        loo_: The leave-one-out curve, if `h="loo"`.
    """

    h: float | str = "loo"
    kernel: str | KernelFunction = "epanechnikov"
    metric: str | Metric = "euclidean"
    widths: ArrayLike | None = None
    search: str = "auto"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._remember(X, y)
        self.kernel_ = Kernel.resolve(self.kernel)
        if choose := by_loo("h", self.h):
            self.loo_ = width_curve(self.index_, self.widths, self.kernel_)
        self.h_ = check_number("h", self.loo_.best if choose else self.h)
        return self

    def _gamma(self, queries: Queries) -> Floats:
        return self._in_window(queries, window_gamma)

    def _votes(self, queries: Queries) -> Floats:
        return self._in_window(queries, window_scores)

    def _in_window(self, queries: Queries, formula: Callable[..., Floats]) -> Floats:
        h, K = self.h_, self.kernel_
        flat = K.function is rectangular
        return self.index_.within(
            queries, h * K.reach, partial(formula, h=h, K=K), flat
        )

    def _horizons(self, queries: Queries) -> Floats | float:
        return self.h_ * self.kernel_.reach


@dataclass(eq=False, repr=False)
class VariableParzenClassifier(WeightedVote):
    """Classify by a vote in a window that is just wide enough for k objects.

    Where the window gives no weight, the answer is a plain vote of the k.

    Args:
        k: The number of objects in the window, or `"loo"` to choose it.
        kernel: The kernel, as for `ParzenClassifier`.
        metric: The distance, as for `MetricClassifier`.
        ties: `"share"` or `"first"`, as for `MetricClassifier`.
        max_k: The largest k that `"loo"` tries; by default 50, or ℓ − 2 if less.
        search: `"auto"` or `"plain"`, as for `MetricClassifier`.

    Attributes:
        k_: The number of objects in use.
        loo_: The leave-one-out curve, if `k="loo"`.
    """

    k: int | str = 5
    kernel: str | KernelFunction = "epanechnikov"
    metric: str | Metric = "euclidean"
    ties: str = "share"
    max_k: int | None = None
    search: str = "auto"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        size = self._remember(X, y, self.ties)
        weights = partial(variable_weights, K=Kernel.resolve(self.kernel))
        if choose := by_loo("k", self.k):
            max_k = largest_k(self.max_k, size - 2)
            self.loo_ = rank_curve(self.index_, max_k, weights, spare=1)
        self.k_ = check_k(self.loo_.best if choose else self.k, size - 1)
        self.weight_, self.plain_vote_ = weights(self.k_)
        return self

    def _gamma(self, queries: Queries) -> Floats:
        return vote(self.index_, queries, self.weight_, self.k_ + 1)

    def _empty_window(self, queries: Queries) -> Floats:
        return vote(self.index_, queries, self.plain_vote_, self.k_)

    def _horizons(self, queries: Queries) -> Floats | float:
        return self.index_.kth_distance(queries, self.k_ + 1)
