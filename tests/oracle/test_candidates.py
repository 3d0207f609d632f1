"""Whatever a candidate does, the other tasks are still judged."""

import json

import pytest

from mlbasics.oracle import Settings, check
from mlbasics.oracle.exchange import export_cases
from mlbasics.oracle.loops.prototypes import margins
from mlbasics.oracle.tasks import select

RIGHT = """
def margins(scores, y):
    return [row.pop(c) - max(row) for row, c in zip(scores.tolist(), y)]
"""
MISHAPS = [
    ("while True: __import__('time').sleep(1)", "the limit is --timeout"),
    ("raise SystemExit(0)", "called exit(0)"),
    ("import os; os._exit(0)", "ended or crashed"),
    ("import ctypes; ctypes.pythonapi.Py_FatalError(b'')", "ended or crashed"),
    ("input('k? ')", "no keyboard input"),
]


def statuses(report):
    return {v.task: v.status for v in report.verdicts if v.status != "not attempted"}


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, name="mine.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
        return name

    return write


@pytest.mark.parametrize(("code", "words"), MISHAPS)
def test_a_mishap_in_one_task(write, code, words):
    file = write(f"def knn_predict(X, y, U, k):\n    {code}\n{RIGHT}")
    report = check(file, timeout=1 if "while" in code else 30)
    assert statuses(report) == {"knn_predict": "failed", "margins": "passed"}
    assert words in report.having("failed")[0].headline


@pytest.mark.parametrize(("code", "words"), MISHAPS)
def test_a_mishap_on_import(write, code, words):
    needy = "def knn_predict(X, y, U, k):\n    return TABLE\n"
    file = write(f"{RIGHT}def table():\n    {code}\nTABLE = table()\n{needy}")
    report = check(file, timeout=0.7 if "while" in code else 30)
    assert (statuses(report)["margins"], report.passed) == ("passed", False)
    assert words in report.fault + "".join(map(str, report.verdicts))


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("def knn_loo(X, y, k)\n    pass", "line 4: def knn_loo(X, y, k))"),
        ("def knn_loo(X, y, k):\n    k += 1\n# Next\n    k = = 2", "line 7: k = = 2)"),
    ],
)
def test_the_whole_functions_above_a_syntax_error_are_judged(write, code, line):
    report = check(write(RIGHT + code))
    assert (statuses(report), report.passed) == ({"margins": "passed"}, False)
    assert line in report.fault


def test_a_slow_library_is_not_taken_for_an_endless_loop(write):
    for i in range(12):
        write("import time; time.sleep(0.1)", f"part{i}.py")
    write("\n".join(f"import part{i}" for i in range(12)), "library.py")
    file = write(RIGHT.replace("    return", "    import library\n    return"))
    assert check(file, "margins", timeout=1).passed


def test_an_ordinary_script_is_checked_in_silence(write, tmp_path, capfd):
    write("from __future__ import annotations\nSHIFT = 0", "work/helper.py")
    script = """\
from __future__ import annotations
import argparse, dataclasses, os, sys
from helper import SHIFT
argparse.ArgumentParser().parse_args()
print("Γ" * 100_000); os.write(1, b"{}\\n"); print("oops", file=sys.stderr)
@dataclasses.dataclass
class Model:
    k: Undefined
if __name__ == "__main__":
    input()
"""
    assert check(write(script + RIGHT, "work/json.py")).passed
    assert capfd.readouterr() == ("", "")
    assert sorted(p.name for p in (tmp_path / "work").iterdir()) == [
        "helper.py",
        "json.py",
    ]


@pytest.mark.parametrize("name", ["course", "course.week"])
def test_a_package_or_a_module_by_name(write, name):
    write("from .week import margins", "course/__init__.py")
    write(RIGHT, "course/week.py")
    assert check(name).passed


@pytest.mark.parametrize(
    ("text", "words"), [("def f(:", "SyntaxError"), ("x = 1", "No task was attempted")]
)
def test_a_file_without_tasks_does_not_pass(write, text, words):
    report = check(write(text))
    assert not report.passed
    assert words in report.fault


def test_near_misses_get_hints(write):
    names = ["knnLoo", "predict_knn", "parzen", "linesearch", "distance"]
    report = check(write("".join(f"def {name}(): pass\n" for name in names)))
    assert [v.message for v in report.verdicts if v.message] == [
        "Found predict_knn; did you mean knn_predict?",
        "Found knnLoo; did you mean knn_loo?",
        "Found parzen; did you mean parzen_scores?",
        "Found linesearch; did you mean line_search?",
    ]


@pytest.fixture
def answers():
    file = json.loads(export_cases(select("margins"), Settings(seed=3)))
    cases = file.pop("tasks")["margins"]["cases"]
    return file | {"answers": {"margins": [margins(**case) for case in cases]}}


def test_answers_are_judged_on_their_own_seed_unless_another_is_asked(write, answers):
    file = write(json.dumps(answers), "answers.json")
    assert check(file).passed
    assert "seed 3, not 4" in check(file, seed=4).fault
    assert "traps false, not true" in check(file, traps=True).fault


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 99}, "version 99"),
        ({"seed": "3"}, '"seed" is missing'),
        ({"answers": {"margins": [[0]]}}, "a list of 33 answers"),
        ({"answers": {"margins": [None] * 33}}, "null"),
        ({"answers": {"margins": [{"M": 1}] * 33}}, "not numbers"),
    ],
)
def test_bad_answers_say_why(write, answers, change, words):
    report = check(write(json.dumps(answers | change), "answers.json"))
    assert not report.passed
    assert words in report.tests[0].message + "".join(map(str, report.having("failed")))


def test_a_number_and_a_list_of_one_are_the_same_in_json(write):
    file = json.loads(export_cases(select("kitov_score,knn_loo"), Settings()))
    tasks = file.pop("tasks")
    loops = {task.name: task.loop for task in select(list(tasks))}
    got = {name: [loops[name](**c) for c in tasks[name]["cases"]] for name in tasks}
    file["answers"] = {
        "kitov_score": [[score] for score in got["kitov_score"]],
        "knn_loo": [e[0] if len(e) == 1 else e for e in got["knn_loo"]],
    }
    assert check(write(json.dumps(file), "answers.json")).passed
