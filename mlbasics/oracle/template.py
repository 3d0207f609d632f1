"""Describe the tasks in words, and write the starter file."""

import textwrap

from mlbasics.oracle.task import Task

HEADER = '''\
"""Fill in any of these functions, then run: mlbasics check THIS_FILE

A function that still raises NotImplementedError counts as not attempted. Arrays come
as float64, except class numbers and row numbers, which are integers from 0. Return
arrays or lists, and leave the arguments unchanged. ρ is the Euclidean distance, and
[·] is 1 when true and 0 when false.
"""

import numpy as np
'''


def shape(axes: tuple[str, ...]) -> str:
    """Write the axes of an array as Python writes a shape; a number has none."""
    return str(axes).replace("'", "") if axes else ""


def description(task: Task) -> str:
    """Return the task's summary, formula, arguments and result as plain text."""
    arguments = [
        " ".join(filter(None, [name, shape(parameter.axes)])) + f": {parameter.meaning}"
        for name, parameter in task.parameters.items()
    ]
    paragraphs = [
        [task.summary],
        [task.formula, f"In the book: {task.place}."],
        arguments,
        [f"Returns {task.returns}."]
        + [f"Also right: {task.freedom}."] * bool(task.freedom),
    ]
    return "\n\n".join(
        "\n".join(textwrap.fill(line, 84, subsequent_indent="    ") for line in lines)
        for lines in paragraphs
    )


def template(tasks: list[Task]) -> str:
    """Return a Python file with an empty function for each task."""
    stubs = [
        f"def {task.signature}:\n"
        + textwrap.indent(f'"""{description(task)}\n"""\n', "    ")
        + "    raise NotImplementedError\n"
        for task in tasks
    ]
    return "\n\n".join([HEADER, *stubs])


def listing(tasks: list[Task]) -> str:
    """Return each task's signature, summary and place in the book."""
    return "".join(f"{t.signature}\n    {t.summary}\n    {t.place}\n" for t in tasks)
