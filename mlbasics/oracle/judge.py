"""Judge one task: try every case, and explain the smallest failure."""

from mlbasics.oracle.mistakes import name_mistake
from mlbasics.oracle.settings import Settings, cases
from mlbasics.oracle.shrinking import shrink
from mlbasics.oracle.task import Case, Task
from mlbasics.oracle.trial import Ask, Trial, try_case
from mlbasics.oracle.verdict import NOT_ATTEMPTED, PASSED, Verdict, failure


def judge(task: Task, ask: Ask, settings: Settings, live: bool = True) -> Verdict:
    """Return the verdict. Only a `live` candidate can be asked about new inputs."""

    def attempt(case: Case) -> Trial:
        return try_case(task, case, ask, settings.tolerance)

    trials = []
    for case in cases(task, settings.seed, settings.traps):
        trials.append(attempt(case))
        if trials[-1].fatal:
            return failure(task, trials[-1], "")
    if all(trial.stub for trial in trials):
        return Verdict(task.name, NOT_ATTEMPTED)
    failures = [trial for trial in trials if trial.fault]
    if not failures:
        return Verdict(task.name, PASSED)
    if len(task.calls(failures[0].case)) > 1:  # a random function has no input to cut
        return failure(task, failures[0], "")

    # A departure from the formula comes before any numerical trap.
    failures.sort(key=lambda trial: (bool(trial.case.trap), trial.size))
    least = failures[0]
    if least.case.trap:
        return failure(task, least, "")
    trials = [trial for trial in trials if not trial.case.trap]
    if live:
        alike = [t for t in failures if t.kind == least.kind and not t.case.trap]
        least = shrink(task, alike, attempt)
    mistake = name_mistake(task, [least, *trials], settings.tolerance)
    return failure(task, least, mistake)
