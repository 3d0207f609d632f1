"""Save a comparison: all of its files or none, and never over another's."""

import json
import warnings
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

from mlbasics.data.labels import NO_LABEL
from mlbasics.output import Output, csv_text, write_csv
from mlbasics.studies.comparison.results import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLOTS = ["knn-columns", "knn-k", "linear-risk", "boosting-trees", "importances"]
PLOTS += ["confusion-knn", "confusion-linear", "confusion-boosting"]
FILES = ("predictions.csv", "summary.json", *(f"{name}.png" for name in PLOTS))


def prepare_folder(folder: Path, inputs: Iterable[str | Path]) -> Output:
    """Make `folder`; refuse it if it cannot be written or if a file would be lost."""
    return Output(folder, "compare", FILES, _earlier_run, inputs)


def save_comparison(
    result: Comparison, folder: str | PathLike[str] | Output
) -> list[Path]:
    """Write the predictions, the summary and the plots, and return their paths."""
    # Only saving needs matplotlib, which is slow to load.
    from mlbasics.studies.comparison.pictures import draw_all

    if not isinstance(folder, Output):
        folder = prepare_folder(Path(folder), result.problem.sources)
    with folder.writing() as new, warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box; that needs no warning.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        write_csv(new / "predictions.csv", csv_text(_prediction_rows(result)))
        (new / "summary.json").write_text(json.dumps(result.summary(), indent=2) + "\n")
        for name, ax in draw_all(result):
            cast("Figure", ax.figure).savefig(new / f"{name}.png", dpi=130)
    return [path for name in FILES if (path := folder.folder / name).exists()]


def _earlier_run(folder: Path) -> Iterable[str]:
    """Recognise by its summary a folder that `compare` wrote without a ledger."""
    keys = set(json.loads((folder / "summary.json").read_bytes()))
    return FILES if keys >= {"as_thesis", "scored_on", "standard_error"} else ()


def _prediction_rows(result: Comparison) -> Iterator[Iterable[object]]:
    problem = result.problem
    rows = problem.test or problem.scored
    columns = [[rows.id_name, *rows.ids]]
    if rows is problem.scored:
        labels = ["" if y == NO_LABEL else problem.labels[y] for y in rows.y]
        columns.append(["true", *labels])
    columns += [[name, *p.tolist()] for name, p in result.predictions.items()]
    return zip(*columns, strict=True)
