"""Try a candidate's function on one case."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from mlbasics.oracle.answers import Answer, MalformedError, read_answer
from mlbasics.oracle.task import Case, Objection, Task
from mlbasics.oracle.worker import Reply

Ask: TypeAlias = Callable[[Case], list[Reply]]
"""Gets the candidate's replies to the calls of a case."""

WRONG = "gave a wrong answer"


@dataclass(frozen=True, eq=False)
class Trial:
    """The outcome of one case. An empty `fault` means that it passed."""

    case: Case
    fault: str = ""
    answers: list[Answer] = field(default_factory=list)
    objection: Objection | None = None
    stub: bool = False
    fatal: bool = False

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
    answers = []
    for reply in ask(case):
        if "fault" in reply:
            stub, fatal = reply.get("stub", False), reply.get("fatal", False)
            return Trial(case, reply["fault"], stub=stub, fatal=fatal)
        try:
            answers.append(read_answer(reply["value"], case.expected))
        except MalformedError as error:
            return Trial(case, str(error))
    # An absurd answer may overflow in the judging; it fails all the same.
    with np.errstate(all="ignore"):
        objection = task.objection(case, answers, tolerance)
    return Trial(case, WRONG if objection else "", answers, objection)
