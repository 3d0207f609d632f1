"""Check a reader's answer to an exercise."""

import importlib
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from browser import library


def check(
    code: str, file: str, tasks: Sequence[str] = (), assertions: str = ""
) -> list[dict[str, object]]:
    """Return a verdict for each of the oracle's `tasks`, and one for `assertions`."""
    library.load()
    module = sys.modules["candidate"] = ModuleType("candidate")
    module.__file__ = library.YOURS + file
    exec(library.compile_own(code, file), vars(module))
    verdicts = [_ask_oracle(module, task) for task in tasks]
    if assertions:
        exec(library.compile_own(assertions, "the exercise"), vars(module) | {"np": np})
        verdicts.append({"passed": True, "text": "The assertions hold."})
    return verdicts


def find_task(name: str, course: Path = Path("course.py")) -> Any:
    """Return the oracle's task of this name, or the projects', or None."""
    if task := importlib.import_module("mlbasics.oracle").TASKS.get(name):
        return task
    courses = importlib.import_module("mlbasics.oracle.course")
    return courses.load_course(course).tasks.get(name)


def _ask_oracle(module: ModuleType, name: str) -> dict[str, object]:
    oracle, task = importlib.import_module("mlbasics.oracle"), find_task(name)
    if not callable(function := getattr(module, name, None)):
        return {"passed": False, "text": f"Define {task.signature}."}
    verdict = oracle.check_function(function, task)
    return {"passed": verdict.passed, "text": str(verdict)}
