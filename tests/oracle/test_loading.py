"""Sources load as people hand them in, and their scripts do not run."""

import json

import pytest

from mlbasics.oracle import check

RIGHT = """
def margins(scores, y):
    return [row.pop(c) - max(row) + SHIFT for row, c in zip(scores.tolist(), y)]
"""
WHOLE = "SHIFT = 0" + RIGHT
SCRIPT = "\ndata = open('ran', 'w')\nprint(margins(data, data))\n"


def notebook(*cells):
    code = [{"cell_type": "code", "source": c.splitlines(True)} for c in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Γ"}, *code]})


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text(text, encoding, newline="\r\n")
        return name

    yield write
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "constants",
    [
        "T = {}\nfor k in 'a':\n  T[k] = 0\nT.update(c=0)\nSHIFT = T['a'] + T['c']",
        "def setup():\n    global SHIFT\n    SHIFT = 0\nsetup()",
        "def fill(t):\n    t.append(0)\nT = []\nfill(T)\n[SHIFT] = T",
        "T = []\ndef add(f):\n  T.append(f)\n@add\ndef z(): return 0\nSHIFT = T[0]()",
        "import absent, seaborn\nimport seaborn as sns\nSHIFT = sns.set() and 0",
        "try:\n    from absent import SHIFT\nexcept ImportError:\n    SHIFT = 0",
    ],
)
def test_constants_and_tables_run_and_the_script_does_not(write, constants):
    assert check(write("mine.py", constants + RIGHT + SCRIPT), ["margins"]).passed


def test_utf_16(write):
    assert check(write("B.PY", "# Γ\n" + WHOLE, "utf-16"), ["margins"]).passed


def test_a_notebook_with_magics(write):
    cells = "%matplotlib inline\n!ls\nSHIFT = 0", "%%bash\nls -l", "%%time" + RIGHT
    assert check(write("a.ipynb", notebook(*cells, SCRIPT)), ["margins"]).passed


def test_a_fault_is_placed_by_its_cell_and_traced_to_its_cause(write):
    file = write("a.ipynb", notebook("x = 1", "x = 2\nSHIFT = 1 / 0", RIGHT))
    [verdict] = check(file, ["margins"]).verdicts
    assert "needs SHIFT, whose definition raised ZeroDivisionError" in verdict.message
    assert "cell 2, line 2: SHIFT = 1 / 0" in verdict.message


def test_a_folder_has_its_own_modules_and_its_solution_beats_the_blank(write):
    write("ann/a.py", "def margins(scores, y):\n    raise NotImplementedError")
    write("ann/statistics.py", "SHIFT = 0\nopen('ran', 'w')")
    write("ann/week/work.ipynb", notebook("from statistics import *", RIGHT))
    assert check("ann", ["margins"]).passed


def test_another_students_file_does_not_hide_a_library(write):
    write("class/statistics.py", WHOLE)
    file = write(
        "class/bob.py", "from statistics import mean\nSHIFT = mean([0])" + RIGHT
    )
    write("class/eve/work.py", "from statistics import mean\nSHIFT = mean([0])" + RIGHT)
    assert check(file, ["margins"]).passed
    assert check("class/eve", ["margins"]).passed


def test_a_module_deep_in_a_package(write):
    write("project/lib/__init__.py", "import absent\nfrom .tools import ZERO")
    write("project/lib/tools.py", "ZERO = 0\nopen('ran', 'w')")
    write("project/lib/models/__init__.py", "")
    text = "from lib import ZERO\nfrom .. import tools\nSHIFT = ZERO + tools.ZERO"
    assert check(write("project/lib/models/m.py", text + RIGHT), ["margins"]).passed


def test_a_syntax_error_costs_one_function(write):
    broken = "def knn_loo(X, y, k)\n    return [\n\n"
    report = check(write("mine.py", broken + WHOLE), ["margins", "knn_loo"])
    assert [verdict.task for verdict in report.having("passed")] == ["margins"]
    assert "line 1: def knn_loo" in report.fault


def test_a_script_with_a_shell_line_in_an_old_code_page(write):
    file = write("mine.py", "# Müller\n!pip install numpy\n" + WHOLE, "cp1252")
    assert check(file, ["margins"]).passed
