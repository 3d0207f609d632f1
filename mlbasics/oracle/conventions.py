"""Find the conventions under which a candidate's answers are right."""

import functools
from dataclasses import replace
from itertools import product

from mlbasics.oracle.cases import under
from mlbasics.oracle.coverage import Part, part_of
from mlbasics.oracle.task import Task
from mlbasics.oracle.trial import WRONG, Trial, read_trial


@functools.lru_cache(maxsize=128)
def readings(task: Task) -> list[Task]:
    """Return the task under every other combination of conventions, simplest first."""
    groups: dict[str, list[str]] = {}
    for name, convention in task.conventions.items():
        groups.setdefault(convention.group or name, [""]).append(name)
    combinations = [tuple(filter(None, names)) for names in product(*groups.values())]
    return [
        replace(task, follows=follows)
        for follows in sorted(combinations, key=len)
        if follows != task.follows
    ]


def best_reading(
    task: Task, trials: list[Trial], tolerance: float
) -> tuple[Task, list[Trial]]:
    """Return the reading that makes most parts right, and the trials under it."""
    parts: dict[Part, list[Trial]] = {}
    for trial in trials:
        if not trial.case.trap:
            parts.setdefault(part_of(task, trial.case), []).append(trial)
    for own in parts.values():  # the failures first: they rule out most readings
        own.sort(key=lambda trial: not trial.fault)

    def merit(reading: Task) -> tuple[int, bool]:
        """Count the right parts, and tell whether any answer has the right shape."""
        right, shaped = 0, False
        for own in parts.values():
            mended, passed = not own[0].fault, 0
            for old in own:
                if new := reread(reading, old, tolerance):
                    shaped |= bool(new.answers)
                    mended |= bool(old.fault)
                    if new.fault:
                        break
                    passed += 1
            else:  # to pass over every failure is not to explain one
                right += mended and passed >= min(3, len(own))
        return right, shaped

    right = sum(not own[0].fault for own in parts.values())
    best, most = task, (right, any(trial.answers for trial in trials))
    for reading in readings(task):
        if most[0] < len(parts) and (found := merit(reading)) > most:
            best, most = reading, found
    if best is task:
        return task, trials
    return best, [new for old in trials if (new := reread(best, old, tolerance))]


def reread(reading: Task, trial: Trial, tolerance: float) -> Trial | None:
    """Judge the replies anew; None if this reading gives the case no answer."""
    if case := under(reading, trial.case):
        return read_trial(reading, case, trial.replies, tolerance)
    broke = trial.fault.startswith(("raised", "returned NaN", "returned infinity"))
    return trial if broke and trial.case.trap else None


def excuse(task: Task, trial: Trial, tolerance: float) -> Task | None:
    """Return another reading under which a wrong answer is right, if there is one."""
    for reading in readings(task) if trial.fault == WRONG else ():
        try:
            case = reading.case(list(trial.case.arguments.values()))
        except (ArithmeticError, LookupError, ValueError):
            continue
        if not read_trial(reading, case, trial.replies, tolerance).fault:
            return reading
    return None
