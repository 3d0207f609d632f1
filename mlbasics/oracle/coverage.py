"""Which parts of a task some code covers, which of them are right, and their credit.

Code covers a part unless it refuses every case of it, or ignores the argument that
chooses it. A wrong answer is never taken for a refusal.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from mlbasics.oracle.task import Case, Task
from mlbasics.oracle.trial import Ask, Replies, Trial, read_trial
from mlbasics.oracle.worker import Reply

Part: TypeAlias = tuple[Any, ...]
"""One value of each argument that divides the task."""

LIMIT_CREDIT = 0.5
"""What code earns that is right for two classes only, or for two features."""


def part_of(task: Task, case: Case) -> Part:
    """Return the part to which a case belongs."""
    return tuple(case.arguments[name] for name in task.parts)


def _refuses(reply: Reply, *signs: str) -> bool:
    """Tell whether the code declined on purpose, or its error has one of the signs."""
    said = str(reply.get("fault", "")).partition(" (line ")[0]
    return bool(
        reply.get("stub") or reply.get("refused") or any(s in said for s in signs)
    )


def without_refusals(task: Task, replies: Replies) -> tuple[Task, Replies]:
    """Narrow the task to what the code does not refuse, and drop the refusals."""
    for name, values in task.parts.items():
        # A chain of `if`s that lacks an option returns None, or leaves a name unset.
        tried = {
            case.arguments[name]
            for case, [reply, *_] in replies.items()
            if reply != {"value": None}
            and not _refuses(
                reply, "UnboundLocalError", f"KeyError: {case.arguments[name]!r}"
            )
        }
        if 0 < len(tried) < len(values):
            task = task.narrow(**{name: tried})
            replies = {c: r for c, r in replies.items() if c.arguments[name] in tried}
    sizes = {case: task.sizes(case.arguments) for case in replies}
    signs = "IndexError", "KeyError", "ValueError"
    refused = {case for case in replies if _refuses(replies[case][0], *signs)}
    odd = {c: {what for what, n in sizes[c].items() if n != 2} for c in replies}
    if all(odd[case] for case in refused):
        for what in sorted(set().union(*odd.values()) - task.limits.keys()):
            # A bug that strikes on a few of the larger cases is no limit.
            larger = [
                c in refused for c in odd if odd[c] == {what} and sizes[c][what] > 2
            ]
            if larger and np.mean(larger) >= 0.6:
                task = task.narrow(**{what: 2})
    beyond = {case for case in refused if not task.covers(case.arguments)}
    return task, {case: own for case, own in replies.items() if case not in beyond}


def without_ignored(task: Task, trials: list[Trial], ask: Ask) -> Task:
    """Narrow the task to its one right option, if the code ignores that argument."""
    right = [part for part, share in shares(task, trials).items() if share == 1]
    for place, name in enumerate(task.parts):
        if len(values := {part[place] for part in right}) == 1:
            [value] = values
            twins = (
                (trial, replace(trial.case, arguments=arguments))
                for trial in trials
                if (arguments := trial.case.arguments | {name: value})
                != trial.case.arguments
                and task.is_valid(arguments)
            )
            same = (ask(twin) == trial.replies for trial, twin in twins)
            if next(same, False) and all(same):
                task = task.narrow(**{name: value})
    return task


def shares(
    task: Task, trials: Iterable[Trial], tolerance: float | None = None
) -> dict[Part, float]:
    """Return 1 for each right part and 0 for any other.

    Given a `tolerance`, a function with several results gets the share of those that
    are always right.
    """
    failures: dict[Part, list[Trial]] = {}
    for trial in trials:
        own = failures.setdefault(part_of(task, trial.case), [])
        own += [trial] * bool(trial.fault)

    def share(failed: list[Trial]) -> float:
        if not failed or tolerance is None:
            return float(not failed)
        if not isinstance(expected := failed[0].case.expected, tuple):
            return 0.0
        results = range(len(expected))
        right = [
            all(_right_alone(task, t, j, tolerance) for t in failed) for j in results
        ]
        return 0.0 if all(right) else sum(right) / len(right)

    return {part: share(failed) for part, failed in failures.items()}


def _right_alone(task: Task, trial: Trial, place: int, tolerance: float) -> bool:
    """Judge one result, with the expected ones in place of the others."""
    value, mixed = trial.replies[0].get("value"), list(trial.case.expected)
    if not isinstance(value, list | tuple) or len(value) != len(mixed):
        return False
    mixed[place] = value[place]
    return not read_trial(task, trial.case, [{"value": mixed}], tolerance).fault


def assess(
    whole: Task, task: Task, trials: list[Trial], tolerance: float
) -> tuple[float, str]:
    """Return the share of the `whole` task that is right, and what that is in words."""
    earned, limits = shares(task, trials, tolerance), dict(task.limits)
    if not any(earned.values()):
        for what in task.sizes(trials[0].case.arguments):
            two = [t for t in trials if task.sizes(t.case.arguments)[what] == 2]
            failing = sum(bool(t.fault) for t in trials) / (len(trials) - len(two) or 1)
            # Code that fails rarely could pass all of these by luck.
            if not any(t.fault for t in two) and (1 - failing) ** len(two) < 1e-4:
                earned, limits[what] = shares(task, two), 2
                break
    # Where two arguments divide the task, some pairs of their values may have no case.
    covered = math.prod(
        len(task.parts[n]) / len(all_) for n, all_ in whole.parts.items()
    )
    credit = covered * sum(earned.values()) / len(earned)
    for name in set(task.follows) - set(whole.follows):
        credit *= task.conventions[name].credit
    limited = [f"two {what}" for what in limits if what not in whole.limits]

    right, words = [part for part in earned if earned[part] == 1], []
    for place, (name, values) in enumerate(whole.parts.items()):
        good = [v for v in values if v in {part[place] for part in right}]
        if 0 < len(good) < len(values):
            listed = ", ".join(map(str, good))
            words.append(f"{name} = {listed} ({len(good)} of {len(values)})")
    credit *= LIMIT_CREDIT ** len(limited)
    return credit, "; ".join(words + limited) if right else ""
