"""Name a mistake by its answers, when they leave no doubt."""

import numpy as np

from mlbasics.oracle.answers import Answer, read_answer, show
from mlbasics.oracle.task import Task
from mlbasics.oracle.trial import WRONG, Trial
from mlbasics.oracle.variants import Variant

AGREEMENT = 0.85
"""The share of the answers, wrong and right, that one rule for ties must match."""
EXCEPTIONS = 0.03
"""The share that may differ with no tie to explain it, as at k = ℓ."""


def name_mistake(task: Task, trials: list[Trial], tolerance: float) -> str:
    """Return the known mistake that gives the candidate's answers, if just one does.

    It must explain the first trial, which is the one that the learner is shown.
    """
    if trials[0].fault != WRONG:
        return ""
    answered = [trial for trial in trials if trial.answers]
    failed = np.array([bool(trial.fault) for trial in answered])

    def answer(trial: Trial, *variants: Variant) -> Answer | None:
        try:
            value = task.reference(*variants)(*trial.case.arguments.values())
            return read_answer(value, trial.case.expected)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return None

    def same(trial: Trial, given: Answer | None) -> bool:
        # A slight error resembles the right answer too, so the verdicts must agree.
        return (
            given is not None
            and task.resembles(trial.answers[0], given, 10 * tolerance)
            and not (trial.fault and not task.objection(trial.case, [given], tolerance))
        )

    def certain(mistake: Variant) -> bool:
        ties = [{}, *task.ties]
        if not any(same(trials[0], answer(trials[0], mistake, tie)) for tie in ties):
            return False
        rows, exceptions = [], 0
        for trial in answered:
            answers = [answer(trial, mistake, tie) for tie in ties]
            rows.append([given is None or same(trial, given) for given in answers])
            exceptions += not any(rows[-1]) and len(set(map(show, answers))) == 1
            if exceptions > EXCEPTIONS * len(answered):
                return False
        agreed = [np.mean(np.array(rows)[failed == f], axis=0) for f in set(failed)]
        return bool(np.min(agreed, axis=0).max() >= AGREEMENT)

    names = [name for name, mistake in task.mistakes.items() if certain(mistake)]
    return names[0] if len(names) == 1 else ""
