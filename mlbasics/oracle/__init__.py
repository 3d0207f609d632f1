"""The oracle: it checks anyone's implementation of the book's formulas.

`loops/` holds the formulas as literal loops, and `tasks/` the cases, the rules of
acceptance and the known mistakes. `judge.py` tries one task; `checker.py` tries all,
and turns to `recognition/` for code that was not written to them.
"""

from mlbasics.oracle.checking import SelfCheck, check, check_function
from mlbasics.oracle.recognition import Finding
from mlbasics.oracle.report import Report
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.tasks import TASKS, loop_form, tasks_for
from mlbasics.oracle.verdict import Verdict

__all__ = [
    "TASKS",
    "Finding",
    "Report",
    "SelfCheck",
    "Settings",
    "Verdict",
    "check",
    "check_function",
    "loop_form",
    "tasks_for",
]
