"""Parzen windows: weights that fall with a neighbour's distance.

`i` holds the ranks 1, 2, … and `rho` the neighbours' distances, of shape (m, ranks).
The kernel `K` is a function of z that does not increase. Each weight w goes into the
vote (2.2): Γ_y(u) = Σ_i [y_u^(i) = y] w(i, u).
"""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints, Progress
from mlbasics.core.parameters import check_number
from mlbasics.fast.neighbours.index import Queries
from mlbasics.fast.neighbours.trials import Shape, Weight, ranks_needed
from mlbasics.metric.checks import by_loo, check_k, check_widths, largest_k
from mlbasics.metric.classifier import NeighbourClassifier, vote
from mlbasics.metric.distances import Metric
from mlbasics.metric.kernels import FAINT, Kernel, beyond_nearest, resolve_kernel
from mlbasics.metric.knn import knn_weights
from mlbasics.metric.loo import Curve, gamma_for_each, gamma_for_each_k, loo_curve


def parzen(rho: Floats, h: float, K: Kernel) -> Floats:
    r"""Weigh each object by its distance, in units of the width h.

    $$ w(i, u) = K\!\left( \frac{\rho(u, x_u^{(i)})}{h} \right) \tag{2.8} $$

    Source: thesis §2.3.
    """
    return K(rho / h)


def variable_parzen(i: Ints, rho: Floats, k: int, K: Kernel) -> Floats:
    r"""Stretch each query's window to its neighbour number k + 1.

    $$ w(i, u) = [i \le k,\ h(u) > 0]\,
    K\!\left( \frac{\rho(u, x_u^{(i)})}{h(u)} \right), \qquad
    h(u) = \rho(u, x_u^{(k+1)}) \tag{2.9} $$

    Source: thesis §2.3.
    """
    h = rho[:, [k]]  # neighbour k + 1
    z = rho / np.where(h > 0, h, 1)
    return (i <= k) * (h > 0) * K(z)


def _window_of(i: Ints, rho: Floats, k: int, K: Kernel) -> Floats:
    """Apply (2.9). Among k objects or fewer, as in STOLP, the last holds the edge."""
    if len(i) > k:
        return variable_parzen(i, rho, k, K)
    longer = np.pad(rho, [(0, 0), (0, k + 1 - len(i))], mode="edge")
    return variable_parzen(np.arange(1, k + 2), longer, k, K)[:, : len(i)]


@dataclass(eq=False, repr=False)
class ParzenClassifier(NeighbourClassifier):
    """Classify by a vote [@2.2] of the objects in a window of width h [@2.8].

    Where the window is empty, the answer is the nearest neighbour's class.

    Args:
        h: The width, or `"loo"` to choose it by leave-one-out [@2.5].
        kernel: `"rectangular"` [@2.8a], `"triangular"` [@2.8b], `"epanechnikov"`
            [@2.8c], `"quartic"` [@2.8d], `"gaussian"` [@2.8e], or a function `K(z)`
            that does not increase. One that is 0 beyond z = 1 is faster, since only the
            objects in the window are measured.
        metric: The distance: `"euclidean"` [@2.1a], `"manhattan"` [@2.1b],
            `Minkowski(p)` [@2.1c], `"chebyshev"` [@2.1d], `"cosine"` [@2.1e], or a
            function `metric(u, x)`.
        widths: The widths that `"loo"` tries. By default they run in equal ratios from
            nearly empty windows to windows of 64 to 160 objects.
        search: `"auto"`, or `"plain"` to measure every distance. Both find the same.
        n_jobs: How many threads search; −1 is one for each core. It changes no answer.
        progress: A function that wraps an iterable, such as `tqdm`, to follow `"loo"`.

    Attributes:
        h_: The width in use.
        loo_: The leave-one-out curve, if `h="loo"`.
        kernel_: The kernel in use, as a function of z.
        classes_: The classes, in the order of the columns of Γ.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
    """

    h: float | str = "loo"
    kernel: str | Kernel = "epanechnikov"
    metric: str | Metric = "euclidean"
    widths: ArrayLike | None = None
    search: str = "auto"
    n_jobs: int | None = -1
    progress: Progress | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._remember(*self._training_sample(X, y))
        self.kernel_ = resolve_kernel(self.kernel)
        self._shape = Shape.of(partial(parzen, K=self.kernel_))
        if choose := by_loo("h", self.h):
            widths = self._likely_widths() if self.widths is None else self.widths
            self.loo_ = self._curve(check_widths("widths", widths))
        self.h_ = check_number("h", self.loo_.best if choose else self.h)
        return self

    def _weight(self, h: float) -> Weight:
        return lambda i, rho: parzen(rho, h, self.kernel_)

    def _radius(self) -> float:
        return self.h_ * self._shape.reach

    def _gamma(self, queries: Queries) -> Floats:
        # The weight ignores the rank, so the objects in the window need no sorting.
        return self.index_.within(
            queries,
            self._radius(),
            partial(vote, self._weight(self.h_)),
            flat=self._shape.flat,
            sharp=self._shape.sharp,
        )

    def _scores(self, queries: Queries) -> Floats:
        Gamma, weight = self._gamma(queries), self._weight(self.h_)
        faint = np.flatnonzero(Gamma.max(axis=1) < FAINT)
        if self._shape.gaussian and len(faint):
            Gamma[faint] = self.index_.within(
                queries[faint],
                np.inf,
                lambda rho, Y: vote(weight, beyond_nearest(rho), Y),
            )
        return Gamma

    def _curve(self, widths: Floats) -> Curve:
        """Search once, with the widest window. The others begin its sorted list."""
        shape, weights = self._shape, [self._weight(h) for h in widths.tolist()]
        # Beside the nearest object's weight, a Gaussian's at z = 10 decides nothing.
        reach = 10 if shape.gaussian else shape.reach

        def votes(rho: Floats, Y: Floats) -> Floats:
            rho = beyond_nearest(rho) if shape.gaussian else rho
            with np.errstate(over="ignore"):
                ranks = np.sum(rho.min(axis=0) <= reach * widths[:, None], axis=1)
            return gamma_for_each(weights, ranks.tolist(), rho, Y)

        sample, sharp = self.index_, shape.sharp
        radius = float(widths.max()) if shape.finite else np.inf
        return loo_curve(
            "h",
            widths,
            sample,
            self._left_out(),
            gamma=lambda u: sample.within(u, radius, votes, ordered=True, sharp=sharp),
            if_empty=lambda u: self._if_empty(u)[:, None],
            progress=self.progress,
        )

    def _likely_widths(self) -> Floats:
        """Return widths in equal ratios, from nearly empty windows to full ones."""
        sample = self.index_
        few = sample.objects(sample.order()[:: len(sample) // 256 + 1])
        rho = sample.spacing(Queries(few, n_jobs=self.n_jobs), 160)
        if not rho.any():
            return np.ones(1)
        narrow = max(np.quantile(rho[:, 0], 0.25), rho[rho > 0].min())
        # Among many features, twice the nearest distance would hold the whole sample.
        most = np.median(rho[:, -1]) if rho.shape[1] == 160 else np.inf
        wide = max(np.median(rho[:, :64][:, -1]), 2 * narrow)
        if not self._shape.finite:  # such a kernel has weight far beyond z = 1
            return np.geomspace(narrow / 6, wide / 2, 10)
        return np.geomspace(narrow, min(wide, max(most, 1.1 * narrow)), 20)


def loo_h(
    X: ArrayLike,
    y: ArrayLike,
    widths: ArrayLike | None = None,
    *,
    kernel: str | Kernel = "epanechnikov",
    metric: str | Metric = "euclidean",
    search: str = "auto",
    n_jobs: int | None = -1,
    progress: Progress | None = None,
) -> Curve:
    """Return the leave-one-out errors [@2.5] of `ParzenClassifier` for each width.

    By default the widths come from the distances between neighbours. The other
    arguments are the classifier's.
    """
    model = ParzenClassifier("loo", kernel, metric, widths, search, n_jobs, progress)
    return model.fit(X, y).loo_


@dataclass(eq=False, repr=False)
class VariableParzenClassifier(NeighbourClassifier):
    """Classify by a vote [@2.2] in a window just wide enough for k objects [@2.9].

    Where the window gives no weight, the answer is a plain vote of the k [@2.4].

    Args:
        k: The number of objects in the window, or `"loo"` to choose it [@2.5].
        kernel: `"rectangular"` [@2.8a], `"triangular"` [@2.8b], `"epanechnikov"`
            [@2.8c], `"quartic"` [@2.8d], `"gaussian"` [@2.8e], or a function `K(z)`
            that does not increase.
        metric: The distance: `"euclidean"` [@2.1a], `"manhattan"` [@2.1b],
            `Minkowski(p)` [@2.1c], `"chebyshev"` [@2.1d], `"cosine"` [@2.1e], or a
            function `metric(u, x)`.
        ties: `"share"` lets equally near objects share their ranks [@2.15]; `"first"`
            ranks the earlier row first.
        max_k: The largest k that `"loo"` tries; by default 50, or ℓ − 2 if less.
        search: `"auto"`, or `"plain"` to measure every distance. Both find the same.
        n_jobs: How many threads search; −1 is one for each core. It changes no answer.
        progress: A function that wraps an iterable, such as `tqdm`, to follow `"loo"`.

    Attributes:
        k_: The number of objects in use.
        loo_: The leave-one-out curve, if `k="loo"`.
        weight_: The weight in use, as a function of `i` and `rho`.
        plain_vote_: The weight for an empty window.
        classes_: The classes, in the order of the columns of Γ.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
    """

    k: int | str = 5
    kernel: str | Kernel = "epanechnikov"
    metric: str | Metric = "euclidean"
    ties: str = "share"
    max_k: int | None = None
    search: str = "auto"
    n_jobs: int | None = -1
    progress: Progress | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        size = self._remember(*self._training_sample(X, y), self.ties)
        K = resolve_kernel(self.kernel)
        if choose := by_loo("k", self.k):
            self.loo_ = self._curve(K, largest_k(self.max_k, size - 2))
        self.k_ = check_k(self.loo_.best if choose else self.k, size - 1)
        self.weight_ = partial(_window_of, k=self.k_, K=K)
        self.ranks_ = ranks_needed(self.weight_, self.k_ + 1, size)  # unless edited
        (self.plain_vote_,) = knn_weights(None, [self.k_])  # [i ≤ k]
        return self

    def _if_empty(self, queries: Queries) -> Floats:
        return self._vote(queries, self.plain_vote_, self.k_)

    def _curve(self, K: Kernel, max_k: int) -> Curve:
        sample, ks = self.index_, range(1, max_k + 1)
        windows = [partial(variable_parzen, k=k, K=K) for k in ks]
        return loo_curve(
            "k",
            np.array(ks),
            sample,
            self._left_out(),
            gamma=gamma_for_each_k(sample, windows, spare=1),
            if_empty=gamma_for_each_k(sample, knn_weights(None, ks)),
            progress=self.progress,
        )
