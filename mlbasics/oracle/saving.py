"""Save what a check makes: the results of a class, a single report, or a hand-out."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from mlbasics.oracle.report import Report
from mlbasics.oracle.reports import as_csv, as_json, as_moodle, as_text
from mlbasics.oracle.submissions import relative_paths, split, student_ids
from mlbasics.output import Output, check_free, make_folder, write_csv

TABLES = {"results.csv": as_csv, "moodle.csv": as_moodle}
JSON = "results.json"


class Marks:
    """The folder of `--out`: each candidate's feedback, and the results of all."""

    def __init__(self, folder: Path, candidates: list[str]) -> None:
        self._ids = dict(zip(candidates, student_ids(candidates), strict=True))
        # Submissions of one name keep the folders that tell them apart.
        self._feedback = {
            name: f"{path.as_posix().replace('::', '-')}.txt"
            for name, path in zip(candidates, relative_paths(candidates), strict=True)
        }
        self._names = [*self._feedback.values(), *TABLES, JSON]
        given = [Path(split(name)[0]) for name in candidates]
        homes = {path.resolve().parent for path in given if path.exists()}
        for file in (folder / name for name in self._names):
            if file.parent.resolve() in homes:
                raise ValueError(
                    f"--out could overwrite submitted work at {file}; name another."
                )
        self._output = Output(folder, "check", self._names, _unlisted, given)

    def save(self, reports: list[Report]) -> Path:
        """Write the files, and return their folder.

        The reports of an interrupted run do not replace those of an earlier one.
        """
        output = self._output
        if len(reports) < len(self._ids) and (output.folder / JSON).exists():
            output = Output(output.folder / "interrupted", "check", self._names)
        with output.writing() as new:
            for report in reports:
                file = new / self._feedback[report.candidate]
                file.write_text(as_text([report]), "utf-8", "backslashreplace")
            for name, table in TABLES.items():
                write_csv(new / name, table(reports, self._ids))
            (new / JSON).write_text(as_json(reports, self._ids))
        return output.folder


def _unlisted(folder: Path) -> Iterator[str]:
    """Know the files of a check by what they hold."""
    starts = {
        JSON: rb'\[\s*\{\s*"candidate": .*"tasks": \{',
        "results.csv": rb"(\xef\xbb\xbf)?candidate,result,passed,failed,not attempted,",
        "moodle.csv": rb"(\xef\xbb\xbf)?Identifier,Full name,Grade,Maximum grade,",
    }
    if not (folder / JSON).exists():
        return
    for file in [*map(folder.joinpath, starts), *folder.rglob("*.txt")]:
        name = file.relative_to(folder).as_posix()
        pattern = starts.get(name, rb".* \(seed \d+\)\s*$")
        if file.is_file() and re.match(pattern, file.read_bytes(), re.DOTALL):
            yield name


def prepare_report(file: Path, start: bytes) -> None:
    """Refuse `file` before the work, unless it is new, empty, or has this `start`."""
    if os.path.lexists(file):
        if not (file.is_file() and re.match(start + b"|$", file.read_bytes())):
            raise ValueError(
                f"{file} is not such a report of `mlbasics check`; name a new file."
            )
        check_free(file)
    make_folder(file.parent)


def write_new(file: Path, text: str) -> None:
    """Write a file that does not exist yet."""
    make_folder(file.parent)
    if os.path.lexists(file):
        raise ValueError(f"{file} exists, and may hold work; name a new file.")
    with file.open("x", encoding="utf-8") as stream:
        stream.write(text)
