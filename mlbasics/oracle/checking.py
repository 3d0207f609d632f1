"""Check a whole candidate, or one function that is at hand."""

import difflib
import warnings
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from mlbasics.oracle.exchange import AnswerFile
from mlbasics.oracle.judge import judge
from mlbasics.oracle.process import Program
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.task import Case, Task
from mlbasics.oracle.tasks import TASKS, select
from mlbasics.oracle.verdict import FAILED, NOT_ATTEMPTED, Verdict, printable
from mlbasics.oracle.worker import Reply, reply_to

NOTHING_FOUND = (
    "No task was attempted. Define a function under a task's name, or fill in one of "
    "those that `mlbasics check --template` prints; a class needs such a function to "
    "call it."
)


@dataclass(frozen=True)
class Report:
    """The result of a check.

    Attributes:
        candidate: The file or module.
        verdicts: One for each chosen task.
        settings: The seed, the level and the limits behind them.
        fault: What is wrong with the candidate as a whole, if anything is.
    """

    candidate: str
    verdicts: list[Verdict]
    settings: Settings
    fault: str

    def having(self, status: str) -> list[Verdict]:
        """Return the verdicts with this status."""
        return [verdict for verdict in self.verdicts if verdict.status == status]

    @property
    def passed(self) -> bool:
        """Whether at least one task was attempted and nothing failed."""
        return not (self.fault or self.having(FAILED))

    @property
    def tests(self) -> list[Verdict]:
        """The verdicts, after a failed one named `candidate` if there is a fault."""
        whole = [Verdict("candidate", FAILED, self.fault)] if self.fault else []
        return whole + self.verdicts


def check(candidate: str, tasks: Iterable[str] = (), **settings: Any) -> Report:
    """Check a Python file or module in a process of its own, or a `.json` of answers.

    Args:
        candidate: A path, or the name of a module.
        tasks: Names of tasks or chapters; none means all.
        **settings: `seed`, `traps`, `tolerance` and `timeout`; see `Settings`.
    """
    candidate, chosen, asked = str(candidate), select(tasks), Settings(**settings)
    if candidate.lower().endswith(".json"):
        return _report(
            candidate, AnswerFile(candidate, asked, "seed" in settings), chosen
        )
    with closing(Program(candidate, asked)) as program:
        return _report(candidate, program, chosen)


def check_function(
    function: Callable[..., Any], task: str | None = None, **settings: Any
) -> Verdict:
    """Check one function in this process, as in a notebook. No time limit applies.

    Args:
        function: The implementation.
        task: The task's name, if the function has another.
        **settings: `seed`, `traps` and `tolerance`; see `Settings`.
    """
    name = task or function.__name__
    if name not in TASKS:
        raise ValueError(f"There is no task {name!r}; pass task=, one of {[*TASKS]}.")

    def ask(case: Case) -> list[Reply]:
        with warnings.catch_warnings(action="ignore"):
            return [reply_to(function, call) for call in TASKS[name].calls(case)]

    return judge(TASKS[name], ask, Settings(**settings))


def _report(name: str, candidate: Program | AnswerFile, tasks: list[Task]) -> Report:
    defined, live = candidate.defined, isinstance(candidate, Program)
    verdicts, fault = [], printable(candidate.fault)
    for task in tasks:
        verdict = Verdict(task.name, NOT_ATTEMPTED)
        if task.name in defined:
            verdict = judge(task, candidate.asker(task), candidate.settings, live)
        if verdict.status == NOT_ATTEMPTED:
            verdict = replace(verdict, message=_hint(task.name, defined))
        verdicts.append(verdict)
    if all(verdict.status == NOT_ATTEMPTED for verdict in verdicts):
        fault = fault or NOTHING_FOUND
    elif fault:
        fault += ". Only what stands above that line was checked."
    return Report(name, verdicts, candidate.settings, fault)


def _hint(task: str, defined: Collection[str]) -> str:
    """Point to a name that is nearly this task's, and is nearer to no other task."""
    for name in defined:
        words = set(name.lower().split("_"))
        alike = [
            other
            for other in TASKS
            if words == set(other.split("_")) or other.startswith(f"{name.lower()}_")
        ]
        meant = alike or difflib.get_close_matches(name.lower(), TASKS, cutoff=0.75)
        if name not in TASKS and meant[:1] == [task]:
            return f"Found {printable(name)}; did you mean {task}?"
    return ""
