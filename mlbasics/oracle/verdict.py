"""The result of a task, and its wording."""

import html
import re
import textwrap
from dataclasses import dataclass, replace

from mlbasics.oracle.answers import show
from mlbasics.oracle.task import Task
from mlbasics.oracle.trial import Trial

PASSED, FAILED, NOT_ATTEMPTED = "passed", "failed", "not attempted"
WIDTH = 88
MARKS = {
    PASSED: ("✓", "#2e9e5b"),
    "part": ("◐", "#d9932a"),
    FAILED: ("✗", "#d64545"),
    NOT_ATTEMPTED: ("○", "#8a8f98"),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """What became of one task. It is true only if the task passed.

    Attributes:
        task: The task's name.
        status: `"passed"`, `"failed"` or `"not attempted"`.
        message: Why it failed, the terms on which it passed, or a hint.
        mistake: The name of the known mistake that gives the same answers.
        convention: The other textbooks' conventions that the code follows.
        coverage: The parts on which the code is right, unless that is all or none.
        credit: The share of the task that is right, from 0 to 1.
        max_points: What the whole task is worth.
    """

    task: str
    status: str
    message: str = ""
    mistake: str = ""
    convention: str = ""
    coverage: str = ""
    credit: float = 0.0
    max_points: float = 1.0

    @property
    def passed(self) -> bool:
        return self.status == PASSED

    @property
    def points(self) -> float:
        """The points earned, to four decimals."""
        return round(self.credit * self.max_points, 4)

    @property
    def headline(self) -> str:
        """The first line of the message, with the mistake's name if it is known."""
        return ": ".join(filter(None, [str(self).splitlines()[0], self.mistake]))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message or f"{self.task}: {self.status}"

    def _repr_html_(self) -> str:
        first, _, rest = html.escape(str(self)).partition("\n")
        mark, colour = MARKS["part" if self.passed and self.credit < 1 else self.status]
        # These classes keep a notebook from reading $...$ in the text as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="border-left: 4px solid '
            f'{colour}; padding: 0.3em 0.8em"><b>{mark} {first}</b> '
            f"({self.points:.3g} of {self.max_points:g})"
            + f'<pre style="white-space: pre-wrap">{rest}</pre>' * bool(rest)
            + "</div>"
        )


def printable(text: str) -> str:
    """Escape whatever in a candidate's text would steer a terminal or break a line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def success(task: Task, verdict: Verdict) -> Verdict:
    """Tell a learner the terms on which the task passed, if there are any."""
    if not (verdict.coverage or verdict.convention):
        return verdict
    first = f"{task.name} passed"
    first += f", but covers only {verdict.coverage}" * bool(verdict.coverage)
    first += f', by the convention "{verdict.convention}"' * bool(verdict.convention)
    return replace(verdict, message="\n".join([first, *_facts(_terms(task, verdict))]))


def failure(task: Task, trial: Trial, verdict: Verdict, hint: str = "") -> Verdict:
    """Tell a learner what failed, on which input, and where to read about it."""
    facts = {}
    if trial.objection:
        verdict = replace(verdict, mistake=verdict.mistake or trial.objection.mistake)
        facts["Expected"] = trial.objection.expected
        facts["Returned"] = trial.objection.returned
        facts["Also right"] = task.freedom
    elif len(task.calls(trial.case)) == 1:
        facts["Expected"] = show(trial.case.expected)
    facts["Likely mistake"] = verdict.mistake
    facts["Numerical trap"] = trial.case.trap
    facts["Hint"] = hint
    facts["Right for"] = verdict.coverage
    facts |= _terms(task, verdict)
    facts["Formula"] = task.formula
    facts["In the book"] = task.place
    lines = [
        f"{task.name} {printable(trial.fault)}",
        "  Smallest failing input found:",
        *(_wrap("    ", line, 8) for line in _code(task, trial)),
        *_facts(facts),
    ]
    return replace(verdict, message="\n".join(lines))


def _terms(task: Task, verdict: Verdict) -> dict[str, str]:
    ways = "; ".join(task.conventions[name].meaning for name in task.follows)
    share = f"{verdict.credit:.0%} of the task" * (0 < verdict.credit < 1)
    return {"Convention": ways, "Credit": share}


def _facts(facts: dict[str, str]) -> list[str]:
    return [_wrap(f"  {key + ':':16}", text, 18) for key, text in facts.items() if text]


def _code(task: Task, trial: Trial) -> list[str]:
    """Write the case as statements to paste."""
    arguments, calls = trial.case.arguments, task.calls(trial.case)
    values = {
        name: f"np.array({value})" if isinstance(value, list) else repr(value)
        for name, value in arguments.items()
    }
    values = {
        name: text if "'" in text else re.sub(r"\b(nan|inf)\b", r"np.\1", text)
        for name, text in values.items()
    }
    call = task.signature
    if len(calls) > 1:
        del values["seed"]
        first, last = calls[0]["seed"], max(each["seed"] for each in calls)
        call = f"[{call} for seed in range({first}, {last + 1})]"
    return [*(f"{name} = {value}" for name, value in values.items()), call]


def _wrap(start: str, text: str, indent: int) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=start,
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
