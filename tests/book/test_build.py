"""Build a book of one page: what it shows, and each fault that must stop it."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

CONFIG = f"""
INHERIT: {ROOT / "mkdocs.yml"}
hooks: [{ROOT / "docs/_tools/hook.py"}]
nav: [one/page.md, manual/equations.md, manual/check-tasks.md, manual/api/core.md]
"""
FORMULA = r'''
def double(x):
    r"""Take x twice.

    $$ d = 2x \tag{9.1} $$

    Source: thesis §2.2 and paper §3.
    """
    return x + x
'''
TEST = '@pytest.mark.equation("9.1")\ndef test_double(): assert double(2) == 4\n'
PAGE, MODULE, TESTS = "docs/one/page.md", "mlbasics/core/a.py", "tests/test_a.py"
PLACED = "# A page\n\n@equation 9.1\n\n"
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


def build(folder, changes):
    for name, text in (FILES | changes).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    command = ["-m", "mkdocs", "build", "--strict", "-f", folder / "mkdocs.yml"]
    return subprocess.run([sys.executable, *command], capture_output=True, text=True)


def exercise(solution):
    return f"/// exercise | Try\nDo it.\n///\n\n/// solution\n{solution}\n///\n\n"


def page(text):
    return {PAGE: f"{PLACED}{text}\n"}


def test_a_sound_book_shows_what_its_code_computes(tmp_path):
    text = (
        "```python hide\nsecret = 6\n```\n\n"
        "```python run\nprint(secret * 111)\n```\n\n"
        "{{ secret / 8:.0% }}, \\$5, and $y = {{ secret + 1 }}$, by [@9.1].\n\n"
        "$$ a\n> 31 $$\n\n"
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
    assert html.count("secret") == 1
    assert (tmp_path / "site/one/page/page-1.svg").is_file()
    assert "Open Font License" in (tmp_path / "site/assets/fonts/OFL.txt").read_text()


def test_an_oracle_task_stands_in_for_a_test_and_brings_its_loop_form(tmp_path):
    changes = {
        MODULE: FORMULA.replace("9.1", "2.12"),
        TESTS: "",
        PAGE: "# A page\n\n@equation 2.12\n",
        "docs/manual/check-tasks.md": "# Tasks\n\n## margins\n",
    }
    done = build(tmp_path, changes)
    assert done.returncode == 0, done.stderr
    html = (tmp_path / "site/one/page/index.html").read_text(encoding="utf-8")
    assert "check-tasks/#margins" in html
    assert ">Loops</label>" in html


FAULTS = {
    "absent.md": page("[a link](absent.md)"),
    "#absent": page("[a link](../manual/equations.md#absent)"),
    "eq-9.2": page("See [@9.2]."),
    "mlbasics.absent": page("[a link][mlbasics.absent]"),
    "thesis-8": {MODULE: FORMULA.replace("§2.2", "§8")},
    "names nothing": page("@equation 9.2"),
    "defined twice": {"mlbasics/core/b.py": FORMULA},
    "placed in no chapter": {PAGE: "# A page\n"},
    "placed more than once": page("@equation 9.1"),
    "no test and no oracle task": {TESTS: ""},
    "unknown equation 9.2": {TESTS: TEST + TEST.replace("9.1", "9.2")},
    "starts with 'Source:'": {MODULE: FORMULA.replace("Source", "From")},
    r"Bad TeX in $\frak{$": page(r"So $\frak{$."),
    r"Bad TeX in $$ d = \twice": {MODULE: FORMULA.replace("2x", r"\twice x")},
    'page.md", line 7': page("```python hide\nx = 0\n1 / x\n```"),
    "NameError": page("It is {{ absent }}."),
    "RuntimeWarning": page("```python run\nimport numpy\nnumpy.log(0)\n```"),
    "cannot be marked": page("```python rum\n1\n```"),
    "AssertionError": page(exercise("```python run\nassert 1 == 2\n```")),
    "ended with status 1": page(exercise(MARGINS.replace("RIVAL", "min"))),
    "ended with status 0": page("```console fails\n$ python -c pass\n```"),
    "never run": page(exercise("```python\nassert 1 == 2\n```")),
    "followed by one solution": page("/// exercise\nDo it.\n///"),
    "needs alt text": page(f"{DRAW}/// figure\nIt rises.\n///"),
    "no figure block places it": page(DRAW),
}


@pytest.mark.parametrize("message", FAULTS)
def test_fault_fails_the_build(tmp_path, message):
    done = build(tmp_path, FAULTS[message])
    assert done.returncode != 0
    assert message in done.stderr
