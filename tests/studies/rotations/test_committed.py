from dataclasses import replace
from pathlib import Path

import pytest

from mlbasics.studies.rotations import Case, read_results
from mlbasics.studies.rotations.experiment import run_case

RESULTS = Path(__file__).parents[3] / "docs" / "rotations" / "results"


@pytest.mark.parametrize("name", ["paper", "chosen"])
def test_the_books_results_are_what_the_library_gives(name):
    saved, case = read_results(RESULTS / name), Case("linear", 2000, 5, 0.05)
    fresh = run_case(replace(saved.design, restarts=2), case)
    # Another processor may round a near tie between two splits the other way.
    for ours, theirs in zip(fresh, saved.outcomes[case], strict=True):
        assert ours.accuracy == pytest.approx(theirs.accuracy[:2], abs=0.02)
