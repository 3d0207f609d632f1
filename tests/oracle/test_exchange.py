"""Files of answers, also those made for version 3 of the cases.

The two `answers_v3` files hold the answers that a release gave to its own export.
"""

import hashlib
import json
from pathlib import Path

import pytest

from mlbasics.oracle import TASKS, Settings, check
from mlbasics.oracle.cases import cases
from mlbasics.oracle.exchange import export_cases

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("seed", "traps", "released"),
    [(0, False, "c833296e1b41"), (7, True, "ead4567ede4b")],
)
def test_the_cases_on_the_grid_are_those_of_version_3(seed, traps, released):
    calls = [
        [
            c
            for case in cases(task, seed, traps)
            if not case.ordinary
            for c in task.calls(case)
        ]
        for task in TASKS.values()
    ]
    assert hashlib.sha256(json.dumps(calls).encode()).hexdigest()[:12] == released


@pytest.mark.parametrize("seed", [0, 7])
def test_answers_to_version_3_are_still_judged(seed, tmp_path):
    path = HERE / f"answers_v3_seed{seed}.json"
    file, report = json.loads(path.read_text()), check(path)
    assert {v.task for v in report.having("passed")} == file["answers"].keys()
    assert report.passed

    file["answers"]["knn_loo"][-1][0] += 99  # with seed 7, that is a trap
    (tmp_path / "wrong.json").write_text(json.dumps(file))
    [verdict] = check(tmp_path / "wrong.json").having("failed")
    assert (verdict.task, "Numerical trap" in verdict.message) == ("knn_loo", seed == 7)


@pytest.mark.parametrize(
    ("rest", "status"), [("not implemented", "passed"), (None, "failed")]
)
def test_a_file_may_leave_out_a_part_but_not_with_null(rest, status, tmp_path):
    task = TASKS["minkowski_table"]
    file = json.loads(export_cases([task], Settings()))
    calls = file.pop("tasks")[task.name]["cases"]
    answers = [task.loop(**call) if call["p"] == 2 else rest for call in calls]
    (tmp_path / "a.json").write_text(
        json.dumps(file | {"answers": {task.name: answers}})
    )
    [verdict] = check(tmp_path / "a.json", [task.name]).verdicts
    assert (verdict.status, verdict.coverage) == (status, "p = 2.0 (1 of 5)")
