"""Make the folder for results before the long work, not after it."""

import tempfile
from pathlib import Path


def make_folder(folder: Path) -> None:
    """Make `folder` if need be, and refuse it if no file can be written there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise ValueError(
            f"Cannot write to the folder {folder}: {cause}; name another with --out."
        ) from error
