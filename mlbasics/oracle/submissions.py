"""Tell what in a folder is a submission, and whose it is."""

import contextlib
import glob
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from mlbasics.oracle import sources

MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_file")
"""How Moodle starts the name of each file or folder in a download of submissions."""
MOST_MEGABYTES = 100


def split(candidate: str) -> tuple[str, str]:
    """Take `FILE::NAME` apart. A candidate without a name gets an empty one."""
    file, _, name = candidate.rpartition("::")
    return (file, name) if file and not Path(candidate).exists() else (candidate, "")


def find(
    names: Iterable[str], tasks: str | Path | None = None
) -> tuple[list[str], dict[str, str]]:
    """Return the submissions, and for each thing that is passed over, the reason.

    Args:
        names: Files, modules, patterns such as `week/*.py`, and folders. A folder is a
            class's, unless it is a package or has a name that Moodle gave it.
        tasks: The teacher's file, which is no submission.
    """
    names, reasons = list(names), {}
    for name in names:
        file, only = split(name)
        for path in _expand(file):
            if _is_class(Path(path)):
                for entry in sorted(Path(path).iterdir()):
                    reasons[_joined(entry, only)] = _objection(entry, tasks)
            elif (
                [path] == names  # the teacher may try the reference itself
                or path.lower().endswith(".json")
                or not Path(path).exists()
            ):
                reasons[_joined(path, only)] = ""
            else:
                reasons[_joined(path, only)] = _objection(Path(path), tasks)
    found = [name for name, reason in reasons.items() if not reason]
    if not found:
        raise ValueError(
            f"{', '.join(names)} holds no .py file, notebook or student's folder."
        )
    return found, {name: reason for name, reason in reasons.items() if reason}


def _expand(name: str) -> list[str]:
    """Expand a pattern, as the shells of Windows do not."""
    if Path(name).exists():
        return [name]
    return sorted(glob.glob(name, recursive=True)) or [name]  # noqa: PTH207


def _joined(path: str | Path, only: str) -> str:
    return f"{path}::{only}" if only else str(path)


def _is_class(path: Path) -> bool:
    whole = (path / "__init__.py").exists() or MOODLE.match(path.name)
    return path.is_dir() and not whole


def _objection(path: Path, tasks: str | Path | None) -> str:
    """Say why this is no submission, if it is none."""
    if path.name.startswith(".") or path.name in ("__MACOSX", "__pycache__"):
        return "a hidden or system file"
    if tasks and path.resolve() == Path(tasks).resolve():
        return "the file of tasks"
    if path.is_dir():
        try:
            has_work = MOODLE.match(path.name) or sources.files(path)
            has_work = has_work or archives(path)
        except OSError:
            return ""  # its row will tell of the fault
        return "" if has_work else "holds no .py file or notebook"
    others = {
        ".zip": "an archive that does not open",
        ".json": "name it, if it is a file of answers",
    }
    reason = others.get(path.suffix.lower(), "neither a .py file nor a notebook")
    return "" if sources.is_source(path) or archives(path) else reason


def archives(path: Path) -> list[Path]:
    """Return the path if it is a .zip file, or else those in the folder."""
    paths = sorted(path.iterdir()) if path.is_dir() else [path]
    return [p for p in paths if p.suffix.lower() == ".zip" and zipfile.is_zipfile(p)]


def unpack(archive: Path, folder: Path) -> None:
    """Copy an archive's scripts and notebooks into `folder`."""
    with zipfile.ZipFile(archive) as opened:
        kept = [m for m in opened.infolist() if sources.is_source(Path(m.filename))]
        if sum(member.file_size for member in kept) > MOST_MEGABYTES * 2**20:
            raise ValueError(f"{archive.name} holds over {MOST_MEGABYTES} MB of code.")
        opened.extractall(folder / archive.stem, kept)


def versions(folder: Path, names: Collection[str]) -> list[Path]:
    """Return the folder's files that define one of `names` which another also does."""
    defining = defaultdict(list)
    for file in sources.files(folder):
        with contextlib.suppress(ValueError, SyntaxError, OSError):  # its check tells
            for name in {*re.findall(r"(?m)^def (\w+)", sources.read(file))} & {*names}:
                defining[name].append(file)
    return sorted({file for files in defining.values() if files[1:] for file in files})


def relative_paths(candidates: list[str]) -> list[Path]:
    """Return the candidates' paths from the deepest folder that holds them all."""
    paths = [Path(os.path.abspath(name)) for name in candidates]  # noqa: PTH100
    root = os.path.commonpath([path.parent for path in paths])
    return [path.relative_to(root) for path in paths]


def student_ids(candidates: list[str]) -> list[str]:
    """Return whose each submission is.

    That is the name of the file without its suffix, or of the folder. Where files of
    one name lie in different folders, it is their folders' names. Moodle's names give
    `Participant 123`, as its grading worksheet has it.
    """
    files = [split(name)[0] for name in candidates]
    paths = [
        path if Path(file).is_dir() or not Path(file).exists() else path.with_suffix("")
        for file, path in zip(files, relative_paths(files), strict=True)
    ]
    choices = [lambda p: p.name, lambda p: p.parts[0], Path.as_posix]
    name = next(c for c in choices if len(set(map(c, paths))) == len(set(paths)))
    return [
        f"Participant {found['number']}" if (found := moodle_name(file)) else name(path)
        for file, path in zip(files, paths, strict=True)
    ]


def moodle_name(candidate: str) -> re.Match[str] | None:
    """Find the `name` and `number` of the participant in a path of Moodle's."""
    return next(filter(None, map(MOODLE.match, Path(candidate).parts)), None)
