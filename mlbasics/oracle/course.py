"""A course: a teacher's file that lists tasks, the book's or the teacher's own."""

import contextlib
import linecache
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mlbasics.oracle import sources
from mlbasics.oracle.cases import cases
from mlbasics.oracle.task import Task
from mlbasics.oracle.tasks import TASKS, select
from mlbasics.oracle.teacher import check_points, task
from mlbasics.oracle.worker import describe

__all__ = ["Course", "builtin", "load_course", "task"]


class Course(NamedTuple):
    """What a teacher's file holds: its tasks by name, and all its global names."""

    tasks: dict[str, Task]
    names: dict[str, Any]


def builtin(
    name: str, points: float = 1, convention: str | Iterable[str] = (), **only: Any
) -> Task:
    """Return one of the book's tasks, with its points, and narrowed if wanted.

    Args:
        name: The task's name.
        points: What it is worth.
        convention: The one convention that passes, or several that apply together.
            `"book"` is the statement's own. By default all of them pass.
        **only: The values to keep of `loss`, `kernel`, `penalty` or `p`, each one or
            a list; or the number of `classes` or of `features`.
    """
    check_points(points)
    if (found := select(name)) != [TASKS.get(name)]:
        raise ValueError(
            f"{name!r} is several tasks: {', '.join(t.name for t in found)}."
        )
    narrowed = replace(TASKS[name].narrow(convention, **only), points=points)
    if narrowed.limits and len(cases(narrowed, 0, False)) < narrowed.count:
        raise ValueError(f"{name} draws too few cases with {dict(narrowed.limits)}.")
    return narrowed


def load_course(path: str | Path) -> Course:
    """Run a teacher's file, and return the tasks in its list `TASKS`."""
    file = str(Path(path).resolve())
    names: dict[str, Any] = {"__name__": Path(path).stem, "__file__": file}
    sys.path.append(folder := str(Path(file).parent))
    try:
        text = sources.read(Path(path))
        # Mistakes are made from the source, which must be the text that ran.
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        with contextlib.redirect_stdout(sys.stderr):
            exec(compile(text, file, "exec"), names)
    except OSError as error:
        raise ValueError(f"{path}: {error}") from None
    except Exception as error:
        said = describe(error).removeprefix("raised ").removeprefix("ValueError: ")
        own = isinstance(error, ValueError) and str(error).startswith("task ")
        raise ValueError(f"{path}: {error if own else said}") from None
    finally:
        sys.path.remove(folder)

    defined = [value for value in names.values() if isinstance(value, Task)]
    listed, tasks = names.get("TASKS", defined), {}
    if not (isinstance(listed, list | tuple) and listed):
        raise ValueError(f'{path} sets no task; add a list: TASKS = [builtin("sgd")].')
    for item in listed:
        if not isinstance(item, Task):
            what = getattr(item, "__name__", repr(item))
            raise ValueError(
                f"{path}: {what} in TASKS is no task. Put @task(draw) above your own "
                'function, or write builtin("name") for one of the book\'s.'
            )
        if item.name in tasks:
            raise ValueError(f"{path} has two tasks named {item.name}.")
        tasks[item.name] = item
    return Course(tasks, names)
