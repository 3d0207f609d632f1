"""Leave-one-out errors as a function of one parameter."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from mlbasics.core.arrays import Ints
from mlbasics.core.risk import minimise_risk


@dataclass(frozen=True, eq=False)
class Curve:
    """How many training objects are misclassified by the others, for each value.

    Attributes:
        parameter: `"k"` or `"h"`.
        values: The values that were tried.
        errors: The errors, as refitting without each object would count them.
        empty: How many objects had no weight in their window.
        strict_errors: The errors if every empty window counts as one.
        size: The number of objects, ℓ.
    """

    parameter: str
    values: NDArray[Any]
    errors: Ints
    empty: Ints
    strict_errors: Ints
    size: int

    @property
    def best(self) -> Any:
        """The value with the fewest errors; among equals, the first."""
        place = minimise_risk(range(len(self.values)), lambda at: self.errors[at])
        return self.values[place].item()
