"""Make a variant of a function by replacing a few words of its source.

A known mistake is such a variant of the reference, and so is another textbook's
convention. The words may stand in the function, or in any helper that it uses.
"""

import ast
import dis
import functools
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

Function: TypeAlias = Callable[..., Any]
Variant: TypeAlias = Mapping[str, str] | Function
"""Replacements, each as old words and new; or another function altogether."""

_compiled = functools.cache(compile)


def vary(function: Function, *variants: Variant) -> Function:
    """Return `function` with all the replacements made, or the first whole function."""
    edits: list[tuple[str, str]] = []
    for variant in variants:
        if callable(variant):
            return variant
        edits += variant.items()
    return _edited(function, tuple(edits)) if edits else function


@functools.lru_cache(maxsize=2048)
def _edited(function: Function, edits: tuple[tuple[str, str], ...]) -> Function:
    names = dict(function.__globals__)
    for text in sources(function, edits).values():
        exec(_compiled(text, "<variant>", "exec"), names)
    variant: Function = names[function.__name__]
    return variant


def sources(
    function: Function, edits: Iterable[tuple[str, str]] = ()
) -> dict[str, str]:
    """Return the source of a function and of all that it uses, by name and in order."""
    known, used = _definitions(function), {}

    def take(name: str) -> None:
        if name in known and name not in used:
            used[name] = known[name]
            for old, new in edits:
                used[name] = used[name].replace(old, new)
            for word in _names(used[name]):
                take(word)

    take(function.__name__)
    return {name: used[name] for name in known if name in used}


@functools.cache
def _names(text: str) -> set[str]:
    """Return the global names that a definition reads."""
    codes, names = [_compiled(text, "<variant>", "exec")], set()
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        steps = dis.get_instructions(code)
        names |= {s.argval for s in steps if s.opname in {"LOAD_GLOBAL", "LOAD_NAME"}}
    return names


@functools.cache
def _definitions(function: Function) -> dict[str, str]:
    """Return the top-level statements of a function's file, by what they define."""
    lines, first = inspect.findsource(function)
    known = _statements("".join(lines))
    if function.__name__.isidentifier():  # a later one may have the same name
        known.pop(function.__name__, None)
        known |= _statements(textwrap.dedent("".join(inspect.getblock(lines[first:]))))
    return known


@functools.cache
def _parsed(source: str) -> list[ast.stmt]:
    return ast.parse(source).body


def _statements(source: str) -> dict[str, str]:
    lines, known = source.split("\n"), {}
    for node in _parsed(source):
        text = "\n".join(lines[node.lineno - 1 : node.end_lineno]) + "\n"  # no @ lines
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            known[node.name] = text
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = re.split("[:=]", text, maxsplit=1)[0]
            known |= dict.fromkeys(re.findall(r"\w+", targets), text)
        elif isinstance(node, ast.ImportFrom) and ".oracle.loops." in text:
            known |= _statements(inspect.getsource(sys.modules[str(node.module)]))
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                known[alias.asname or alias.name.partition(".")[0]] = text
    return known
