"""Parts of the training rows on which settings are tried."""

import numpy as np

from mlbasics.core.arrays import Bools, Ints, Seed
from mlbasics.core.validation import assign_folds, hold_out

FOLDS, ENOUGH_ROWS = 5, 600


def validation_parts(y: Ints, random_state: Seed) -> list[Bools]:
    """Mark as many folds as give enough rows to validate on; often one will do."""
    fold = assign_folds(y, min(FOLDS, len(y)), random_state)
    # The only row of a class is always learned from.
    fold[np.bincount(y)[y] == 1] = -1
    wanted = -(-ENOUGH_ROWS * FOLDS // len(y))
    return [fold == j for j in np.unique(fold[fold >= 0])[:wanted]]


def some_rows(y: Ints, most: int, random_state: Seed) -> Ints:
    """Return all rows, or a stratified draw of about `most` of them."""
    if len(y) <= most:
        return np.arange(len(y))
    return np.flatnonzero(~hold_out(y, 1 - most / len(y), random_state))
