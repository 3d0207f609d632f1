"""`mlbasics rotations`: the paper's experiment, beside the paper's results."""

import argparse
import json
import sys
from dataclasses import fields, replace
from pathlib import Path

from mlbasics.boosting.settings import ROTATIONS
from mlbasics.data.writing import csv_text, replacing
from mlbasics.studies.rotations import (
    QUICK,
    Design,
    Results,
    run_experiment,
    worker_pool,
)
from mlbasics.studies.rotations.record import FILE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add(
        "--quick",
        action="store_true",
        help=f"short for --thinned --restarts {QUICK.restarts} --rounds {QUICK.rounds}",
    )
    add("--json", action="store_true", help="print one JSON object")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="save the results and figures here, or resume the run that is here",
    )
    add("--workers", type=int, metavar="N", help="processes (default: one a core)")

    add = parser.add_argument_group("changes to the experiment").add_argument
    add("--rotation", choices=ROTATIONS, help=f"(default: {Design.rotation})")
    add("--thinned", action="store_true", default=None, help="100 of the 500 sets")
    for name, meaning in (
        ("restarts", "runs with rotations on each set"),
        ("rounds", "the most trees"),
        ("depth", "the depth of the trees"),
        ("seed", "seed of the points, splits and rotations"),
    ):
        default = getattr(Design, name)
        add(f"--{name}", type=int, metavar="N", help=f"{meaning} (default: {default})")


def run(options: argparse.Namespace) -> int:
    """Run or resume the experiment, print its tables, and save its files."""
    given = {field.name: getattr(options, field.name, None) for field in fields(Design)}
    changes = {name: value for name, value in given.items() if value is not None}
    design = replace(QUICK if options.quick else Design(), **changes)
    with worker_pool(options.workers) as pool:
        if not options.out:
            _tell(
                "Nothing is saved: --out DIR keeps the results and draws the figures."
            )
        results = run_experiment(design, pool, options.out, progress=True)
    print(json.dumps(results.summary()) if options.json else results, flush=True)
    if options.out:
        saved = _save(results, options.out)
        _tell(f"Saved in {options.out}: {', '.join([FILE, *saved])}")
    return 0


def _save(results: Results, folder: Path) -> list[str]:
    # Only saving needs matplotlib, which is slow to load.
    from mlbasics.studies.rotations.figures import draw_all

    rows = results.rows()
    texts = {
        "tables.txt": f"{results}\n",
        "sets.csv": csv_text([rows[0].keys(), *(row.values() for row in rows)]),
    }
    figures = {f"{name}.png": figure for name, figure in draw_all(results)}
    for name, text in texts.items():
        with replacing(folder / name) as scratch:
            scratch.write_text(text)
    for name, figure in figures.items():
        with replacing(folder / name) as scratch:
            figure.savefig(scratch, dpi=130)
    return [*texts, *figures]


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
