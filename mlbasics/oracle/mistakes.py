"""Name a mistake by its answers.

A known mistake is the task's loop form with a few words of its source replaced.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

from mlbasics.oracle.answers import read_answer
from mlbasics.oracle.task import Task
from mlbasics.oracle.trial import WRONG, Trial

WITNESSES = 12
AGREEMENT = 0.65
"""The share of answers that must match. Another tie rule may change the others."""


@functools.cache
def mistaken_loop(task: Task, name: str) -> Callable[..., Any]:
    """Return the task's loop form with the named mistake in it."""
    source = inspect.getsource(sys.modules[type(task).loop.__module__])
    for right, wrong in task.mistakes[name].items():
        source = source.replace(right, wrong)
    names: dict[str, Callable[..., Any]] = {}
    exec(source, names)
    return names[task.name]


def name_mistake(task: Task, trials: list[Trial], tolerance: float) -> str:
    """Return the known mistake that fails and passes with the same answers, if any.

    It must explain the first trial, which is the one that the learner is shown.
    """
    if trials[0].fault != WRONG:
        return ""
    failed = [trial for trial in trials if trial.fault == WRONG][:WITNESSES]
    passed = [trial for trial in trials if not trial.fault][: 2 * WITNESSES]

    def explains(name: str, trial: Trial) -> bool:
        try:
            value = mistaken_loop(task, name)(*trial.case.arguments.values())
            answer = read_answer(value, trial.case.expected)
        except (ArithmeticError, LookupError, ValueError):
            return False
        # A slight error resembles the right answer too, so the verdicts must agree.
        return task.resembles(trial.answers[0], answer, tolerance) and not (
            trial.fault and task.accepts(trial.case, answer, tolerance)
        )

    def agreement(name: str, witnesses: list[Trial]) -> float:
        return sum(explains(name, trial) for trial in witnesses) / len(witnesses)

    shares = {
        name: share + elsewhere
        for name in task.mistakes
        if explains(name, trials[0])
        and (share := agreement(name, failed)) >= AGREEMENT
        and (elsewhere := agreement(name, passed or failed)) >= AGREEMENT
    }
    return max(shares, key=shares.__getitem__, default="")
