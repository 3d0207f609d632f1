"""Make one of the book's tasks of a function that draws its cases.

As in a teacher's task, the docstring is the statement. After the summary come the
formula, the place in the book, the arguments that lack their usual meaning, what is
returned, and what else is right. An indented line continues the one above.
"""

import inspect
import re
from collections.abc import Callable
from typing import Any

from mlbasics.oracle.parameters import Parameter
from mlbasics.oracle.samples import off_grid
from mlbasics.oracle.task import Task
from mlbasics.oracle.variants import Function

NUMBER = r"\d\.\w+"


def book_task(
    loop: Function, kind: type[Task] = Task, **fields: Any
) -> Callable[[Function], Task]:
    """Return the decorator; `fields` are those of `Task` that are not text."""

    def make(draw: Function) -> Task:
        text = re.sub(r"\n +", " ", inspect.getdoc(draw) or "")
        summary, _, formula, place, *lines = text.splitlines()
        equations, _, uses = place.partition("with")
        said: dict[str, Any] = {"summary": summary, "formula": formula}
        said["equations"] = tuple(re.findall(NUMBER, equations))
        said["uses"] = tuple(re.findall(NUMBER, uses))
        said["page"] = place.split()[-1].rstrip(".")
        said["ordinary"] = (
            off_grid if "X" in inspect.signature(loop).parameters else None
        )
        parameters = dict(fields.get("parameters", {}))
        for line in lines:
            head, _, rest = line.partition(": ")
            if line.startswith("Returns "):
                said["returns"] = line.removeprefix("Returns ").rstrip(".")
            elif head == "Also right":
                said["freedom"] = rest.rstrip(".")
            else:
                name, *axes = re.findall(r"\w+", head)
                parameters[name] = Parameter(tuple(axes), rest)
        said |= fields | {"parameters": parameters}
        return kind(loop, draw, **said)

    return make
