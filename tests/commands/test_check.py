"""`mlbasics check`, and `pytest --candidate`."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from mlbasics.cli import main
from mlbasics.oracle import TASKS, check
from tests.oracle.test_candidates import RIGHT

WRONG = RIGHT.replace("max(row)", "sum(row)")
ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    Path("empty").mkdir()
    Path("class/right.py").write_text(RIGHT)
    Path("class/wrong.py").write_text(WRONG)

    def run(*arguments):
        status = main(["check", *arguments])
        return status, *capsys.readouterr()

    return run


def outcomes(xml):
    cases = ElementTree.parse(xml).iter("testcase")
    return [(case.get("name"), *(child.tag for child in case)) for case in cases]


def test_one_candidate_passes_and_lists_the_rest(run):
    status, out, _ = run("class/right.py")
    assert status == 0
    assert "Passed: margins\nNot attempted: z_score_queries" in out


def test_one_candidate_fails_with_the_reason(run):
    status, out, _ = run("class/wrong.py", "--task", "metric", "--seed", "5")
    assert status == 1
    assert "the rivals' scores are added up" in out
    assert "sgd" not in out
    assert out.endswith("(seed 5)\n")


def test_an_untouched_template_attempts_nothing(run):
    Path("mine.py").write_text(run("--template")[1], "utf-8")
    status, out, _ = run("mine.py")
    assert status == 1
    assert f"0 passed, 0 failed, {len(TASKS)} not attempted" in out


def test_a_class_gets_a_row_each_and_junit(run):
    options = "--task", "margins,sgd", "--junitxml", "out/report.xml"
    status, out, _ = run("class", "lost.py", *options)
    assert status == 1
    assert [line.split()[1:5] for line in out.splitlines()[1:4]] == [
        ["passed", "1", "0", "1"],
        ["failed", "0", "1", "1"],
        ["failed", "0", "0", "2"],
    ]
    assert "no such file" in out
    suites = ElementTree.parse("out/report.xml").getroot()
    assert [(Path(s.get("name")).name, s.get("failures")) for s in suites] == [
        ("right.py", "0"),
        ("wrong.py", "1"),
        ("lost.py", "1"),
    ]
    assert outcomes("out/report.xml")[:5] == [
        ("margins",),
        ("sgd", "skipped"),
        ("margins", "failure"),
        ("sgd", "skipped"),
        ("candidate", "failure"),
    ]


def test_the_table_shows_near_misses_and_syntax_errors_and_wraps(run):
    Path("class/wrong.py").write_text(WRONG + "def knnLoo(): pass\ndef f(:")
    table = run("class")[1]
    assert max(map(len, table.splitlines())) <= 88
    assert " ".join(table.split()).endswith(
        "wrong.py: Failed: margins. Found knnLoo; did you mean knn_loo? The import "
        "raised SyntaxError: invalid syntax (wrong.py, line 5: def f(:)"
    )


def test_one_call_saves_feedback_and_results(run):
    Path("wrong.py").write_text(RIGHT)
    assert run("class/wrong.py", "wrong.py", "--out", "marks")[0] == 1
    assert "added up" in Path("marks/class/wrong.py.txt").read_text("utf-8")
    assert "1 passed" in Path("marks/wrong.py.txt").read_text("utf-8")
    rows = csv.DictReader(Path("marks/results.csv").read_text("utf-8").splitlines())
    assert [row["result"] for row in rows] == ["failed", "passed"]
    rows = json.loads(Path("marks/results.json").read_bytes())
    assert [row["passed"] for row in rows] == [False, True]


def test_csv_keeps_a_name_as_text(run):
    Path("=1+1.py").write_text(WRONG)
    [row] = csv.DictReader(io.StringIO(run("=1+1.py", "--csv")[1]))
    assert (row["candidate"], row["margins"]) == ("'=1+1.py", "failed")
    assert "added up" in row["notes"]


def test_json_holds_the_settings_and_the_messages(run):
    [row] = json.loads(run("class/wrong.py", "--json", "--float32", "--traps")[1])
    assert (row["passed"], row["settings"]["tolerance"]) == (False, 1e-4)
    assert "equation 2.12" in row["tasks"]["margins"]["message"]


KNN = """
import numpy as np
class Model:
    def __init__(self, k=3):
        self.k = k
    def fit(self, X, y):
        self.X, self.y = X, y
    def predict(self, U):
        near = np.linalg.norm(U[:, None] - self.X, axis=2).argsort()[:, :self.k]
        return np.array([np.bincount(self.y[row]).argmax() for row in near])
"""


def test_code_with_no_adapter_gets_a_verdict(run):
    broken = KNN.replace("Model", "Broken").replace("argmax", "argmin")
    Path("knn.py").write_text(KNN + broken)
    rows = json.loads(run("knn.py", "knn.py::Model", "--json", "--out=marks")[1])
    assert [(row["verdict"], len(row["findings"])) for row in rows] == [
        ("wrong", 2),
        ("right", 1),
    ]
    assert run("knn.py::Broken", "--as", "knn", "--junitxml", "report.xml")[0] == 1
    assert outcomes("report.xml") == [("Broken", "failure")]
    assert run("knn.py", "--as", "kmm")[:2] == (2, "")


def test_an_object_at_hand_gets_a_verdict():
    exec(KNN, names := {})
    assert check(names["Model"]).verdict == "right"


def test_export_and_list(run):
    file = json.loads(run("--export-cases", "--task", "knn_loo", "--seed", "2")[1])
    assert (file["seed"], list(file["tasks"])) == (2, ["knn_loo"])
    assert set(file["tasks"]["knn_loo"]["cases"][0]) == {"X", "y", "max_k"}
    assert "knn_loo(X, y, max_k)" in run("--list")[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Name a file"),
        (["empty"], "holds no .py file"),
        (["class", "--task", "knn_lo"], "the nearest is knn_loo"),
        (["class", "--seed", "-1"], "seed must be"),
        (["class", "--tolerance", "nan"], "tolerance must be"),
        (["--junitxml", "class/right.py", "class/wrong.py"], "such as report.xml"),
        (["class", "--out", "class"], "could overwrite submitted work"),
        (["class", "--out", "class/right.py"], "it is a file"),
        (["class", "--template"], "checks nothing"),
        (["--template", "mine.txt"], ".py or .ipynb"),
        (["class", "lost.py", "--gradescope", "r.json"], "one student"),
        (["class", "--tasks", "lost.py"], "No such file"),
        (["class", "--memory", "0"], "memory must be"),
    ],
)
def test_bad_options_get_one_line(run, arguments, words):
    status, out, error = run(*arguments)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert words in error


def test_pytest_has_the_option_in_the_checkout_and_nowhere_else(run, tmp_path):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    command += ["--candidate", str(tmp_path / "class/right.py")]
    inside = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    assert inside.returncode == 0
    outside = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert b"unrecognized arguments: --candidate" in outside.stderr


def test_pytest_runs_only_the_candidates_tasks(run, tmp_path):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    command += [
        f"--candidate={tmp_path / 'class/wrong.py'}",
        "--oracle-task=margins,sgd",
    ]
    command += ["--candidate", "docs/examples/mlbasics_adapter.py"]
    command += [f"--junitxml={tmp_path / 'report.xml'}"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    assert done.returncode == 1
    assert b"scores are added up" in done.stdout
    assert outcomes("report.xml") == [
        ("margins", "failure"),
        ("sgd", "skipped"),
        ("margins",),
        ("sgd",),
    ]
