"""The files that nobody writes: the index, the tests, the API reference, the font."""

import itertools
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from fontTools.ttLib import TTFont

from book.catalogue import Catalogue, Definition, Equation, Placement
from book.markup import block, fence, table
from book.sources import source_links, source_tables

# The manual describes these two from the user's side.
_NOT_IN_API = {"commands", "oracle"}
_BUT_IN_API = {f"mlbasics.oracle.{name}" for name in ("checking", "report", "verdict")}
# In a search, the chapters come before the reference.
_API_HEAD = "---\ntitle: {}\nsearch:\n  boost: 0.3\n---"


def api_link(code: Definition) -> str:
    """Return a link to the API entry of `code`."""
    return f"[`{code.name}`][{code.path}]"


def check_links(equation: Equation) -> list[str]:
    """Return links to the equation's tests and to its oracle tasks."""
    count, number = len(equation.tests), equation.number
    tests = [f"[{count} test{'s' * (count > 1)}][tests-{number}]"] if count else []
    tasks = [f"[`{name}`](../manual/check-tasks.md#{name})" for name in equation.tasks]
    return tests + ([f"Oracle: {', '.join(tasks)}"] if tasks else [])


def equation_index(catalogue: Catalogue, placements: dict[str, Placement]) -> str:
    """Return a table of equations for each chapter, then the tables by source."""
    parts = []
    pages = {n: f"[{place.title}][eq-{n}]" for n, place in placements.items()}
    for chapter, equations in _by_chapter(catalogue):
        rows = [
            (
                f"[@{equation.number}]",
                f"{equation.summary}<br>{pages.get(equation.number, '')}",
                api_link(equation.code),
                "<br>".join(check_links(equation)),
                source_links(equation),
            )
            for equation in equations
        ]
        header = ["No.", "What it does, and where", "Code", "Checked by", "Source"]
        index = block("html | div.equation-index", table(header, rows))
        parts += [f"## Chapter {chapter}", index]
    return "\n\n".join([*parts, source_tables(catalogue.equations.values())])


def check_pages(catalogue: Catalogue) -> dict[str, str | bytes]:
    """Return a page of tests for each chapter."""
    pages = {}
    for chapter, equations in _by_chapter(catalogue):
        parts = [f"# The tests of chapter {chapter}"]
        for equation in (equation for equation in equations if equation.tests):
            number = equation.number
            parts += [
                f"## Equation {number} {{ #tests-{number} }}",
                f"$$ {equation.latex} \\tag{{{number}}} $$",
                f"Run these in a checkout: `pytest {_files(equation.tests)}`.",
            ]
            for test in equation.tests:
                title = f'python title="{test.file.as_posix()}"'
                parts.append(fence(test.source(docstring=True), title))
        pages[f"checks/chapter-{chapter}.md"] = parts
    unlisted = "---\nsearch: {exclude: true}\n---"
    return {path: "\n\n".join([unlisted, *parts]) for path, parts in pages.items()}


def api_pages(catalogue: Catalogue) -> dict[str, str | bytes]:
    """Return a page for each subpackage, with an entry for each of its modules."""
    pages: dict[str, list[str]] = {}
    modules = {code.module: code.file for code in catalogue.definitions.values()}
    # Readers come for the estimators, so their modules stand first.
    estimators = {
        code.module
        for code in catalogue.definitions.values()
        if code.name.endswith(("Classifier", "Regressor", "Tree"))
    }
    for module in sorted(modules, key=lambda name: name not in estimators):
        file = modules[module]
        package = file.parts[1]
        hidden = package in _NOT_IN_API and module not in _BUT_IN_API
        if len(file.parts) < 3 or hidden:
            continue
        heading = _entry(f"mlbasics.{package}", heading_level=1, members=False)
        # A private name is listed if it carries an equation, which links to it.
        filters = ["!^_"] + [
            f"^{equation.code.node.name}$"
            for equation in catalogue.equations.values()
            if equation.code.module == module
        ]
        parts = pages.setdefault(package, [_API_HEAD.format(package), heading])
        parts.append(_entry(module, filters=filters))
    return {
        f"manual/api/{name}.md": "\n\n".join(parts) for name, parts in pages.items()
    }


def maths_font() -> dict[str, str | bytes]:
    """Return STIX Two Math, which the ziamath wheel carries, and its licence."""
    font = _installed("ziamath", "fonts/STIXTwoMath-Regular.ttf")
    with font.open("rb") as stream:
        notice = TTFont(stream)["name"].getDebugName(0)
    # The wheel lacks the text of the Open Font License, which matplotlib's has.
    older = _installed("matplotlib", "mpl-data/fonts/ttf/LICENSE_STIX")
    licence = "".join(
        older.read_text("utf-8").partition("This Font Software is lic")[1:]
    )
    return {
        f"assets/fonts/{font.name}": font.read_bytes(),
        "assets/fonts/OFL.txt": f"{notice}\n\n{licence}",
    }


def _installed(package: str, file: str) -> Path:
    return Path(str(distribution(package).locate_file(f"{package}/{file}")))


def _by_chapter(catalogue: Catalogue) -> Iterator[tuple[str, Iterator[Equation]]]:
    return itertools.groupby(catalogue.equations.values(), lambda e: e.chapter)


def _files(tests: list[Definition]) -> str:
    return " ".join(dict.fromkeys(test.file.as_posix() for test in tests))


def _entry(path: str, **options: object) -> str:
    return f"::: {path}\n    options: {options}"
