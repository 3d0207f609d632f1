"""Cases and answers as JSON, for programs in other languages."""

import json
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from mlbasics.oracle.cases import cases
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.task import Case, Task
from mlbasics.oracle.trial import Ask
from mlbasics.oracle.worker import Reply

VERSION = 4
"""Goes up whenever the layout changes, or a seed comes to give other cases."""
ON_THE_GRID = 3
"""The version that has the same cases, but for the ordinary ones."""
NOT_COVERED = "not implemented"
"""The answer to a case of a part that the program leaves out."""


def export_cases(tasks: list[Task], settings: Settings) -> str:
    """Return the arguments of every call as JSON, without the answers."""
    exported = {
        task.name: {
            "description": task.statement,
            "parameters": list(task.parameters),
            "cases": _calls(task, settings),
        }
        for task in tasks
    }
    header = {"version": VERSION, "seed": settings.seed, "traps": settings.traps}
    return json.dumps(header | {"tasks": exported}) + "\n"


def _calls(task: Task, settings: Settings) -> list[dict[str, Any]]:
    drawn = cases(task, settings.seed, settings.traps)
    return [call for case in drawn for call in task.calls(case)]


class AnswerFile:
    """A candidate that is a file of answers to exported cases.

    Attributes:
        defined: The tasks that it answers.
        fault: Why the file cannot be judged.
        settings: The settings asked for, with the file's own seed and level.
    """

    def __init__(self, path: str, asked: Settings, seed_is_set: bool) -> None:
        self.settings, self.fault = asked, ""
        self._version = VERSION
        self._answers: dict[str, list[Any]] = {}
        try:
            self._read(json.loads(Path(path).read_bytes()), seed_is_set)
        except (OSError, ValueError, RecursionError) as error:
            self.fault = f"The answers cannot be judged: {error}"
        self.defined = list(self._answers)

    def _read(self, file: Any, seed_is_set: bool) -> None:
        kinds = {"version": int, "seed": int, "traps": bool, "answers": dict}
        for key, kind in kinds.items():
            if not isinstance(file, dict) or not isinstance(file.get(key), kind):
                raise ValueError(
                    f'"{key}" is missing or of the wrong type; copy "version", "seed" '
                    'and "traps" from the cases, and add "answers": {TASK: [...]}.'
                )
        asked = self.settings
        if file["version"] == ON_THE_GRID:
            self._version = ON_THE_GRID
        due = {"version": self._version, "traps": asked.traps or file["traps"]}
        for key, value in (due | ({"seed": asked.seed} if seed_is_set else {})).items():
            if file[key] != value:
                raise ValueError(
                    f"they are for {key} {json.dumps(file[key])}, not "
                    f"{json.dumps(value)}; export the cases again."
                )
        self.settings = replace(asked, seed=file["seed"], traps=file["traps"])
        self._answers = file["answers"]

    def asker(self, task: Task) -> Ask:
        """Return the way to look up the answers to this task's cases, in order."""

        def count(case: Case) -> int:
            absent = case.ordinary and self._version == ON_THE_GRID
            return 0 if absent else len(task.calls(case))

        values = self._answers[task.name]
        due = sum(map(count, cases(task, self.settings.seed, self.settings.traps)))
        if not isinstance(values, list) or len(values) != due:
            fault = f"needs a list of {due} answers, one for each case"
            return lambda case: [{"fault": fault, "fatal": True}]
        unread = iter(values)

        def ask(case: Case) -> list[Reply]:
            return [_reply(value, case) for value in islice(unread, count(case))]

        return ask


def _reply(value: Any, case: Case) -> Reply:
    if value == NOT_COVERED:
        return {"fault": f"has {NOT_COVERED!r} for an answer", "stub": True}
    if value is None:
        return {"fault": "has null for an answer; JSON writes NaN and infinity so"}
    return {"value": _reshape(value, case.expected)}


def _reshape(value: Any, expected: Any) -> Any:
    """Take 1 for [1], since R does not tell them apart."""
    if isinstance(expected, tuple) and isinstance(value, list):
        return [*map(_reshape, value, expected), *value[len(expected) :]]
    if isinstance(expected, list) and len(expected) == 1:
        return value if isinstance(value, list) else [value]
    return value
