import csv
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from matplotlib.image import imread

from mlbasics.cli import main

TINY = ["rotations", "--quick", "--restarts", "2", "--rounds", "2"]
FIGURES = ["figure-3.png", "figure-4.png", "figure-5.png", "table-4.png"]


def start(*arguments):
    command = [sys.executable, "-m", "mlbasics", *TINY, *map(str, arguments)]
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
    _, summary, messages = finished
    assert list(summary["tables"]) == ["1", "2", "3", "4"]
    assert summary["tables"]["1"]["paper"][2] == [141, 55, 304]
    assert len(summary["sets"]) == 100
    total = sum(one["score"] for one in summary["sets"])
    assert sum(map(sum, summary["tables"]["4"]["ours"])) == total
    assert (summary["design"]["restarts"], summary["design"]["rounds"]) == (2, 2)
    assert "0/100" in messages


def test_out_holds_the_results_and_the_figures(finished):
    folder, summary, _ = finished
    names = {path.name for path in folder.iterdir()}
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
