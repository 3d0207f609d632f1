"""The rule for a function that draws at random: it is judged over many seeds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle.answers import Answer
from mlbasics.oracle.task import Arguments, Case, Objection, Task
from mlbasics.oracle.tasks.statement import book_task

SIGMAS = 6.5
"""A right function's mean strays this many standard errors less than once in 10⁸."""


def first_seed(rng: Random, number: int) -> int:
    """Draw a seed. The third case has 0, which `if seed:` takes for no seed."""
    return 0 if number == 2 else rng.randrange(10**8, 10**9)


def stray_mean(
    what: str, values: Floats, mean: float, deviation: float, mistake: str = ""
) -> Iterator[Objection]:
    """Object if the mean of `values` is further from `mean` than chance explains."""
    allowed = SIGMAS * deviation / np.sqrt(len(values))
    if abs(values.mean() - mean) > allowed + 1e-6:
        expected = f"{what} has the mean {mean:.3g} ± {allowed:.2g}"
        yield Objection(expected, f"the mean {values.mean():.3g}", mistake)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ChanceTask(Task):
    """A task whose last parameter is a seed.

    Attributes:
        objections: Yields what is wrong with the results, stacked along axis 0.
        draws: Tells how many seeds to try.
    """

    objections: Callable[[Arguments, Floats, float], Iterator[Objection]]
    draws: Callable[[Arguments], int] = lambda arguments: 200
    count: int = 3

    def calls(self, case: Case) -> list[Arguments]:
        """Return calls with consecutive seeds, and then the first call again."""
        first = case.arguments["seed"]
        seeds = [*range(first, first + self.draws(case.arguments)), first]
        return [case.arguments | {"seed": seed} for seed in seeds]

    def objection(
        self, case: Case, answers: list[Answer], tolerance: float
    ) -> Objection | None:
        *draws, again = [result for [result] in answers]
        if np.ptp(draws, axis=0).max() == 0:
            return Objection("a result that depends on the seed", "always the same")
        for objection in self.objections(case.arguments, np.array(draws), tolerance):
            return objection
        if not np.allclose(draws[0], again, atol=tolerance):
            expected = f"the same result whenever the seed is {case.arguments['seed']}"
            return Objection(expected, "two different ones", "the seed is not used")
        return None


chance_task = partial(book_task, kind=ChanceTask)
