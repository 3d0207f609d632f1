"""Write reports down: for a learner, for a class, and for other programs."""

import html
import json
import textwrap
from dataclasses import asdict
from xml.etree import ElementTree

from mlbasics.oracle.report import STATUSES, Report
from mlbasics.oracle.submissions import moodle_name
from mlbasics.oracle.verdict import FAILED, NOT_ATTEMPTED, PASSED, WIDTH, printable
from mlbasics.output import csv_text

JUNIT = rb'<\?xml [^>]*>\s*<testsuites><testsuite name="[^"]*" tests="\d+" failures='
GRADESCOPE = rb'\{\s*"extra_data": \{\s*"made_by": "mlbasics"'
"""How the files that `as_junit` and `as_gradescope` write begin."""


def as_text(reports: list[Report]) -> str:
    """Explain one candidate in full, or give several a row each."""
    return f"{reports[0]}\n" if len(reports) == 1 else _as_table(reports)


def _as_table(reports: list[Report]) -> str:
    rows = [["candidate", "result", *STATUSES, "points"]]
    for report in reports:
        counts = [
            *map(str, _counts(report)),
            f"{report.points:g}/{report.max_points:g}",
        ]
        counts = ["-"] * len(counts) if report.findings else counts
        rows.append([printable(report.candidate), report.result, *counts])
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    lines = ["".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    notes = [f"{printable(r.candidate)}: {t}" for r in reports if (t := _troubles(r))]
    lines += [""] * bool(notes)
    lines += [textwrap.fill(note, WIDTH, subsequent_indent="  ") for note in notes]
    return "\n".join(lines) + "\n"


def _troubles(report: Report) -> str:
    failed = ", ".join(verdict.task for verdict in report.having(FAILED))
    found = [finding.headline.rstrip(".") + "." for finding in report.findings]
    return " ".join([*found, *[f"Failed: {failed}."] * bool(failed), *report.remarks])


def _counts(report: Report) -> list[int]:
    return [len(report.having(status)) for status in STATUSES]


def _notes(report: Report) -> str:
    """Put what a teacher should know of a candidate in one line."""
    notes = [finding.headline for finding in report.findings]
    notes += [v.headline for v in report.verdicts if v.message]
    if report.homework and (left := report.having(NOT_ATTEMPTED)):
        notes.append(f"Not attempted: {', '.join(v.task for v in left)}.")
    return " | ".join(dict.fromkeys([*notes, *report.remarks]))


def _number(points: float) -> str:
    return f"{round(points, 2):g}"


def as_csv(reports: list[Report], ids: dict[str, str]) -> str:
    """Give each candidate a row, with each task's status and points."""
    rows = []
    for report in reports:
        row = [("candidate", report.candidate), ("result", report.result)]
        row += zip(STATUSES, map(str, _counts(report)), strict=True)
        row += [(verdict.task, verdict.status) for verdict in report.verdicts]
        row += [
            ("notes", _notes(report)),
            ("id", ids[report.candidate]),
            ("points", _number(report.points)),
            ("max_points", _number(report.max_points)),
            ("verdict", report.verdict),
            ("forbidden_imports", " ".join(report.forbidden_imports)),
        ]
        for v in report.verdicts:
            row.append((f"{v.task} points", _number(v.points)))
            row.append((f"{v.task} max_points", _number(v.max_points)))
        rows.append(row)
    header = [column for column, _ in rows[0]]
    return csv_text([header, *([cell for _, cell in row] for row in rows)])


def as_moodle(reports: list[Report], ids: dict[str, str]) -> str:
    """Give each student's best submission a row of Moodle's grading worksheet.

    The import of a worksheet needs the columns of the identifier, the grade and the
    date. The gradebook's import takes any columns, so it takes these too.
    """
    rows: list[list[object]] = []
    for report in sorted(reports, key=lambda report: -report.points):
        if all(row[0] != ids[report.candidate] for row in rows):
            name = moodle_name(report.candidate)
            marks = _number(report.points), _number(report.max_points)
            comment = html.escape(_notes(report), quote=False)  # Moodle shows HTML
            rows.append(
                [ids[report.candidate], name and name["name"], *marks, "", comment]
            )
    header = ["Identifier", "Full name", "Grade", "Maximum grade"]
    header += ["Last modified (grade)", "Feedback comments"]
    return csv_text([header, *sorted(rows, key=lambda row: str(row[0]))])


def as_json(reports: list[Report], ids: dict[str, str]) -> str:
    """Give a list with an object for each candidate, messages included."""
    rows = [
        {
            "candidate": report.candidate,
            "id": ids[report.candidate],
            "passed": report.passed,
            "verdict": report.verdict,
            "points": report.points,
            "max_points": report.max_points,
            "fault": report.fault,
            "forbidden_imports": report.forbidden_imports,
            "settings": asdict(report.settings),
            "tasks": {
                v.task: {
                    "status": v.status,
                    "message": v.message,
                    "mistake": v.mistake,
                    "convention": v.convention,
                    "coverage": v.coverage,
                    "points": round(v.points, 2),
                    "max_points": v.max_points,
                }
                for v in report.verdicts
            },
            "findings": [asdict(finding) for finding in report.findings],
        }
        for report in reports
    ]
    return json.dumps(rows, indent=2) + "\n"


def as_gradescope(report: Report) -> str:
    """Give the `results.json` of a Gradescope autograder, in plain text."""
    tests = [
        {
            "name": v.task,
            "score": round(v.points, 2),
            "max_score": v.max_points,
            "status": PASSED if v.passed and v.credit == 1 else FAILED,
            "output": str(v),
        }
        for v in report.verdicts
    ]
    results = {
        "extra_data": {"made_by": "mlbasics"},
        "score": report.points,
        "output": "\n".join([*map(str, report.findings), *report.remarks]),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    }
    return json.dumps(results, indent=2) + "\n"


def as_junit(reports: list[Report]) -> bytes:
    """Give JUnit XML with a suite for each candidate and a case for each task."""
    root = ElementTree.Element("testsuites")
    for report in reports:
        name, tests = printable(report.candidate), report.tests
        suite = ElementTree.SubElement(
            root,
            "testsuite",
            name=name,
            tests=str(len(tests)),
            failures=str(sum(v.status == FAILED for v in tests)),
            errors="0",
            skipped=str(sum(v.status == NOT_ATTEMPTED for v in tests)),
        )
        for v in tests:
            case = ElementTree.SubElement(
                suite, "testcase", classname=name, name=v.task
            )
            if not v.passed:
                tag = "failure" if v.status == FAILED else "skipped"
                ElementTree.SubElement(case, tag, message=v.headline).text = str(v)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
