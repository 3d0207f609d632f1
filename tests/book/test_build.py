"""Build a book of one page: what it shows, and each fault that must stop it."""

import json
import os
import re
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

CONFIG = f"""
INHERIT: {ROOT / "mkdocs.yml"}
hooks: [{ROOT / "docs/_tools/hook.py"}]
nav: [one/page.md, manual/equations.md, manual/check-tasks.md, manual/api/core.md]
"""
FORMULA = r'''
from operator import add, mul

TWO = 2


def unused(x):
    return add(x, x)


def times(a, b):
    return mul(a, b)


def double(x):
    r"""Take x twice.

    $$ d = 2x \tag{9.1} $$

    Source: thesis §2.2 and paper §3.
    """
    return times(TWO, x)
'''
TEST = '@pytest.mark.equation("9.1")\ndef test_double(): assert double(2) == 4\n'
PAGE, MODULE, TESTS = "docs/one/page.md", "mlbasics/core/a.py", "tests/test_a.py"
# The library that is installed is not this book's, so the page reads the module's file.
CALL = """```python hide
a = {"__name__": "mlbasics.core.a"}
exec((DOCS.parent / "mlbasics/core/a.py").read_text(encoding="utf-8"), a)
a["double"](2)
```

"""
PLACED = f"# A page\n\n@equation 9.1\n\n{CALL}"
FILES = {
    "mkdocs.yml": CONFIG,
    "mlbasics/__init__.py": "",
    "mlbasics/core/__init__.py": '"""The core."""',
    MODULE: FORMULA,
    TESTS: TEST,
    PAGE: PLACED,
    "docs/manual/equations.md": "# Index\n\n@index\n",
    "docs/manual/check-tasks.md": "# Tasks\n",
}
DRAW = "```python hide\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\n```\n\n"
MARGINS = """```python file=mine.py
def margins(scores, y):
    return [
        row[c] - RIVAL(s for j, s in enumerate(row) if j != c)
        for row, c in zip(scores, y)
    ]
```

```console run
$ mlbasics check mine.py
```"""


def build(folder, changes, *, strict=True, **environment):
    for name, text in (FILES | changes).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "mkdocs", "build", "-f", folder / "mkdocs.yml"]
    return subprocess.run(
        command + ["--strict"] * strict,
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )


def exercise(solution):
    return f"/// exercise | Try\nDo it.\n///\n\n/// solution\n{solution}\n///\n\n"


def page(text):
    return {PAGE: f"{PLACED}{text}\n"}


def test_a_sound_book_shows_what_its_code_computes(tmp_path):
    text = (
        "```python hide\nsecret = 6\n```\n\n"
        "```python run\nprint(6 * 111)\n```\n\n"
        "{{ secret / 8:.0% }}, \\$5, and $y = {{ secret + 1 }}$, by [@9.1].\n\n"
        "$$ a\n> 31 \\tag{9.2} $$\n\nSo [@9.2].\n\n"
        '{{ table(["k"], [[1 / 3]]) }}\n\n'
        f"{DRAW}/// figure | A *line*.\nIt rises.\n///\n\n"
        + exercise(MARGINS.replace("RIVAL", "max"))
    )
    done = build(tmp_path, page(text))
    assert done.returncode == 0, done.stderr
    html = (tmp_path / "site/one/page/index.html").read_text(encoding="utf-8")
    for shown in ["666", "75%, $5", "<mn>7</mn>", ">0.3333<", 'alt="A *line*."']:
        assert shown in html
    for link in [
        "core/#mlbasics.core.a.double",
        "#tests-9.1",
        "#thesis-2.2",
        "#paper-3",
    ]:
        assert f'{link}"' in html
    assert "<mn>31</mn>" in html
    assert "Take x twice" not in html
    assert "secret" not in html
    copy = unescape(re.search('data-copy="([^"]*)"', html)[1])
    assert [line for line in copy.splitlines() if line] == [
        "from operator import mul",
        "def times(a, b):",
        "    return mul(a, b)",
        "TWO = 2",
        "def double(x):",
        "    return times(TWO, x)",
    ]
    assert 'class="workbench"' in html
    notebook = (tmp_path / "site/one/page/one-page.ipynb").read_text(encoding="utf-8")
    cells = [cell["source"] for cell in json.loads(notebook)["cells"]]
    assert r"$$ d = 2x \tag{9.1} $$" in cells[0]
    assert "secret = 6" in cells
    assert any(
        cell.startswith(r"75%, \$5, and $y = 7$, by [(9.1)](http") for cell in cells
    )
    assert (tmp_path / "site/one/page/page-1.svg").is_file()
    assert "Open Font License" in (tmp_path / "site/assets/fonts/OFL.txt").read_text()


def test_an_oracle_task_stands_in_for_a_test_and_brings_its_loop_form(tmp_path):
    changes = {
        MODULE: FORMULA.replace("9.1", "2.12"),
        TESTS: "",
        PAGE: PLACED.replace("9.1", "2.12"),
        "docs/manual/check-tasks.md": "# Tasks\n\n## margins\n",
    }
    shutil.copytree(ROOT / "mlbasics/oracle/loops", tmp_path / "mlbasics/oracle/loops")
    done = build(tmp_path, changes)
    assert done.returncode == 0, done.stderr
    html = (tmp_path / "site/one/page/index.html").read_text(encoding="utf-8")
    assert "check-tasks/#margins" in html
    assert ">Loops</label>" in html


def test_without_the_packages_the_static_book_is_built_and_says_so(tmp_path):
    text = exercise(MARGINS.replace("RIVAL", "max"))
    changes = page(text) | {"docs/linear/more.md": "# More\n"}
    empty = str(tmp_path / "empty")
    done = build(
        tmp_path, changes, strict=False, PATH=empty, HOME=empty, XDG_CACHE_HOME=empty
    )
    assert done.returncode == 0
    [line] = [line for line in done.stderr.splitlines() if line.startswith("ERROR")]
    assert line.endswith("without playgrounds and editors: npm is not installed.")
    html = (tmp_path / "site/one/page/index.html").read_text(encoding="utf-8")
    assert 'id="eq-9.1"' in html
    assert 'id="exercise-1"' in html
    assert "workbench" not in html
    assert "built without" in (tmp_path / "site/linear/more/index.html").read_text(
        "utf-8"
    )


PAGE_FAULTS = {
    "absent.md": "[a link](absent.md)",
    "#absent": "[a link](../manual/equations.md#absent)",
    "eq-8.1": "See [@8.1].",
    "mlbasics.absent": "[a link][mlbasics.absent]",
    "names nothing": "@equation 8.1",
    "placed more than once": "@equation 9.1",
    r"Bad TeX in $\frak{$": r"So $\frak{$.",
    '.md", line 5': "```python hide\nx = 0\n1 / x\n```",
    "NameError: name 'absent'": "It is {{ absent }}.",
    "RuntimeWarning": "```python run\nimport numpy\nnumpy.log(0)\n```",
    "cannot be marked": "```python rum\n1\n```",
    "run alone, fails at line 7": "```python hide\nx = 0\n```\n\n```python run\nx\n```",
    "FileNotFoundError": (
        "```python hide\nopen('a', 'w').close()\n```\n\n```python run\nopen('a')\n```"
    ),
    "AssertionError": exercise("```python run\nassert 1 == 2\n```"),
    "ended with status 1": exercise(MARGINS.replace("RIVAL", "min")),
    "ended with status 0": "```console fails\n$ python -c pass\n```",
    "never run": exercise("```python\nassert 1 == 2\n```"),
    "followed by one solution": "/// exercise\nDo it.\n///",
    "needs alt text": f"{DRAW}/// figure\nIt rises.\n///",
    "no figure block places it": DRAW,
}
# Each is a module of its own, with an equation of its own that is called and placed.
FORMULA_FAULTS = {
    "thesis-8": ("§2.2", "§8"),
    "defined twice": ("9.1", "9.1"),
    "starts with 'Source:'": ("Source", "From"),
    r"Bad TeX in $$ d = \twice": ("2x", r"\twice x"),
    "does not define THREE": ("(TWO, x)", "(TWO if x else THREE, x)"),
    "bare interpreter: ModuleNotFoundError": (
        "    return t",
        "    import mlbasics\n    return t",
    ),
}
OTHER_FAULTS = [
    "7.1 is placed in no chapter",
    "7.1 has no test and no oracle task",
    "7.1: no page's code calls",
    "unknown equation 7.2",
]


@pytest.fixture(scope="module")
def complaints(tmp_path_factory):
    """Build one book with every fault; give each warning and error that it logs."""
    files = {
        f"docs/one/fault-{i}.md": f"# A page\n\n{text}\n"
        for i, text in enumerate(PAGE_FAULTS.values())
    }
    for i, (message, change) in enumerate(FORMULA_FAULTS.items(), 2):
        number = "9.1" if message == "defined twice" else f"9.{i}"
        files[f"mlbasics/core/a{i}.py"] = FORMULA.replace(*change).replace(
            "9.1", number
        )
        text = PLACED.replace("9.1", f"9.{i}")
        files[f"docs/one/formula-{i}.md"] = re.sub(r"(?<=core[./]a)", str(i), text)
    files["mlbasics/core/b.py"] = FORMULA.replace("9.1", "7.1")
    files[TESTS] = TEST + TEST.replace("9.1", "7.2")
    done = build(tmp_path_factory.mktemp("book"), files)
    assert done.returncode != 0
    records = re.split(r"(?m)^(?=[A-Z]+ +- )", done.stderr)
    return [record for record in records if record.startswith(("WARNING", "ERROR"))]


@pytest.mark.parametrize("message", [*PAGE_FAULTS, *FORMULA_FAULTS, *OTHER_FAULTS])
def test_fault_fails_the_build(complaints, message):
    assert any(message in record for record in complaints)
