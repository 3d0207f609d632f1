"""`mlbasics check`: judge implementations of the formulas with the oracle."""

import argparse
import sys
from contextlib import closing, suppress
from pathlib import Path

from mlbasics.oracle import Report, Settings, reports, template
from mlbasics.oracle.checker import Checker
from mlbasics.oracle.exchange import export_cases
from mlbasics.oracle.saving import Marks, prepare_report, write_new
from mlbasics.oracle.settings import FLOAT32_TOLERANCE
from mlbasics.oracle.submissions import find, student_ids
from mlbasics.oracle.tasks import CHAPTERS
from mlbasics.oracle.verdict import printable
from mlbasics.output import progress_bar, replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.epilog = (
        "The status is 0 if each candidate is right in all that it attempted and, with "
        "--tasks, left nothing out. A candidate's code runs with your own rights."
    )
    add = parser.add_argument
    add(
        "candidates",
        nargs="*",
        metavar="CANDIDATE",
        help="a .py file, notebook or module, which may end in ::NAME; a .json file of "
        "answers; or a folder with a file or a folder for each student",
    )
    add(
        "--as",
        default="",
        dest="taken_for",
        metavar="TEXT",
        help="what the code is, if the guess is wrong: knn, or parzen,point=u,width=h",
    )
    add("--tasks", type=Path, metavar="FILE", help="a teacher's tasks, with points")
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
        "--memory",
        type=float,
        metavar="GB",
        help=f"the memory that a candidate may hold (default: {Settings.memory:g})",
    )
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="save there each one's feedback, results.csv, results.json and moodle.csv",
    )
    add("--junitxml", "--junit-xml", type=Path, metavar="FILE", help="write JUnit XML")
    add(
        "--gradescope",
        type=Path,
        metavar="FILE",
        help="mark one student's file or folder, and write Gradescope's results.json",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print the results as JSON")
    add("--csv", action="store_true", help="print a row of CSV for each candidate")
    add("--list", action="store_const", const="", help="print the tasks")
    for name, summary in [
        ("template", "a starter file or hand-out to a new .py or .ipynb FILE"),
        ("export-cases", "the cases as JSON, for another language, to a new FILE"),
    ]:
        summary = f"write {summary}, or print it"
        add(f"--{name}", nargs="?", const="", metavar="FILE", help=summary)


def run(options: argparse.Namespace) -> int:
    """Check the candidates, or write what was asked for in their place."""
    if hasattr(sys.stdout, "reconfigure"):
        # A file that Windows redirects to could not hold the Greek letters otherwise.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    given = {name: getattr(options, name) for name in vars(Settings())}
    given = {name: value for name, value in given.items() if value is not None}
    checker = Checker(options.task, options.tasks, options.taken_for, **given)
    for kind in ("list", "template", "export-cases"):
        if (file := getattr(options, kind.replace("-", "_"))) is not None:
            if (
                options.candidates
                or options.out
                or options.junitxml
                or options.gradescope
            ):
                raise ValueError(f"--{kind} checks nothing; run it by itself.")
            _describe(kind, file, checker)
            return 0
    return _check(options, checker)


def _describe(kind: str, file: str, checker: Checker) -> None:
    """Write out the tasks in one of three ways."""
    if kind == "list":
        text = template.listing(checker.tasks, points=checker.course is not None)
    elif kind == "export-cases":
        text = export_cases(checker.tasks, checker.settings)
    elif file.lower().endswith(".ipynb"):
        text = template.notebook(checker)
    elif file.lower().endswith(".py") or not file:
        text = template.script(checker)
    else:
        raise ValueError(f"--template writes a .py or .ipynb file, not {file}.")
    if file:
        write_new(Path(file), text)
        print(f"Wrote {file}.", file=sys.stderr)
    else:
        print(text, end="")


def _check(options: argparse.Namespace, checker: Checker) -> int:
    if not options.candidates:
        raise ValueError(
            "Name a file to check. `mlbasics check --template mine.py` starts one."
        )
    if options.gradescope and len(options.candidates) > 1:
        raise ValueError("--gradescope marks one student; name one file or folder.")
    candidates, passed_over = options.candidates, dict[str, str]()
    if not options.gradescope:
        candidates, passed_over = find(candidates, options.tasks)
    _prepare_reports(options)
    marks = Marks(options.out, candidates) if options.out else None
    ids = dict(zip(candidates, student_ids(candidates), strict=True))

    done: dict[str, Report] = {}
    bar = progress_bar(len(ids) > 1, total=len(ids), unit="candidate", leave=False)
    with (
        suppress(KeyboardInterrupt),
        bar,
        closing(checker.check_all(candidates)) as run,
    ):
        for report in run:
            done[report.candidate] = report
            bar.update()
    results = [done[name] for name in candidates if name in done]
    if not results:
        raise KeyboardInterrupt

    try:
        if marks:
            print(f"Saved in {marks.save(results)}.", file=sys.stderr)
    finally:
        if options.json or options.csv:
            as_table = reports.as_json if options.json else reports.as_csv
            print(as_table(results, ids), end="")
        else:
            print(reports.as_text(results), end="")
        for name, reason in passed_over.items():
            notes = sys.stderr if options.json or options.csv else sys.stdout
            print(f"Passed over {printable(name)}: {reason}", file=notes)
    if len(results) < len(candidates):
        print(f"Checked {len(results)} of {len(candidates)}.", file=sys.stderr)
        raise KeyboardInterrupt
    if options.junitxml:
        with replacing(options.junitxml) as scratch:
            scratch.write_bytes(reports.as_junit(results))
    if options.gradescope:
        with replacing(options.gradescope) as scratch:
            scratch.write_text(reports.as_gradescope(results[0]))
    return 0 if all(results) else 1


def _prepare_reports(options: argparse.Namespace) -> None:
    """Refuse before the work a report that would replace another file."""
    if junit := options.junitxml:
        if junit.suffix.lower() in {".py", ".ipynb", ".json", ".csv"}:
            raise ValueError(
                f"--junitxml needs a name such as report.xml, not {junit}."
            )
        prepare_report(junit, reports.JUNIT)
    if file := options.gradescope:
        if options.out and file.resolve().is_relative_to(options.out.resolve()):
            raise ValueError(
                "--out has a results.json of its own; name another folder."
            )
        prepare_report(file, reports.GRADESCOPE)
