"""Make a failing input smaller for as long as it fails in the same way."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlbasics.oracle.task import Arguments, Case, Task
from mlbasics.oracle.trial import Trial

SECONDS = 0.25
STARTS = 4


def shrink(
    task: Task,
    failures: list[Trial],
    retry: Callable[[Case], Trial],
    seconds: float | None = None,
) -> Trial:
    """Shrink a few of the failures, which come smallest first, and return the least."""
    if task.typical is None:
        return failures[0]
    deadline = time.monotonic() + (SECONDS if seconds is None else seconds)

    def improve(trial: Trial) -> Trial | None:
        for arguments in simpler(task, trial.case.arguments):
            if time.monotonic() > deadline:
                break
            usual = task.typical and task.covers(arguments) and task.typical(arguments)
            if usual and (case := task.restate(trial.case, **arguments)):
                smaller = retry(case)
                if smaller.kind == trial.kind:
                    return smaller
        return None

    ends = []
    for trial in failures[:STARTS]:
        while smaller := improve(trial):
            trial = smaller
        ends.append(trial)
    return min(ends, key=lambda trial: trial.size)


def simpler(task: Task, arguments: Arguments) -> Iterator[Arguments]:
    """Yield inputs with a part cut out, then with lower counts and rounder numbers."""
    if len(repr(arguments)) > 14 * sum(map(np.size, arguments.values())):
        yield from _rounded(arguments, 3)  # first, in case the time runs out
    lengths = {
        axis: length
        for name, parameter in task.parameters.items()
        for axis, length in zip(parameter.axes, np.shape(arguments[name]), strict=True)
    }
    counts = [name for name, value in arguments.items() if type(value) is int]
    for axis, length in lengths.items():
        if axis == "C":
            continue  # a class goes when its last object does
        for keep in _cuts(length):
            cut = _renumber_classes(task, _keep(task, arguments, axis, keep))
            if all(np.size(value) for value in cut.values()):
                yield cut
                # Fewer objects often show the fault only with fewer neighbours.
                yield from (cut | {k: cut[k] - 1} for k in counts if cut[k] > 1)
    for name in counts:
        count = arguments[name]
        for lower in sorted({1, count // 2, count - 1}):
            if 0 < lower < count:
                yield arguments | {name: lower}
    yield from _rounded(arguments, 0)
    yield from _rounded(arguments, 1)


def _rounded(arguments: Arguments, digits: int) -> Iterator[Arguments]:
    for name, value in arguments.items():
        if np.asarray(value).dtype.kind == "f":
            rounded = (np.round(value, digits) + 0.0).tolist()
            if repr(rounded) != repr(value):
                yield arguments | {name: rounded}


def _cuts(length: int) -> Iterator[list[int]]:
    """Yield the indices that remain without a half, a quarter, ..., one of them."""
    width = length // 2
    while width:
        for start in range(0, length, width):
            yield [i for i in range(length) if not start <= i < start + width]
        width //= 2


def _keep(task: Task, arguments: Arguments, axis: str, keep: list[int]) -> Arguments:
    """Keep these indices of `axis` in every argument that has it or points to it."""
    kept = dict(arguments)
    for name, parameter in task.parameters.items():
        for place in [i for i, own in enumerate(parameter.axes) if own == axis]:
            kept[name] = np.take(kept[name], keep, place).tolist()
        if parameter.points_to == axis:
            kept[name] = _repoint(kept[name], keep, len(parameter.axes) == 1)
    return kept


def _repoint(indices: list[Any], keep: list[int], drop: bool) -> list[Any]:
    """Renumber indices. One whose row is gone is dropped, or in a table becomes 0."""
    if indices and isinstance(indices[0], list):
        return [_repoint(row, keep, False) for row in indices]
    return [keep.index(i) if i in keep else 0 for i in indices if i in keep or not drop]


def _renumber_classes(task: Task, arguments: Arguments) -> Arguments:
    """Close the gaps among the labels, so that every class stays present."""
    if "y" in task.parameters and task.parameters["y"].points_to == "C":
        return _keep(task, arguments, "C", sorted(set(arguments["y"])))
    return arguments
