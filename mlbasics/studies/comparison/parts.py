"""Part the rows so that no row is judged by its own copy, group or future."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints, Seed
from mlbasics.core.validation import assign_folds, hold_out

FOLDS, ENOUGH_ROWS = 5, 600


@dataclass(frozen=True, eq=False)
class Split:
    """Which rows stay together whenever some are set aside.

    Attributes:
        kind: `"random"`, `"copies"`, `"group"` or `"time"`.
        groups: Each row's group, as a number; by time, later groups have greater ones.
        reason: What in the table calls for it.
    """

    kind: str
    groups: Ints
    reason: str = ""

    def take(self, rows: Bools | Ints) -> Self:
        """Return the split of only these rows."""
        return replace(self, groups=self.groups[rows])

    def held_out(self, y: Ints, share: float, random_state: Seed) -> Bools:
        """Mark about `share` of the rows: the latest, or whole groups of each class."""
        if self.kind == "time":
            return self._elapsed() >= 1 - share
        group, label = self._labelled_groups(y)
        held: Bools = hold_out(label, share, random_state)[group]
        return held

    def folds(self, y: Ints, count: int, random_state: Seed) -> Ints:
        """Number at most `count` folds: stretches of time, or whole groups."""
        if self.kind == "time":
            return (count * self._elapsed()).astype(np.intp)
        group, label = self._labelled_groups(y)
        if len(label) == 1:
            return group
        return assign_folds(label, min(count, len(label)), random_state)[group]

    def together(self) -> Ints | None:
        """Number the sets of rows that leave-one-out must leave out at once."""
        sets = 10 * self._elapsed() // 1 if self.kind == "time" else self.groups
        numbers = np.unique(sets, return_inverse=True)[1]
        return numbers if 0 < numbers.max() < len(numbers) - 1 else None

    def _elapsed(self) -> Floats:
        """Return the share of all rows that come before the middle of a row's group."""
        ordered = np.sort(self.groups)
        start, end = (ordered.searchsorted(self.groups, s) for s in ("left", "right"))
        shares: Floats = (start + end) / (2 * len(ordered))
        return shares

    def _labelled_groups(self, y: Ints) -> tuple[Ints, Ints]:
        """Number the groups from 0, and give each the rarest class among its rows."""
        group = np.unique(self.groups, return_inverse=True)[1]
        rare_first = np.argsort(np.bincount(y)[y], kind="stable")
        return group, y[rare_first][np.unique(group[rare_first], return_index=True)[1]]


@dataclass(frozen=True, eq=False)
class Judge:
    """How settings are tried on the training rows: on which parts, by what measure.

    Attributes:
        y: The classes of the rows.
        split: Which of them stay together.
        weights: What an error costs in each class; `None` for 1 in all.
    """

    y: Ints
    split: Split
    weights: Floats | None = None
    random_state: Seed = 0

    @classmethod
    def plain(cls, y: Ints, random_state: Seed = 0) -> Self:
        """Count the errors among independent rows."""
        return cls(y, Split("random", np.arange(len(y))), None, random_state)

    def some_rows(self, most: int) -> tuple[Ints, Self]:
        """Return all rows, or a stratified draw of about `most`, with their judge."""
        spare = max(1 - most / len(self.y), 1e-9)
        rows = np.flatnonzero(~hold_out(self.y, spare, self.random_state))
        return rows, replace(self, y=self.y[rows], split=self.split.take(rows))

    def class_costs(self) -> Floats | None:
        """Scale the weights so that a weighted count of errors is as noisy as a count.

        The rows then add up to (Σw)² / Σw², their effective number.
        """
        if self.weights is None:
            return None
        w, present = self.weights[self.y], np.unique(self.y)
        costs: Floats = self.weights * w.sum() / np.sum(w**2)
        return costs[present]

    def costs(self) -> Floats:
        """Return what an error costs in each row."""
        costs, y = self.class_costs(), np.unique(self.y, return_inverse=True)[1]
        return np.ones(len(y)) if costs is None else costs[y]

    def parts(self) -> list[tuple[Bools, Bools]]:
        """Return the rows to learn from and to validate on, for enough folds.

        By time, the last fold validates first, and each learns only from its past. A
        row of a class that is not learned from cannot validate.
        """
        y, timed, parts = self.y, self.split.kind == "time", []
        fold = self.split.folds(y, FOLDS, self.random_state)
        fold[np.bincount(y)[y] == 1] = -1  # the only row of a class is learned from
        for j in range(FOLDS - 1, 1, -1) if timed else range(FOLDS):
            learn = fold < j if timed else fold != j
            check = (fold == j) & np.isin(y, y[learn])
            if check.any() and np.ptp(y[learn]) > 0:
                parts.append((learn, check))
        # Rows of one group, or of one time, say less than as many independent rows.
        rows = min(self.costs().sum(), len(np.unique(self.split.groups)))
        return parts[: math.ceil(ENOUGH_ROWS * FOLDS / rows)]
