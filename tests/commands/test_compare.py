import json

import pytest

from mlbasics.cli import main
from mlbasics.data import contest_table
from mlbasics.studies.comparison import pictures, progress, study, tuning
from tests.data.tables import HEADER, ROWS, changed, save, text, with_cell


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tuning, "MOST_TREES", 3)
    save(tmp_path, text())
    return tmp_path


def test_json_is_all_that_goes_to_standard_output(folder, capsys, monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    save(folder, text(changed(3, "{}.".format)), "test.csv")
    assert main(["compare", "table.csv", "--test", "test.csv", "--json"]) == 0
    out, err = capsys.readouterr()
    summary = json.loads(out)
    assert (summary["rows"], summary["classes"]) == (24, ["cat", "dog"])
    assert list(summary["accuracy"]) == ["majority", "knn", "linear", "boosting"]
    assert summary["accuracy"]["majority"] == 0.5
    assert "'cat.' as 'cat'" in err
    assert "%|" in err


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
