"""What training minimises, and its gradient."""

from dataclasses import dataclass

from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.losses import Loss
from mlbasics.core.risk import empirical_risk
from mlbasics.linear.penalties import Penalty
from mlbasics.linear.scores import linear_scores


def mean_pull(x: Floats, slopes: Floats) -> Floats:
    """Return the mean of slope × features over a batch, or that of a single object."""
    return slopes * x if x.ndim == 1 else x.T.dot(slopes / len(x))


@dataclass(frozen=True, eq=False)
class Objective:
    """A sample, a loss and a penalty with its weight γ. The penalty skips `w[0]`."""

    X: Floats
    y: Targets
    loss: Loss
    penalty: Penalty | None = None
    gamma: float = 0.0

    def losses(self, w: Floats) -> Floats:
        """Return each object's loss."""
        return self.loss.value(linear_scores(self.X, w), self.y)

    def risk(self, w: Floats, losses: Floats | None = None) -> float:
        r"""Return the penalised risk, per object. Pass `losses` if they are known.

        $$ Q(w) = \frac{1}{\ell}
        \Bigl( \sum_{i=1}^{\ell} L(M_i) + \gamma R(w) \Bigr) \tag{3.6} $$

        Source: thesis §3.
        """
        Q = empirical_risk(self.losses(w) if losses is None else losses)
        if self.penalty is not None:
            Q += self.gamma * self.penalty.value(w[1:]) / len(self.X)
        return Q

    def gradient(self, w: Floats, x: Floats, y: Targets, f: Floats) -> Floats:
        r"""Estimate $Q'(w)$ from one object `x` or a batch $B$, with the scores `f`.

        $$ g = \frac{1}{|B|} \sum_{i \in B} L'(M_i)\, x_i y_i
        + \frac{\gamma}{\ell} R'(w) \tag{3.8} $$

        Source: thesis §3.1.
        """
        g = mean_pull(x, self.loss.gradient(f, y))  # the mean of x times L′(M) y
        if self.penalty is not None:
            g[1:] += self.gamma / len(self.X) * self.penalty.gradient(w[1:])
        return g
