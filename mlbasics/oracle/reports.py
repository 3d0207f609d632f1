"""Write reports down: for a learner, for a class, and for other programs."""

import json
import re
import textwrap
from dataclasses import asdict
from xml.etree import ElementTree

from mlbasics.data.writing import csv_text
from mlbasics.oracle.checking import Report
from mlbasics.oracle.verdict import FAILED, NOT_ATTEMPTED, PASSED, WIDTH, printable

STATUSES = (PASSED, FAILED, NOT_ATTEMPTED)


def as_text(reports: list[Report]) -> str:
    """Explain one candidate in full, or give several a row each."""
    return _in_full(reports[0]) if len(reports) == 1 else _as_table(reports)


def _in_full(report: Report) -> str:
    paragraphs = [f"FAILED {verdict}" for verdict in report.having(FAILED)]
    lines = []
    for status in STATUSES:
        if names := ", ".join(verdict.task for verdict in report.having(status)):
            line = f"{status.capitalize()}: {names}"
            lines.append(textwrap.fill(line, WIDTH, subsequent_indent="  "))
    lines += [v.message for v in report.having(NOT_ATTEMPTED) if v.message]
    lines += [report.fault] if report.fault else []
    counts = ", ".join(f"{len(report.having(status))} {status}" for status in STATUSES)
    lines.append(
        f"{printable(report.candidate)}: {counts} (seed {report.settings.seed})"
    )
    return "\n\n".join([*paragraphs, "\n".join(lines)]) + "\n"


def _as_table(reports: list[Report]) -> str:
    rows = [["candidate", "result", *STATUSES]]
    for report in reports:
        counts = [str(len(report.having(status))) for status in STATUSES]
        rows.append([printable(report.candidate), _result(report), *counts])
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    indent, lines = sum(widths), []
    for row, text in zip(rows, ["what failed", *map(_troubles, reports)], strict=True):
        last = ("\n" + " " * indent).join(textwrap.wrap(text, max(WIDTH - indent, 32)))
        lines.append(("".join(map(str.ljust, row, widths)) + last).rstrip())
    for report in reports:
        if report.fault:
            note = f"{printable(report.candidate)}: {report.fault}"
            lines.append("\n" + textwrap.fill(note, WIDTH, subsequent_indent="  "))
    return "\n".join(lines) + "\n"


def _troubles(report: Report) -> str:
    """List the fault's first clause, the failed tasks and the near misses of names."""
    clause = re.split(r"[:;.] | \(", report.fault)[0]
    failed = ", ".join(verdict.task for verdict in report.having(FAILED))
    hints = " ".join(v.message for v in report.having(NOT_ATTEMPTED) if v.message)
    return ". ".join(filter(None, [clause, failed, hints]))


def _result(report: Report) -> str:
    return PASSED if report.passed else FAILED


def as_csv(reports: list[Report]) -> str:
    """Give each candidate a row, and each task a column."""
    tasks = [verdict.task for verdict in reports[0].verdicts]
    rows: list[list[object]] = [["candidate", "result", *STATUSES, *tasks, "notes"]]
    for report in reports:
        counts = [len(report.having(status)) for status in STATUSES]
        statuses = [v.status for v in report.verdicts]
        notes = " | ".join(v.headline for v in report.tests if v.message)
        rows.append([report.candidate, _result(report), *counts, *statuses, notes])
    return csv_text(rows)


def as_json(reports: list[Report]) -> str:
    """Give a list with an object for each candidate, messages included."""
    rows = [
        {
            "candidate": report.candidate,
            "passed": report.passed,
            "fault": report.fault,
            "settings": asdict(report.settings),
            "tasks": {
                v.task: {"status": v.status, "message": v.message, "mistake": v.mistake}
                for v in report.verdicts
            },
        }
        for report in reports
    ]
    return json.dumps(rows, indent=2) + "\n"


def as_junit(reports: list[Report]) -> bytes:
    """Give JUnit XML with a suite for each candidate and a case for each task."""
    root = ElementTree.Element("testsuites")
    for report in reports:
        name = printable(report.candidate)
        suite = ElementTree.SubElement(
            root,
            "testsuite",
            name=name,
            tests=str(len(report.tests)),
            failures=str(sum(v.status == FAILED for v in report.tests)),
            errors="0",
            skipped=str(len(report.having(NOT_ATTEMPTED))),
        )
        for v in report.tests:
            case = ElementTree.SubElement(
                suite, "testcase", classname=name, name=v.task
            )
            if not v.passed:
                tag = "failure" if v.status == FAILED else "skipped"
                ElementTree.SubElement(case, tag, message=v.headline).text = str(v)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
