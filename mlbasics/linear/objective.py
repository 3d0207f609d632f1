"""What training minimises, measured exactly on the whole sample."""

from dataclasses import dataclass
from typing import NamedTuple

from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.losses import Loss
from mlbasics.linear.penalties import Penalty, penalised_risk
from mlbasics.linear.scores import linear_scores


class Point(NamedTuple):
    """Weights, with every object's score and loss, and the penalised risk."""

    w: Floats
    f: Floats
    losses: Floats
    risk: float


@dataclass(frozen=True, eq=False)
class Objective:
    """A sample, a loss, and a penalty with its weight γ."""

    X: Floats
    y: Targets
    loss: Loss
    penalty: Penalty
    gamma: float

    def at(self, w: Floats, f: Floats | None = None) -> Point:
        """Measure the weights `w`. Pass their scores `f` if they are known."""
        f = linear_scores(self.X, w) if f is None else f
        losses = self.loss.value(f, self.y)
        return Point(w, f, losses, penalised_risk(losses, w, self.penalty, self.gamma))
