"""Tasks for a hand-out: their cases and answers, without the reference."""

import base64
import contextlib
import inspect
import json
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from mlbasics.oracle.answers import MalformedError, read_answer
from mlbasics.oracle.cases import cases
from mlbasics.oracle.course import builtin
from mlbasics.oracle.parameters import Parameter
from mlbasics.oracle.task import BOOK, Case, Convention, Task, matches
from mlbasics.oracle.teacher import Rule
from mlbasics.oracle.variants import Function, sources

STREAM = "hand-out"
"""The seed of the frozen cases. Marking takes a number, so it never gets these."""


def freeze(tasks: Iterable[Task]) -> str:
    """Return ASCII text from which `thaw` makes tasks that students can check with."""
    packed = json.dumps([_freeze(task) for task in tasks], separators=(",", ":"))
    return base64.b64encode(zlib.compress(packed.encode(), 9)).decode()


def thaw(text: str) -> dict[str, Task]:
    """Return the tasks of a hand-out by name. This runs the teacher's `accepts`."""
    try:
        entries = json.loads(zlib.decompress(base64.b64decode(text)))
    except (ValueError, zlib.error):
        raise ValueError("The hand-out's cases are damaged; copy them again.") from None
    return {entry["name"]: _thaw(entry) for entry in entries}


def _freeze(task: Task) -> dict[str, Any]:
    entry = {"name": task.name, "points": task.points}
    if not isinstance(task.accepts, Rule):
        convention = (task.follows or [BOOK]) if task.strict else []
        return entry | task.parts | dict(task.limits) | {"convention": convention}
    drawn, fixed = cases(task, STREAM, False), len(task.examples)
    drawn = drawn[:fixed] + [_shortened(task, case) for case in drawn[fixed:]]
    inputs = [list(case.arguments.values()) for case in drawn]

    def answers(function: Any) -> list[Any]:
        results = []
        for values in inputs:
            try:
                results.append(_digits(function(*values)))
            except ValueError:
                results.append(None)
        return results

    return entry | {
        "summary": task.summary,
        "notes": task.notes,
        "parameters": {name: task.parts.get(name, []) for name in task.parameters},
        "inputs": inputs,
        "several": isinstance(drawn[0].expected, tuple),
        "answers": [case.expected for case in drawn],
        "mistakes": {name: answers(f) for name, f in task.mistakes.items()},
        "conventions": {n: answers(c.variant) for n, c in task.conventions.items()},
        "accepts": _rule_source(task, task.accepts.accepts),
        "tolerance": task.accepts.tolerance,
    }


def _shortened(task: Task, case: Case) -> Case:
    """Round the arrays to three decimals, to read and to send, if little changes."""
    arguments = case.arguments | {
        name: np.round(value, 3).tolist()
        for name, value in case.arguments.items()
        if isinstance(value, list) and np.array(value).dtype.kind == "f"
    }
    short = task.typical and task.typical(arguments) and task.restate(case, **arguments)
    with contextlib.suppress(MalformedError):  # the answer may have another shape
        if short and matches(
            read_answer(short.expected, case.expected), case.expected, 0.05
        ):
            return short
    return case


def _digits(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [*map(_digits, value)]
    return float(f"{value:.9g}")


def _rule_source(task: Task, rule: Function | None) -> list[str]:
    """Return the name and the source of `accepts`, if it gives no reference away."""
    if rule is None:
        return []
    if not rule.__name__.isidentifier() or rule.__closure__:
        raise ValueError(
            f"task {task.name}: for a hand-out, define accepts with def, at the top "
            "level of the file."
        )
    used = sources(rule)
    for name in used:
        if name == task.name or isinstance(rule.__globals__.get(name), Task):
            raise ValueError(
                f"task {task.name}: accepts calls {name}, which a hand-out would then "
                "give away. Let it take the argument `expected`."
            )
    return [rule.__name__, "\n".join(used.values())]


def _thaw(entry: dict[str, Any]) -> Task:
    if "inputs" not in entry:
        return builtin(**entry)
    inputs, names = entry["inputs"], dict[str, Any]()

    def recall(answers: list[Any]) -> Function:
        table = dict(zip(map(repr, inputs), answers, strict=True))

        def solve(*values: Any) -> Any:
            if (answer := table.get(repr([*values]))) is None:
                raise LookupError("a hand-out knows the answers to its own cases only")
            return tuple(answer) if entry["several"] else answer

        return solve

    loop, kind = recall(entry["answers"]), inspect.Parameter.POSITIONAL_ONLY
    loop.__name__ = entry["name"]
    signature = [inspect.Parameter(name, kind) for name in entry["parameters"]]
    vars(loop)["__signature__"] = inspect.Signature(signature)
    rule, source = entry["accepts"] or ("", "")
    exec(source, names)
    return Task(
        loop,
        lambda rng, number: inputs[number],
        summary=entry["summary"],
        notes=entry["notes"],
        parameters={
            name: Parameter((), "", options=dict.fromkeys(values, ""))
            for name, values in entry["parameters"].items()
        },
        count=len(inputs),
        typical=None,
        accepts=Rule(names.get(rule), entry["tolerance"]),
        mistakes={name: recall(own) for name, own in entry["mistakes"].items()},
        conventions={
            name: Convention(name, recall(own), "own")
            for name, own in entry["conventions"].items()
        },
        points=entry["points"],
    )
