"""The formulas as literal loops over lists: the source of the expected answers.

They use neither NumPy nor the library, so that the two cannot share a mistake.
"""

from typing import TypeAlias

Vector: TypeAlias = list[float]
Matrix: TypeAlias = list[list[float]]
Numbers: TypeAlias = list[int]
"""Whole numbers from 0: classes, or rows of the sample."""
