"""Write results so that nothing is lost or half written, and text stays text."""

import csv
import hashlib
import io
import json
import os
import re
import shutil
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


class Output:
    """A command's files in a folder. Make it before the long work, to be refused early.

    A hidden ledger in the folder holds the checksums of what the command wrote there.
    Any other file, or one that has been edited since, is never replaced.

    Args:
        folder: Where the files go. It is made if need be.
        command: Whose files they are.
        names: All the files that a run may write, as paths within the folder.
        unlisted: Names the command's files in a folder that has no ledger, going by
            their content. If it cannot read them, there are none.
        inputs: Files that the run reads.
    """

    def __init__(
        self,
        folder: Path,
        command: str,
        names: Iterable[str],
        unlisted: Callable[[Path], Iterable[str]] = lambda folder: (),
        inputs: Iterable[str | Path] = (),
    ) -> None:
        self.folder, self.command, self.names = folder, command, list(names)
        self._ledger = f".mlbasics-{command}.json"
        self._sums: dict[str, list[str]] = {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (folder / self._ledger).exists():
                self._sums = dict(json.loads((folder / self._ledger).read_bytes()))
            else:
                found = [name for name in unlisted(folder) if (folder / name).is_file()]
                self._sums = {name: [_checksum(folder / name)] for name in found}
        given = [path for path in map(Path, inputs) if path.exists()]
        for path in (folder / name for name in self.names):
            if path.exists() and any(map(path.samefile, given)):
                raise ValueError(
                    f"--out would overwrite the input {path}; name another."
                )
        self._check()

    def _check(self) -> None:
        for name in self.names:
            path = self.folder / name
            if path.is_file():
                check_free(path)
                if _checksum(path) in self._sums.get(name, []):
                    continue
            if os.path.lexists(path):
                why = f"`mlbasics {self.command}` did not write"
                why = (
                    "has been changed since the last run" if name in self._sums else why
                )
                raise ValueError(
                    f"--out would overwrite {path}, which {why}; move it away, or name "
                    "another folder."
                )
        for parent in sorted({(self.folder / name).parent for name in self.names}):
            make_folder(parent)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Give a folder to write in; its files then replace the old, all or none.

        Old files among `names` that have no successor are removed. If the new files
        cannot be put in place, they are kept, and the error says where.
        """
        new = self.folder / f"unsaved-{uuid.uuid4().hex[:8]}"
        try:
            new.mkdir()
        except OSError:
            new = Path(tempfile.mkdtemp(prefix="mlbasics-unsaved-"))
        try:
            for name in self.names:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
            yield new
        except BaseException:
            shutil.rmtree(new)
            raise
        try:
            self._check()
            self._exchange(new)
        except (OSError, ValueError) as error:
            raise ValueError(
                f"{str(error).rstrip('.')}. Nothing was replaced; the new files are in "
                f"{new}."
            ) from error
        shutil.rmtree(new, ignore_errors=True)

    def _exchange(self, new: Path) -> None:
        """Move the old files into `new` and the new ones out; undo all on failure."""
        moves = []
        for name in self.names:
            pair = [path for path in (self.folder / name, new / name) if path.exists()]
            # The ledger goes first and admits both, in case the run is killed midway.
            self._sums[name] = [_checksum(path) for path in pair]
            if self.folder / name in pair:
                moves.append((self.folder / name, new / f"{name}.old"))
            if new / name in pair:
                moves.append((new / name, self.folder / name))
        self._sums = {name: sums for name, sums in self._sums.items() if sums}
        with replacing(self.folder / self._ledger) as scratch:
            scratch.write_text(json.dumps(self._sums, indent=1) + "\n")
        with ExitStack() as undo:
            for source, target in moves:
                source.rename(target)
                undo.callback(target.rename, source)
            undo.pop_all()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_free(path: Path) -> None:
    """Refuse a file that cannot be replaced, as when Excel holds it open."""
    try:
        path.open("r+b").close()
        path.replace(path)  # Windows refuses this while any program has the file open
    except PermissionError as error:
        raise ValueError(
            f"{path} is read-only, or open in a program such as Excel; close it."
        ) from error


def make_folder(folder: Path) -> None:
    """Make `folder` before the long work, and refuse it if it takes no file."""
    # Not `tempfile`: on Windows it tries new names for ever in a forbidden folder.
    probe = folder / f".{uuid.uuid4().hex}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise ValueError(
            f"Cannot write to the folder {folder}: {cause}; name another."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that becomes `path` only if the block ends without error."""
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def progress_bar(shown: bool = True, **options: Any) -> "tqdm[Any]":
    """Return a `tqdm` that draws in a terminal or a notebook, and never in a log."""
    from tqdm import tqdm  # the oracle uses this module in a browser, without tqdm

    watched = sys.stderr.isatty() or "ipykernel" in type(sys.stderr).__module__
    return tqdm(disable=not (shown and watched), **options)


def write_csv(path: Path, text: str) -> None:
    """Write CSV. Without a byte-order mark, Excel takes UTF-8 for a code page."""
    encoding = "utf-8" if text.isascii() else "utf-8-sig"
    path.write_text(text, encoding, "backslashreplace")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Format rows as CSV in which a spreadsheet finds no formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
