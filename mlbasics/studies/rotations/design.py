"""What is to be run: the data sets, and the boosting to try on each."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from mlbasics.boosting.booster import ROTATIONS
from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.boosting.rotations import Rule
from mlbasics.core.parameters import check_choice, check_count, check_number, resolve
from mlbasics.data.shapes import SHAPES

REVISION = 2
"""Raise this whenever a design comes to give other numbers, so that no run mixes them.

Under revision 1, `"chosen"` was another rule: one axis fitted to all the features.
"""


class Case(NamedTuple):
    """One data set: its shape, and the paper's N, D and p."""

    shape: str
    size: int
    dimension: int
    noise: float


@dataclass(frozen=True)
class Design:
    """The settings of the experiment. The defaults are the paper's.

    Attributes:
        shapes: The names of the shapes.
        sizes: The numbers of objects N.
        dimensions: The numbers of features D.
        noises: The probabilities p that a label is flipped.
        thinned: Give each shape, N and D one level of noise, taking the levels in
            turn. That leaves a fifth of the paper's sets in every cell of its tables.
        rotation: `"random"`, `"chosen"`, or a rule `rule(Z, g, rng)` of your own.
        restarts: How many times boosting with rotations is trained on each set.
        rounds: The greatest number of trees M.
        depth: The depth of the trees, which the paper does not state.
        seed: Decides the points, the splits and the rotations.
    """

    shapes: Sequence[str] = tuple(SHAPES)
    sizes: Sequence[int] = (200, 500, 1000, 2000, 3000)
    dimensions: Sequence[int] = (2, 3, 5, 7, 15)
    noises: Sequence[float] = (0.0, 0.05, 0.1, 0.2, 0.3)
    thinned: bool = False
    rotation: str | Rule = "random"
    restarts: int = 30
    rounds: int = 500
    depth: int = 3
    seed: int = 0

    def __post_init__(self) -> None:
        checks: dict[str, Callable[[str, Any], object]] = {
            "shapes": partial(_levels, _shape_name),
            "sizes": partial(_levels, partial(check_count, least=40)),
            "dimensions": partial(_levels, check_count),
            "noises": partial(_levels, partial(check_number, zero=True, most=1)),
            "restarts": partial(check_count, least=2),  # one has no deviation
            "rounds": check_count,
            "depth": check_count,
            "seed": partial(check_count, least=0),
        }
        for name, check in checks.items():
            object.__setattr__(self, name, check(name, getattr(self, name)))
        check_choice("thinned", self.thinned, [True, False])
        resolve("rotation", self.rotation, ROTATIONS)

    def cases(self) -> list[Case]:
        """List the data sets, with quick and slow ones evenly mixed."""
        axes = self.noises, self.shapes, self.sizes, self.dimensions
        return [
            Case(self.shapes[s], self.sizes[n], self.dimensions[d], self.noises[p])
            for p, s, n, d in product(*(range(len(axis)) for axis in axes))
            if not self.thinned or p == (s + n + d) % len(self.noises)
        ]

    def seed_of(self, case: Case) -> int:
        """Return a seed that depends on neither the other sets nor the boosting."""
        digest = hashlib.sha256(repr((self.seed, *case)).encode()).digest()
        return int.from_bytes(digest[:8])

    def booster(self, rotated: bool) -> GradientBoostingClassifier:
        """Return the model to train, with rotations or without."""
        return GradientBoostingClassifier(
            n_estimators=self.rounds,
            learning_rate=0.1,
            max_depth=self.depth,
            rotation=self.rotation if rotated else None,
        )


def _shape_name(name: str, value: Any) -> str:
    check_choice(name, value, SHAPES)
    return str(value)


def _levels(check: Callable[[str, Any], Any], name: str, given: Any) -> tuple[Any, ...]:
    """Check one value or several, and return them once each."""
    several = hasattr(given, "__iter__") and not isinstance(given, str)
    levels = [check(f"Each of {name}", one) for one in (given if several else [given])]
    if not levels:
        raise ValueError(f"{name} must hold at least one value.")
    return tuple(dict.fromkeys(levels))


QUICK = Design(thinned=True, restarts=5, rounds=50)
"""A first look, in seconds."""
