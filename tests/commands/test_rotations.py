import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from matplotlib.image import imread

from mlbasics.cli import main

TINY = ["rotations", "--quick", "--restarts", "2", "--rounds", "2"]
FIGURES = ["figure-3.png", "figure-4.png", "figure-5.png", "table-4.png"]


def start(*arguments):
    # A shell's background job ignores Ctrl-C, and its children would too.
    program = "import signal; signal.signal(2, signal.default_int_handler); "
    program += "from mlbasics.cli import main; exit(main())"
    command = [sys.executable, "-c", program, *TINY, *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
    )


def saved_sets(folder):
    path = folder / "results.json"
    return json.loads(path.read_text())["sets"] if path.exists() else []


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "new" / "folder"
    process = start("--json", "--out", folder, "--workers", 2)
    output, messages = process.communicate()
    assert process.returncode == 0, messages
    return folder, json.loads(output), messages.decode()


def test_json_holds_the_tables_and_every_set(finished):
    _, summary, _ = finished
    assert list(summary["tables"]) == ["1", "2", "3", "4"]
    assert summary["tables"]["1"]["paper"][2] == [141, 55, 304]
    assert len(summary["sets"]) == 100
    total = sum(one["score"] for one in summary["sets"])
    assert sum(map(sum, summary["tables"]["4"]["ours"])) == total
    assert (summary["design"]["restarts"], summary["design"]["rounds"]) == (2, 2)


def test_a_log_gets_no_progress_bar(finished):
    assert finished[2].startswith("Saved in")
    assert finished[2].count("\n") == 1


def test_out_holds_the_results_and_the_figures(finished):
    folder, summary, _ = finished
    names = {path.name for path in folder.glob("[!.]*")}
    assert names == {"results.json", "sets.csv", "tables.txt", *FIGURES}
    rows = csv.DictReader((folder / "sets.csv").read_text().splitlines())
    assert [int(row["score"]) for row in rows] == [s["score"] for s in summary["sets"]]
    assert all(imread(folder / name).std() > 0.05 for name in FIGURES)


def test_one_worker_prints_the_same_tables(finished, capsys):
    assert main([*TINY, "--workers", "1"]) == 0
    output = capsys.readouterr().out
    assert output == (finished[0] / "tables.txt").read_text()
    assert all(f"Table {number}:" in output for number in "1234")


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")
def test_a_run_survives_ctrl_c_and_a_kill(finished, tmp_path):
    for send, number, status in (os.killpg, signal.SIGINT, 130), (os.kill, 9, -9):
        before = saved_sets(tmp_path)
        process = start("--out", tmp_path, "--workers", 1)
        while len(saved_sets(tmp_path)) < len(before) + 3 and process.poll() is None:
            time.sleep(0.005)
        send(process.pid, number)
        # The pipes stay open for as long as any worker lives.
        _, messages = process.communicate(timeout=60)
        assert process.returncode == status
        assert b"Traceback" not in messages
        assert all(one in saved_sets(tmp_path) for one in before)
    assert len(saved_sets(tmp_path)) < 100

    assert main([*TINY, "--out", str(tmp_path)]) == 0
    for name in "results.json", "sets.csv", "tables.txt":
        assert (tmp_path / name).read_bytes() == (finished[0] / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--workers", "0"], "workers must be"),
        (["--restarts", "1"], "restarts must be"),
        (["--seed", "-1"], "seed must be"),
        (["--seed", "1", "--out", "{}"], "seed 0 there, 1 here"),
        (["--out", "{}/sets.csv"], "it is a file"),
    ],
)
def test_a_refusal_is_one_line(finished, capsys, arguments, cause):
    assert main([*TINY, *(word.format(finished[0]) for word in arguments)]) == 2
    output, messages = capsys.readouterr()
    assert (output, messages.count("\n")) == ("", 1)
    assert cause in messages


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["results.json", "sets.csv", "figure-4.png"])
def test_a_file_of_someone_else_stops_the_run_before_it_starts(tmp_path, capsys, name):
    (tmp_path / name).write_text('{"students": []}')
    assert main([*TINY, "--out", str(tmp_path)]) == 2
    assert name in capsys.readouterr().err
    assert contents(tmp_path) == {name: b'{"students": []}'}


def test_an_edited_file_is_not_replaced(finished, tmp_path, capsys):
    shutil.copytree(finished[0], tmp_path, dirs_exist_ok=True)
    (tmp_path / "sets.csv").write_text("my notes")
    assert main([*TINY, "--out", str(tmp_path)]) == 2
    assert "has been changed" in capsys.readouterr().err
    assert (tmp_path / "sets.csv").read_text() == "my notes"


def test_a_file_open_in_excel_is_named_and_nothing_is_replaced(
    finished, tmp_path, capsys, monkeypatch
):
    shutil.copytree(finished[0], tmp_path, dirs_exist_ok=True)
    before, replace = contents(tmp_path), Path.replace

    def as_on_windows(path, target):
        if Path(target).name == "sets.csv":
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert main([*TINY, "--out", str(tmp_path)]) == 2
    assert "sets.csv is read-only, or open" in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_a_closed_pipe_loses_no_file(finished, tmp_path):
    shutil.copy(finished[0] / "results.json", tmp_path)
    with start("--out", tmp_path) as process:
        process.stdout.close()
        assert b"Saved in" in process.stderr.read()
    assert process.returncode == 0
    assert contents(tmp_path) == contents(finished[0])


def test_a_run_of_the_first_release_is_shown_and_left_alone(finished, tmp_path, capsys):
    content = json.loads((finished[0] / "results.json").read_text())
    del content["design"]["revision"]
    (tmp_path / "results.json").write_text(json.dumps(content))
    (tmp_path / "tables.txt").write_text("as it was")
    before = contents(tmp_path)
    assert main([*TINY, "--json", "--out", str(tmp_path)]) == 0
    assert json.loads(capsys.readouterr().out) == finished[1] | {"revision": 1}
    assert contents(tmp_path) == before
