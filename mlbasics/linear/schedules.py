"""Schedules: the step of each epoch, and what becomes of the epoch afterwards.

`Constant` is the thesis's. `SVRG`, the default, finds its own step size and makes the
noise die out. Each gives `descend` the step of its `plan` and its `review`, and raises
FloatingPointError if the run diverges. Their stops are `wandering` and `at_rest`.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from mlbasics.core.arrays import Floats, Ints, Targets
from mlbasics.core.losses import Loss
from mlbasics.linear.objective import Objective, Point
from mlbasics.linear.penalties import Shrink, proximal_step
from mlbasics.linear.sgd import Step, batch_gradient, risk_settled
from mlbasics.linear.steps import StepRule

MOST_UNDONE = 60
"""After this many undone epochs in a row the step is 10⁻³¹ of what it was: give up."""


class Constant:
    """The same η at every step. `point` is where the descent stands."""

    def __init__(
        self,
        objective: Objective,
        new_rule: Callable[[], StepRule],
        w: Floats,
        eta: float,
    ) -> None:
        self.objective, self.new_rule, self.rule = objective, new_rule, new_rule()
        self.point, self.eta = objective.at(w), eta

    def step_for(self, batches: Sequence[Ints]) -> Step:
        return lambda w, g: self.rule(w, g, self.eta)

    def review(self, w: Floats) -> Floats | None:
        self.point = self.objective.at(w)
        if not math.isfinite(self.point.risk):
            raise FloatingPointError
        return w

    def finish(self) -> Floats:
        """Return the last weights, unless the run was on its way to overflow."""
        f, y, loss = self.point.f, self.objective.y, self.objective.loss
        last, at_zero = (np.abs(loss.gradient(f, y)).mean() for f in (f, 0 * f))
        if last > 10 * at_zero:
            raise FloatingPointError
        return self.point.w


def falling_rates(eta: float, steps: int) -> Floats:
    r"""Let the step fall to zero over the $T$ steps of an epoch, and its noise with it.

    $$ \eta_t = \eta \Bigl(1 - \frac{t}{T}\Bigr), \quad t = 0, \dots, T - 1
    \tag{3.16a} $$

    Source: not in the thesis.
    """
    return eta * (1 - np.arange(steps) / steps)


def adapt_rate(eta: float, before: float, after: float) -> float:
    r"""Lengthen the step after an epoch that lowered the risk; otherwise shorten it.

    $$ \eta := \begin{cases} 1.5\, \eta, & Q(w) \text{ fell} \\
    0.3\, \eta, & \text{otherwise} \end{cases} \tag{3.16b} $$

    Source: not in the thesis.
    """
    return eta * (1.5 if after < before else 0.3)


def reduce_variance(
    g: Floats, X: Floats, y: Targets, f: Floats, loss: Loss, full: Floats
) -> Floats:
    r"""Subtract the error that the batch `X` made at the snapshot $\tilde{w}$.

    There its objects had the scores `f`, and the gradient was `full`.

    $$ g := g_B(w) - \bigl( g_B(\tilde{w}) - Q'(\tilde{w}) \bigr) \tag{3.17} $$

    Source: not in the thesis.
    """
    return g - (batch_gradient(X, y, f, loss) - full)


def extrapolate(
    now: Point, earlier: Point, measure: Callable[[Floats, Floats], Point]
) -> Point:
    r"""Go on the way that the weights have come, with strides that double.

    $$ w := w + a\, (w^{(t)} - w^{(t-2)}), \quad a = \tfrac14, \tfrac12, 1, \dots
    \quad \text{while } Q(w) \text{ falls} \tag{3.18} $$

    Source: not in the thesis.
    """
    # The scores are linear in w, so they move along with it.
    dw, df, a = now.w - earlier.w, now.f - earlier.f, 0.25
    while (further := measure(now.w + a * dw, now.f + a * df)).risk < now.risk:
        now, a = further, 2 * a
    return now


class SVRG(Constant):
    """Stochastic variance-reduced gradient, with a step that falls and adapts."""

    ends: tuple[Point, ...] = ()
    """Where the last two epochs ended."""
    undone = 0

    def step_for(self, batches: Sequence[Ints]) -> Step:
        X, y, loss = self.objective.X, self.objective.y, self.objective.loss
        steps = zip(batches, falling_rates(self.eta, len(batches)), strict=True)
        if self.ends:  # a start is too far from the minimum to serve as a snapshot
            f = self.point.f
            full = batch_gradient(X, y, f, loss)

        def step(w: Floats, g: Floats) -> Floats:
            B, eta = next(steps)
            if self.ends:
                f_B = f.T.take(B, axis=-1).T  # still stored class by class
                g = reduce_variance(g, X.take(B, axis=0), y[B], f_B, loss, full)
            return self.rule(w, g, eta)

        return step

    def review(self, w: Floats) -> Floats | None:
        reached = self.objective.at(w)
        # The perceptron's risk is least at w = 0, a point that it must leave.
        before = self.point.risk if self.point.w.any() or self.point.risk else math.inf
        self.eta = adapt_rate(self.eta, before, reached.risk)
        if not reached.risk <= before + 0.001 * abs(before):
            self.rule, self.undone = self.new_rule(), self.undone + 1
            if self.undone == MOST_UNDONE:
                raise FloatingPointError
            return None
        if len(self.ends) == 2:
            reached = extrapolate(reached, self.ends[0], self.objective.at)
        self.point, self.ends, self.undone = reached, (*self.ends[-1:], reached), 0
        return reached.w

    def finish(self) -> Floats:
        shrink, w = getattr(self.objective.penalty, "shrink", None), self.point.w
        return settle_zeros(self.objective, shrink, w) if shrink else w


def at_rest(Q: Sequence[float], f: Sequence[Floats], tolerance: float) -> bool:
    r"""Tell a minimum from a plateau, where Q is flat while the scores `f` move on.

    Medians speak for the typical object, whatever a few outliers do.

    $$ \begin{gathered}
    s = \operatorname{median}_i \lvert f_i^{(0)} - \operatorname{median} f^{(0)} \rvert
    \\ \operatorname{median}_i \lvert f_i^{(p)} - f_i^{(0)} \rvert
    \le 5\, \delta \max(s, 0.001)
    \end{gathered} \tag{3.10c} $$

    Source: not in the thesis.
    """
    if not risk_settled(Q, f, tolerance):
        return False
    spread = np.median(np.abs(f[0] - np.median(f[0], axis=0)))
    moved = np.median(np.abs(f[-1] - f[0]))
    return bool(moved <= 5 * tolerance * max(spread, 0.001))


def wandering(Q: Sequence[float], f: Sequence[Floats], tolerance: float) -> bool:
    """Like `at_rest`, for steps that never shorten: most scores may also turn back."""
    first, middle, last = (f[t] - np.median(f[t], axis=0) for t in (0, -2, -1))
    turned = bool(np.median((last - middle) * (middle - first)) <= 0)
    return (turned and risk_settled(Q, f, tolerance)) or at_rest(Q, f, tolerance)


def settle_zeros(objective: Objective, shrink: Shrink, w: Floats) -> Floats:
    """Finish with full proximal steps: stochastic ones only jitter around a zero."""
    X, y, loss = objective.X, objective.y, objective.loss
    point, eta = objective.at(w), 1.0
    for _ in range(1000):
        g = batch_gradient(X, y, point.f, loss)
        w = proximal_step(point.w, g, eta, shrink, objective.gamma, len(X))
        reached = objective.at(w)
        eta = adapt_rate(eta, point.risk, reached.risk)
        if abs(point.risk - reached.risk) <= 1e-6 * point.risk:
            return w
        if reached.risk < point.risk:
            point = reached
    return point.w
