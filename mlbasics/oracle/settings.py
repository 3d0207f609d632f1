"""The settings of a check, and the cases that follow from them."""

import functools
from dataclasses import dataclass
from random import Random

from mlbasics.core.parameters import check_count, check_number
from mlbasics.oracle.task import Case, Task

FLOAT32_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Settings:
    """How to check.

    Args:
        seed: Chooses the cases.
        traps: Adds the second level: large offsets, overflow and underflow.
        tolerance: How far a number may be from the expected one.
        timeout: The seconds that one call may take.
    """

    seed: int = 0
    traps: bool = False
    tolerance: float = 1e-6
    timeout: float = 5.0

    def __post_init__(self) -> None:
        check_count("seed", self.seed, least=0)
        check_number("tolerance", self.tolerance, most=0.01)
        check_number("timeout", self.timeout, most=3600)


@functools.lru_cache(maxsize=128)
def cases(task: Task, seed: int, traps: bool) -> list[Case]:
    """Return the examples worked by hand, then drawn cases that grow, then traps."""
    rng = Random(f"{task.name} {seed}")
    return [
        *(task.case(values, expected=answer) for values, answer in task.examples),
        *(task.draw_case(rng, number) for number in range(task.count)),
        *(task.traps(rng) if traps else ()),
    ]
