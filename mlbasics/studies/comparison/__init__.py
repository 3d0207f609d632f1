"""The thesis's study: kNN, a linear classifier and boosting on one table."""

from mlbasics.studies.comparison.preparing import prepare
from mlbasics.studies.comparison.results import Comparison, Outcome
from mlbasics.studies.comparison.saving import prepare_folder, save_comparison
from mlbasics.studies.comparison.study import compare

__all__ = [
    "Comparison",
    "Outcome",
    "compare",
    "prepare",
    "prepare_folder",
    "save_comparison",
]
