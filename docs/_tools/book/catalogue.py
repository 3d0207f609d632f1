"""Find every numbered equation in the package, with its code, tests and tasks."""

import ast
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from mlbasics.oracle import loop_form, tasks_for

Report: TypeAlias = Callable[[str], None]
Node: TypeAlias = ast.FunctionDef | ast.ClassDef

NUMBER = r"\d+\.\d+[a-z]?"
TAG = re.compile(rf"\\tag\{{({NUMBER})\}}")


@dataclass
class Module:
    """A file of the checkout."""

    file: Path
    lines: list[str]
    body: list[ast.stmt]

    @property
    def name(self) -> str:
        return ".".join(self.file.with_suffix("").parts).removesuffix(".__init__")

    def binding(self, name: str) -> tuple[ast.stmt, ast.alias | None] | None:
        """Return the statement that binds `name`, and its part of it if an import."""
        for statement in self.body:
            match statement:
                case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                    for alias in aliases:
                        if name == (alias.asname or alias.name.partition(".")[0]):
                            return statement, alias
                case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                    if any(
                        getattr(part, "id", "") == name for part in ast.walk(target)
                    ):
                        return statement, None
                case _ if getattr(statement, "name", "") == name:
                    return statement, None
        return None


@dataclass
class Definition:
    """A function, class or method in a file of the checkout."""

    file: Path
    module: str
    name: str
    node: Node
    lines: list[str]
    copy: str = ""
    """The code with all that it needs, if it is on a card."""

    @property
    def rows(self) -> range:
        """The lines that it takes with its decorators, counted from 0."""
        first = min(part.lineno for part in [self.node, *self.node.decorator_list])
        return range(first - 1, self.node.end_lineno or first)

    @property
    def path(self) -> str:
        return f"{self.module}.{self.name}"

    def source(self, docstring: bool = False) -> str:
        """Return the code as it stands in the file, by default less its docstring."""
        hidden = range(0)
        text, *body = self.node.body
        if body and ast.get_docstring(self.node) and not docstring:
            end = text.end_lineno or text.lineno
            hidden = range(text.lineno - 1, end + (not self.lines[end]))
        return textwrap.dedent(
            "\n".join(self.lines[i] for i in self.rows if i not in hidden)
        )


@dataclass
class Equation:
    """A numbered equation, and everything that the book links to it."""

    number: str
    latex: str
    summary: str
    origin: str
    code: Definition
    tests: list[Definition] = field(default_factory=list)
    tasks: list[str] = field(default_factory=list)
    loops: Definition | None = None

    @property
    def chapter(self) -> str:
        return self.number.partition(".")[0]

    @property
    def functions(self) -> list[str]:
        """The dotted path of its function, or those of its class's methods."""
        if isinstance(self.code.node, ast.FunctionDef):
            return [self.code.path]
        return [f"{self.code.path}.{name}" for name, _ in _walk(self.code.node.body)]


class Placement(NamedTuple):
    """The page that holds an equation, and that page's title."""

    page: str
    title: str


@dataclass
class Catalogue:
    """The package's modules and definitions by dotted path; its equations in order."""

    modules: dict[str, Module]
    definitions: dict[str, Definition]
    equations: dict[str, Equation]


def read_catalogue(root: Path, report: Report) -> Catalogue:
    """Read the checkout at `root`, and report each equation that breaks a rule."""
    modules = {module.name: module for module in _modules(root, "mlbasics")}
    definitions = {code.path: code for code in _definitions(modules.values())}
    equations: dict[str, Equation] = {}
    for code in definitions.values():
        for equation in _equations(code, report):
            first = equations.setdefault(equation.number, equation)
            if first is not equation:
                report(
                    f"Equation {equation.number} is defined twice: in "
                    f"{first.code.path} and in {code.path}."
                )
    for test in _definitions(_modules(root, "tests")):
        for number in _marks(test.node):
            if number in equations:
                equations[number].tests.append(test)
            else:
                report(f"{test.file}: {test.name} marks the unknown equation {number}.")
    for number, equation in equations.items():
        equation.tasks = [task.name for task in tasks_for(number)]
        if loops := loop_form(number):
            equation.loops = definitions.get(f"{loops.__module__}.{loops.__qualname__}")
        if not equation.tests and not equation.tasks:
            report(f"Equation {number} has no test and no oracle task.")
    return Catalogue(
        modules, definitions, {n: equations[n] for n in sorted(equations, key=_key)}
    )


def _modules(root: Path, folder: str) -> Iterator[Module]:
    for file in sorted((root / folder).rglob("*.py")):
        text = file.read_text(encoding="utf-8")
        yield Module(
            file.relative_to(root), text.split("\n"), ast.parse(text, file).body
        )


def _definitions(modules: Iterable[Module]) -> Iterator[Definition]:
    for module in modules:
        for name, node in _walk(module.body):
            yield Definition(module.file, module.name, name, node, module.lines)


def _walk(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, Node]]:
    for node in body:
        if isinstance(node, Node):
            yield prefix + node.name, node
        if isinstance(node, ast.ClassDef):
            yield from _walk(node.body, f"{prefix}{node.name}.")


def _equations(code: Definition, report: Report) -> Iterator[Equation]:
    docstring = ast.get_docstring(code.node) or ""
    summary = " ".join(docstring.partition("\n\n")[0].split())
    origin = re.search(r"^Source: (.+?)\.?$", docstring, re.MULTILINE)
    for latex in docstring.split("$$")[1::2]:
        if "\\tag" not in latex:
            continue
        numbers = TAG.findall(latex)
        if len(numbers) == 1 and origin:
            latex = " ".join(TAG.sub("", latex).split())
            yield Equation(numbers[0], latex, summary, origin[1], code)
        else:
            report(
                f"{code.path}: an equation needs one \\tag such as 2.5 or 2.8a, and a "
                "line that starts with 'Source:'."
            )


def _marks(test: Node) -> Iterator[str]:
    for decorator in test.decorator_list:
        for call in ast.walk(decorator):
            match call:
                case ast.Call(func=ast.Attribute(attr="equation"), args=numbers):
                    yield from (ast.unparse(number).strip("'") for number in numbers)


def _key(number: str) -> tuple[int, int, str]:
    chapter, place, letter = re.findall(r"(\d+)\.(\d+)(.?)", number)[0]
    return int(chapter), int(place), letter
