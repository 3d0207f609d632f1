"""Try a candidate's function on one case."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from mlbasics.oracle.answers import Answer, MalformedError, read_answer
from mlbasics.oracle.task import Case, Objection, Task
from mlbasics.oracle.worker import Reply

Ask: TypeAlias = Callable[[Case], list[Reply]]
"""Gets the candidate's replies to the calls of a case."""
Replies: TypeAlias = dict[Case, list[Reply]]

WRONG = "gave a wrong answer"


@dataclass(frozen=True, eq=False)
class Trial:
    """The outcome of one case. An empty `fault` means that it passed."""

    case: Case
    replies: list[Reply]
    fault: str = ""
    answers: list[Answer] = field(default_factory=list)
    objection: Objection | None = None

    @property
    def fatal(self) -> bool:
        """Whether the candidate hung or crashed."""
        return any(reply.get("fatal") for reply in self.replies)

    @property
    def kind(self) -> list[str]:
        """The fault without its details, such as `["raised", "IndexError:"]`."""
        return self.fault.split()[:2]

    @property
    def size(self) -> tuple[int, int]:
        """How many numbers the input holds, and how long it is to write."""
        values = list(self.case.arguments.values())
        return sum(np.size(value) for value in values), len(repr(values))


def try_case(task: Task, case: Case, ask: Ask, tolerance: float) -> Trial:
    """Ask for the answers to a case, and judge them."""
    return read_trial(task, case, ask(case), tolerance)


def read_trial(task: Task, case: Case, replies: list[Reply], tolerance: float) -> Trial:
    """Judge the replies to a case."""
    answers = []
    for reply in replies:
        if "fault" in reply:
            return Trial(case, replies, reply["fault"])
        try:
            answers.append(read_answer(reply["value"], case.expected))
        except MalformedError as error:
            return Trial(case, replies, str(error))
    if len(answers) == 1 and _is_expected(answers[0], case.expected):
        return Trial(case, replies, "", answers)  # no need to go through the ties
    # An absurd answer may overflow in the judging; it fails all the same.
    with np.errstate(all="ignore"):
        objection = task.objection(case, answers, tolerance)
    return Trial(case, replies, WRONG if objection else "", answers, objection)


def _is_expected(answer: Answer, expected: Any) -> bool:
    due = expected if isinstance(expected, tuple) else (expected,)
    pairs = zip(answer, due, strict=True)
    return all(np.all(np.abs(a - b) <= 1e-12 * np.abs(b)) for a, b in pairs)
