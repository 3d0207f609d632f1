"""Keep finished sets on disk, so that an interrupted run goes on where it stopped.

One file holds the design together with its results, and is replaced whole after each
set. Whenever the run is killed, the file is complete and belongs to one design.
"""

import json
from dataclasses import asdict
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mlbasics.output import check_free, make_folder, replacing
from mlbasics.studies.rotations.design import REVISION, Case, Design
from mlbasics.studies.rotations.protocol import Runs, split_sample
from mlbasics.studies.rotations.results import Outcome, Results

FILE = "results.json"


class Record:
    """The file of results in a folder, opened to be added to."""

    def __init__(self, folder: Path, design: Design) -> None:
        if not isinstance(design.rotation, str):
            raise ValueError(
                "A saved run could not tell if your own rule has changed; run it "
                "without a folder, or use a named rotation."
            )
        self.path = folder / FILE
        self.made_by = {"version": version("mlbasics"), "revision": REVISION}
        self.found = Results(design, {})
        if self.path.exists():
            made_by, self.found = _read(self.path)
            self._check_same(asdict(self.found.design), asdict(design))
            if len(self.found.outcomes) == len(design.cases()):
                return  # a finished run is only read, whoever made it
            if made_by != self.made_by:
                raise ValueError(
                    f"{self.path} was begun by another version of mlbasics, whose "
                    "numbers must not be mixed with this one's; name another folder. "
                    "read_results(folder, unfinished=True) opens the sets that it has."
                )
            check_free(self.path)
        self.lines = {case: _line(case, o) for case, o in self.found.outcomes.items()}
        make_folder(folder)
        self._write()

    def add(self, case: Case, outcome: Outcome) -> None:
        """Save one more set."""
        self.lines[case] = _line(case, outcome)
        self._write()

    def _check_same(self, found: dict[str, Any], wanted: dict[str, Any]) -> None:
        changes = [
            f"{name} {found[name]} there, {value} here"
            for name, value in wanted.items()
            if found[name] != value
        ]
        if changes:
            raise ValueError(
                f"{self.path} holds a run with other settings ({'; '.join(changes)}); "
                "repeat its settings, or name another folder."
            )

    def _write(self) -> None:
        sets = ",\n".join(self.lines[case] for case in sorted(self.lines))
        settings = json.dumps(asdict(self.found.design) | self.made_by)
        text = f'{{"design": {settings},\n"sets": [\n{sets}\n]}}\n'
        with replacing(self.path) as scratch:
            scratch.write_text(text, newline="\n")


def read_results(folder: str | PathLike[str], unfinished: bool = False) -> Results:
    """Read a run from its `out` folder; with `unfinished`, the sets done so far."""
    results = _read(Path(folder) / FILE)[1]
    done, planned = len(results.outcomes), len(results.design.cases())
    if done < (1 if unfinished else planned):
        raise ValueError(
            f"The run in {folder} has done {done} of {planned} sets; start it again "
            "with the same settings to finish it."
        )
    return results


def of_another_revision(folder: Path) -> bool:
    """Tell if the folder holds a run whose numbers this library would not give."""
    return (folder / FILE).exists() and _read(folder / FILE)[1].revision != REVISION


def _read(path: Path) -> tuple[dict[str, Any], Results]:
    """Return which library wrote the file, and the sets in it."""
    try:
        content = json.loads(path.read_bytes())
        settings = content["design"]
        made_by = {
            "version": settings.pop("version"),
            "revision": settings.pop("revision", 1),
        }
        design = Design(**settings)
        saved = {Case(*one["case"]): one for one in content["sets"]}
        outcomes = {
            case: Outcome(
                _runs(case, saved[case]["plain"], 1),
                _runs(case, saved[case]["rotated"], design.restarts),
            )
            for case in design.cases()
            if case in saved
        }
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ValueError(
            f"{path} is not a record of this experiment, or is damaged; move it away, "
            "or name another folder."
        ) from error
    return made_by, Results(design, outcomes, made_by["revision"])


def _line(case: Case, outcome: Outcome) -> str:
    """Write errors as counts, which are short and lose no digit."""
    methods = {
        name: {
            "errors": np.rint((1 - runs.accuracy) * _tested(case)).astype(int).tolist(),
            "rounds": runs.rounds.tolist(),
        }
        for name, runs in outcome._asdict().items()
    }
    return json.dumps({"case": case} | methods, separators=(",", ":"))


def _runs(case: Case, saved: dict[str, list[int]], restarts: int) -> Runs:
    errors, rounds = np.array([saved["errors"], saved["rounds"]], np.intp)
    return Runs(1 - errors.reshape(restarts) / _tested(case), rounds)


def _tested(case: Case) -> int:
    return len(split_sample(np.arange(case.size))[-1])
