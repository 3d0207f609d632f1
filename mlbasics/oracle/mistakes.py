"""Name a mistake by its answers, when they leave no doubt."""

from collections import Counter

from mlbasics.oracle.answers import Answer, read_answer, show
from mlbasics.oracle.task import Task
from mlbasics.oracle.trial import WRONG, Trial
from mlbasics.oracle.variants import Variant

EXCEPTIONS = 0.03
"""The share of the answers that may differ with no tie to explain it, as at k = ℓ."""


def name_mistake(task: Task, trials: list[Trial], tolerance: float) -> str:
    """Return the known mistake that gives the candidate's answers, if just one does.

    It must explain the first trial, which is the one that the learner is shown.
    """
    if trials[0].fault != WRONG:
        return ""
    answered = [trial for trial in trials if trial.answers]

    def answer(trial: Trial, *variants: Variant) -> Answer | None:
        try:
            value = task.reference(*variants)(*trial.case.arguments.values())
            return read_answer(value, trial.case.expected)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return None

    def same(trial: Trial, given: Answer) -> bool:
        # A slight error resembles the right answer too, so the verdicts must agree.
        return task.resembles(trial.answers[0], given, 10 * tolerance) and not (
            trial.fault and not task.objection(trial.case, [given], tolerance)
        )

    def explains(mistake: Variant, trial: Trial) -> bool | None:
        """Return None where the mistake has no one answer, as at a tie."""
        answers = []
        for tie in ({}, *task.ties):
            if (given := answer(trial, mistake, tie)) is None:
                return None
            if same(trial, given):
                return True
            answers.append(show(given))
        return None if len(set(answers)) > 1 else False

    def certain(mistake: Variant) -> bool:
        if not explains(mistake, trials[0]):
            return False
        seen: Counter[tuple[bool, bool | None]] = Counter()
        for trial in answered:
            seen[bool(trial.fault), explains(mistake, trial)] += 1
            if seen[True, False] + seen[False, False] > EXCEPTIONS * len(answered):
                return False
        # Ties may hide up to half of the wrong answers, and a quarter of the right.
        return (
            seen[True, True] > seen[True, None]
            and seen[False, True] + 3 >= 3 * seen[False, None]
        )

    names = [name for name, mistake in task.mistakes.items() if certain(mistake)]
    return names[0] if len(names) == 1 else ""
