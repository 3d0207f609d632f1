"""Find the libraries that a teacher forbids: among the imports, and in a running call.

The worker imports this file without the package around it.
"""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import FrameType
from typing import Any

SELF_CHECK = "mlbasics.oracle.SelfCheck"
"""A hand-out imports this, whatever is forbidden."""


class ForbiddenError(Exception):
    """A function called into a forbidden library, which the message names."""


def imports(statements: Iterable[ast.stmt]) -> Iterator[str]:
    """Yield the full name of all that this code imports, anywhere."""
    for node in (part for statement in statements for part in ast.walk(statement)):
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, 0):
                yield from (f"{module}.{alias.name}" for alias in names)
            case ast.Call(function, [ast.Constant(str(module)), *_]):
                if ast.unparse(function).endswith(("__import__", "import_module")):
                    yield module


def among(modules: set[str], forbidden: Sequence[str]) -> set[str]:
    """Return the forbidden libraries to which some of these modules belong."""
    names = [f"{module}." for module in modules - {SELF_CHECK}]
    return {f for f in forbidden if any(name.startswith(f"{f}.") for name in names)}


def guarded(
    function: Callable[..., Any], forbidden: Sequence[str]
) -> Callable[..., Any]:
    """Make `function` raise `ForbiddenError` if it runs a forbidden library's code."""
    # Watching is slow, so it starts with the call after the one that loads the library.
    if not any(name in sys.modules for name in forbidden):
        return function

    def call(*arguments: Any) -> Any:
        modules: set[str] = set()

        def note(frame: FrameType, event: str, _: Any) -> None:
            if event == "call":
                modules.add(frame.f_globals.get("__name__", ""))

        before = sys.getprofile()
        sys.setprofile(note)
        try:
            return function(*arguments)
        finally:
            sys.setprofile(before)
            if used := among(modules, forbidden):
                raise ForbiddenError(min(used))

    return call
