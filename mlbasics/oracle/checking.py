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

IMPORT = "import"
NOTHING_FOUND = (
    "No task was attempted. Define a function under a task's name, or fill in one of "
    "those that `mlbasics check --template` prints; a class needs such a function to "
    "call it."
)


@dataclass(frozen=True)
class Report:
    """A candidate's verdicts, one for each task, with the settings behind them."""

    candidate: str
    verdicts: list[Verdict]
    settings: Settings

    def having(self, status: str) -> list[Verdict]:
        """Return the verdicts with this status."""
        return [verdict for verdict in self.verdicts if verdict.status == status]

    @property
    def passed(self) -> bool:
        """Whether at least one task was attempted and nothing failed."""
        return not self.having(FAILED)


def check(candidate: str, tasks: Iterable[str] = (), **settings: Any) -> Report:
    """Check a Python file or module in a process of its own, or a `.json` of answers.

    Args:
        candidate: A path, or the name of a module.
        tasks: Names of tasks or chapters; none means all.
        **settings: `seed`, `traps`, `tolerance` and `timeout`; see `Settings`.
    """
    candidate, chosen, asked = str(candidate), select(tasks), Settings(**settings)
    if candidate.lower().endswith(".json"):
        file = AnswerFile(candidate, asked, seed_is_set="seed" in settings)
        return Report(candidate, _verdicts(file, chosen), file.settings)
    with closing(Program(candidate, asked)) as program:
        return Report(candidate, _verdicts(program, chosen), asked)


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


def _verdicts(candidate: Program | AnswerFile, tasks: list[Task]) -> list[Verdict]:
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
    return [Verdict(IMPORT, FAILED, fault), *verdicts] if fault else verdicts


def _hint(task: str, defined: Collection[str]) -> str:
    """Point to a name that is nearly this task's, and is nearer to no other task."""
    for name in defined:
        meant = difflib.get_close_matches(name.lower(), TASKS, n=1, cutoff=0.75)
        if name not in TASKS and meant == [task]:
            return f"Found {printable(name)}; did you mean {task}?"
    return ""
