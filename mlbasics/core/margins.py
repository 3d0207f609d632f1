"""How far an object's own class leads its best rival."""

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints
from mlbasics.core.checks import check_answers, check_features, class_numbers


def rivals(scores: Floats, y: Ints) -> Ints:
    """Return for each object the best-scored class other than its own."""
    others = np.where(np.arange(scores.shape[1]) == y[:, None], -np.inf, scores)
    best: Ints = others.argmax(axis=1)
    return best


def class_margins(scores: Floats, y: Ints) -> Floats:
    r"""Subtract the best rival's score from the score of the object's own class.

    $$ M(x_i) = \Gamma_{y_i}(x_i) - \max_{y \ne y_i} \Gamma_y(x_i) \tag{2.12} $$

    Source: thesis §2.5.
    """
    i = np.arange(len(y))
    return scores[i, y] - scores[i, rivals(scores, y)]


def margins(
    scores: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None
) -> Floats:
    """Return each object's margin, which is negative where a rival class wins.

    Args:
        scores: Class scores of shape (ℓ, classes), from any classifier.
        y: Each object's true class.
        classes: The class of each column, such as a model's `classes_`. It may be left
            out when `y` holds every class, or holds column numbers from 0.
    """
    scores = check_features(scores, "scores")
    count, width = scores.shape
    y = check_answers(y, count)
    if width < 2:
        raise ValueError("scores must have a column for each of two or more classes.")
    if classes is None:
        present = np.unique(y)
        classes = present if len(present) == width else np.arange(width)
    elif np.shape(classes) != (width,):
        raise ValueError(f"classes must name each of the {width} columns of scores.")
    return class_margins(scores, class_numbers(y, classes, count))
