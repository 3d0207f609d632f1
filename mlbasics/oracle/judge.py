"""Judge one task: try every case, see what is right, and explain the least failure."""

from dataclasses import replace

from mlbasics.oracle.cases import cases
from mlbasics.oracle.conventions import best_reading, excuse
from mlbasics.oracle.coverage import (
    Part,
    assess,
    part_of,
    without_ignored,
    without_refusals,
)
from mlbasics.oracle.mistakes import name_mistake
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.shrinking import STARTS, shrink
from mlbasics.oracle.task import BOOK, Case, Task
from mlbasics.oracle.trial import WRONG, Ask, Replies, Trial, read_trial, try_case
from mlbasics.oracle.verdict import (
    FAILED,
    NOT_ATTEMPTED,
    PASSED,
    Verdict,
    failure,
    success,
)

ROUNDING = (
    "only numbers off the grid fail, so look for rounding: x² − 2xu + u² can fall "
    "below 0 and have the root NaN, and == can miss"
)


def judge(task: Task, ask: Ask, settings: Settings, live: bool = True) -> Verdict:
    """Return the verdict. Only a `live` candidate can be asked about new inputs."""
    whole, tolerance = task, settings.tolerance
    replies = _collect(task, cases(task, settings.seed, settings.traps), ask)
    if all(own[0].get("stub") for own in replies.values()):
        return Verdict(task.name, NOT_ATTEMPTED, max_points=task.points)

    task, replies = without_refusals(task, replies)
    trials = [read_trial(task, c, own, tolerance) for c, own in replies.items()]
    other, reread = best_reading(task, trials, tolerance)
    if not task.strict:
        task, trials = other, reread
    if live and _failures(trials) and not any(trial.fatal for trial in trials):
        task = without_ignored(task, trials, ask)
        trials = [
            t for t in trials if replace(task, limits={}).covers(t.case.arguments)
        ]
    if live and task is not whole and not _failures(trials):
        # A part, or a convention, gets as many cases as the whole task would.
        more = _collect(task, cases(task, f"{settings.seed} again", False), ask)
        trials += [read_trial(task, c, own, tolerance) for c, own in more.items()]

    credit, coverage = assess(whole, task, trials, tolerance)
    convention = ", ".join(name for name in task.follows if name not in whole.follows)
    verdict = Verdict(
        task.name, PASSED, "", "", convention, coverage, credit, task.points
    )
    if not _failures(trials):
        return success(task, verdict)
    verdict = replace(verdict, status=FAILED)
    if task.strict and other.follows != task.follows and not _failures(reread):
        asked, found = (", ".join(t.follows) or BOOK for t in (task, other))
        hint = f'it is right by the convention "{found}"; this task asks for "{asked}"'
        least = _failures(trials)[0]
        return failure(task, least, replace(verdict, convention=found), hint)
    return _explain(task, trials, verdict, ask if live else None, tolerance)


def _collect(task: Task, drawn: list[Case], ask: Ask) -> Replies:
    """Ask about each case. A part that hangs is left; after two, the task is."""
    replies: Replies = {}
    lost: set[Part] = set()
    for case in drawn:
        part = part_of(task, case)
        if part in lost or len(lost) > 1:
            replies[case] = [{"fault": "was not tried", "fatal": True, "skipped": True}]
        elif own := ask(case):  # an older file of answers lacks some cases
            replies[case] = own
            lost |= {part} if own[-1].get("fatal") else set()
    return replies


def _failures(trials: list[Trial]) -> list[Trial]:
    """Return the failures: a hang first, then the smallest, and the traps last."""
    failed = [t for t in trials if t.fault and "skipped" not in t.replies[0]]
    return sorted(failed, key=lambda t: (not t.fatal, bool(t.case.trap), t.size))


def _explain(
    task: Task, trials: list[Trial], verdict: Verdict, ask: Ask | None, tolerance: float
) -> Verdict:
    """Find the least failure that no convention excuses, and name its mistake."""
    failures = _failures(trials)
    least = failures[0]
    if least.fatal or least.case.trap or len(task.calls(least.case)) > 1:
        return failure(task, least, verdict)  # a random function has no input to cut

    def excused(trial: Trial) -> bool:
        return not task.strict and excuse(task, trial, tolerance) is not None

    failures = [trial for trial in failures if not trial.case.trap]
    starts: list[Trial] = []
    for trial in failures[: 3 * STARTS]:
        if not excused(trial) and (not starts or trial.kind == least.kind):
            starts.append(trial)
            least = starts[0]
        if len(starts) == STARTS:
            break

    def attempt(case: Case) -> Trial:
        assert ask
        trial = try_case(task, case, ask, tolerance)
        return replace(trial, fault="") if starts and excused(trial) else trial

    if ask:
        least = shrink(task, starts or [least], attempt)
    witnesses = [least, *(trial for trial in trials if not trial.case.trap)]
    mistake = name_mistake(task, witnesses, tolerance)
    off_grid = task.chapter == "metric" and all(t.case.ordinary for t in failures)
    rounding = (
        off_grid and not mistake and (least.fault == WRONG or "NaN" in least.fault)
    )
    return failure(task, least, replace(verdict, mistake=mistake), ROUNDING * rounding)
