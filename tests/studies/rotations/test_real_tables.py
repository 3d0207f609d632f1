import runpy
from pathlib import Path

import numpy as np
import pytest

from tests.benchmarks.rotations_tables import DEVELOPMENT, REPORT, Source, load, split

REAL = runpy.run_path(str(Path(__file__).parents[3] / "docs/rotations/results/real.py"))


def test_no_row_is_in_two_parts_and_each_has_its_share_of_a_rare_class(tmp_path):
    rows = [f"{k}, {'ab'[k % 2]}, {'rare' if k < 5 else 'usual'}\n" for k in range(100)]
    (tmp_path / "twice.csv").write_text("".join(rows * 2))
    parts = split(*load(tmp_path, Source("twice.csv", "mixed")), seed=0)
    assert sorted(np.concatenate([X[:, 0] for X, _ in parts])) == list(range(100))
    assert [np.bincount(y).tolist() for _, y in parts] == [[3, 57], [1, 19], [1, 19]]


def test_the_published_averages_hold_no_development_table():
    assert [table["name"] for table in REAL["held_out"]] == list(REPORT)
    assert not REPORT.keys() & DEVELOPMENT.keys()


def test_the_validation_loss_chooses_the_trial_and_differences_are_paired():
    def splits(*errors):
        return [{"validation": [2, 1, 3], "error": [9, e, 0]} for e in errors]

    table = {"chosen": splits(2, 4), "xgboost": splits(3, 7), "lightgbm": splits(1, 11)}
    assert REAL["change"](table, "chosen", "peer") == pytest.approx((-40, 20))
    assert REAL["change"](table, "chosen", "peer", tuned=False) == (0, 0)
