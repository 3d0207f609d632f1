"""Save a comparison: all of its files or none, and never over an input."""

import json
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

from mlbasics.data.labels import NO_LABEL
from mlbasics.data.writing import csv_text, make_folder, replacing
from mlbasics.studies.comparison.results import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLOTS = ["knn-columns", "knn-k", "linear-risk", "boosting-trees", "importances"]
PLOTS += ["confusion-knn", "confusion-linear", "confusion-boosting"]
FILES = ("predictions.csv", "summary.json", *(f"{name}.png" for name in PLOTS))


def prepare_folder(folder: Path, inputs: Iterable[str | Path]) -> None:
    """Make `folder`; refuse it if it cannot be written or if an input would be lost."""
    given = [Path(path) for path in inputs if Path(path).exists()]
    for path in (folder / name for name in FILES):
        if path.is_dir() or (path.exists() and any(map(path.samefile, given))):
            what = "the folder" if path.is_dir() else "the input"
            raise ValueError(f"--out would overwrite {what} {path}; name another.")
    make_folder(folder)


def save_comparison(result: Comparison, folder: str | PathLike[str]) -> list[Path]:
    """Write the predictions, the summary and the plots, and return their paths."""
    # Only saving needs matplotlib, which is slow to load.
    from mlbasics.studies.comparison.pictures import draw_all

    folder = Path(folder)
    prepare_folder(folder, result.problem.sources)
    saved = []
    with ExitStack() as together:

        def scratch(name: str) -> Path:
            saved.append(folder / name)
            return together.enter_context(replacing(folder / name))

        text = csv_text(_prediction_rows(result))
        # Without a byte-order mark, spreadsheets take UTF-8 for a code page.
        encoding = "utf-8" if text.isascii() else "utf-8-sig"
        scratch("predictions.csv").write_text(text, encoding)
        scratch("summary.json").write_text(
            json.dumps(result.summary(), indent=2) + "\n"
        )
        for name, ax in draw_all(result):
            with warnings.catch_warnings():
                # A letter that the font lacks is drawn as a box; that needs no warning.
                warnings.filterwarnings("ignore", "Glyph .* missing from")
                cast("Figure", ax.figure).savefig(scratch(f"{name}.png"), dpi=130)
    for stale in {folder / name for name in FILES} - set(saved):
        stale.unlink(missing_ok=True)  # a plot of an earlier run would pass for ours
    return saved


def _prediction_rows(result: Comparison) -> Iterator[Iterable[object]]:
    problem = result.problem
    rows = problem.test or problem.scored
    columns = [[rows.id_name, *rows.ids]]
    if rows is problem.scored:
        labels = ["" if y == NO_LABEL else problem.labels[y] for y in rows.y]
        columns.append(["true", *labels])
    columns += [[name, *p.tolist()] for name, p in result.predictions.items()]
    return zip(*columns, strict=True)
