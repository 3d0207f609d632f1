"""Judge a working call against the variants of its family.

Each variant, known mistake and invariant is a `Task`, so the fixed tasks' trials and
shrinking serve here too.
"""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Any, NamedTuple

import numpy as np

from mlbasics.oracle.answers import show
from mlbasics.oracle.parameters import CLASSES, Parameter
from mlbasics.oracle.recognition.finding import RIGHT, UNKNOWN, WRONG
from mlbasics.oracle.recognition.roles import SETTINGS
from mlbasics.oracle.recognition.running import Call, Runner
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.shrinking import shrink
from mlbasics.oracle.task import Arguments, Case, Task, wants
from mlbasics.oracle.trial import Trial, read_trial
from mlbasics.oracle.verdict import printable
from mlbasics.oracle.worker import Reply

TOLERANCE = 0.006
"""It leaves room for a small ε in a divisor, and for answers rounded to two places."""
CHANCE = "choice|choices|sample|permutation|shuffle|randint|integers|randrange|resample"
NUMBER = Parameter((), "")


class Outcome(NamedTuple):
    """The verdict on one way of calling. It is `idle` if that way hardly ever runs."""

    verdict: str
    variant: str = ""
    message: str = ""
    mistake: str = ""
    idle: bool = False


@dataclass(frozen=True)
class Family:
    """A kind of algorithm.

    Attributes:
        named: What its classes, functions and files are called.
        words: Identifiers that are typical of its code.
        easy: Its settings, with values that suit the easy case.
        judge: Gives the verdict on a working call.
        regression: Whether it may predict numbers.
        soft: Whether it may return probabilities or scores, and may want ±1.
        linear: Whether it may want a column of ones, or return only its weights.
    """

    name: str
    named: str
    words: str
    easy: Arguments
    judge: Callable[["Subject"], Outcome]
    regression: bool = False
    soft: bool = False
    linear: bool = False


@dataclass
class Subject:
    """The user's code under one way of calling it."""

    runner: Runner
    call: Call
    settings: Settings
    _replies: dict[str, Reply] = field(default_factory=dict)
    _asked: list[tuple[Arguments, int]] = field(default_factory=list)

    def takes(self, setting: str) -> bool:
        """Tell whether the call hands this setting to the code."""
        return setting in self.call.plan.given

    def draw(
        self, way: Callable[[Random, int], Arguments], count: int
    ) -> list[Arguments]:
        """Draw cases, the same for any code."""
        rng = Random(self.settings.seed)
        return [way(rng, number) for number in range(count)]

    def ask(self, arguments: Arguments, seed: int = 0) -> Reply:
        """Return the code's reply. After one call that hangs, it is spared the rest."""
        key, hung = repr((arguments, seed)), self._replies.get("hung")
        if key not in self._replies:
            seconds = self.settings.timeout / (10 if hung else 1)
            self._asked.append((arguments, seed))
            self._replies[key] = self.runner.ask(self.call, arguments, seconds, seed)
            if self._replies[key].get("fatal"):
                self._replies["hung"] = self._replies[key]
        return self._replies[key]

    def repeats(self, other: "Subject") -> bool:
        """Tell whether another way of calling has made no difference."""
        ours, theirs = self.call, other.call
        alike = (
            len(ours.labels) == len(theirs.labels)
            and ours.plan.given == theirs.plan.given
        )
        return alike and all(
            self.ask(*key) == other.ask(*key)
            for key in other._asked
            if key[0].get("rounds", 0) <= 300
        )

    def trial(self, task: Task, arguments: Arguments) -> Trial | None:
        """Try a case, unless the task has no answer for it."""
        own = {name: arguments[name] for name in task.parameters}
        case = task.restate(Case(own, None))
        if not case or np.isnan(case.expected).all():
            return None
        replies = [
            self.ask(call) for call in task.calls(replace(case, arguments=arguments))
        ]
        return read_trial(task, case, replies, TOLERANCE)

    def follows(self, task: Task, cases: list[Arguments]) -> bool:
        """Tell whether the task judges a fair share of the cases, and passes them."""
        judged = 0
        for arguments in cases:
            if trial := self.trial(task, arguments):
                judged += 1
                if trial.fault:
                    return False
        return judged >= max(len(cases) / 4, 1)

    def refute(
        self, task: Task, cases: list[Arguments], like: Task | None = None
    ) -> str:
        """Write the smallest failure, if any. It must be one that `like` explains."""
        trials = [trial for case in cases if (trial := self.trial(task, case))]
        failures = sorted((t for t in trials if t.fault), key=lambda trial: trial.size)
        failures = [t for t in failures if not _excused(t)]
        if not failures:
            return ""
        least = failures[0]

        def retry(case: Case) -> Trial:
            arguments, passed = case.arguments, replace(least, fault="")
            if len(arguments["X"][0]) != len(least.case.arguments["X"][0]):
                return passed
            if arguments.get("rate") == 0:
                return passed
            if np.isnan(case.expected).any() and not least.objection:
                return passed
            if like and not self.follows(like, [arguments]):
                return passed
            trial = self.trial(task, arguments)
            return trial if trial and not _excused(trial) else passed

        return self.counterexample(shrink(task, [least], retry, seconds=2))

    def counterexample(self, trial: Trial) -> str:
        """Write a failed trial as statements to paste."""
        labels, arguments = self.call.labels, dict(trial.case.arguments)

        def written(values: Any) -> str:
            classes = (
                dict(enumerate(labels))
                if {*values} <= {0, 1, 2, *np.array(values)[np.isnan(values)]}
                else {}
            )
            return show([classes.get(v, v) for v in values]).replace("nan", "any")

        lines = []
        arguments["y"] = (
            [labels[int(c)] for c in arguments["y"]] if labels else arguments["y"]
        )
        for name, value in ({"X": 0, "y": 0, "U": "X.copy()"} | arguments).items():
            if isinstance(value, list):
                lines.append(f"{name} = np.array({value})")
            elif name == "U" or self.takes(name):
                lines.append(f"{name} = {value}")
        wrap = partial(
            textwrap.fill, width=84, initial_indent="  ", subsequent_indent=" " * 6
        )
        facts = [f"Expected: {written(trial.case.expected)}"]
        if trial.answers:
            facts.append(f"Returned: {written(trial.answers[0][0].tolist())}")
        return "\n".join(
            [
                f"It {printable(trial.fault)}.",
                "Smallest failing input found:",
                *map(wrap, [*lines, *self.call.lines]),
                *(wrap(fact, initial_indent="") for fact in facts),
            ]
        )


def _excused(trial: Trial) -> bool:
    """Slow code is not wrong, nor is code that declines an input in its own words."""
    return any(reply.get("fatal") or reply.get("refused") for reply in trial.replies)


def agrees(answer: Any, expected: Any) -> bool:
    """Compare where an answer is due."""
    return not np.any(np.abs(answer - np.array(expected)) > TOLERANCE)


def same_classes(answer: Any, expected: Any) -> bool:
    """Compare classes, of which the answer may be the probability."""
    return not np.any(np.abs(answer - np.array(expected)) > 0.5)


def rule(summary: str, loop: Any, classes: bool, **more: Any) -> Task:
    """Make a task of a loop form. It takes the arguments that the loop names."""
    y = CLASSES if classes else Parameter(("ℓ",), "the targets")
    parameters = {name: NUMBER for name in wants(loop) if name in SETTINGS} | {"y": y}
    more.setdefault("accepts", same_classes if classes else agrees)
    kind = more.pop("kind", Task)
    task: Task = kind(
        loop, lambda *_: (), summary=summary, parameters=parameters, **more
    )
    return task


def by_variants(
    subject: Subject,
    cases: list[Arguments],
    variants: list[Task],
    mistakes: Iterable[tuple[Task, Task]],
    invariants: list[tuple[Task, list[Arguments]]],
    edges: Iterable[Arguments] = (),
    random: bool = False,
) -> Outcome:
    """Find the variant that gives all the code's answers, or a reason why none can.

    Args:
        subject: The code.
        cases: Ordinary cases, which tell the variants apart.
        variants: The right ways, plainest first.
        mistakes: Wrong ways, each with the right way from which it departs.
        invariants: What holds for any variant, known or not, each with its cases.
        edges: Cases with ties or extreme settings, for the variant that is found.
        random: Whether code that draws at random is judged by the invariants alone.
    """
    two = [case for case in cases if len(set(case["y"])) == 2]
    n = subject.call.features
    parts = {
        "": cases,
        ", for two classes only": two,
        f", for {n} features only": [c for c in cases if len(c["X"][0]) == n],
        f", for two classes and {n} features only": [
            c for c in two if len(c["X"][0]) == n
        ],
    }
    mistakes, seen = [*mistakes], []
    for coverage, part in parts.items():
        ran = [case for case in part if "value" in subject.ask(case)]
        if part in seen or len(ran) <= len(part) / 2:
            continue
        seen.append(part)
        sizes = {(len(case["X"][0]), min(len(set(case["y"])), 3)) for case in ran}
        if any((len(c["X"][0]), min(len(set(c["y"])), 3)) not in sizes for c in part):
            continue
        more = [c for c in edges if (len(c["X"][0]), min(len(set(c["y"])), 3)) in sizes]
        fitting = (task for task in variants if subject.follows(task, ran))
        if first := next(fitting, None):
            return _on_edges(subject, first, fitting, part + more, coverage)
        for wrong, right in mistakes:
            if subject.follows(wrong, ran) and (
                text := subject.refute(right, ran, wrong)
            ):
                # Answers that are mostly left open may fit a mistake by chance.
                certain = subject.takes("depth") or "in full" not in right.summary
                return Outcome(WRONG, right.summary, text, wrong.summary * certain)
    if not seen:
        fault = next(
            subject.ask(c)["fault"] for c in cases if "fault" in subject.ask(c)
        )
        return Outcome(UNKNOWN, "", f"On most inputs it {printable(fault)}.", idle=True)

    held = []
    for task, own in invariants:
        own = [
            case
            for case in own
            if all("value" in subject.ask(c) for c in task.calls(Case(case, None)))
        ]
        if text := subject.refute(task, own):
            return Outcome(
                WRONG, "", f"{text}\nIn every usual variant, {task.summary}."
            )
        held += [task.summary] * bool(own)
    varies = (
        subject.ask(c).get("value") != subject.ask(c, 1).get("value") for c in cases
    )
    if (
        random
        and len(held) == len(invariants) > 0
        and subject.runner.code.says(CHANCE)
        and any(varies)
    ):
        return Outcome(
            RIGHT, f"a method that draws at random, in which {'; '.join(held)}"
        )
    return Outcome(
        UNKNOWN,
        message=f"It runs, but follows none of {len(variants)} usual variants, and no "
        "known mistake explains it.",
    )


def _on_edges(
    subject: Subject,
    first: Task,
    rest: Iterable[Task],
    cases: list[Arguments],
    coverage: str,
) -> Outcome:
    """Judge code that follows a variant on the ordinary cases."""

    def failed(task: Task) -> list[Trial]:
        trials = (subject.trial(task, case) for case in cases)
        return [
            trial
            for trial in trials
            if trial and trial.fault and not _excused(trial)
            if trial.objection
            or not np.isnan(trial.case.expected).any()
            or task.freedom
        ]

    failures = failed(first)
    right = (
        next((task for task in rest if not failed(task)), None) if failures else first
    )
    if right:
        return Outcome(RIGHT, right.summary + coverage)
    rooted = all("in sqrt" in trial.replies[0].get("warned", "") for trial in failures)
    mistake = "rounding makes a squared distance negative, and its root NaN" * rooted
    text = subject.refute(first, [trial.case.arguments for trial in failures])
    return Outcome(WRONG, first.summary + coverage, text, mistake)
