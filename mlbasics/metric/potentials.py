"""Potential functions: each training object carries a charge, learned from errors."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Bools, Floats, Ints, Progress, Seed
from mlbasics.core.checks import class_numbers, encode_labels
from mlbasics.core.errors import ConvergenceWarning
from mlbasics.core.parameters import check_count, check_number, generator, resolve
from mlbasics.fast.neighbours.growing import kept_potentials
from mlbasics.fast.neighbours.index import Index, Queries
from mlbasics.fast.neighbours.ranks import brackets
from mlbasics.fast.neighbours.trials import Shape
from mlbasics.metric.checks import check_weights, check_widths
from mlbasics.metric.classifier import NeighbourClassifier
from mlbasics.metric.distances import Metric
from mlbasics.metric.kernels import FAINT, Kernel, beyond_nearest, resolve_kernel

Update: TypeAlias = Callable[[float, float], float]
"""An object's new charge, from its charge and its margin."""

NARROWEST = float(np.finfo(np.float64).tiny)


def potentials(rho: Floats, Y: Floats, charges: Floats, h: Floats, K: Kernel) -> Floats:
    r"""Add up the potentials of each class's objects.

    $$ \Gamma_y(u) = \sum_{i=1}^{\ell} [y_i = y]\, \gamma_i\,
    K\!\left( \frac{\rho(u, x_i)}{h_i} \right), \quad \gamma_i \ge 0 \tag{2.10} $$

    `rho` has the shape (m, ℓ), and `Y`, which holds $[y_i = y]$, the shape (ℓ, C).

    Source: thesis §2.4.
    """
    return (charges * K(rho / h)) @ Y


def one_term(rho: Floats, charge: float, h: float, K: Kernel) -> Floats:
    """Return charge · K(rho / h): the sum (2.10) over a sample of one object."""
    one = np.ones(1)
    Gamma = potentials(rho.reshape(-1, 1), one[:, None], charge * one, h * one, K)
    return Gamma[:, 0]


def add_one(charge: float, M: float) -> float:
    """Raise the charge of a misclassified object by 1. A tie, M = 0, is an error."""
    return charge + 1 if M <= 0 else charge


def margin(Gamma: Floats, y: int) -> float:
    """Return one object's margin, from its row of scores and its class."""
    scores: list[float] = Gamma.tolist()
    own = scores.pop(y)
    return own * (1 - 1e-12) - max(scores)  # a lead by rounding alone is a tie


def learn_charges(
    Gamma: Floats,
    y: list[int],
    potential: Callable[[int, float], Floats | float],
    epochs: Iterable[list[int]],
    few: float,
    update: Update = add_one,
) -> tuple[Floats, list[int]]:
    r"""Present the objects one by one, and charge each that is misclassified.

    $$ \begin{aligned}
    & \gamma_i := 0, \quad \Gamma_y(x_i) := 0 \\
    & \textbf{repeat} \\
    & \quad \textbf{for } x_i \text{ in random order} \\
    & \quad \quad \textbf{if } M(x_i) \le 0 \textbf{ then} \\
    & \quad \quad \quad \gamma_i := \gamma_i + 1 \\
    & \quad \quad \quad \Gamma_{y_i}(x) \mathrel{+}= K\bigl(\rho(x, x_i) / h_i\bigr) \\
    & \textbf{until } \text{errors are few}
    \end{aligned} \tag{2.11} $$

    `Gamma`, of shape (ℓ, C), holds the scores at the objects and is changed in place.
    `potential(i, charge)` is the term of $x_i$ in (2.10) at each of them. Each of the
    `epochs` lists the objects in the order of their presentation.

    Source: thesis §2.4, which leaves ties open.
    """
    charges, errors = [0.0] * len(y), []
    for order in epochs:
        for i in order:
            new = update(charges[i], margin(Gamma[i], y[i]))  # γ + 1 if M ≤ 0
            if new != charges[i]:
                Gamma[:, y[i]] += potential(i, new) - potential(i, charges[i])
                charges[i] = new
        errors.append(sum(M <= 0 for M in map(margin, Gamma, y)))
        if errors[-1] <= few:
            break
    return np.array(charges), errors


@dataclass(eq=False, repr=False)
class PotentialClassifier(NeighbourClassifier):
    """Classify by the summed potentials [@2.10] of each class's charged objects.

    Where no potential reaches, the answer is the nearest neighbour's class.

    Args:
        h: The widths h_i: one number, one per object, or `"auto"`, which takes each
            from the distances to the object's neighbours.
        kernel: `"rectangular"` [@2.8a], `"triangular"` [@2.8b], `"epanechnikov"`
            [@2.8c], `"quartic"` [@2.8d], `"gaussian"` [@2.8e], or a function `K(z)`
            that does not increase.
        metric: The distance: `"euclidean"` [@2.1a], `"manhattan"` [@2.1b],
            `Minkowski(p)` [@2.1c], `"chebyshev"` [@2.1d], `"cosine"` [@2.1e], or a
            function `metric(u, x)`.
        tolerance: Training [@2.11] stops once at most this share is misclassified.
        max_epochs: Otherwise it stops after this many passes, with a warning.
        search: `"auto"`, or `"plain"` to measure every distance directly.
        random_state: Decides the order of presentation.
        update: `"add_one"`, which raises a misclassified object's charge by 1 [@2.11],
            or a function `update(charge, M)` that returns an object's new charge, given
            its margin [@2.12].
        n_jobs: How many threads search; −1 is one for each core. It changes no answer.
        progress: A function that wraps an iterable, such as `tqdm`, to follow epochs.

    Attributes:
        charges_: γ_i for each training object.
        widths_: h_i for each training object.
        errors_: The number of training errors after each pass of `fit`.
        kernel_: The kernel in use, as a function of z.
        classes_: The classes, in the order of the columns of Γ.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
    """

    h: str | ArrayLike = "auto"
    kernel: str | Kernel = "gaussian"
    metric: str | Metric = "euclidean"
    tolerance: float = 0.01
    max_epochs: int = 100
    search: str = "auto"
    random_state: Seed = 0
    update: str | Update = "add_one"
    n_jobs: int | None = -1
    progress: Progress | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        size = self._begin(*self._training_sample(X, y))
        few = size * check_number("tolerance", self.tolerance, zero=True, most=1)
        rng = generator(self.random_state)
        self.widths_ = self._widths(self.index_.objects())
        # Shuffling an order that the values decide keeps the rows' order out of it.
        rows = self.index_.order(self.widths_)
        passes = range(check_count("max_epochs", self.max_epochs))
        epochs = (
            rng.permutation(rows).tolist() for _ in (self.progress or iter)(passes)
        )
        self.charges_, self.errors_ = self._learn(
            self.index_, self.widths_, epochs, few
        )
        if self.errors_[-1] > few:
            warnings.warn(
                f"Training stopped at max_epochs={self.max_epochs} with "
                f"{self.errors_[-1]} of {size} objects misclassified. Narrow h, or "
                "raise tolerance if the classes overlap.",
                ConvergenceWarning,
                stacklevel=3,
            )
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
        if hasattr(self, "index_"):
            X = self._extend(X, y, classes)
        else:
            X = self._training_features(X)
            known = (y, len(X)) if classes is None else (classes, np.size(classes))
            self.classes_, _ = encode_labels(*known)
            self._begin(X, class_numbers(y, self.classes_, len(X)))
        new = self.index_.subset(np.arange(len(self.charges_), len(self.index_)))
        widths = self._widths(X)
        charges, _ = self._learn(new, widths, [list(range(len(X)))])
        self.widths_ = np.concatenate([self.widths_, widths])
        self.charges_ = np.concatenate([self.charges_, charges])
        return self

    def _begin(self, X: Floats, y: Ints) -> int:
        """Keep the first objects, none of which has a charge yet."""
        size, K = self._remember(X, y), resolve_kernel(self.kernel)
        self.kernel_, self.widths_, self.charges_ = K, np.zeros(0), np.zeros(0)
        self._shape = Shape.of(lambda rho, h: one_term(rho, 1, h, K))
        return size

    def _extend(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None) -> Floats:
        """Keep more objects of a stream, and return them."""
        X, known, sample = self._query_features(X), self.classes_.tolist(), self.index_
        if classes is not None and np.unique(classes).tolist() != known:
            raise ValueError(f"classes must stay {known}.")
        y = np.append(sample.y, class_numbers(y, known, len(X)))
        self.index_ = sample.like(np.vstack([sample.objects(), X]), y)
        alone = np.flatnonzero(self.widths_ == NARROWEST)
        if isinstance(self.h, str) and alone.size:
            # The stream's first object had no neighbour to take its width from.
            self.widths_ = self.widths_.copy()
            self.widths_[alone] = self._widths(sample.objects(alone))
        return X

    def _widths(self, X: Floats) -> Floats:
        """Return a width for each of the training objects `X`."""
        if not isinstance(self.h, str):
            widths = check_widths("h", self.h)
            if np.ndim(self.h) and len(widths) != len(X):
                raise ValueError(f"h has {len(widths)} widths for {len(X)} objects.")
            return np.broadcast_to(widths, len(X)).copy()
        if self.h != "auto":
            raise ValueError(
                f"h must be a number, one per object or 'auto': {self.h!r}."
            )
        # A potential covers ten neighbours, but must tell the object from the first.
        rho = self.index_.spacing(Queries(X, n_jobs=self.n_jobs), 10)
        widths = np.minimum(rho[:, -1], 4 * rho[:, 0])
        return np.maximum(widths if self._shape.finite else widths / 2, NARROWEST)

    @np.errstate(over="ignore")
    def _learn(
        self, new: Index, h: Floats, epochs: Iterable[list[int]], few: float = 0
    ) -> tuple[Floats, list[int]]:
        """Charge the `new` objects, starting from the potentials of earlier ones."""
        named: dict[str, Update] = {"add_one": add_one}
        update = resolve("update", self.update, named, "a function of charge and M")

        def checked_update(charge: float, M: float) -> float:
            gamma = update(charge, M)
            if gamma is None or not 0 <= gamma < np.inf:
                raise ValueError(f"update gave {gamma}; a charge is finite and ≥ 0.")
            return gamma

        def term(rho: Floats, charge: float, h: float) -> Floats:
            values = one_term(rho, charge, h, self.kernel_)
            return check_weights("kernel", values, rho.shape)

        # potential(i, charge) is term(ρ(x, x_i), charge, h_i) at each new object x.
        potential = kept_potentials(new, term, h, self._shape)
        Gamma = np.asfortranarray(self._gamma(Queries(new.objects())))  # 0 in `fit`
        rule = update if update is add_one else checked_update
        return learn_charges(Gamma, new.y.tolist(), potential, epochs, few, rule)

    def _gamma(self, queries: Queries, relative: bool = False) -> Floats:
        """Apply (2.10) to the charged objects; the others add nothing to it.

        With `relative`, Gaussian weights are divided by each query's greatest.
        """
        sample, rows = self.index_, np.flatnonzero(self.charges_)
        if not len(rows):
            return np.zeros((len(queries), sample.classes))
        # In an order that the values decide, so that the values decide the sums too.
        rows = rows[np.lexsort([self.widths_[rows], sample.repeats.inverse[rows]])]
        charges, h, K = self.charges_[rows], self.widths_[rows], self.kernel_
        Y = brackets(sample.y[rows], sample.classes)

        @np.errstate(over="ignore")
        def formula(rho: Floats, counted: Bools) -> Floats:
            if relative:
                z = beyond_nearest(rho / h)  # already in widths
                return potentials(z, Y, charges, np.ones_like(h), K)
            return potentials(rho, Y, charges * counted, h, K)

        # Within a finite kernel's edge, the last digit of ρ decides who is inside.
        exact = float(h.max()) if self._shape.finite else 0.0
        Gamma = sample.against(queries, rows, exact, formula)
        return check_weights("kernel", Gamma, Gamma.shape)

    def _scores(self, queries: Queries) -> Floats:
        Gamma = self._gamma(queries)
        faint = np.flatnonzero(Gamma.max(axis=1) < FAINT)
        if self._shape.gaussian and len(faint):
            Gamma[faint] = self._gamma(queries[faint], relative=True)
        return Gamma


def potential_charges(
    X: ArrayLike,
    y: ArrayLike,
    h: str | ArrayLike,
    kernel: str | Kernel,
    order: ArrayLike,
    metric: str | Metric = "euclidean",
) -> Floats:
    """Return the charges γ after the rows listed in `order` are presented, from 0."""
    model, rows = PotentialClassifier(h, kernel, metric), np.asarray(order)
    size = model._begin(*model._training_sample(X, y))
    if rows.ndim != 1 or not np.isin(rows, np.arange(size)).all():
        raise ValueError(f"order must list row numbers from 0 to {size - 1}.")
    widths = model._widths(model.index_.objects())
    return model._learn(model.index_, widths, [rows.astype(int).tolist()])[0]
