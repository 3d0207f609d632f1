"""The cases that follow from a task and a seed."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

from mlbasics.oracle.task import Case, Task

ORDINARY = 15
"""How many cases are moved off the grid."""
ROUNDS = 24
"""How often a narrowed task goes through all the sizes, at most, to get its cases."""


@functools.lru_cache(maxsize=256)
def cases(task: Task, seed: int | str, traps: bool) -> list[Case]:
    """Return examples worked by hand, cases that grow, ordinary ones, and traps."""
    book = replace(task, follows=())
    rng, other = Random(f"{task.name} {seed}"), Random(f"{task.name} {seed} ordinary")
    by_hand = [book.case(values, expected=answer) for values, answer in task.examples]
    drawn = [*_drawn(task, rng, task.count, False)]
    if task.ordinary:
        drawn += _drawn(task, other, ORDINARY, True)
    trapped = task.traps(book, rng) if traps else ()

    def kept(given: list[Case]) -> Iterator[Case]:
        covered = (case for case in given if task.covers(case.arguments))
        return filter(None, (under(task, c) if task.follows else c for c in covered))

    return [*kept(by_hand), *drawn, *kept([*trapped])]


def under(task: Task, case: Case) -> Case | None:
    """Return the case under the task's conventions; None if they give it no answer."""
    if case.trap:  # it may be one that the loop form falls into
        own = replace(task, follows=()).restate(case)
        if not own or repr(own.expected) != repr(case.expected):
            return None
    return task.restate(case)


def _drawn(task: Task, rng: Random, count: int, ordinary: bool) -> Iterator[Case]:
    def draws() -> Iterator[Case | None]:
        for turn in range(ROUNDS * count):
            # A convention may give no answer to a whole kind of case.
            for _ in range(10 if task.follows else 100_000):
                values = task.draw(rng, turn % count)
                arguments = dict(zip(task.parameters, values, strict=True))
                if ordinary and task.ordinary:
                    arguments = task.ordinary(rng, arguments)
                if not task.covers(arguments):
                    break
                if case := task.restate(Case(arguments, None, ordinary=ordinary)):
                    yield case
                    break
            else:
                yield None

    return filter(None, islice(draws(), count))


def draw_case(task: Task, rng: Random, number: int) -> Case:
    """Draw until the arguments are valid."""
    while True:
        values = task.draw(rng, number)
        if task.is_valid(dict(zip(task.parameters, values, strict=True))):
            return task.case(values)
