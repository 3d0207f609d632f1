"""`mlbasics compare`: the thesis's study on a table of the user's."""

import argparse
import json
import sys
from dataclasses import fields
from pathlib import Path

from mlbasics.core.parameters import check_count
from mlbasics.data.options import DECIMAL_MARKS, SEPARATORS, Options
from mlbasics.studies.comparison import compare, prepare_folder, save_comparison
from mlbasics.studies.comparison.preparing import SPLITS
from mlbasics.studies.comparison.scoring import MEASURES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add(
        "train",
        nargs="?",
        metavar="TRAIN",
        help="a CSV or .xlsx file (default: a generated one)",
    )
    add(
        "--target",
        metavar="COLUMN",
        help="a name or an index from 0 (default: y, target, label or class, else "
        "the last)",
    )
    add("--test", metavar="FILE", help="rows to predict (default: hold out a quarter)")
    add("--answers", metavar="FILE", help="the classes of the test file's rows")
    add(
        "--split",
        metavar="HOW",
        help=f"which rows stay together: {', '.join(SPLITS)} (default: search the "
        "table for copies, groups and time)",
    )
    add(
        "--measure",
        choices=MEASURES,
        help="what the models aim at (default: balanced, if classes are very unequal)",
    )
    add("--as-thesis", action="store_true", help="follow the thesis's appendices")
    add("--seed", type=int, default=0, help="seed of the split and models (default: 0)")
    add(
        "--jobs",
        type=int,
        default=-1,
        metavar="N",
        help="processes (default: one a core)",
    )
    add("--json", action="store_true", help="print one JSON object")
    add("--out", type=Path, metavar="DIR", help="save predictions and plots here")

    add = parser.add_argument_group(
        "reading, where a file leaves room for doubt"
    ).add_argument
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1251")
    add("--separator", metavar="NAME", help=f"{', '.join(SEPARATORS)} or a character")
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="TRAIN has a row of names",
    )
    add("--decimal", choices=DECIMAL_MARKS, help="the decimal mark in 1,234 and 1.234")
    for name, value, meaning in (
        ("skip", "TEXT", "leave out the lines that begin with TEXT"),
        ("missing", "TEXT", "count TEXT as a missing cell"),
        ("numbers", "COLUMN", "use COLUMN as numbers"),
        ("categories", "COLUMN", "use COLUMN as categories"),
        ("drop", "COLUMN", "leave COLUMN out"),
    ):
        add(
            f"--{name}",
            action="append",
            default=[],
            metavar=value,
            help=f"{meaning}; may be repeated",
        )


def run(options: argparse.Namespace) -> int:
    """Run the study, print its report, and save its files."""
    inputs = [path for path in (options.train, options.test, options.answers) if path]
    out = options.out and prepare_folder(options.out, inputs)
    result = compare(
        options.train,
        options.target,
        test=options.test,
        answers=options.answers,
        split=options.split,
        measure=options.measure,
        n_jobs=options.jobs,
        as_thesis=options.as_thesis,
        random_state=check_count("--seed", options.seed, least=0),
        progress=True,
        **{field.name: getattr(options, field.name) for field in fields(Options)},
    )
    if options.json:
        for note in result.problem.notes:
            print(f"mlbasics: note: {note}", file=sys.stderr)
    print(
        json.dumps(result.summary(), indent=2) if options.json else result, flush=True
    )
    if out:
        saved = ", ".join(path.name for path in save_comparison(result, out))
        print(f"Saved in {options.out}: {saved}", file=sys.stderr)
    elif options.test and result.problem.scored is not result.problem.test:
        print(
            "The test rows have no labels; --out saves their predictions.",
            file=sys.stderr,
        )
    return 0
