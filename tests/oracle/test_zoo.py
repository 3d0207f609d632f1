"""Every wrong implementation fails, and every right one passes.

`ORACLE_SEEDS=20 pytest tests/oracle/test_zoo.py` tries more seeds than the one.
"""

import functools
import os
from dataclasses import replace

import numpy as np
import pytest

from mlbasics.oracle import TASKS, check_function
from mlbasics.oracle.settings import FLOAT32_TOLERANCE
from tests.oracle.trials import trials
from tests.oracle.zoo import (  # noqa: F401
    conventional,
    right_metric,
    right_training,
    student,
    subtle,
    unusual,
    wrong_metric,
    wrong_training,
)
from tests.oracle.zoo.registry import CONVENTIONAL, RIGHT, WRONG

STUDENT = [name for name in TASKS if hasattr(student, name)]


@pytest.fixture(scope="module", params=range(int(os.environ.get("ORACLE_SEEDS", 1))))
def seed(request):
    return request.param


@functools.cache
def unnamed(task):
    """Spare the time that naming takes."""
    return replace(TASKS[task], mistakes={})


@pytest.mark.parametrize(("task", "function", "mistake"), WRONG)
def test_wrong_fails_and_is_named(task, function, mistake, seed, monkeypatch):
    monkeypatch.setattr("mlbasics.oracle.shrinking.SECONDS", 0)
    judged = TASKS[task] if mistake else unnamed(task)
    unexcused = not (mistake or judged.parts or judged.conventions)
    if unexcused and any(trial.objection for trial in trials(judged, function, seed)):
        return  # in such a task, the first wrong answer settles the verdict
    verdict = check_function(function, judged, seed=seed)
    assert (verdict.status, verdict.credit < 1) == ("failed", True)
    assert "NameError" not in verdict.message  # that would be a slip in the zoo
    # On another seed, ties may leave a doubt.
    assert mistake in verdict.mistake or (seed and not verdict.mistake), verdict.message


@pytest.mark.parametrize(("task", "function", "convention"), CONVENTIONAL)
def test_a_convention_passes_under_its_name(task, function, convention, seed):
    verdict = check_function(function, task, seed=seed)
    assert verdict, verdict.message
    assert (verdict.convention, verdict.coverage) == (convention, "")


@pytest.mark.parametrize(("task", "function"), RIGHT)
def test_right_passes(task, function, seed):
    verdict = check_function(function, task, seed=seed)
    assert (verdict.passed, verdict.credit, verdict.message) == (True, 1, "")


@pytest.mark.parametrize("task", STUDENT)
def test_a_first_solution_passes(task, seed):
    verdict = check_function(getattr(student, task), seed=seed)
    assert verdict.passed, verdict.message


@pytest.mark.parametrize("task", STUDENT)
def test_single_precision_passes_with_its_tolerance(task, seed):
    def single(*arguments):
        floats = [np.asarray(a).dtype.kind == "f" for a in arguments]
        narrowed = [
            np.float32(a) if f else a for a, f in zip(arguments, floats, strict=True)
        ]
        result = getattr(student, task)(*narrowed)
        return result if isinstance(result, tuple) else np.float32(result)

    verdict = check_function(single, task, seed=seed, tolerance=FLOAT32_TOLERANCE)
    assert verdict.passed, verdict.message
