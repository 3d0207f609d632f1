"""Write the starter file, and a teacher's hand-out, as a script or as a notebook."""

import json
import textwrap

from mlbasics.oracle.checker import Checker
from mlbasics.oracle.frozen import freeze
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.task import Task

RULES = """\
A function that still raises NotImplementedError counts as not attempted. Keep the
functions' names and arguments. Return arrays or lists, and leave the arguments
unchanged."""
NOTATION = "Arrays come as float64, but classes and row numbers as integers."


def listing(tasks: list[Task], points: bool) -> str:
    """Return each task's signature, summary and place in the book."""
    return "".join(
        "\n    ".join(
            filter(None, [t.signature, t.summary, t.place, _worth(t.points) * points])
        )
        + "\n"
        for t in tasks
    )


def script(checker: Checker) -> str:
    """Return a Python file with an empty function for each task."""
    command = "python" if checker.course else "mlbasics check"
    how = f"Fill in the functions, then run: {command} THIS_FILE"
    text = _introduction(checker, how).replace("\\", "\\\\").replace('"""', r"\"\"\"")
    parts = [f'"""{text}\n"""\n\nimport numpy as np']
    for task in checker.tasks:
        worth = f"# {_worth(task.points)}\n" if checker.course else ""
        parts.append(worth + task.stub.strip())
    if checker.course:
        lines = f"{_setup(checker)}\nprint({_check_all(checker)})"
        parts.append('if __name__ == "__main__":\n' + textwrap.indent(lines, "    "))
    return "\n\n\n".join(parts) + "\n"


def notebook(checker: Checker) -> str:
    """Return a notebook with an empty function and a check for each task."""
    how = (
        "Run the first cell of code. Then fill in each function, run its cell, and run "
        "the check below it. Save the notebook before you hand it in."
    )
    setup, call = _setup(checker), "self_check({})"
    if not checker.course:
        setup = "from mlbasics.oracle import check"
        call = "check({}" + "".join(f", {each}" for each in _settings(checker)) + ")"
    # Jupyter folds the long line of cases away by the first key, Colab by the second.
    folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    cells = [
        _cell("markdown", f"# {_introduction(checker, how)}"),
        _cell("code", f"# @title Run this cell first\nimport numpy as np\n{setup}"),
    ]
    cells[-1]["metadata"] = folded if checker.course else {}
    for number, task in enumerate(checker.tasks, 1):
        worth = f" ({_worth(task.points)})" if checker.course else ""
        # Markdown would garble a plain formula, so the docstring alone holds that.
        typeset = f"\n\n{task.statement}" * ("$" in task.statement)
        cells += [
            _cell("markdown", f"## {number}. `{task.name}`{worth}{typeset}"),
            _cell("code", task.stub.strip()),
            _cell("code", call.format(task.name)),
        ]
    if checker.course:
        cells += [_cell("markdown", "## All tasks"), _cell("code", _check_all(checker))]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    content = {
        "cells": [cell | {"id": f"cell-{i}"} for i, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def _cell(kind: str, text: str) -> dict[str, object]:
    cell = {"cell_type": kind, "metadata": {}, "source": text.splitlines(True)}
    return (
        {**cell, "execution_count": None, "outputs": []} if kind == "code" else {**cell}
    )


def _introduction(checker: Checker, how: str) -> str:
    """Return the title, the teacher's own words and the rules, in paragraphs."""
    own = checker.course.names.get("__doc__") if checker.course else ""
    paragraphs = [(own or "Tasks").strip(), how, RULES]
    if any(task.place for task in checker.tasks):
        paragraphs.append(NOTATION)
    if checker.forbidden:
        names = ", ".join(f"`{name}`" for name in checker.forbidden)
        paragraphs.append(f"A function earns nothing if it calls any of: {names}.")
    return "\n\n".join(paragraphs)


def _setup(checker: Checker) -> str:
    arguments = [f"forbidden={checker.forbidden}"] * bool(checker.forbidden)
    arguments += [*_settings(checker), f"frozen={freeze(checker.tasks)!r}"]
    return (
        "from mlbasics.oracle import SelfCheck\n\n"
        f"self_check = SelfCheck({', '.join(arguments)})"
    )


def _settings(checker: Checker) -> list[str]:
    """Pass on how strict the check is. The seed stays the teacher's secret."""
    given = {name: getattr(checker.settings, name) for name in ("traps", "tolerance")}
    return [f"{k}={v}" for k, v in given.items() if v != getattr(Settings, k)]


def _check_all(checker: Checker) -> str:
    return f"self_check({', '.join(task.name for task in checker.tasks)})"


def _worth(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"
