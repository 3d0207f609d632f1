"""Turn columns into a matrix of numbers, learning how from the training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from mlbasics.core.arrays import Floats, Ints, Seed
from mlbasics.core.scaling import Scaler
from mlbasics.core.validation import assign_folds
from mlbasics.data.cells import is_hex
from mlbasics.data.columns import CODES, NUMBERS, Column
from mlbasics.data.limits import check_limit
from mlbasics.data.problem import Sample

FEW = 16
"""A column takes at most this many features, or one a class if there are more."""

PRIOR_ROWS = 20
"""The m of the class shares: how many rows a category needs to be half believed."""


def hex_number(code: str) -> float:
    r"""Read the hex digits $d_{m-1} \dots d_1 d_0$ as one number.

    $$ x = \sum_{t=0}^{m-1} d_t \, 16^t \tag{6.1a} $$

    Source: thesis, appendices 1-3.
    """
    return float(int(code, 16))


def fill_missing(x: Floats, training: Floats) -> Floats:
    r"""Put the mean of the known training cells $K$ into each missing cell.

    $$ x_i := \frac{1}{|K|} \sum_{k \in K} x_k \quad \text{if } x_i \text{ is missing}
    \tag{6.1b} $$

    Source: thesis §3.2 and §4.3.
    """
    known = training[~np.isnan(training)]
    mean = np.sum(known / len(known))
    return np.where(np.isnan(x), mean, x)


def category_indicators(x: Ints, categories: Ints) -> Floats:
    r"""Give each training category $v$ a feature of its own.

    $$ z_v(x) = [x = v] \tag{6.1c} $$

    Source: not in the thesis.
    """
    indicators: Floats = (x[:, None] == categories).astype(np.float64)
    return indicators


def class_shares(x: Ints, known_x: Ints, known_y: Ints, prior: Floats) -> Floats:
    r"""Describe a category $v$ by the classes of the known rows that have it.

    $$ z_y(v) = \frac{\ell_{v,y} + m\, p_y}{\ell_v + m} \tag{6.1d} $$

    Source: not in the thesis.
    """
    counts = np.zeros((max(x.max(), known_x.max()) + 1, len(prior)))
    np.add.at(counts, (known_x, known_y), 1)
    sizes = counts.sum(axis=1, keepdims=True)
    shares: Floats = (counts + PRIOR_ROWS * prior) / (sizes + PRIOR_ROWS)
    return shares[x]


class Features(NamedTuple):
    """The matrices that the classifiers see.

    Attributes:
        train: The features of the training rows.
        test: The features of the other rows.
        owner: For each feature, the place of the column it came from.
    """

    train: Floats
    test: Floats
    owner: Ints


def encode(train: Sample, test: Sample, random_state: Seed = 0) -> Features:
    """Fill in and scale the numbers, and encode categories and hex codes as such."""
    encoder = _Encoder(train.y, assign_folds(train.y, min(5, len(train)), random_state))
    width = sum(map(encoder.width, train.columns))
    cells = width * (len(train) + len(test))
    check_limit("The table", "cells once its categories are encoded", cells)
    return _features(train, test, encoder.encode)


def encode_as_thesis(train: Sample, test: Sample) -> Features:
    """Read hex codes as integers, number the categories, fill in, and scale nothing."""
    return _features(train, test, _as_one_number)


@dataclass(frozen=True, eq=False)
class _Encoder:
    y: Ints
    fold: Ints

    def width(self, column: Column) -> int:
        if column.kind == NUMBERS:
            return 1
        count, classes = len(np.unique(column.values)), int(self.y.max()) + 1
        return count if count <= max(FEW, classes) else classes

    def encode(self, train: Column, test: Column) -> tuple[Floats, Floats]:
        known, x = train.values, test.values
        if train.kind == NUMBERS:
            known, x = (
                fill_missing(known, known)[:, None],
                fill_missing(x, known)[:, None],
            )
            scaler = Scaler.fit(known)
            return scaler.transform(known), scaler.transform(x)
        categories = np.unique(known)
        if len(categories) == self.width(train):
            indicators = partial(category_indicators, categories=categories)
            return indicators(known), indicators(x)
        prior = np.bincount(self.y) / len(self.y)
        # A row's own label must not reach its features: each fold is described by the
        # others, as the test rows are by all.
        shares = np.empty((len(known), len(prior)))
        for j in np.unique(self.fold):
            own = self.fold == j
            shares[own] = class_shares(known[own], known[~own], self.y[~own], prior)
        return shares, class_shares(x, known, self.y, prior)


def _as_one_number(train: Column, test: Column) -> tuple[Floats, Floats]:
    known, x = train.values, test.values
    if train.kind != NUMBERS:
        # The test column's levels begin with the training column's.
        numbers = np.full(len(test.levels), np.nan)
        if train.kind == CODES:
            numbers[:] = [hex_number(v) if is_hex(v) else np.nan for v in test.levels]
        else:
            seen = np.unique(known[~train.missing])
            numbers[seen] = np.arange(len(seen))
        known, x = numbers[known], numbers[x]
    return fill_missing(known, known)[:, None], fill_missing(x, known)[:, None]


def _features(
    train: Sample,
    test: Sample,
    encode_column: Callable[[Column, Column], tuple[Floats, Floats]],
) -> Features:
    learned, applied = zip(
        *map(encode_column, train.columns, test.columns), strict=True
    )
    owner = np.repeat(np.arange(len(learned)), [part.shape[1] for part in learned])
    return Features(np.hstack(learned), np.hstack(applied), owner)
