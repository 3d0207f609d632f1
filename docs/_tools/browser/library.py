"""Import mlbasics as if the reader had edited some of its files."""

import ast
import functools
import importlib
import linecache
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import TypeAlias

Edits: TypeAlias = frozenset[tuple[str, str]]
"""Pairs of a function's or a class's dotted path and the code that replaces it."""

YOURS = "/yours/"
_edits: Edits = frozenset()


def load(edits: Edits = frozenset()) -> ModuleType:
    """Return mlbasics with these edits and no others."""
    global _edits
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    if edits != _edits:
        # Importing anew reaches every table and cache that holds the old function.
        for name in [name for name in sys.modules if _is_ours(name)]:
            del sys.modules[name]
        _edits = edits
    return importlib.import_module("mlbasics")


def compile_own(code: str, name: str) -> CodeType:
    """Compile the reader's code so that a traceback can quote its lines."""
    file = YOURS + name
    linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
    return compile(code, file, "exec")


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "mlbasics"


class _Finder:
    @staticmethod
    def find_spec(name: str, path: list[str] | None, _: object) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if _is_ours(name) else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        edits = {
            path.rpartition(".")[2]: code
            for path, code in _edits
            if path.rpartition(".")[0] == self.name
        }
        for name, program in _parts(self.path, frozenset(edits)):
            exec(program or compile_own(edits[name], name), vars(module))


@functools.cache
def _parts(file: str, edited: frozenset[str]) -> list[tuple[str, CodeType | None]]:
    """Compile a file, but leave a named gap for each definition that is edited."""
    source = Path(file).read_bytes()
    if not edited:
        return [("", compile(source, file, "exec"))]
    return [
        (node.name, None)
        if getattr(node, "name", "") in edited
        else ("", compile(ast.Module([node], []), file, "exec"))
        for node in ast.parse(source).body
    ]
