"""Run epoch after epoch, until the risk or the weights settle."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mlbasics.core.arrays import Floats
from mlbasics.core.errors import ConvergenceWarning
from mlbasics.core.risk import empirical_risk
from mlbasics.linear.anchor import Anchor
from mlbasics.linear.history import History
from mlbasics.linear.presentation import Order, check_order
from mlbasics.linear.scores import error_count, linear_scores
from mlbasics.linear.sgd import SGD
from mlbasics.linear.smoothing import Stop
from mlbasics.linear.steps import adapt_rate, falling_rates

MOST_UNDONE = 60
"""After this many undone epochs in a row the step is 10⁻³¹ of what it was: give up."""


class Point(NamedTuple):
    """Weights, with their scores, losses and penalised risk on the whole sample."""

    w: Floats
    f: Floats
    losses: Floats
    risk: float


@dataclass(frozen=True, eq=False)
class Descent:
    """The settings of a run from one start; `SGDClassifier` describes each."""

    sgd: SGD
    order: Order
    rate: float
    decay: bool
    stop: Stop | None
    tolerance: float
    patience: int
    max_epochs: int
    rng: Generator
    history: History

    def __call__(self, w: Floats) -> Floats:
        """Descend from `w`, and return the weights at which the run stops."""
        # The rule for stopping sees the last p + 1 epochs.
        Q: list[float] = []
        weights: list[Floats] = []
        for point, risk in islice(self._epochs(w), self.max_epochs):
            Q = [*Q[-self.patience :], risk]
            weights = [*weights[-self.patience :], point.w]
            ready = len(Q) > self.patience
            if ready and self.stop and self.stop(Q, weights, self.tolerance):
                break
        else:
            self._warn_unsettled()
        # Without decay no epoch is undone, so a run can end far worse than w = 0.
        if not self.decay and self._slope(point.f) > 10 * self._slope(0 * point.f):
            raise self._divergence()
        return point.w

    def _epochs(self, w: Floats) -> Iterator[tuple[Point, float]]:
        """Yield the end of each epoch, and the value of Q by which to judge it."""
        point, rate, velocity = self._measure(w), self.rate, np.zeros_like(w)
        y, Q = self.sgd.objective.y, empirical_risk(point.losses)
        self.history.start(w, Q)
        undone, anchor = 0, None
        while undone < MOST_UNDONE:
            order = check_order(self.order(y, point.losses, self.rng), len(y))
            steps = math.ceil(len(order) / self.sgd.batch_size)
            rates = falling_rates(rate, steps) if self.decay else np.full(steps, rate)
            epoch = self.sgd.epoch(point.w, velocity, Q, order, rates, anchor)
            reached = self._measure(epoch.w)
            if self.decay:
                # The perceptron's risk is least at w = 0, a point that it must leave.
                before = point.risk if point.w.any() or point.risk else math.inf
                rate = adapt_rate(rate, before, reached.risk)
                if not reached.risk <= before + self.tolerance * abs(before):
                    velocity, undone = np.zeros_like(w), undone + 1
                    continue  # Try again from the same point, with the shorter step.
            if not math.isfinite(reached.risk):
                break
            point, velocity, Q, undone = reached, epoch.velocity, epoch.Q[-1], 0
            self.history.add_steps(epoch.Q, epoch.path)
            self.history.add_epoch(point.risk, error_count(point.f, y), float(rates[0]))
            # Under decay, Q mostly shows the noise of the epoch's first, long steps.
            yield point, point.risk if self.decay else float(np.mean(epoch.Q))
            anchor = Anchor(self.sgd.objective, point.f) if self.decay else None
        raise self._divergence()

    def _measure(self, w: Floats) -> Point:
        objective = self.sgd.objective
        f = linear_scores(objective.X, w)
        losses = objective.loss.value(f, objective.y)
        return Point(w, f, losses, objective.risk(w, losses))

    def _slope(self, f: Floats) -> float:
        """Return the mean |L′|. In a run that diverges, it grows with every step."""
        objective = self.sgd.objective
        return float(np.abs(objective.loss.gradient(f, objective.y)).mean())

    def _divergence(self) -> ValueError:
        return ValueError(
            f"SGD diverged with the step size learning_rate={self.rate:g}. Use a "
            "smaller step, leave scale and decay on, or check that the loss is finite."
        )

    def _warn_unsettled(self) -> None:
        if self.stop:
            warnings.warn(
                f"SGD had not settled after max_epochs={self.max_epochs}. Allow more, "
                "or pass stop=None to run exactly that many.",
                ConvergenceWarning,
                stacklevel=2,
            )
