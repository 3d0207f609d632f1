"""A teacher's week: the tasks, the hand-out, the marks; and code with no adapter."""

import base64
import csv
import io
import json
import re
import runpy
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

import nbclient
import nbformat
import numpy as np
import pytest

from mlbasics.cli import main
from mlbasics.oracle import check
from tests.commands.test_marking import write
from tests.oracle.test_candidates import RIGHT

WEEK = '''
"""Week 3: averages"""
import numpy as np
from mlbasics.oracle.course import builtin, task

def draw(rng, size):
    return rng.normal(size=size + 2), rng.choice(["mean", "median"])

@task(draw, points=4, parts="kind")
def centre(x, kind):
    """Return the "mean" or the "median" of x."""
    secret = np.mean if kind == "mean" else np.median
    return secret(x)

TASKS = [centre, builtin("margins", points=1.5)]
FORBIDDEN = ["statistics", "mlbasics"]
'''
CENTRE = "import numpy as np\ndef centre(x, kind):\n    return getattr(np, kind)(x)\n"
HALF = CENTRE.replace("getattr(np, kind)", "np.mean")
WRAPPER = CENTRE.replace("numpy", "statistics")


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write({"week.py": WEEK})

    def run(*arguments):
        status = main(["check", "--tasks", "week.py", *arguments])
        return status, *capsys.readouterr()

    return run


def test_marks_follow_the_work(run):
    hidden = "np = __import__('stat' + 'istics')"
    write(
        {
            "w/all.py": CENTRE + RIGHT,
            "w/half.ipynb": HALF + RIGHT,
            "w/hidden.py": CENTRE.replace("import numpy as np", hidden),
            "w/one.py": CENTRE,
            "w/tried.py": f"{CENTRE}{RIGHT}from statistics import mean\nmean([1])",
            "w/wrapper.py": WRAPPER + RIGHT,
        }
    )
    status, out, _ = run("w", "--csv", "--out", "marks")
    columns = "id", "result", "points", "centre points", "forbidden_imports"
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [tuple(row[c] for c in columns) for row in rows] == [
        ("all", "passed", "5.5", "4", ""),
        ("half", "incomplete", "3.5", "2", ""),
        ("hidden", "failed", "0", "0", "statistics"),
        ("one", "incomplete", "4", "4", ""),
        ("tried", "passed", "5.5", "4", "statistics"),
        ("wrapper", "failed", "1.5", "0", "statistics"),
    ]
    assert (status, {row["max_points"] for row in rows}) == (1, {"5.5"})
    one = json.loads(Path("marks/results.json").read_bytes())[3]
    assert (one["passed"], one["points"], one["max_points"]) == (False, 4, 5.5)
    assert [(t["points"], t["max_points"]) for t in one["tasks"].values()] == [
        (4, 4),
        (0, 1.5),
    ]


def test_gradescope_takes_a_folder_for_one_student(run):
    write({"submission/a.py": CENTRE, "submission/b.py": "x = 1"})
    for _ in range(2):
        run("submission", "--gradescope", "results/results.json")
    results = json.loads(Path("results/results.json").read_bytes())
    assert (results["score"], results["test_output_format"]) == (4, "text")
    assert [(t["score"], t["max_score"], t["status"]) for t in results["tests"]] == [
        (4, 4, "passed"),
        (0, 1.5, "failed"),
    ]


def test_pytest_fails_homework_that_was_not_attempted():
    write({"a.py": CENTRE})
    command = [sys.executable, "-m", "pytest", "-p", "mlbasics.oracle.plugin"]
    command += ["--candidate=a.py", "--tasks", "week.py", "--junitxml=r.xml"]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 1
    cases = ElementTree.parse("r.xml").iter("testcase")
    assert [(c.get("name"), len(c)) for c in cases] == [("centre", 0), ("margins", 1)]


def test_the_other_forms_take_the_teachers_tasks(run):
    assert "centre(x, kind)" in run("--list")[1]
    file = json.loads(run("--export-cases", "--task", "centre")[1])
    cases = file.pop("tasks")["centre"]["cases"]
    answers = [getattr(np, case["kind"])(case["x"]) for case in cases]
    write({"a.json": json.dumps(file | {"answers": {"centre": answers}})})
    assert "4 of 5.5 points" in run("a.json")[1]


def test_a_hand_out_is_solved_in_jupyter_and_then_marked(run):
    run("--template", "mine.ipynb")
    text = Path("mine.ipynb").read_text("utf-8")
    packed = base64.b64decode(re.search(r"frozen='(.*?)'", text)[1])
    assert "secret" not in text + zlib.decompress(packed).decode()
    assert "0 of 5.5 points" in run("mine.ipynb")[1]
    assert "add --tasks" in check("mine.ipynb").fault

    Path("week.py").unlink()
    notebook = nbformat.reads(text, 4)
    nbformat.validate(notebook)
    [stub] = [cell for cell in notebook.cells if cell.source.startswith("def centre")]
    stub.source = CENTRE
    nbclient.execute(notebook)
    shown = [
        out.data["text/plain"] for c in notebook.cells for out in c.get("outputs", [])
    ]
    assert [re.search(r"\S+ of \S+ points", text)[0] for text in shown] == [
        "4 of 4 points",
        "0 of 1.5 points",
        "4 of 5.5 points",
    ]
    nbformat.write(notebook, "mine.ipynb")
    write({"week.py": WEEK})
    [row] = json.loads(run("mine.ipynb", "--json")[1])
    assert (row["points"], row["forbidden_imports"], row["fault"]) == (4, [], "")


def test_a_hand_out_script_checks_itself(run, capsys):
    text = run("--template")[1]
    write({"mine.py": text.replace("if __name__", f"{WRAPPER}{RIGHT}\nif __name__")})
    runpy.run_path("mine.py", run_name="__main__")
    out = capsys.readouterr().out
    assert "centre calls statistics" in out
    assert "1.5 of 5.5 points" in out


def test_a_forbidden_name_must_be_one_that_can_be_imported(run):
    write({"week.py": WEEK.replace('"statistics"', '"scikit-learn"')})
    assert "not 'scikit-learn'" in run("--list")[2]


def test_a_report_is_false_unless_it_passed_and_shows_text_as_text(capsys):
    def margins(scores, y):
        print(scores)
        return {}["<img src=x> $a$"]

    report = check(margins)
    assert not report
    assert not capsys.readouterr().out
    assert repr(report).startswith("FAILED margins raised KeyError")
    page = ElementTree.fromstring(report._repr_html_())
    assert "<img src=x> $a$" in "".join(page.itertext())


def test_a_function_of_another_name_can_stand_for_one_task():
    write({"a.py": RIGHT.replace("def margins", "def gap") + "def margins(): pass"})
    assert check("a.py::gap", "margins")
    assert not check("a.py::margins", "margins")
    assert "no function or class gaps" in check("a.py::gaps", "margins").fault


def test_the_oracle_is_imported_with_numpy_alone():
    absent = ["subprocess", "psutil", "tqdm", "charset_normalizer", "matplotlib"]
    code = f"import numpy, sys; sys.modules |= dict.fromkeys({absent}); "
    subprocess.run([sys.executable, "-c", code + "import mlbasics.oracle"], check=True)


@pytest.mark.parametrize(("first", "second"), [(HALF, CENTRE), (CENTRE, HALF)])
def test_the_best_of_several_versions_counts_and_the_files_are_named(first, second):
    write({"s/draft.py": first, "s/final.ipynb": second, "s/other.py": RIGHT})
    report = check("s", course="week.py")
    assert report.points == 5.5
    assert "(draft.py, final.ipynb)" in str(report)


def test_archives_are_marked_and_other_files_are_explained(run):
    moodle = "w/{}_assignsubmission_file".format
    write({f"{moodle('A_1')}/x.pdf": "", f"{moodle('B_2')}/x.txt": ""})
    for file in (f"{moodle('B_2')}/work.zip", "w/loose.ZIP"):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("work/../../hw.py", CENTRE)
    rows = json.loads(run("w", "--json")[1])
    assert [(row["id"], row["points"], row["fault"]) for row in rows] == [
        ("Participant 1", 0, "It holds no .py file or notebook."),
        ("Participant 2", 4, ""),
        ("loose", 4, ""),
    ]


def test_a_slip_beside_complete_homework_fails_nothing():
    write({"s.py": CENTRE + RIGHT + "\nprint('done'\n"})
    report = check("s.py", course="week.py")
    assert (report.result, report.points) == ("passed", 5.5)
    assert "SyntaxError" in str(report)


def test_the_gradebook_says_what_was_left_out(run):
    write({"w/a.py": CENTRE})
    run("w", "--out", "marks")
    assert "Not attempted: margins." in Path("marks/moodle.csv").read_text("utf-8-sig")
