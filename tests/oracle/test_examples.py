"""The oracle on mlbasics itself, on scikit-learn and on a program in JavaScript."""

import os
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from mlbasics.oracle import TASKS, Settings, check, check_function
from mlbasics.oracle.exchange import export_cases
from mlbasics.oracle.tasks import select

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SEEDS = range(int(os.environ.get("ORACLE_SEEDS", 1)))
LIBRARY = runpy.run_path(EXAMPLES / "mlbasics_adapter.py")
PEER = runpy.run_path(EXAMPLES / "sklearn_adapter.py")


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", SEEDS)
def test_mlbasics_passes_both_levels(task, seed):
    verdict = check_function(LIBRARY[task], task, seed=seed, traps=True)
    assert verdict.passed, verdict.message


@pytest.mark.parametrize("task", [name for name in TASKS if name in PEER])
@pytest.mark.parametrize("seed", SEEDS)
def test_scikit_learn_passes(task, seed):
    verdict = check_function(PEER[task], seed=seed)
    assert verdict.passed, verdict.message


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_javascript_is_judged(tmp_path):
    cases, answers = tmp_path / "cases.json", tmp_path / "answers.json"
    cases.write_text(
        export_cases(select("knn_predict,knn_loo,margin_loss"), Settings(7))
    )

    def judge(source):
        (tmp_path / "program.js").write_text(source)
        command = ["node", tmp_path / "program.js", cases]
        answers.write_bytes(subprocess.check_output(command))
        return check(answers)

    source = (EXAMPLES / "answers.js").read_text()
    report = judge(source)
    assert (report.passed, len(report.having("passed")), report.settings.seed) == (
        True,
        3,
        7,
    )
    [verdict] = judge(source.replace("j !== i", "true")).having("failed")
    assert (verdict.task, verdict.mistake) == ("knn_loo", "the object votes for itself")
