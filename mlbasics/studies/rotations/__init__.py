"""The paper's experiment: boosting with rotations against boosting without."""

from mlbasics.studies.processes import worker_pool
from mlbasics.studies.rotations.design import QUICK, Case, Design
from mlbasics.studies.rotations.experiment import run_experiment
from mlbasics.studies.rotations.protocol import Runs, measure
from mlbasics.studies.rotations.record import read_results
from mlbasics.studies.rotations.results import Outcome, Results
from mlbasics.studies.rotations.score import kitov_score

__all__ = [
    "QUICK",
    "Case",
    "Design",
    "Outcome",
    "Results",
    "Runs",
    "kitov_score",
    "measure",
    "read_results",
    "run_experiment",
    "worker_pool",
]
