"""Marking a class: who gets a row, what is saved, and what is left behind."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from mlbasics.cli import main
from mlbasics.oracle import check
from mlbasics.oracle.checker import Checker
from mlbasics.oracle.submissions import student_ids
from tests.oracle.test_candidates import RIGHT

WRONG = RIGHT.replace("max(row)", "sum(row)")
COMMAND = [sys.executable, "-c", "from mlbasics.cli import main; exit(main())", "check"]


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if name.lower().endswith(".ipynb"):
            text = json.dumps({"cells": [{"cell_type": "code", "source": text}]})
        Path(name).write_text(text, "utf-8")


def table(file):
    return list(csv.DictReader(Path(file).read_text("utf-8-sig").splitlines()))


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never happened.")


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(["check", "--task", "margins", *arguments])
        return status, *capsys.readouterr()

    return run


def test_every_submission_gets_one_row_and_the_rest_is_listed(run):
    uses_statistics = "from statistics import fmean\nzero = fmean([0])\n"
    submissions = {
        "a.py": uses_statistics + RIGHT.replace("- max", "+ zero - max"),
        "B.PY": WRONG,
        "c/work.py": "from helper import best\n" + RIGHT.replace("max", "best"),
        "c/helper.py": "best = max",
        "d.ipynb": "%matplotlib inline" + RIGHT,
        "statistics.py": RIGHT,
    }
    others = ["._a.py", "__MACOSX/._a.py", "data/iris.csv", "e.zip", "notes.txt"]
    files = submissions | dict.fromkeys(others, "")
    write({f"class/{name}": text for name, text in files.items()})
    _, out, error = run("class", "--json")
    verdicts = {row["id"]: row["verdict"] for row in json.loads(out)}
    assert verdicts == dict.fromkeys([*"acd", "statistics"], "right") | {"B": "wrong"}
    listed = {Path(line.split()[2]).name for line in error.splitlines()}
    assert listed == {f"{name.split('/')[0]}:" for name in others}


def test_a_pattern_arrives_unexpanded(run):
    write({"week/a.py": RIGHT, "week/[b].py": RIGHT, "week/c.txt": ""})
    rows = json.loads(run(str(Path("week/*.py")), "--json")[1])
    assert sorted(row["id"] for row in rows) == ["[b]", "a"]
    assert run("week/[b].py")[0] == 0


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        ("w/007.py w/a.b.ipynb w/c.d/", "007 a.b c.d"),
        ("w/ann/hw.py w/bob/hw.py w/cy/task.ipynb", "ann bob cy"),
        ("x/ann.py x/bob.py y/ann.py", "x/ann x/bob y/ann"),
        ("w/ann.py w/ann.ipynb w/bob.py", "ann ann bob"),
    ],
)
def test_a_student_is_known_by_the_name_of_the_file_or_folder(names, ids):
    write({name + "a.py" * name.endswith("/"): "" for name in names.split()})
    assert student_ids(names.split()) == ids.split()


def test_a_download_from_moodle_gives_a_worksheet(run):
    write(
        {
            "w/Åsa Berg_101_assignsubmission_file_/hw.ipynb": RIGHT,
            "w/Åsa Berg_101_assignsubmission_onlinetext_/onlinetext.html": "",
            "w/Bo Li_102_assignsubmission_file/essay.pdf": "",
            "w/Cy Ng_103_assignsubmission_file_helper.py": "",
            "w/Cy Ng_103_assignsubmission_file_hw.py": RIGHT,
            "w/=Di_104_assignsubmission_file_hw.py": "def margins(s, y): {}['<b>']",
        }
    )
    run("w", "--out", "marks")
    rows = table("marks/moodle.csv")
    assert [(r["Identifier"], r["Full name"], r["Grade"]) for r in rows] == [
        ("Participant 101", "Åsa Berg", "1"),
        ("Participant 102", "Bo Li", "0"),
        ("Participant 103", "Cy Ng", "1"),
        ("Participant 104", "'=Di", "0"),
    ]
    assert "Last modified (grade)" in rows[0]
    assert "&lt;b&gt;" in rows[3]["Feedback comments"]


def test_only_the_files_of_an_earlier_check_are_replaced(run):
    released = {
        "marks/results.json": '[\n  {\n    "candidate": "a.py",\n    "tasks": {}}]',
        "marks/results.csv": "candidate,result,passed,failed,not attempted,notes\n",
        "marks/a.py.txt": "a.py: 0 passed, 1 failed, 0 not attempted (seed 0)\n",
    }
    write(released | {"a.py": RIGHT})
    for _ in range(2):
        assert run("a.py", "--out", "marks", "--junitxml", "report.xml")[0] == 0
    assert table("marks/results.csv")[0]["result"] == "passed"

    foreign = {
        "marks/results.csv": "with marks changed by hand",
        "rotations/results.json": '{"design": {}, "sets": []}',
        "pom.xml": "<?xml version='1.0'?><project/>",
    }
    write(foreign)
    for option in "--out=marks", "--out=rotations", "--junitxml=pom.xml":
        assert run("a.py", option)[:2] == (2, "")
    assert run("a.py", "--gradescope=rotations/results.json")[:2] == (2, "")
    assert {name: Path(name).read_text() for name in foreign} == foreign


def test_results_are_printed_and_kept_though_they_cannot_be_put_in_place(run):
    intrusion = "    open('marks/results.csv', 'w').close()\n    return"
    write({"a.py": RIGHT.replace("    return", intrusion)})
    status, out, error = run("a.py", "--out", "marks")
    [kept] = Path("marks").glob("unsaved-*")
    assert (status, "1 passed" in out, str(kept) in error) == (2, True, True)
    assert table(kept / "results.csv")[0]["result"] == "passed"


def test_results_are_saved_though_nobody_reads_the_output():
    write({"w/a.py": RIGHT, "w/b.txt": ""})
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "w", "--task=margins", "--out=marks", "--junitxml=r.xml"]
    status = subprocess.call(command, stdout=writer, stderr=writer)
    os.close(writer)
    assert (status, len(table("marks/results.csv"))) == (0, 1)
    assert Path("r.xml").exists()


def test_an_interrupted_run_leaves_the_earlier_marks_whole(run, monkeypatch):
    write({"w/a.py": RIGHT, "w/b.py": WRONG})
    run("w", "--out", "marks")

    def interrupted(checker, candidates):
        yield checker.check(candidates[0])
        raise KeyboardInterrupt

    monkeypatch.setattr(Checker, "check_all", interrupted)
    assert run("w", "--out", "marks")[0] == 130
    assert len(table("marks/results.csv")) == 2
    assert len(table("marks/interrupted/results.csv")) == 1


def test_an_error_in_judging_one_student_spares_the_others(run, monkeypatch):
    write({"w/a.py": RIGHT, "w/b.py": RIGHT})
    original = Checker.examine

    def examine(checker, name, *rest):
        return 1 / 0 if name.endswith("a.py") else original(checker, name, *rest)

    monkeypatch.setattr(Checker, "examine", examine)
    a, b = json.loads(run("w", "--json")[1])
    assert (a["verdict"], b["verdict"]) == ("unknown", "right")
    assert "ZeroDivisionError" in a["fault"]


def parent_of(ending):
    """A candidate that starts a child, which detaches itself, and then ends so."""
    return f"""
import os, subprocess, sys, time
def margins(scores, y):
    code = "import time; time.sleep(100)"
    child = subprocess.Popen([sys.executable, "-c", code], start_new_session=True)
    with open(f"{{child.pid}}.pid", "w"):
        pass
    {ending}
"""


def children_are_gone():
    pids = [int(file.stem) for file in Path().glob("*.pid")]
    assert pids
    try:
        return all(psutil.Process(p).status() == psutil.STATUS_ZOMBIE for p in pids)
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", ["time.sleep(100)", "os._exit(1)"])
def test_a_candidates_children_end_with_it(ending):
    write({"a.py": parent_of(ending)})
    assert not check("a.py", "margins", timeout=1.5)
    wait_for(children_are_gone)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C needs a console there")
def test_ctrl_c_keeps_the_students_already_marked():
    # One core takes two at a time, so c starts only when a or b has been marked.
    write({"w/a.py": RIGHT, "w/b.py": RIGHT, "w/c.py": parent_of("time.sleep(100)")})
    one_core = "import os; os.sched_getaffinity = lambda _: [0]; "
    start = "import signal; signal.signal(2, signal.default_int_handler); " + one_core
    command = [*COMMAND, "w", "--task=margins", "--out=marks", "--timeout=100"]
    command[2] = start + command[2]
    with subprocess.Popen(command, stdout=subprocess.PIPE, process_group=0) as process:
        wait_for(lambda: any(Path().glob("*.pid")))
        os.killpg(process.pid, signal.SIGINT)
        out = process.communicate(timeout=60)[0]
    rows = table("marks/results.csv")
    assert (process.returncode, b"passed" in out) == (130, True)
    assert {row["result"] for row in rows} == {"passed"}
    wait_for(children_are_gone)


@pytest.mark.parametrize(
    "hoard",
    [
        "held = b'x' * 300_000_000; time.sleep(100)",
        "subprocess.run([sys.executable, '-c', "
        "'import time; held = b\"x\" * 300_000_000; time.sleep(100)'])",
    ],
)
def test_memory_is_capped(hoard):
    hog = f"import subprocess, sys, time\ndef knn_loo(X, y, max_k):\n    {hoard}\n"
    write({"a.py": hog + RIGHT})
    report = check("a.py", "knn_loo,margins", memory=0.25, timeout=60)
    assert [verdict.status for verdict in report.verdicts] == ["failed", "passed"]
    assert "more than 0.25 GB of memory" in report.verdicts[0].headline


def test_pytest_checks_once_however_many_workers_are_asked_for():
    write(
        {
            "a.py": "import os\n"
            + RIGHT.replace(
                "return", "open(f'{os.getpid()}.pid', 'w').close()\n    return"
            )
        }
    )
    command = [sys.executable, "-m", "pytest", "-p", "mlbasics.oracle.plugin", "-n2"]
    command += ["--candidate=a.py", "--oracle-task=margins"]
    done = subprocess.run(command, capture_output=True, check=False)
    assert (done.returncode, len(list(Path().glob("*.pid")))) == (0, 1)


@pytest.mark.parametrize(
    ("option", "file"),
    [("--template", "a.py"), ("--template", "a.ipynb"), ("--export-cases", "a.json")],
)
def test_a_file_is_written_in_utf_8_and_never_over_another(run, option, file):
    assert run(option, file)[:2] == (0, "")
    assert "margins" in Path(file).read_text("utf-8")
    Path(file).write_text("my work")
    status, _, error = run(option, file)
    assert (status, "exists" in error, Path(file).read_text()) == (2, True, "my work")
