import io
import re
import shutil
import sys
from pathlib import Path

import pytest

from mlbasics.output import Output, csv_text, progress_bar, replacing

NAMES = ["a.csv", "b.csv", "plots/c.png"]


def test_text_that_looks_like_a_formula_stays_text():
    row = ["=1+1", "+A1", "@x", "-", " =1", "-1", "+1.5e3", "a=b", -2]
    assert csv_text([row]) == "'=1+1,'+A1,'@x,'-,' =1,-1,+1.5e3,a=b,-2\n"


def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "out.csv"
    with replacing(path) as scratch:
        scratch.write_text("old")

    def interrupted():
        with replacing(path) as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def save(output, text, names=NAMES):
    with output.writing() as new:
        for name in names:
            (new / name).write_text(text)


def contents(folder):
    found = [name for name in NAMES if (folder / name).exists()]
    return {name: (folder / name).read_text() for name in found}


def kept(refusal):
    return contents(Path(re.search(r"files are in (.*)\.$", str(refusal.value))[1]))


@pytest.fixture
def folder(tmp_path):
    save(Output(tmp_path / "out", "study", NAMES), "old")
    return tmp_path / "out"


def test_a_rerun_replaces_its_own_files_and_drops_the_stale(folder):
    (folder / "notes.txt").write_text("mine")
    save(Output(folder, "study", NAMES), "new", ["a.csv"])
    assert contents(folder) == {"a.csv": "new"}
    visible = sorted(path.name for path in folder.glob("[!.]*"))
    assert visible == ["a.csv", "notes.txt", "plots"]


def test_foreign_edited_and_input_files_are_refused(folder):
    with pytest.raises(ValueError, match="`mlbasics other` did not write"):
        Output(folder, "other", NAMES)
    with pytest.raises(ValueError, match="would overwrite the input"):
        Output(folder, "study", NAMES, inputs=[folder / "a.csv"])
    with pytest.raises(ValueError, match="plots, which `mlbasics study` did not"):
        Output(folder, "study", ["plots"])
    (folder / "b.csv").write_text("marks added by hand")
    with pytest.raises(ValueError, match=r"b\.csv, which has been changed"):
        Output(folder, "study", NAMES, unlisted=lambda folder: NAMES)


def test_a_folder_without_a_ledger_is_known_by_its_content(folder):
    (folder / ".mlbasics-study.json").unlink()
    with pytest.raises(ValueError, match="did not write"):
        Output(folder, "study", NAMES, lambda folder: {}["unreadable"])
    save(Output(folder, "study", ["a.csv"], lambda folder: NAMES), "new", ["a.csv"])
    save(Output(folder, "study", NAMES), "newer")
    assert contents(folder) == dict.fromkeys(NAMES, "newer")


def lock(monkeypatch, method, locked):
    """Refuse one file, as Windows does while Excel has it open."""
    original = getattr(Path, method)

    def refusing(path, *arguments, **keywords):
        if path == locked:
            raise PermissionError(13, "Permission denied", str(path))
        return original(path, *arguments, **keywords)

    monkeypatch.setattr(Path, method, refusing)


@pytest.mark.parametrize("method", ["open", "replace"])
def test_a_locked_file_is_refused_before_the_work(folder, monkeypatch, method):
    lock(monkeypatch, method, folder / "b.csv")
    with pytest.raises(ValueError, match=r"b\.csv is .* open in a program"):
        Output(folder, "study", NAMES)


@pytest.mark.parametrize("method", ["replace", "rename"])
def test_a_file_locked_during_the_work_loses_neither_set(folder, monkeypatch, method):
    output = Output(folder, "study", NAMES)
    lock(monkeypatch, method, folder / "b.csv")
    with pytest.raises(ValueError, match="Nothing was replaced") as refusal:
        save(output, "new")
    assert contents(folder) == dict.fromkeys(NAMES, "old")
    assert kept(refusal) == dict.fromkeys(NAMES, "new")
    monkeypatch.undo()
    save(Output(folder, "study", NAMES), "newer")


def test_a_folder_lost_during_the_work_loses_no_result(folder, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    output = Output(folder, "study", NAMES)
    shutil.rmtree(folder)
    folder.write_text("now a file")
    with pytest.raises(ValueError, match="it is a file") as refusal:
        save(output, "new")
    assert kept(refusal) == dict.fromkeys(NAMES, "new")


def test_a_forbidden_folder_is_refused_at_once(tmp_path, monkeypatch):
    def forbidden(*arguments):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("os.open", forbidden)
    monkeypatch.setattr("os.utime", forbidden)
    with pytest.raises(ValueError, match=r"Cannot write .*: Permission denied"):
        Output(tmp_path, "study", NAMES)


def test_a_failure_in_writing_leaves_the_old_set(folder):
    with pytest.raises(FileNotFoundError):
        save(Output(folder, "study", NAMES), "new", ["a.csv", "no/such"])
    assert contents(folder) == dict.fromkeys(NAMES, "old")
    assert not list(folder.glob("unsaved*"))


@pytest.mark.parametrize("terminal", [False, True])
def test_a_bar_is_drawn_in_a_terminal_and_not_in_a_log(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    progress_bar(total=3).close()
    assert bool(stream.getvalue()) == terminal
