"""Give the pages their playgrounds and their editors, and the site what these load."""

import builtins
import html
import json
import re
import symtable
from collections.abc import Iterable
from pathlib import PurePosixPath

from browser.exercise import find_task

from book import runtime
from book.cards import global_names
from book.catalogue import Catalogue, Equation
from book.directives import EXERCISE
from book.markup import FENCE, outside_fences
from book.maths import displayed

# How the playground opens on the pages of a chapter, and on some single pages.
_CHAPTERS = {
    "metric": {"family": "metric", "sample": "Moons"},
    "linear": {"family": "linear", "sample": "Two clouds"},
    "boosting": {"family": "boosting", "sample": "Moons"},
    "rotations": {
        "family": "boosting",
        "sample": "Diagonal",
        "settings": {"rotation": "random"},
    },
}
_PAGES = {
    "metric/variants.md": {"settings": {"weights": "geometric", "k": 15}},
    "metric/parzen.md": {"method": "Parzen window"},
    "metric/variable-parzen.md": {"method": "Variable window"},
    "metric/potentials.md": {"method": "Potentials"},
    "metric/margins.md": {"method": "Prototypes", "sample": "Three clouds"},
    "metric/prototypes.md": {"method": "Prototypes"},
    "linear/many-classes.md": {"sample": "Three clouds"},
    "linear/penalties.md": {"settings": {"penalty": "l2"}},
    "linear/shaking.md": {
        "sample": "Outliers",
        "settings": {"loss": "sigmoid", "shakes": 2},
    },
}
# Functions to edit together with an equation's. Each stands above it in its module.
_HELPERS = {"2.11": ["add_one"]}
_INVITATION = (
    "<strong>Playground.</strong> Click to add a point, drag to move one, and edit the "
    "formulas. The library itself draws the picture, in your browser."
)
_ABSENT = "This copy of the book was built without its playgrounds."
_SECTION = outside_fences(r"^## ")
_DEF = re.compile(r"^def ((\w+)\(.*\)):$", re.MULTILINE)
_CHECK = re.compile(r"^ *\$ mlbasics check (\S+\.py)(.*)", re.MULTILINE)


def add_playground(path: str, text: str, python: bool) -> str:
    """Put the chapter's playground before the first section of a page.

    It opens at the first of the page's equations that it offers.
    """
    if not (preset := _CHAPTERS.get(PurePosixPath(path).parent.name)):
        return text
    equations = re.findall(r"^@equation (.+)", text, re.MULTILINE)
    preset = json.dumps(preset | _PAGES.get(path, {}) | {"equations": equations})
    button = '<button type="button" class="main">Open (loads Python)</button>'
    inner = f"<span>{_INVITATION}</span>{button}" if python else _ABSENT
    markup = (
        f'<div class="playground" id="playground" data-preset="{html.escape(preset)}" '
        f'data-search-exclude><div class="invitation">{inner}</div></div>'
    )
    starts = (match.start() for match in _SECTION.finditer(text) if not match["ticks"])
    place = next(starts, len(text))
    return f"{text[:place]}\n\n{markup}\n\n{text[place:]}"


def add_editors(text: str) -> str:
    """Give an editor to each exercise that a browser can check."""
    blocks = [match for match in EXERCISE.finditer(text) if match["kind"]]
    for exercise, solution in reversed([*zip(blocks[::2], blocks[1::2], strict=False)]):
        bench = _by_oracle(solution["body"]) or _by_assertions(
            exercise["body"], solution["body"]
        )
        if bench:
            data = html.escape(json.dumps(bench))
            markup = f'<div class="workbench" data-exercise="{data}"></div>'
            place = exercise.end("body")
            text = f"{text[:place]}\n{markup}\n\n{text[place:]}"
    return text


def _by_oracle(solution: str) -> dict[str, object] | None:
    """Describe an exercise whose solution is checked by `mlbasics check`."""
    if not (check := _CHECK.search(solution)):
        return None
    names = re.findall(r"--task (\w+)", check[2]) or re.findall(r"def (\w+)", solution)
    tasks = {name: task for name in names if (task := find_task(name, runtime.COURSE))}
    if not tasks:
        return None
    starter = _starter(task.signature for task in tasks.values())
    return {"file": check[1], "starter": starter, "tasks": [*tasks]}


def _by_assertions(question: str, solution: str) -> dict[str, object] | None:
    """Describe an exercise that states assertions, if they need nothing of the page."""
    blocks = [
        m["code"] for m in re.finditer(FENCE, question, re.M) if m["info"] == "python"
    ]
    if not blocks or "assert " not in (assertions := blocks[-1]):
        return None
    scope = symtable.symtable(assertions, "assertions", "exec")
    own = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_local()}
    needed = set(global_names(scope)) - own - {"np", *dir(builtins)}
    defined = {name: head for head, name in _DEF.findall(solution) if name in needed}
    if not needed or needed != defined.keys():
        return None
    starter = _starter(defined.values())
    return {"file": f"{min(needed)}.py", "starter": starter, "assertions": assertions}


def _starter(signatures: Iterable[str]) -> str:
    stubs = [f"def {head}:\n    raise NotImplementedError\n" for head in signatures]
    return "\n\n".join(["import numpy as np\n", *stubs])


def python_files(
    packages: dict[str, bytes], wheel: str, size: int, catalogue: Catalogue
) -> dict[str, str | bytes]:
    """Return all that the pages load to run Python, but for the library's `wheel`."""
    files = packages | {"browser.zip": runtime.browser_package()}
    fetched = [
        name for name in files if name.endswith((".whl", ".zip", ".wasm", "lock.json"))
    ]
    archives = [wheel, *(name for name in fetched if "/" not in name)]
    total = size + sum(len(files[name]) for name in fetched)
    formulas = {
        number: _editable(equation, catalogue)
        for number, equation in catalogue.equations.items()
    }
    return files | {
        "python.json": json.dumps({"archives": archives, "bytes": total}),
        "formulas.json": json.dumps(formulas, ensure_ascii=False),
    }


def _editable(equation: Equation, catalogue: Catalogue) -> dict[str, str]:
    """Describe an equation to the playground. A method is edited with its class."""
    path = f"{equation.code.module}.{equation.code.name.partition('.')[0]}"
    helpers = _HELPERS.get(equation.number, [])
    shown = [*(f"{equation.code.module}.{name}" for name in helpers), path]
    return {
        "path": path,
        "source": "\n\n".join(f"{catalogue.definitions[p].source()}\n" for p in shown),
        "html": displayed(equation.latex),
    }
