"""Check from Python: a file, a function that is at hand, or a hand-out."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mlbasics.oracle.checker import AtHand, Checker, name_of
from mlbasics.oracle.course import Course
from mlbasics.oracle.frozen import thaw
from mlbasics.oracle.report import SELF_CHECK, Report
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.task import Task
from mlbasics.oracle.tasks import TASKS
from mlbasics.oracle.verdict import Verdict


def check(
    candidate: Any,
    tasks: Iterable[str | Task] = (),
    *,
    course: str | os.PathLike[str] | Course | None = None,
    taken_for: str = "",
    **settings: Any,
) -> Report:
    """Check a file, a notebook, a student's folder, a module or an object.

    Args:
        candidate: A path or a module's name, which runs in a process of its own and
            may end in `::NAME`; a `.json` of answers; or a function, class or model,
            which runs in this process with no limit on time or memory.
        tasks: Tasks, or the names of tasks or chapters; none means all.
        course: A teacher's file of tasks, as for `--tasks`.
        taken_for: What the code is and how to call it, as for `--as`.
        **settings: `seed`, `traps`, `tolerance`, `timeout` and `memory`; see
            `Settings`.
    """
    return Checker(tasks, course, taken_for, **settings).check(candidate)


def check_function(
    function: Callable[..., Any], task: str | Task | None = None, **settings: Any
) -> Verdict:
    """Check one function in this process, as in a notebook. No time limit applies.

    Args:
        function: The implementation.
        task: The task or its name, if the function has another.
        **settings: `seed`, `traps` and `tolerance`; see `Settings`.
    """
    if not isinstance(task, Task):
        name = task or name_of(function)
        if name not in TASKS:
            raise ValueError(
                f"There is no task {name!r}; pass task=, one of {[*TASKS]}, or let "
                "`check` work out what the code is."
            )
        task = TASKS[name]
    code = AtHand({task.name: function}, Settings(**settings))
    return Checker([task], **settings).judge(task, code, task.name)


class SelfCheck:
    """A hand-out's check: called with a student's functions, it returns a `Report`.

    Args:
        frozen: The tasks' cases and answers, without their reference functions.
        forbidden: The libraries that the functions may not call.
        **settings: `traps` and `tolerance`; see `Settings`.
    """

    def __init__(self, frozen: str, forbidden: Sequence[str] = (), **settings: Any):
        self._course = Course(thaw(frozen), {"FORBIDDEN": forbidden})
        self._settings = settings

    def __call__(self, *functions: Callable[..., Any]) -> Report:
        named = {name_of(function): function for function in functions}
        checker = Checker(named, self._course, **self._settings)
        return checker.examine(SELF_CHECK, AtHand(named, checker.settings))
