"""The result of a task, and its wording."""

import textwrap
from dataclasses import dataclass

from mlbasics.oracle.task import Task
from mlbasics.oracle.trial import Trial

PASSED, FAILED, NOT_ATTEMPTED = "passed", "failed", "not attempted"
WIDTH = 88


@dataclass(frozen=True)
class Verdict:
    """What became of one task.

    Attributes:
        task: The task's name.
        status: `"passed"`, `"failed"` or `"not attempted"`.
        message: Why it failed, or a hint on a task that was not attempted.
        mistake: The name of the known mistake that gives the same answers.
    """

    task: str
    status: str
    message: str = ""
    mistake: str = ""

    @property
    def passed(self) -> bool:
        return self.status == PASSED

    @property
    def headline(self) -> str:
        """The first line of the message, with the mistake's name if it is known."""
        return ": ".join(filter(None, [str(self).splitlines()[0], self.mistake]))

    def __str__(self) -> str:
        return self.message or f"{self.task}: {self.status}"


def printable(text: str) -> str:
    """Escape whatever in a candidate's text would steer a terminal or break a line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def failure(task: Task, trial: Trial, mistake: str) -> Verdict:
    """Tell a learner what failed, on which input, and where to read about it."""
    facts = {}
    if trial.objection:
        mistake = mistake or trial.objection.mistake
        facts["Expected"] = trial.objection.expected
        facts["Returned"] = trial.objection.returned
        facts["Also right"] = task.freedom
    facts["Likely mistake"] = mistake
    facts["Numerical trap"] = trial.case.trap
    facts["Formula"] = task.formula
    facts["In the book"] = task.place
    lines = [
        f"{task.name} {printable(trial.fault)}",
        "  Smallest failing input found:",
        *(_wrap("    ", line, 8) for line in _code(task, trial)),
        *(_wrap(f"  {key + ':':16}", text, 18) for key, text in facts.items() if text),
    ]
    return Verdict(task.name, FAILED, "\n".join(lines), mistake)


def _code(task: Task, trial: Trial) -> list[str]:
    """Write the case as statements to paste."""
    arguments, calls = trial.case.arguments, task.calls(trial.case)
    values = {
        name: f"np.array({value})" if isinstance(value, list) else repr(value)
        for name, value in arguments.items()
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
