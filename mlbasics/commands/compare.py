"""`mlbasics compare`: the thesis's study on a table of the user's."""

import argparse
import io
import json
import sys
from dataclasses import fields
from pathlib import Path

from mlbasics.core.parameters import check_count
from mlbasics.data.options import DECIMAL_MARKS, SEPARATORS, Options
from mlbasics.studies.comparison import compare, prepare_folder, save_comparison


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add(
        "train",
        nargs="?",
        metavar="TRAIN",
        help="a CSV file (default: a generated one)",
    )
    add(
        "--target",
        metavar="COLUMN",
        help="a name or an index from 0 (default: y, else the last)",
    )
    add("--test", metavar="FILE", help="rows to predict (default: hold out a quarter)")
    add("--answers", metavar="FILE", help="the classes of the test file's rows")
    add("--as-thesis", action="store_true", help="follow the thesis's appendices")
    add("--seed", type=int, default=0, help="seed of the split and models (default: 0)")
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
    if options.out:
        inputs = [options.train, options.test, options.answers]
        prepare_folder(options.out, [path for path in inputs if path])
    result = compare(
        options.train,
        options.target,
        test=options.test,
        answers=options.answers,
        as_thesis=options.as_thesis,
        random_state=check_count("--seed", options.seed, least=0),
        progress=True,
        **{field.name: getattr(options, field.name) for field in fields(Options)},
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a letter
    if options.json:
        for note in result.problem.notes:
            print(f"mlbasics: note: {note}", file=sys.stderr)
    print(
        json.dumps(result.summary(), indent=2) if options.json else result, flush=True
    )
    if options.out:
        saved = ", ".join(path.name for path in save_comparison(result, options.out))
        print(f"Saved in {options.out}: {saved}", file=sys.stderr)
    elif options.test and result.problem.scored is not result.problem.test:
        print(
            "The test rows have no labels; --out saves their predictions.",
            file=sys.stderr,
        )
    return 0
