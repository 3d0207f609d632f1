"""Leave-one-out errors as a function of one parameter."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import NDArray

from mlbasics.core.arrays import Bools, Ints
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

    @classmethod
    def count(
        cls, parameter: str, values: NDArray[Any], wrong: Bools, empty: Bools
    ) -> Self:
        r"""Count the errors in a table of objects by values.

        $$ \mathrm{LOO}(k, X^\ell) = \sum_{i=1}^{\ell}
        \bigl[a(x_i;\, X^\ell \setminus \{x_i\},\, k) \ne y_i\bigr] \to \min_k
        \tag{2.5} $$

        Source: thesis §2.2.
        """
        errors, strict = wrong.sum(axis=0), (wrong | empty).sum(axis=0)
        return cls(parameter, values, errors, empty.sum(axis=0), strict, len(wrong))

    @property
    def best(self) -> Any:
        """The value with the fewest errors; among equals, the first."""
        place = minimise_risk(range(len(self.values)), lambda at: self.errors[at])
        return self.values[place].item()
