"""Make the code of each equation stand alone, and prove that it does."""

import ast
import builtins
import pickle
import subprocess
import symtable
import sys
from collections.abc import Iterator
from pathlib import Path

from book.catalogue import Catalogue, Definition, Node, Report
from book.recording import Call

_TRIED = 3  # calls of each function, the smallest first


def standalone(code: Definition, catalogue: Catalogue) -> str:
    """Return `code` below the imports, constants and helpers that it needs.

    A method comes with its whole class.

    Raises:
        NameError: If the code needs two different things under one name.
    """
    imports: dict[str, set[str]] = {}
    origins: dict[str, str] = {}
    parts: list[str] = []

    def claim(name: str, origin: str) -> bool:
        new = name not in origins
        if origins.setdefault(name, origin) != origin:
            raise NameError(f"it needs {name} from {origins[name]} and from {origin}")
        return new

    def add(module: str, name: str) -> None:
        source = catalogue.modules[module]
        match source.binding(name):
            case None if hasattr(builtins, name):
                pass
            case None:
                raise NameError(f"{module} does not define {name} at its top level")
            case ast.ImportFrom(module=home), alias if home in catalogue.modules:
                add(home, alias.name)
                if alias.asname and claim(name, f"{home}.{alias.name}"):
                    parts.append(f"{name} = {alias.name}")
            case ast.ImportFrom(module=home), alias:
                claim(name, home)
                imports.setdefault(f"from {home} import", set()).add(ast.unparse(alias))
            case ast.Import(), alias:
                imports[f"import {ast.unparse(alias)}"] = set()
            case statement, _ if claim(name, module):
                text = "\n".join(
                    source.lines[statement.lineno - 1 : statement.end_lineno]
                )
                if isinstance(statement, Node):
                    text = f"\n{catalogue.definitions[f'{module}.{name}'].source()}\n"
                for needed in global_names(symtable.symtable(text, module, "exec")):
                    add(module, needed)
                parts.append(text)

    add(code.module, code.name.partition(".")[0])
    lines = [
        f"{start} {', '.join(sorted(names))}".strip()
        for start, names in imports.items()
    ]
    lines.sort(key=lambda line: ("numpy" in line, line.startswith("from"), line))
    return "\n".join([*lines, "", *parts]).strip() + "\n"


def check_cards(
    catalogue: Catalogue, pages: list[dict[str, Call]], report: Report
) -> None:
    """Give each equation its code to copy, and call that without the library.

    Args:
        catalogue: The equations.
        pages: The calls that each page made, by the dotted path of what was called.
        report: Takes one line for each fault found.
    """
    trials, calls = {}, {}
    for page in pages:
        for path, call in page.items():
            calls.setdefault(path, []).append(call)
    for found in calls.values():
        found[:] = sorted(found, key=len)[:_TRIED]
    for number, equation in catalogue.equations.items():
        try:
            for code in filter(None, [equation.code, equation.loops]):
                code.copy = standalone(code, catalogue)
        except NameError as error:
            report(f"The code of equation {number} cannot stand alone: {error}.")
            continue
        paths = [path for path in equation.functions if path in calls]
        if not paths:
            report(
                f"Equation {number}: no page's code calls {equation.code.path} with "
                "arguments that can be pickled."
            )
        if equation.loops:
            trials[f"{number}, as loops,"] = equation.loops.copy, {}
        prefix = f"{equation.code.module}."
        trials[number] = (
            equation.code.copy,
            {p.removeprefix(prefix): calls[p] for p in paths},
        )
    done = subprocess.run(
        [sys.executable, "-I", Path(__file__).with_name("bare.py")],
        input=pickle.dumps(trials),
        stdout=subprocess.PIPE,
        check=True,
    )
    for number, error in pickle.loads(done.stdout).items():
        report(f"The code of equation {number} fails in a bare interpreter: {error}")


def global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    """Yield the global names that some code reads."""
    for symbol in scope.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for child in scope.get_children():
        yield from global_names(child)
