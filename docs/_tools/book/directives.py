"""Expand the one-line directives, such as `@equation 2.5`, and number the exercises."""

import itertools
import re

from book.catalogue import NUMBER, Catalogue, Definition, Equation, Placement, Report
from book.generated import api_link, check_links, equation_index
from book.markup import block, element, fence, outside_fences
from book.sources import source_links

_DIRECTIVE = outside_fences(
    r"^@(?P<name>[a-z]+) *(?P<target>[^\n]*)$"
    r"|^(?P<slashes>/{3,}) exercise(?: \| (?P<title>[^\n]+))?$"
    rf"|^\$\$[^$]+\\tag\{{(?P<own>{NUMBER})\}}[^$]*\$\$"
)
EXERCISE = outside_fences(
    r"^(?P<slashes>/{3,}) (?P<kind>exercise|solution)\b(?P<body>(?s:.*?))^(?P=slashes)$"
)


def find_placements(
    texts: dict[str, str], catalogue: Catalogue, report: Report
) -> dict[str, Placement]:
    """Return the page of each equation; each must have exactly one."""
    pages: dict[str, list[str]] = {number: [] for number in catalogue.equations}
    for path, text in texts.items():
        for match in _DIRECTIVE.finditer(text):
            if match["name"] == "equation" and match["target"] in pages:
                pages[match["target"]].append(path)
            elif match["own"]:  # an equation that the library has no code for
                pages.setdefault(match["own"], []).append(path)
    placements = {}
    for number, paths in pages.items():
        if len(paths) > 1:
            report(f"Equation {number} is placed more than once: {', '.join(paths)}.")
        elif not paths or paths[0].startswith("manual/"):
            report(f"Equation {number} is placed in no chapter.")
        else:
            title = re.search(r"^# (.+)", texts[paths[0]], re.MULTILINE)
            placements[number] = Placement(paths[0], title[1] if title else paths[0])
    return placements


def check_exercises(text: str, report: Report) -> None:
    """Report an exercise with no solution, and a solution whose code is never run."""
    blocks = [match for match in EXERCISE.finditer(text) if match["kind"]]
    kinds = [match["kind"] for match in blocks]
    if kinds != ["exercise", "solution"] * (len(kinds) // 2):
        report("Each exercise must be followed by one solution.")
    for solution in (match["body"] for match in blocks if match["kind"] == "solution"):
        files = re.findall(r"^ *```+python file=(\S+)$", solution, re.MULTILINE)
        unused = any(solution.count(name.removesuffix(".py")) < 2 for name in files)
        if unused or re.search(r"^ *```+python$", solution, re.MULTILINE):
            report("A solution holds code that is never run.")


def expand_directives(
    text: str, catalogue: Catalogue, placements: dict[str, Placement], report: Report
) -> str:
    """Return `text` with each directive replaced by what it stands for."""
    exercises = itertools.count(1)

    def expand(match: re.Match[str]) -> str:
        if match["ticks"]:
            return match[0]
        if match["own"]:
            return f"[](){{ #eq-{match['own']} }}{match[0]}"
        if match["slashes"]:
            number = next(exercises)
            title = f"Exercise {number}. {match['title'] or ''}"
            anchor = f"    attrs: {{id: exercise-{number}}}\n"
            return f"{match['slashes']} exercise | {title}\n{anchor}"
        match match["name"], match["target"]:
            case "equation", target if target in catalogue.equations:
                return _card(catalogue.equations[target])
            case "restate", target if target in catalogue.equations:
                return f"$$ {catalogue.equations[target].latex} \\tag{{{target}}} $$"
            case "source", target if target in catalogue.definitions:
                code = catalogue.definitions[target]
                return fence(
                    code.source(True), f'python title="{code.file.as_posix()}"'
                )
            case "index", "":
                return equation_index(catalogue, placements)
        report(f"`{match[0]}` names nothing that exists.")
        return match[0]

    return _DIRECTIVE.sub(expand, text)


def _card(equation: Equation) -> str:
    """Set an equation beside its code, above its links."""
    number, code = equation.number, _copiable(equation.code)
    if equation.loops:
        loops = block("tab | Loops", _copiable(equation.loops, docstring=True))
        code = f"{block('tab | NumPy', code)}\n\n{loops}"
    links = [api_link(equation.code), *check_links(equation), source_links(equation)]
    return block(
        "html | div.equation",
        f"[](){{ #eq-{number} }}",
        block("html | div.formula", f"$$ {equation.latex} \\tag{{{number}}} $$"),
        block("html | div.code", code),
        block("html | div.links", *links),
    )


def _copiable(code: Definition, docstring: bool = False) -> str:
    # The theme's copy button prefers `data-copy` to the code that is shown.
    return element("div", {"data-copy": code.copy}, fence(code.source(docstring)))
