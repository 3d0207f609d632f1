"""Try a function case by case, so that a test can stop at the first failure."""

import warnings

from mlbasics.oracle import Settings
from mlbasics.oracle.cases import cases
from mlbasics.oracle.trial import try_case
from mlbasics.oracle.worker import reply_to


def trials(task, function, seed):
    def ask(case):
        with warnings.catch_warnings(action="ignore"):
            return [reply_to(function, call) for call in task.calls(case)]

    for case in cases(task, seed, False):
        yield try_case(task, case, ask, Settings.tolerance)
