"""Names for the kinds of array that the formulas pass around, and room for them."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]

Labels: TypeAlias = NDArray[Any]
"""Classes as the user names them: numbers, text or booleans."""

Targets: TypeAlias = NDArray[Any]
"""Answers as a loss takes them: signs ±1, class numbers from 0, or real numbers."""

Seed: TypeAlias = int | np.random.Generator | None

Progress: TypeAlias = Callable[[Iterable[Any]], Iterable[Any]]
"""Passes the items of a long loop on, and may show how far it is, as `tqdm` does."""

# glibc returns freed memory to the system until it has seen one large block freed.
# Showing it one saves a page fault for every 4 kB of every temporary array.
np.empty(1 << 21)
