"""A regression tree written as plain recursion, to check the fast one against."""

import numpy as np


def squared_error(r):
    return np.sum((r - r.mean(axis=0)) ** 2)


def loop_leaves(X, r, depth, min_leaf=1, rows=None):
    """Return the row numbers of each leaf of the greedy least-squares tree."""
    rows = np.arange(len(X)) if rows is None else rows
    splits = [
        (rows[column <= value], rows[column > value])
        for column in X[rows].T
        for value in np.unique(column)[:-1]
    ]
    splits = [sides for sides in splits if min(map(len, sides)) >= min_leaf]
    if depth == 0 or not splits:
        return [rows]
    best = min(splits, key=lambda sides: sum(squared_error(r[side]) for side in sides))
    return [
        leaf for side in best for leaf in loop_leaves(X, r, depth - 1, min_leaf, side)
    ]


def loop_tree(X, r, depth, min_leaf=1):
    """Return that tree's answers on its training objects."""
    fitted = np.empty(r.shape)
    for rows in loop_leaves(X, r, depth, min_leaf):
        fitted[rows] = r[rows].mean(axis=0)
    return fitted
