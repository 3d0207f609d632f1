"""Every wrong implementation fails, and every right one passes.

`ORACLE_SEEDS=20 pytest tests/oracle/test_zoo.py` tries more seeds than the one.
"""

import os

import numpy as np
import pytest

from mlbasics.oracle import TASKS, check_function
from mlbasics.oracle.settings import FLOAT32_TOLERANCE
from tests.oracle.trials import trials
from tests.oracle.zoo import (  # noqa: F401
    right_metric,
    right_training,
    student,
    subtle,
    unusual,
    wrong_metric,
    wrong_training,
)
from tests.oracle.zoo.registry import NAMED, RIGHT, WRONG

STUDENT = [name for name in TASKS if hasattr(student, name)]


@pytest.fixture(scope="module", params=range(int(os.environ.get("ORACLE_SEEDS", 1))))
def seed(request):
    return request.param


@pytest.mark.parametrize(("task", "function"), WRONG)
def test_wrong_fails(task, function, seed):
    faults = (trial.fault for trial in trials(TASKS[task], function, seed))
    fault = next(filter(None, faults), "")
    assert fault
    assert "NameError" not in fault  # that would be a slip in the zoo


@pytest.mark.parametrize(("task", "function", "mistake"), NAMED)
def test_the_mistake_is_named(task, function, mistake, monkeypatch):
    monkeypatch.setattr("mlbasics.oracle.shrinking.SECONDS", 0)
    verdict = check_function(function, task)
    assert mistake in verdict.mistake, verdict.message


@pytest.mark.parametrize(("task", "function"), RIGHT)
def test_right_passes(task, function, seed):
    verdict = check_function(function, task, seed=seed)
    assert verdict.passed, verdict.message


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
