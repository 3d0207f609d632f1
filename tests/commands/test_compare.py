import json
import os
import subprocess
import sys

import pytest

from mlbasics.cli import main
from mlbasics.data import contest_table
from mlbasics.studies.comparison import pictures, recipes, study, tuning
from tests.data.tables import HEADER, ROWS, changed, save, text, with_cell


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tuning, "MOST_TREES", 3)
    monkeypatch.setattr(study, "thread_count", lambda n_jobs: max(n_jobs, 1))
    for appendix in (recipes.APPENDIX_1, recipes.APPENDIX_3):
        monkeypatch.setitem(appendix, "n_estimators", 3)
    save(tmp_path, text())
    return tmp_path


def test_json_is_all_that_goes_to_standard_output(folder, capsys, monkeypatch):
    monkeypatch.setattr(study, "DELAY", 0)
    save(folder, text(changed(3, "{}.".format)), "test.csv")
    assert main(["compare", "table.csv", "--test", "test.csv", "--json"]) == 0
    out, err = capsys.readouterr()
    summary = json.loads(out)
    assert (summary["rows"], summary["classes"]) == (24, ["cat", "dog"])
    assert list(summary["accuracy"]) == ["majority", "knn", "linear", "boosting"]
    assert summary["accuracy"]["majority"] == 0.5
    assert "'cat.' as 'cat'" in err
    assert "%|" not in err  # it is not a terminal


def test_the_report_and_the_predictions(folder, capsys, monkeypatch):
    monkeypatch.setattr(pictures, "draw_all", lambda _: [])
    save(
        folder,
        text([[f"p{i}", *row[:3]] for i, row in enumerate(ROWS)], ["ID", *HEADER[:3]]),
        "test.csv",
    )
    assert (
        main(["compare", "table.csv", "--test=test.csv", "--drop=mass", "--out=a/b"])
        == 0
    )
    out = capsys.readouterr().out
    for phrase in (
        "Numbers     length",
        "colour (3 values)",
        "mass: as asked",
        "50.00 %",
    ):
        assert phrase in out
    lines = (folder / "a/b/predictions.csv").read_text().splitlines()
    assert (lines[0], lines[1][:3], len(lines)) == ("ID,knn,linear,boosting", "p0,", 25)


def test_a_terminal_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(study, "DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["compare", "table.csv"]) == 0
    assert "%|" in capsys.readouterr().err


@pytest.mark.parametrize("ledger", [True, False])
def test_a_run_replaces_an_earlier_one(folder, monkeypatch, ledger):
    monkeypatch.setattr(pictures, "draw_all", lambda _: [])
    assert main(["compare", "table.csv", "--out=out"]) == 0
    if not ledger:
        (folder / "out/.mlbasics-compare.json").unlink()
    assert main(["compare", "table.csv", "--out=out", "--target=colour"]) == 0
    assert "green" in (folder / "out/predictions.csv").read_text()


def test_a_file_open_in_excel_stops_the_run_and_changes_nothing(
    folder, monkeypatch, capsys
):
    def locked(path, *_):
        raise PermissionError(13, "The file is in use")

    monkeypatch.setattr(pictures, "draw_all", lambda _: [])
    assert main(["compare", "table.csv", "--out=out"]) == 0
    before = {path: path.read_bytes() for path in (folder / "out").iterdir()}
    monkeypatch.setattr(type(folder), "replace", locked)
    monkeypatch.delattr(study, "run_study")
    assert main(["compare", "table.csv", "--out=out", "--target=colour"]) == 2
    assert "predictions.csv is read-only, or open" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in (folder / "out").iterdir()} == before


def test_the_files_are_saved_though_nobody_reads_the_report(folder):
    script = (
        "from mlbasics.cli import main\n"
        "from mlbasics.studies.comparison import pictures, tuning\n"
        "pictures.draw_all, tuning.MOST_TREES = lambda _: [], 3\n"
        "main('compare table.csv --out out --jobs 1'.split())"
    )
    gone, pipe = os.pipe()
    os.close(gone)
    subprocess.run([sys.executable, "-c", script], stdout=pipe, stderr=pipe, check=True)
    os.close(pipe)
    assert (folder / "out/predictions.csv").exists()


def test_with_no_file_the_table_is_said_to_be_generated(capsys, monkeypatch):
    monkeypatch.setattr(study, "contest_table", lambda: contest_table(100))
    assert main(["compare", "--as-thesis"]) == 0
    assert "this one is generated" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv", "Cannot read absent.csv"),
        ("table.csv --target length", "continuous"),
        ("table.csv --test absent.csv", "Cannot read absent.csv"),
        ("table.csv --test predictions.csv", "'oops'"),
        ("table.csv --out table.csv", "it is a file"),
        ("table.csv --out table.csv/inside", "Cannot write"),
        ("table.csv --test predictions.csv --out .", "would overwrite the input"),
        ("table.csv --out .", "did not write"),
        ("table.csv --split colour", "split must be"),
        ("table.csv --seed -1", "--seed must be"),
        ("table.csv --separator commas", "separator must be"),
    ],
)
def test_a_fault_is_one_line_before_the_long_work(
    folder, capsys, monkeypatch, arguments, message
):
    save(folder, text(with_cell(0, 0, "oops")), "predictions.csv")
    monkeypatch.delattr(study, "run_study")
    assert main(["compare", *arguments.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
