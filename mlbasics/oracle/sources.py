"""Read Python out of the files that people hand in: scripts, notebooks and folders."""

import ast
import codecs
import contextlib
import json
import re
import textwrap
import tokenize
from pathlib import Path

CELL = "# In cell "
"""Starts the comment that stands before each cell in a notebook's text."""
RESTART = rf"(def|class|import|from) |@|\w+ *= |[\w.]+\(|{CELL}"
"""Starts a line at which reading can go on after a syntax error."""
PYTHON_MAGICS = ("%%time", "%%capture", "%%prun", "%%writefile", "%%file")
"""The cell magics whose body is Python."""


def is_source(path: Path) -> bool:
    """Tell whether the name is that of a script or a notebook, and is not hidden."""
    return path.suffix.lower() in (".py", ".ipynb") and not path.name.startswith(".")


def files(folder: Path) -> list[Path]:
    """Return the sources in a folder, then those further down, but for environments."""
    if (folder / "pyvenv.cfg").exists():
        return []
    paths = sorted(folder.iterdir())
    below = [p for p in paths if p.is_dir() and not p.name.startswith((".", "__"))]
    found = [path for path in paths if path.is_file() and is_source(path)]
    return found + [file for p in below if not p.is_symlink() for file in files(p)]


def read(path: Path) -> str:
    """Return a script's text, or a notebook's code cells without their magics."""
    data = path.read_bytes()
    if path.suffix.lower() == ".ipynb":
        return _notebook(data)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return path.read_text("utf-16")
    try:
        with tokenize.open(path) as file:
            text = file.read()
    except (SyntaxError, UnicodeDecodeError):  # a comment in some old code page
        text = path.read_text("utf-8", "replace")
    return _python(text)  # Colab's export keeps the magics


def _notebook(data: bytes) -> str:
    try:
        cells = [c for c in json.loads(data)["cells"] if c["cell_type"] == "code"]
        texts = [re.sub(r"\r\n?", "\n", "".join(cell["source"])) for cell in cells]
    except (ValueError, LookupError, TypeError):
        raise ValueError("the file is not a Jupyter notebook of format 4") from None
    return "".join(
        f"{CELL}{i}\n{_python(textwrap.dedent(text))}\n"
        for i, text in enumerate(texts, 1)
    )


def _python(cell: str) -> str:
    with contextlib.suppress(SyntaxError):
        ast.parse(cell)
        return cell
    if cell.lstrip().startswith("%%") and not cell.lstrip().startswith(PYTHON_MAGICS):
        return ""
    cell = re.sub(r"(?m)^%pylab.*", "import numpy as np; from numpy import *", cell)
    magic = r"(?:\w+ *= *)?(?:%%?[a-z]|![^=\n]).*|\?.*|[\w.]+\?+$|(?:pip|conda) \w.*"
    return re.sub(rf"(?m)^([ \t]*)(?:{magic})", r"\1pass", cell)


def parse(text: str, file: str) -> tuple[list[ast.stmt], SyntaxError | None]:
    """Return the statements and the first syntax error.

    An error costs the statement that it is in, and any up to the next `RESTART`.
    """
    lines, first = text.split("\n"), None
    while True:
        try:
            return ast.parse("\n".join(lines), file).body, first
        except SyntaxError as error:
            first, at = first or error, error.lineno or len(lines)
        starts = [i for i, line in enumerate(lines) if re.match(RESTART, line)]
        start = max((i for i in starts if i < at), default=0)
        end = min((i for i in starts if i >= at), default=len(lines))
        if not any(lines[start:end]):
            start, end = 0, len(lines)
        lines[start:end] = [""] * (end - start)


def place(lines: list[str], number: int) -> str:
    """Say where a line of the text is: `line 7`, or `cell 2, line 3`."""
    for above, line in enumerate(reversed(lines[:number])):
        if line.startswith(CELL):
            return f"cell {line.removeprefix(CELL).strip()}, line {above}"
    return f"line {number}"
