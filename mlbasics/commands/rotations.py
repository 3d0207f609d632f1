"""`mlbasics rotations`: the paper's experiment, beside the paper's results."""

import argparse
import json
import sys
from dataclasses import fields, replace
from pathlib import Path

from mlbasics.boosting.booster import ROTATIONS
from mlbasics.output import Output, csv_text, write_csv
from mlbasics.studies.rotations import (
    QUICK,
    Design,
    Results,
    run_experiment,
    worker_pool,
)
from mlbasics.studies.rotations.record import FILE, of_another_revision

FILES = [
    "tables.txt",
    "sets.csv",
    "figure-3.png",
    "figure-4.png",
    "figure-5.png",
    "table-4.png",
]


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
    # Another revision's run is only shown: today's figures do not belong beside it.
    saving = options.out and not of_another_revision(options.out)
    output = Output(options.out, "rotations", FILES) if saving else None
    with worker_pool(options.workers) as pool:
        if not options.out:
            _tell(
                "Nothing is saved: --out DIR keeps the results and draws the figures."
            )
        results = run_experiment(design, pool, options.out, progress=True)
    print(json.dumps(results.summary()) if options.json else results)
    if output:
        with output.writing() as folder:
            _save(results, folder)
        _tell(f"Saved in {options.out}: {', '.join([FILE, *FILES])}")
    elif options.out:
        _tell(f"Another version made the run in {options.out}; it is left as it is.")
    return 0


def _save(results: Results, folder: Path) -> None:
    # Only saving needs matplotlib, which is slow to load.
    from mlbasics.studies.rotations.figures import draw_all

    rows = results.rows()
    (folder / "tables.txt").write_text(f"{results}\n")
    write_csv(folder / "sets.csv", csv_text([rows[0], *(row.values() for row in rows)]))
    for name, figure in draw_all(results):
        figure.savefig(folder / f"{name}.png", dpi=130)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
