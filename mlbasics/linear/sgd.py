"""Stochastic gradient descent: one loop for every batch size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlbasics.core.arrays import Floats, Ints
from mlbasics.core.losses import TwoClass
from mlbasics.core.margin_losses import MARGIN_LOSSES
from mlbasics.linear.anchor import Anchor
from mlbasics.linear.objective import Objective
from mlbasics.linear.scores import linear_scores
from mlbasics.linear.smoothing import smooth_risk
from mlbasics.linear.steps import add_momentum, gradient_step

PATH_NUMBERS = 2048
"""About how many numbers an epoch keeps of the weights' path."""


class Epoch(NamedTuple):
    """The result of one pass: where it ended, and Q and w along the way."""

    w: Floats
    velocity: Floats
    Q: list[float]
    path: dict[int, Floats]


@dataclass(frozen=True, eq=False)
class SGD:
    """The settings of a step. The defaults give the thesis's algorithm.

    Args:
        objective: What to minimise.
        smoothing: λ, the weight of the newest loss in Q.
        batch_size: The number of objects in a step.
        momentum: μ, the share of the last direction that is kept.
        preconditioner: P, a matrix by which each gradient is multiplied.
    """

    objective: Objective
    smoothing: float
    batch_size: int = 1
    momentum: float = 0.0
    preconditioner: Floats | None = None

    def epoch(
        self,
        w: Floats,
        velocity: Floats,
        Q: float,
        order: Ints,
        rates: Floats,
        anchor: Anchor | None = None,
    ) -> Epoch:
        r"""Present the objects in `order`, with one of `rates` for each batch.

        $$ \begin{aligned}
        & \textbf{for each } i \text{ in the order of presentation:} \\
        & \quad \varepsilon_i := L(\langle w, x_i \rangle\, y_i) \\
        & \quad w := w - \eta\, L'(\langle w, x_i \rangle\, y_i)\, x_i y_i \\
        & \quad Q := (1 - \lambda)\, Q + \lambda\, \varepsilon_i
        \end{aligned} \tag{3.10} $$

        Source: thesis §3.1.
        """
        objective, X, y = self.objective, self.objective.X, self.objective.y[order]
        f, path = np.empty((len(order), *w.shape[1:]), order="F"), {}
        stride = 1 + len(rates) * w.size // PATH_NUMBERS
        steps = zip(self._batches(len(order)), rates.tolist(), strict=True)
        for t, (i, rate) in enumerate(steps):
            x = X.take(order[i], axis=0)
            f[i] = linear_scores(x, w)
            g = objective.gradient(w, x, y[i], f[i])
            if anchor is not None:
                g = anchor.correct(g, x, order[i])
            if self.preconditioner is not None:
                g = self.preconditioner.dot(g)
            if self.momentum:
                g = velocity = add_momentum(velocity, g, self.momentum)
            w = gradient_step(w, g, rate)
            if t % stride == 0:
                path[t] = w
        path[len(rates) - 1] = w
        # No step depends on Q, so the losses of the whole epoch are computed at once.
        return Epoch(w, velocity, self._smooth(Q, objective.loss.value(f, y)), path)

    def _batches(self, count: int) -> Sequence[int | slice]:
        """Return each batch's places in the order."""
        size, loss = self.batch_size, self.objective.loss
        # NumPy is three times as fast on a number as on an array of one number, but a
        # loss of the user's own may expect arrays.
        if size == 1 and loss in [TwoClass(L) for L in MARGIN_LOSSES.values()]:
            return range(count)
        return [slice(first, first + size) for first in range(0, count, size)]

    def _smooth(self, Q: float, losses: Floats) -> list[float]:
        """Return Q after each step; a batch counts with its mean loss."""
        starts = np.arange(0, len(losses), self.batch_size)
        means = np.add.reduceat(losses, starts) / np.diff(starts, append=len(losses))
        return [Q := smooth_risk(Q, loss, self.smoothing) for loss in means.tolist()]
