"""The record of a training run."""

import itertools
from dataclasses import dataclass, field

from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.margins import class_margins
from mlbasics.linear.objective import Point
from mlbasics.linear.scores import error_count
from mlbasics.linear.sgd import Step

PATH_NUMBERS = 2048
"""About how many numbers an epoch keeps of the weights' path."""


@dataclass(eq=False)
class History:
    """What happened during training. Step t is entry t of `Q`.

    Attributes:
        Q: The smoothed risk: at the start of each descent, then after every step.
        shakes: The steps at which a shake began a new descent.
        path: The weights along the way. A long run keeps a sample of its steps, and
            the first and last of every descent.
        path_steps: The step of each entry of `path`.
        risks: The exact penalised risk after each epoch.
        errors: The number of negative margins after each epoch.
        rates: The step size η of each epoch.
    """

    Q: list[float] = field(default_factory=list)
    shakes: list[int] = field(default_factory=list)
    path: list[Floats] = field(default_factory=list)
    path_steps: list[int] = field(default_factory=list)
    risks: list[float] = field(default_factory=list)
    errors: list[int] = field(default_factory=list)
    rates: list[float] = field(default_factory=list)

    def start(self, w: Floats, Q: float) -> None:
        """Note the start of a descent."""
        if self.Q:
            self.shakes.append(len(self.Q))
        self.add_steps([Q], {0: w})

    def add_steps(self, Q: list[float], path: dict[int, Floats]) -> None:
        """Note Q after each of some steps, and w after those that `path` numbers."""
        self.path += path.values()
        self.path_steps += [len(self.Q) + step for step in path]
        self.Q += Q

    def add_epoch(self, point: Point, y: Targets, rate: float) -> None:
        """Note the end of an epoch."""
        M = y * point.f if point.f.ndim == 1 else class_margins(point.f, y)
        self.risks.append(point.risk)
        self.errors.append(error_count(M))
        self.rates.append(rate)


def traced(step: Step, steps: int, path: dict[int, Floats]) -> Step:
    """Return `step`, made to note in `path` where a sample of its `steps` lead."""
    numbers = itertools.count()

    def noted(w: Floats, g: Floats) -> Floats:
        w, t = step(w, g), next(numbers)
        if t % (1 + steps * w.size // PATH_NUMBERS) == 0:
            path[t] = w
        return w

    return noted
