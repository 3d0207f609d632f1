"""What a task is: a loop form, the cases to try, and the rule that judges an answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from mlbasics.oracle.answers import Answer, show

Arguments: TypeAlias = dict[str, Any]
"""The arguments of one call, in order, as numbers, text and nested lists."""


class Parameter(NamedTuple):
    """One argument: the names of its axes, and its meaning.

    `points_to` names an axis into which the argument's values are indices.
    """

    axes: tuple[str, ...]
    meaning: str
    points_to: str = ""


@dataclass(frozen=True, eq=False)
class Case:
    """One input with a right answer. `trap` names the numerical trap in it, if any."""

    arguments: Arguments
    expected: Any
    trap: str = ""


class Objection(NamedTuple):
    """Why an answer is wrong."""

    expected: str
    returned: str
    mistake: str = ""


class Task(ABC):
    """A function that a candidate may define. The docstring is its summary."""

    loop: ClassVar[Callable[..., Any]]
    """The loop form, which also gives the task its name."""
    equations: ClassVar[tuple[str, ...]]
    """The equations that the loop form writes out."""
    parts: ClassVar[tuple[str, ...]] = ()
    """Further equations that the task exercises, such as those of the kernels."""
    page: ClassVar[str]
    """The page of the book, such as `metric/loo`."""
    formula: ClassVar[str]
    parameters: ClassVar[Mapping[str, Parameter]]
    returns: ClassVar[str]
    freedom: ClassVar[str] = ""
    """What the formula leaves open, and the task therefore accepts."""
    examples: ClassVar[Sequence[tuple[tuple[Any, ...], Any]]] = ()
    """Arguments with their answers, worked by hand."""
    mistakes: ClassVar[Mapping[str, Mapping[str, str]]] = {}
    """Known mistakes by name, each as replacements in the loop form's source."""
    count: ClassVar[int] = 48
    """How many cases to draw."""

    @property
    def name(self) -> str:
        return type(self).loop.__name__

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def summary(self) -> str:
        return (self.__doc__ or "").splitlines()[0]

    @property
    def checks(self) -> tuple[str, ...]:
        return self.equations + self.parts

    @property
    def place(self) -> str:
        """Where the book has the formula."""
        numbers = self.equations or self.parts
        plural = "s" * (len(numbers) > 1)
        return f"equation{plural} {', '.join(numbers)}, page {self.page}"

    @property
    def chapter(self) -> str:
        return self.page.partition("/")[0]

    @abstractmethod
    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
        """Draw arguments. `number` runs up from 0, and sets the size and the kind."""

    def is_valid(self, arguments: Arguments) -> bool:
        """Tell whether the formula has one answer here, up to its `freedom`."""
        return True

    def traps(self, rng: Random) -> Iterator[Case]:
        """Yield the cases of the second level, where naive arithmetic breaks."""
        yield from ()

    def case(self, values: Sequence[Any], trap: str = "", expected: Any = None) -> Case:
        """Make a case; the loop form gives the answer unless it is `expected`."""
        arguments = dict(zip(self.parameters, values, strict=True))
        if expected is None:
            expected = type(self).loop(*values)
        return Case(arguments, expected, trap)

    def draw_case(self, rng: Random, number: int) -> Case:
        """Draw until the arguments are valid."""
        while True:
            values = self.draw(rng, number)
            if self.is_valid(dict(zip(self.parameters, values, strict=True))):
                return self.case(values)

    def calls(self, case: Case) -> list[Arguments]:
        """Return the calls that the case takes: one, unless the function is random."""
        return [case.arguments]

    def accepts(self, case: Case, answer: Answer, tolerance: float) -> bool:
        """Judge an answer that has the right shape and is finite."""
        return matches(answer, case.expected, tolerance)

    def objection(
        self, case: Case, answers: list[Answer], tolerance: float
    ) -> Objection | None:
        """Say what is wrong with the answers to the case's calls, if anything is."""
        if self.accepts(case, answers[0], tolerance):
            return None
        return Objection(show(case.expected), show(answers[0], like=case.expected))

    def resembles(self, answer: Answer, other: Answer, tolerance: float) -> bool:
        """Tell whether two answers are the same, for naming a mistake."""
        return matches(answer, other, 10 * tolerance)


def matches(answer: Answer, expected: Any, tolerance: float) -> bool:
    """Compare within `tolerance`: relative for large numbers, absolute for small."""
    parts = expected if isinstance(expected, tuple) else (expected,)
    return all(
        np.allclose(returned, due, rtol=tolerance, atol=tolerance)
        for returned, due in zip(answer, parts, strict=True)
    )
