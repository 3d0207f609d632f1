"""Potential functions: each training object carries a charge, learned from errors."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Seed
from mlbasics.core.checks import class_numbers, encode_labels
from mlbasics.core.errors import ConvergenceWarning
from mlbasics.core.parameters import check_count, check_number, generator
from mlbasics.metric.classifier import WeightedVote
from mlbasics.metric.field import Field, Sources
from mlbasics.metric.kernels import Kernel, KernelFunction
from mlbasics.metric.settings import build_index, index_sample
from mlbasics.metric.widths import NARROWEST, potential_widths
from mlbasics.search.distances import Metric
from mlbasics.search.neighbours import Queries


def present(field: Field, order: Iterable[int]) -> None:
    r"""Show the objects one by one, and charge each that is misclassified.

    $$ \begin{aligned}
    & \gamma_i := 0, \quad i = 1, \dots, \ell \\
    & \textbf{repeat} \\
    & \quad \text{take the next object } x_i \\
    & \quad \textbf{if } M(x_i) \le 0 \textbf{ then } \gamma_i := \gamma_i + 1 \\
    & \textbf{until } \text{errors are few}
    \end{aligned} \tag{2.11} $$

    A margin of 0 is an error, or the first class would win for free where Γ is 0.

    Source: thesis §2.4.
    """
    for i in order:
        if field.margin(i) <= 0:
            field.add_charge(i)


def potential_charges(
    X: ArrayLike,
    y: ArrayLike,
    h: str | ArrayLike,
    kernel: str | KernelFunction,
    order: ArrayLike,
    metric: str | Metric = "euclidean",
) -> Floats:
    """Return the charges γ after the rows listed in `order` are presented, from 0."""
    index, K = index_sample(X, y, metric, "auto"), Kernel.resolve(kernel)
    rows = np.asarray(order)
    if rows.ndim != 1 or not np.isin(rows, np.arange(len(index))).all():
        raise ValueError(f"order must list row numbers from 0 to {len(index) - 1}.")
    field = Field(index, potential_widths(h, index, index.objects(), K), K)
    present(field, rows.astype(np.intp).tolist())
    return field.charges


@dataclass(eq=False, repr=False)
class PotentialClassifier(WeightedVote):
    """Classify by the summed potentials of each class's charged objects.

    Where no potential reaches, the answer is the nearest neighbour's class.

    Args:
        h: The width of the potentials: a number, one per object, or `"auto"`, which
            takes each from the distance to the object's neighbours.
        kernel: The kernel, as for `ParzenClassifier`.
        metric: The distance, as for `MetricClassifier`.
        tolerance: Training stops once at most this share of the sample is wrong.
        max_epochs: Otherwise it stops after this many passes, with a warning.
        search: `"auto"` or `"plain"`, as for `MetricClassifier`.
        random_state: Decides the order of presentation.

    Attributes:
        charges_: γ_i for each training object.
        widths_: h_i for each training object.
        errors_: The number of training errors after each pass of `fit`.
    """

    h: str | ArrayLike = "auto"
    kernel: str | KernelFunction = "gaussian"
    metric: str | Metric = "euclidean"
    tolerance: float = 0.01
    max_epochs: int = 100
    search: str = "auto"
    random_state: Seed = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        size = self._remember(X, y)
        few = size * check_number("tolerance", self.tolerance, zero=True, most=1)
        rng = generator(self.random_state)
        self.kernel_ = Kernel.resolve(self.kernel)
        self.widths_ = potential_widths(
            self.h, self.index_, self.index_.objects(), self.kernel_
        )
        field = Field(self.index_, self.widths_, self.kernel_)
        # Shuffling an order that the values decide keeps the rows' order out of it.
        rows = self.index_.order(self.widths_)
        self.errors_: list[int] = []
        for _ in range(check_count("max_epochs", self.max_epochs)):
            present(field, rng.permutation(rows).tolist())
            self.errors_.append(field.errors())
            if self.errors_[-1] <= few:
                break
        else:
            warnings.warn(
                f"Training stopped at max_epochs={self.max_epochs} with "
                f"{self.errors_[-1]} of {size} objects misclassified. Narrow h, or "
                "raise tolerance if the classes overlap.",
                ConvergenceWarning,
                stacklevel=3,
            )
        self.charges_ = field.charges
        return self

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None
    ) -> Self:
        """Add objects from a stream, and present each of them once, in their order.

        Args:
            X: The new objects. If `h` is an array, it holds their widths.
            y: Their classes.
            classes: All classes of the stream. The first call needs them unless its
                `y` holds every class.
        """
        store = self._extend if hasattr(self, "index_") else self._begin
        X, scores = store(X, y, classes)
        widths = potential_widths(self.h, self.index_, X, self.kernel_)
        new = np.arange(len(self.charges_), len(self.index_))
        field = Field(self.index_.subset(new), widths, self.kernel_, scores)
        present(field, range(len(X)))
        self.widths_ = np.concatenate([self.widths_, widths])
        self.charges_ = np.concatenate([self.charges_, field.charges])
        return self

    def _begin(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None
    ) -> tuple[Floats, Floats]:
        """Store a stream's first objects; return them and their scores, all 0."""
        X = self._training_features(X)
        known = (y, len(X)) if classes is None else (classes, np.size(classes))
        self.classes_, _ = encode_labels(*known)
        codes, count = class_numbers(y, self.classes_, len(X)), len(self.classes_)
        self.index_ = build_index(X, codes, count, self.metric, self.search, "share")
        self.kernel_ = Kernel.resolve(self.kernel)
        self.widths_ = self.charges_ = np.zeros(0)
        return X, np.zeros((len(X), count))

    def _extend(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None
    ) -> tuple[Floats, Floats]:
        """Store more objects; return them and their scores from the earlier charges."""
        X, known = self._query_features(X), self.classes_.tolist()
        if classes is not None and np.unique(classes).tolist() != known:
            raise ValueError(f"classes must stay {known}.")
        self.index_ = self.index_.extended(X, class_numbers(y, known, len(X)))
        alone = np.flatnonzero(self.widths_ == NARROWEST)
        if isinstance(self.h, str) and alone.size:
            # The stream's first object had no neighbour to take its width from.
            first, widths = self.index_.objects(alone), self.widths_.copy()
            widths[alone] = potential_widths(self.h, self.index_, first, self.kernel_)
            self.widths_ = widths
        return X, self._gamma(Queries(X))

    def _gamma(self, queries: Queries) -> Floats:
        return self._sources().gamma(queries)

    def _votes(self, queries: Queries) -> Floats:
        return self._sources().scores(queries)

    def _sources(self) -> Sources:
        return Sources(self.index_, self.charges_, self.widths_, self.kernel_)
