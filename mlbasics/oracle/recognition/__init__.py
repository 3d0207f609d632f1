"""Judge code as it is: find out what it is, how to call it, and whether it is right.

`survey.py` picks the classes and functions, and their families. `calls.py` writes down
ways to call one, `binding.py` finds those that work, and `judging.py` compares the
answers with the variants in `metric.py`, `linear.py` and `trees.py`.
"""

from mlbasics.oracle.recognition.finding import Finding, overall
from mlbasics.oracle.recognition.survey import answer, parse_hint, recognise

__all__ = ["Finding", "answer", "overall", "parse_hint", "recognise"]
