"""The margins of a sample against a growing set of prototypes, kept up to date."""

import numpy as np

from mlbasics.core.arrays import Bools, Ints
from mlbasics.core.margins import class_margins
from mlbasics.metric.base import NeighbourClassifier
from mlbasics.metric.ties import level
from mlbasics.search.neighbours import Queries


class Selection:
    """A fitted model's sample, divided into noise, prototypes and the rest.

    A new prototype changes Γ only at the objects whose neighbourhood it enters, so
    only those are scored again.
    """

    def __init__(self, model: NeighbourClassifier) -> None:
        self.model, self.index = model, model.index_
        self.loo_margins = model.loo_margins()
        # Ties go to the more typical object: by margin, then by nearer neighbours.
        spread = np.broadcast_to(
            model._horizons(self.index.left_out()), len(self.index)
        )
        self.order = self.index.order(-self.loo_margins, spread)
        self.rest = np.ones(len(self.index), dtype=bool)
        self.margins = np.full(len(self.index), np.inf)
        self.horizons = np.full(len(self.index), np.inf)
        self.chosen: list[int] = []
        self.errors: list[int] = []

    def drop(self, noise: Bools) -> None:
        """Take no further notice of these objects."""
        self.rest[noise] = False

    def best_of_each_class(self) -> Ints:
        """Return the row of greatest margin in each class."""
        return self.order[np.unique(self.index.y[self.order], return_index=True)[1]]

    def least_margin(self) -> Ints:
        """Return the row, of those not chosen, that the prototypes serve worst."""
        return self.order[[self.margins[self.order].argmin()]]

    def noise(self) -> Ints:
        """Return the rows that were dropped."""
        return np.setdiff1d(np.flatnonzero(~self.rest), self.chosen)

    def add(self, rows: Ints) -> None:
        """Make these rows prototypes, and count the errors among the rest."""
        self.chosen += rows.tolist()
        self.rest[rows], self.margins[rows] = False, np.inf
        self.model.index_ = self.index.subset(np.sort(self.chosen))
        rho = self.index.search.table(self.index.objects(rows), exact=0.0).min(axis=0)
        entered = rho[self.index.repeats.group] <= self.horizons * (1 + 1e-9)
        if (changed := np.flatnonzero(entered & self.rest)).size:
            queries = Queries(self.index.objects(changed))
            scores = level(self.model._gamma(queries))
            self.margins[changed] = class_margins(scores, self.index.y[changed])
            self.horizons[changed] = self.model._horizons(queries)
        self.errors.append(int(np.count_nonzero(self.margins <= 0)))
