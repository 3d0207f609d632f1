"""Save the feedback for each candidate, and the results of all, in one folder."""

import os
from pathlib import Path

from mlbasics.data.writing import make_folder, replacing
from mlbasics.oracle.checking import Report
from mlbasics.oracle.reports import as_csv, as_json, as_text


def prepare_files(folder: Path, candidates: list[str]) -> list[Path]:
    """Return where each one's feedback goes, then the CSV and the JSON; make room."""
    given = [path.parent.resolve() / path.name for path in map(Path, candidates)]
    # Submissions of one name keep the folders that tell them apart.
    root = os.path.commonpath([path.parent for path in given])
    files = [folder / f"{path.relative_to(root)}.txt" for path in given]
    files += [folder / "results.csv", folder / "results.json"]
    homes = {path.resolve().parent for path in given if path.exists()}
    for file in files:
        if file.is_dir() or file.parent.resolve() in homes:
            raise ValueError(
                f"--out could overwrite submitted work at {file}; name a new folder."
            )
    for parent in sorted({file.parent for file in files}):
        make_folder(parent)
    return files


def save_reports(reports: list[Report], files: list[Path]) -> None:
    """Write the files that `prepare_files` named."""
    feedback = [as_text([report]) for report in reports]
    texts = [*feedback, as_csv(reports), as_json(reports)]
    for file, text in zip(files, texts, strict=True):
        with replacing(file) as scratch:
            # Without the mark, a spreadsheet garbles names outside ASCII.
            marked = file.suffix == ".csv" and not text.isascii()
            encoding = "utf-8-sig" if marked else "utf-8"
            scratch.write_text(text, encoding, "backslashreplace")
