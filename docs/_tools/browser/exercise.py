"""Check a reader's answer to an exercise."""

import importlib
import sys
from collections.abc import Sequence
from types import ModuleType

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


def _ask_oracle(module: ModuleType, task: str) -> dict[str, object]:
    oracle = importlib.import_module("mlbasics.oracle")
    if not callable(function := getattr(module, task, None)):
        return {"passed": False, "text": f"Define {oracle.TASKS[task].signature}."}
    verdict = oracle.check_function(function, task)
    return {"passed": verdict.passed, "text": str(verdict)}
