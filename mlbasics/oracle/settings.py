"""The settings of a check."""

from dataclasses import dataclass

from mlbasics.core.parameters import check_count, check_number

FLOAT32_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Settings:
    """How to check.

    Args:
        seed: Chooses the cases.
        traps: Adds the second level: large offsets, overflow and underflow.
        tolerance: How far a number may be from the expected one.
        timeout: The seconds that one call may take.
        memory: The gigabytes that a candidate's processes may hold.
    """

    seed: int = 0
    traps: bool = False
    tolerance: float = 1e-6
    timeout: float = 5.0
    memory: float = 2.0

    def __post_init__(self) -> None:
        check_count("seed", self.seed, least=0)
        check_number("tolerance", self.tolerance, most=0.01)
        check_number("timeout", self.timeout, most=3600)
        check_number("memory", self.memory)
