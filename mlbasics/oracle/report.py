"""The result of a check, and how it reads in a terminal and in a notebook."""

import html
import textwrap
from dataclasses import dataclass, field, replace

from mlbasics.oracle.recognition import Finding, overall
from mlbasics.oracle.recognition.finding import RIGHT, UNKNOWN, WRONG
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.verdict import (
    FAILED,
    NOT_ATTEMPTED,
    PASSED,
    WIDTH,
    Verdict,
    printable,
)

STATUSES = (PASSED, FAILED, NOT_ATTEMPTED)
SELF_CHECK = "Self-check"


@dataclass(frozen=True, repr=False)
class Report:
    """The result of a check. It is true only if the candidate passed.

    Attributes:
        candidate: The file, folder or module.
        verdicts: One for each chosen task.
        settings: The seed, the level and the limits behind them.
        fault: What is wrong with the candidate as a whole, if anything is.
        findings: What became of code that was not written to the tasks.
        forbidden_imports: The forbidden libraries that it imports or calls.
        homework: Whether a teacher set the tasks, so that all of them are due.
        note: What else a marker should know.
    """

    candidate: str
    verdicts: list[Verdict]
    settings: Settings
    fault: str
    findings: list[Finding] = field(default_factory=list)
    forbidden_imports: list[str] = field(default_factory=list)
    homework: bool = False
    note: str = ""

    def having(self, status: str) -> list[Verdict]:
        """Return the verdicts with this status."""
        return [verdict for verdict in self.verdicts if verdict.status == status]

    @property
    def points(self) -> float:
        """The sum of the tasks' points, each to two decimals."""
        return round(sum(round(verdict.points, 2) for verdict in self.verdicts), 2)

    @property
    def max_points(self) -> float:
        """What all the chosen tasks are worth."""
        return round(sum(round(verdict.max_points, 2) for verdict in self.verdicts), 2)

    @property
    def verdict(self) -> str:
        """`"right"`, `"wrong"`, or `"unknown"` if some of it could not be judged."""
        if self.findings:
            return overall(self.findings)
        if self.having(FAILED):
            return WRONG
        # Where every task is right in full, a fault elsewhere in the file is no matter.
        if self.homework:
            return UNKNOWN if any(map(self._is_due, self.verdicts)) else RIGHT
        return UNKNOWN if self.fault else RIGHT

    def _is_due(self, verdict: Verdict) -> bool:
        return self.homework and not (verdict.passed and verdict.credit == 1)

    @property
    def passed(self) -> bool:
        """Whether all that was attempted is right and, in homework, nothing is left."""
        return self.verdict == RIGHT

    @property
    def result(self) -> str:
        """`"passed"`, `"failed"`, `"incomplete"` homework, or `"unknown"` code."""
        if self.verdict != UNKNOWN:
            return PASSED if self.passed else FAILED
        return FAILED if self.fault else UNKNOWN if self.findings else "incomplete"

    @property
    def tests(self) -> list[Verdict]:
        """The results as tests, of which one fails unless the candidate passed.

        A fault is a failed test named `candidate`.
        """
        whole = [Verdict("candidate", FAILED, self.fault)] * bool(self.fault)
        if self.findings:
            found = [
                Verdict(f.name, PASSED if f else FAILED, str(f)) for f in self.findings
            ]
            return found if self.passed else whole + found
        return whole * (not self.passed) + [
            replace(v, status=FAILED, message=str(v)) if self._is_due(v) else v
            for v in self.verdicts
        ]

    @property
    def remarks(self) -> list[str]:
        """The hints on misspelt names, the forbidden imports, and the fault."""
        settled = self.findings and self.verdict != UNKNOWN
        hints = [] if settled else self.having(NOT_ATTEMPTED)
        lines = [verdict.message for verdict in hints]
        if self.forbidden_imports:
            names = ", ".join(self.forbidden_imports)
            lines.append(f"Forbidden imports: {names}. Only calling one costs points.")
        return [line for line in [*lines, self.note, self.fault] if line]

    def _paragraphs(self) -> list[str]:
        return [
            *map(str, self.findings),
            *(f"FAILED {verdict}" for verdict in self.having(FAILED)),
            *(verdict.message for verdict in self.having(PASSED) if verdict.message),
        ]

    def _summary(self) -> str:
        counts = [f"{len(self.having(status))} {status}" for status in STATUSES]
        summary = self.verdict if self.findings else ", ".join(counts)
        if self.homework:
            summary = f"{self.points:g} of {self.max_points:g} points; {summary}"
        # A hand-out has cases of its own, which no seed draws.
        seed = f" (seed {self.settings.seed})" * (self.candidate != SELF_CHECK)
        return f"{printable(self.candidate)}: {summary}{seed}"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = []
        for status in () if self.findings else STATUSES:
            names = [
                v.task + f" ({_score(v)})".replace(" ", "\0") * self.homework
                for v in self.having(status)
            ]
            if names:
                line = f"{status.capitalize()}: {', '.join(names)}"
                line = textwrap.fill(line, WIDTH, subsequent_indent="  ")
                lines.append(line.replace("\0", " "))
        lines += [*self.remarks, self._summary()]
        return "\n\n".join([*self._paragraphs(), "\n".join(lines)])

    def _repr_html_(self) -> str:
        shown = [v for v in self.verdicts if self.homework or v.status != NOT_ATTEMPTED]
        rows = [_row("td", v.task, v.status, _score(v)) for v in shown]
        table = (
            f"<table>{_row('th', 'Task', 'Result', 'Points')}{''.join(rows)}</table>"
        )
        style = "white-space: pre-wrap; overflow-wrap: anywhere; margin: 1em 0"
        texts = [*self._paragraphs(), *self.remarks]
        return (
            # These classes keep a notebook from reading $…$ as mathematics.
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{html.escape(self._summary())}</strong></p>"
            + table * bool(rows)
            + "".join(f'<pre style="{style}">{html.escape(t)}</pre>' for t in texts)
            + "</div>"
        )


def _score(verdict: Verdict) -> str:
    return f"{round(verdict.points, 2):g} of {verdict.max_points:g}"


def _row(tag: str, *cells: str) -> str:
    start = f'<{tag} style="text-align: left">'
    return f"<tr>{''.join(f'{start}{html.escape(c)}</{tag}>' for c in cells)}</tr>"
