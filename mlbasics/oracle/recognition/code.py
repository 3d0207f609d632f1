"""What can be learnt of a class or function without calling it."""

import ast
import builtins
import contextlib
import dis
import functools
import inspect
import re
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from mlbasics.oracle.worker import is_library


class Code:
    """A class or function, with the code that it uses and the file around it.

    Attributes:
        names: The globals among which it lives.
        parts: Itself, and the user's classes and functions that it reaches.
        words: The identifiers in those, in lower case.
        script: The statements of its file, if they are known.
    """

    def __init__(self, thing: Any, name: str, names: dict[str, Any]) -> None:
        self.thing, self.name, self.names = thing, name, names
        self.parts: list[Any] = []
        self._reach(thing)
        self.functions = [p for p in self.parts if isinstance(p, FunctionType)]
        codes = [code for f in self.functions for code in _nested(f.__code__)]
        self.words = {w.lower() for c in codes for w in (*c.co_names, *c.co_varnames)}
        self.script: list[ast.stmt] = names.get("__nodes__", [])

    def _reach(self, thing: Any) -> None:
        thing = inspect.unwrap(getattr(thing, "__func__", thing))
        if any(thing is part for part in self.parts):
            return
        if isinstance(thing, type):
            self.parts.append(thing)
            for part in (*thing.__bases__, *vars(thing).values()):
                if inspect.isfunction(getattr(part, "__func__", part)) or (
                    part in thing.__bases__ if isinstance(part, type) else False
                ):
                    self._reach(part)
        elif inspect.isfunction(thing) and (
            thing.__code__.co_filename == "<string>"  # made by exec
            or not is_library(thing.__code__.co_filename)
        ):
            self.parts.append(thing)
            for code in _nested(thing.__code__):
                for part in map(thing.__globals__.get, code.co_names):
                    if isinstance(part, type | FunctionType):
                        self._reach(part)

    def says(self, pattern: str) -> int:
        """Count the identifiers that match."""
        return sum(bool(re.fullmatch(pattern, word)) for word in self.words)

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node in the syntax of the functions that it reaches."""
        nodes: list[ast.AST] = []
        for function in self.functions:
            with contextlib.suppress(OSError, SyntaxError):
                nodes += ast.walk(
                    ast.parse(textwrap.dedent(inspect.getsource(function)))
                )
        return nodes

    @functools.cached_property
    def _calls(self) -> list[ast.Call]:
        nodes = (node for statement in self.script for node in ast.walk(statement))
        return [node for node in nodes if isinstance(node, ast.Call)]

    def passed(self, callee: str, place: int, parameter: str) -> list[ast.expr]:
        """Return what the file itself passes for a parameter, constants written out."""
        found = []
        for call in self._calls:
            if getattr(call.func, "id", getattr(call.func, "attr", "")) == callee:
                found += [k.value for k in call.keywords if k.arg == parameter]
                found += call.args[place : place + 1]
        constants = {
            ast.unparse(node.targets[0]): node.value
            for node in self.script
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        }
        return found + [constants[n] for n in map(ast.unparse, found) if n in constants]

    def choices(self, parameter: str, default: Any = None) -> list[str]:
        """Return the texts with which the code compares a parameter, or lists it."""
        found = []
        for node in self.nodes:
            match node:
                case ast.Compare(left, _, others) if re.search(
                    rf"(\b|_){re.escape(parameter)}_?('\]|\.lower\(\))?$",
                    ast.unparse(left),
                ):
                    found += _texts([n for other in others for n in ast.walk(other)])
                case ast.Dict(items) | ast.List(items) | ast.Tuple(items):
                    found += _texts(items) if default in _texts(items) else []
        return [*dict.fromkeys(found)]

    @functools.cached_property
    def label_column(self) -> str:
        """What the code calls the column of classes in a data frame."""
        pattern = "(?i)labels?|class(es)?|target|species|outcome|y|variety|diagnosis"
        return next(
            (t for t in _texts(self.nodes) if re.fullmatch(pattern, t)), "label"
        )

    @functools.cached_property
    def outer(self) -> list[str]:
        """The global variables that it reads, as opposed to functions and modules."""
        own = [f for f in self.functions if f.__globals__ is self.names]
        local = {v for f in own for c in _nested(f.__code__) for v in _globals(c)}
        return sorted(
            name
            for name in local
            if not callable(self.names.get(name, vars(builtins).get(name)))
            and not inspect.ismodule(self.names.get(name))
        )


def _globals(code: CodeType) -> Iterator[str]:
    return (i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL")


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _texts(nodes: Any) -> list[str]:
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return [value for value in values if isinstance(value, str)]
