"""Check a reader's answer to an exercise with the oracle."""

import importlib
import sys
from types import ModuleType

from browser import library


def check(code: str, file: str, tasks: list[str]) -> list[dict[str, object]]:
    """Return for each task whether it is passed, and the oracle's words."""
    library.load()
    oracle = importlib.import_module("mlbasics.oracle")
    module = sys.modules["candidate"] = ModuleType("candidate")
    module.__file__ = library.YOURS + file
    exec(library.compile_own(code, file), vars(module))
    verdicts = []
    for task in tasks:
        passed, text = False, f"Define {oracle.TASKS[task].signature}."
        if callable(function := getattr(module, task, None)):
            verdict = oracle.check_function(function, task)
            passed, text = verdict.passed, str(verdict)
        verdicts.append({"passed": passed, "text": text})
    return verdicts
