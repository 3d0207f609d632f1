"""Turn columns into a matrix of numbers, learning how from the training rows alone."""

from typing import NamedTuple

import numpy as np

from mlbasics.core.arrays import Floats, Ints, Seed
from mlbasics.core.scaling import Scaler
from mlbasics.core.validation import assign_folds
from mlbasics.data.columns import CODES, HEX, NUMBERS, Column
from mlbasics.data.options import check_limit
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
    counts = np.zeros((max(x.max(), known_x.max(initial=0)) + 1, len(prior)))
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


def encode(
    train: Sample, test: Sample, random_state: Seed = 0, fold: Ints | None = None
) -> Features:
    """Fill in and scale the numbers, and encode categories and hex codes as such.

    A row's own label must not reach its features, so each `fold` of the training rows
    (by default five random ones) takes its class shares from the others.
    """
    y, widths = train.y, [_width(column, train.y) for column in train.columns]
    cells = sum(widths) * (len(train) + len(test))
    check_limit("The table", "cells once its categories are encoded", cells)
    X, owner = encode_rows(train, train), np.repeat(np.arange(len(widths)), widths)
    if fold is None:
        fold = assign_folds(y, min(5, len(y)), random_state)
    prior = np.bincount(y) / len(y)
    for j, column in enumerate(train.columns):
        if column.levels and widths[j] < len(np.unique(x := column.values)):
            for own in fold == np.unique(fold)[:, None]:
                shares = class_shares(x[own], x[~own], y[~own], prior)
                X[np.ix_(own, owner == j)] = shares
    return Features(X, encode_rows(train, test), owner)


def encode_as_thesis(train: Sample, test: Sample) -> Features:
    """Read hex codes as integers, number the categories, fill in, and scale nothing."""
    X, U = (encode_rows(train, rows, as_thesis=True) for rows in (train, test))
    return Features(X, U, np.arange(X.shape[1]))


def encode_rows(train: Sample, rows: Sample, as_thesis: bool = False) -> Floats:
    """Return the features of `rows`, by the means, scales and shares of `train`."""
    pairs = zip(train.columns, rows.columns, strict=True)
    return np.column_stack(
        [_one_number(*p) if as_thesis else _features(*p, train.y) for p in pairs]
    )


def _width(column: Column, y: Ints) -> int:
    count, classes = len(np.unique(column.values)), int(y.max()) + 1
    return (
        1
        if column.kind == NUMBERS
        else count
        if count <= max(FEW, classes)
        else classes
    )


def _features(train: Column, test: Column, y: Ints) -> Floats:
    known, x = train.values, test.values
    if train.kind == NUMBERS:
        scaler = Scaler.fit(fill_missing(known, known)[:, None])
        return scaler.transform(fill_missing(x, known)[:, None])
    if len(categories := np.unique(known)) == _width(train, y):
        return category_indicators(x, categories)
    return class_shares(x, known, y, np.bincount(y) / len(y))


def _one_number(train: Column, test: Column) -> Floats:
    known, x = train.values, test.values
    if train.kind != NUMBERS:
        # The test column's levels begin with the training column's.
        numbers = np.full(len(test.levels), np.nan)
        if train.kind == CODES:
            numbers[:] = [
                hex_number(v) if HEX.fullmatch(v) else np.nan for v in test.levels
            ]
        else:
            seen = np.unique(known[~train.missing])
            numbers[seen] = np.arange(len(seen))
        known, x = numbers[known], numbers[x]
    return fill_missing(x, known)
