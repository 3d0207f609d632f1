"""`mlbasics check`: judge implementations of the formulas with the oracle."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from mlbasics.data.writing import replacing
from mlbasics.oracle import Settings, check, reports
from mlbasics.oracle.exchange import export_cases
from mlbasics.oracle.saving import prepare_files, save_reports
from mlbasics.oracle.settings import FLOAT32_TOLERANCE
from mlbasics.oracle.tasks import CHAPTERS, select
from mlbasics.oracle.template import listing, template


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.epilog = (
        "The status is 0 if each candidate attempted a task and passed all that it "
        "attempted. A candidate's code runs with your own rights."
    )
    add = parser.add_argument
    add(
        "candidates",
        nargs="*",
        metavar="CANDIDATE",
        help="a Python file or module, a .json file of answers, or a folder of files",
    )
    add(
        "--task",
        action="append",
        default=[],
        metavar="NAME",
        help=f"only this task or chapter ({', '.join(CHAPTERS)}); may be repeated",
    )
    add("--seed", type=int, help=f"choose other cases (default: {Settings.seed})")
    add(
        "--traps",
        action="store_const",
        const=True,
        help="add the second level: large offsets, overflow and underflow",
    )
    add(
        "--tolerance",
        type=float,
        help=f"the error allowed in a number (default: {Settings.tolerance})",
    )
    add(
        "--float32",
        action="store_const",
        const=FLOAT32_TOLERANCE,
        dest="tolerance",
        help=f"for work in single precision: --tolerance {FLOAT32_TOLERANCE}",
    )
    add(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help=f"the time that one call may take (default: {Settings.timeout:g})",
    )
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="save each candidate's feedback there, with results.csv and results.json",
    )
    add("--junitxml", "--junit-xml", type=Path, metavar="FILE", help="write JUnit XML")
    outputs = parser.add_mutually_exclusive_group()
    for name, summary in [
        ("json", "print the results as JSON"),
        ("csv", "print the results as CSV, a row for each candidate"),
        ("template", "print a starter file"),
        ("list", "print the tasks"),
        ("export-cases", "print the cases as JSON, for a program in another language"),
    ]:
        outputs.add_argument(
            f"--{name}", action="store_const", const=name, dest="output", help=summary
        )


def run(options: argparse.Namespace) -> int:
    """Check the candidates, or print what was asked for in their place."""
    if hasattr(sys.stdout, "reconfigure"):
        # A file that Windows redirects to could not hold the Greek letters otherwise.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    given = {name: getattr(options, name) for name in vars(Settings())}
    given = {name: value for name, value in given.items() if value is not None}
    tasks, settings = select(options.task), Settings(**given)
    printouts = {
        "template": lambda: template(tasks),
        "list": lambda: listing(tasks),
        "export-cases": lambda: export_cases(tasks, settings),
    }
    if options.output in printouts:
        if options.candidates or options.junitxml or options.out:
            raise ValueError(
                f"--{options.output} checks nothing and takes no file; to keep what it "
                "prints, add > FILE."
            )
        print(printouts[options.output](), end="")
        return 0

    candidates = _candidates(options.candidates)
    if options.junitxml:
        _prepare(options.junitxml)
    files = prepare_files(options.out, candidates) if options.out else []
    quiet = True if len(candidates) == 1 else None
    progress = tqdm(candidates, unit="candidate", leave=False, disable=quiet)
    results = [check(candidate, options.task, **given) for candidate in progress]
    formats = {None: reports.as_text, "json": reports.as_json, "csv": reports.as_csv}
    if files:
        save_reports(results, files)
    print(formats[options.output](results), end="")
    if options.junitxml:
        with replacing(options.junitxml) as scratch:
            scratch.write_bytes(reports.as_junit(results))
    return 0 if all(report.passed for report in results) else 1


def _candidates(names: list[str]) -> list[str]:
    """Replace each folder that is no package by the Python files in it."""
    if not names:
        raise ValueError(
            "Name a file to check. `mlbasics check --template > mine.py` starts one."
        )
    candidates = []
    for name in names:
        is_folder = Path(name).is_dir() and not Path(name, "__init__.py").exists()
        files = sorted(map(str, Path(name).glob("*.py"))) if is_folder else [name]
        if not files:
            raise ValueError(f"The folder {name} holds no .py file.")
        candidates += files
    return candidates


def _prepare(junit: Path) -> None:
    """Refuse before the work a report that would replace a candidate or a folder."""
    if junit.suffix.lower() in {".py", ".json"} or junit.is_dir():
        raise ValueError(f"--junitxml needs a name such as report.xml, not {junit}.")
    junit.parent.mkdir(parents=True, exist_ok=True)
