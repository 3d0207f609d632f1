"""The summed potentials of charged objects: at new objects, and during training."""

from collections.abc import Callable

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.core.margins import class_margins
from mlbasics.metric.kernels import FAINT, Kernel, gaussian, relative_gaussian
from mlbasics.metric.ties import ROUNDING, level
from mlbasics.metric.windows import parzen
from mlbasics.search.blocks import blocks
from mlbasics.search.index import Index
from mlbasics.search.neighbours import Queries

KEPT = 2**22
"""How many numbers a field may keep, so as not to compute a potential twice."""


class Sources:
    """The training objects that have a charge; the others add nothing to Γ."""

    def __init__(self, index: Index, charges: Floats, h: Floats, K: Kernel) -> None:
        # Class by class, in an order that the values decide: then so do the sums.
        rows = np.flatnonzero(charges)
        self.rows = rows[
            np.lexsort([h[rows], index.repeats.group[rows], index.y[rows]])
        ]
        self.charges, self.h, self.K = charges[self.rows], h[self.rows], K
        self.search = index.method(index.objects(self.rows), index.metric)
        self.classes = index.classes
        self.present, self.starts = np.unique(index.y[self.rows], return_index=True)

    def potentials(self, rho: Floats, charges: Floats) -> Floats:
        r"""Add up the potentials of each class's objects.

        $$ \Gamma_y(u) = \sum_{i=1}^{\ell} [y_i = y]\, \gamma_i\,
        K\!\left( \frac{\rho(u, x_i)}{h_i} \right), \quad \gamma_i \ge 0 \tag{2.10} $$

        Source: thesis §2.4.
        """
        return self._sum_by_class(charges * parzen(rho, self.h, self.K))

    def gamma(self, queries: Queries) -> Floats:
        """Return Γ for each query and class."""
        return self._apply(self.potentials, queries)

    def scores(self, queries: Queries) -> Floats:
        """Return Γ, relative to the strongest potential where a Gaussian underflows."""
        scores = self.gamma(queries)
        faint = np.flatnonzero(scores.max(axis=1) < FAINT)
        if self.K.function is gaussian and len(faint):
            scores[faint] = self._apply(self._relative_potentials, queries[faint])
        return scores

    @np.errstate(over="ignore")
    def _relative_potentials(self, rho: Floats, charges: Floats) -> Floats:
        z = rho / self.h
        K = relative_gaussian(z, z.min(axis=1, keepdims=True))
        return self._sum_by_class(charges * K)

    def _apply(self, formula: Callable[..., Floats], queries: Queries) -> Floats:
        scores = np.empty((len(queries.points), self.classes))
        # Within a finite kernel's edge, the last digit of ρ decides who is inside.
        edge = float(self.h.max()) if self.K.finite else 0.0
        for block in blocks(len(scores), len(self.rows)):
            rho = self.search.table(queries.points[block], exact=edge)
            charges = self.charges
            if queries.own is not None:
                own = queries.own[block, None] == self.rows
                rho[own], charges = np.inf, charges * ~own
            scores[block] = formula(rho, charges)
        return scores

    def _sum_by_class(self, values: Floats) -> Floats:
        sums = np.zeros((len(values), self.classes))
        sums[:, self.present] = np.add.reduceat(values, self.starts, axis=1)
        return sums


class Field:
    """The charges of the training objects, and Γ at each of them, kept up to date.

    Scoring an object afresh would cost a sum over the sample at every step. Here a
    step looks its scores up, and only an error costs one row of kernel values.
    """

    def __init__(
        self, index: Index, h: Floats, K: Kernel, scores: Floats | None = None
    ) -> None:
        self.index, self.h, self.K = index, h, K
        self.charges = np.zeros(len(index))
        self.scores = np.zeros((index.classes, len(index.points)))
        if scores is not None:
            self.scores[:] = scores[index.first].T
        self._point: list[int] = index.repeats.group.tolist()
        self._class: list[int] = index.y.tolist()
        self._kept: dict[tuple[int, float], tuple[Ints | slice, Floats]] = {}
        self._room = KEPT

    def margin(self, i: int) -> float:
        """Return the margin of object i, or at most 0 if it leads only by rounding."""
        scores: list[float] = self.scores[:, self._point[i]].tolist()
        return scores.pop(self._class[i]) * (1 - ROUNDING) - max(scores)

    def add_charge(self, i: int) -> None:
        """Add 1 to γ_i, and the potential of that unit to the scores of its class."""
        self.charges[i] += 1
        source = self._point[i], float(self.h[i])
        where, potential = self._kept.get(source) or self._potential(*source)
        self.scores[self._class[i]][where] += potential

    def errors(self) -> int:
        """Count the objects whose margin is not positive."""
        margins = class_margins(level(self.scores.T), self.index.labels)
        return int(self.index.repeats.counts[margins <= 0].sum())

    def _potential(self, point: int, h: float) -> tuple[Ints | slice, Floats]:
        """Return the points that a unit charge reaches, and its potential at them."""
        x, finite = self.index.points[point, None], self.K.finite
        rho = self.index.search.table(x, exact=h if finite else 0.0)[0]
        where = np.flatnonzero(rho <= h) if finite else slice(None)
        potential = parzen(rho[where], h, self.K)
        if len(potential) <= self._room:
            self._room -= len(potential)
            self._kept[point, h] = where, potential
        return where, potential
