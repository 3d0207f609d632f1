"""Turn the user's data into arrays, or say what is wrong with it.

Some messages hold a phrase that scikit-learn's estimator checks look for.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlbasics.core.arrays import Floats, Ints, Labels
from mlbasics.core.errors import DataConversionWarning


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """Return finite float64 numbers. The result may share memory with `values`."""
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is sparse; pass {name}.toarray() instead.")
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked cells; fill them in first.")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"The rows of {name} differ in length.") from error
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real.")
    try:
        numbers = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"{name} must hold numbers only; encode text and fill in missing cells "
            f"first ({error})."
        ) from error
    # The sum takes one quick pass, and is finite only if every number is.
    flat = numbers.ravel("K")
    if not np.isfinite(np.einsum("i->", flat)) and not np.isfinite(flat).all():
        place = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0].tolist()
        raise ValueError(
            f"{name}{place} is NaN or infinite; fill in or drop such values first."
        )
    return numbers


def check_features(X: ArrayLike, name: str = "X") -> Floats:
    """Return the objects as a finite float64 matrix of shape (ℓ, n)."""
    X = as_numbers(X, name)
    if X.ndim != 2:
        raise ValueError(
            f"{name} must have one row per object and one column per feature, but its "
            f"shape is {X.shape}. Reshape your data: reshape(-1, 1) for one feature, "
            "reshape(1, -1) for one object."
        )
    for size, what in zip(X.shape, ("sample", "feature"), strict=True):
        if size == 0:
            raise ValueError(
                f"{name} has 0 {what}(s) (shape={X.shape}) while a minimum of 1 is "
                "required."
            )
    return X


def check_answers(y: ArrayLike | None, count: int) -> NDArray[Any]:
    """Return one answer for each of `count` objects, none of them missing."""
    if y is None:
        raise ValueError("This requires y to be passed, but the target y is None.")
    answers = np.asarray(y)
    if answers.shape == (count, 1):
        warnings.warn(
            "A column-vector y was passed when a 1d array was expected; it is read as "
            "one answer per row.",
            DataConversionWarning,
            stacklevel=3,
        )
        answers = answers[:, 0]
    if answers.shape != (count,):
        raise ValueError(
            f"y must hold one answer for each of the {count} rows, but its shape is "
            f"{answers.shape}."
        )
    if answers.dtype.kind in "OU" and not _is_text_array(y):
        # NumPy would turn a missing value among words into the word "nan".
        answers = _of_one_kind(np.asarray(y, dtype=object).ravel().tolist())
    if answers.dtype.kind in "fc":
        as_numbers(answers, "y")
    return answers


def check_targets(y: ArrayLike | None, count: int) -> Floats:
    """Return one real number for each of `count` objects."""
    return as_numbers(check_answers(y, count), "y")


def encode_labels(y: ArrayLike | None, count: int) -> tuple[Labels, Ints]:
    """Return the sorted classes, and each object's class as a number from 0."""
    classes, codes = np.unique(check_answers(y, count), return_inverse=True)
    if classes.dtype.kind == "f" and (fractions := classes[classes % 1 != 0]).size:
        raise ValueError(
            f"y looks continuous: it holds {fractions[0]}. Classes are whole numbers "
            "or text; for real-valued answers use a regressor."
        )
    if len(classes) < 2:
        raise ValueError(
            f"y has one class only ({classes[0].item()!r}); a classifier needs two "
            "or more."
        )
    return classes, codes


def class_numbers(y: ArrayLike | None, classes: ArrayLike, count: int) -> Ints:
    """Return the place in `classes` of each of the `count` labels in `y`."""
    places = {label: place for place, label in enumerate(np.asarray(classes).tolist())}
    labels, codes = np.unique(check_answers(y, count), return_inverse=True)
    for label in labels.tolist():
        if label not in places:
            raise ValueError(f"y holds {label!r}; the classes are {list(places)}.")
    return np.array([places[label] for label in labels.tolist()], dtype=np.intp)[codes]


def _is_text_array(y: object) -> bool:
    return isinstance(y, np.ndarray) and y.dtype.kind == "U"


def _of_one_kind(answers: list[object]) -> NDArray[Any]:
    kind = str if isinstance(answers[0], str) else (int, float, np.number, np.bool_)
    for row, answer in enumerate(answers):
        if not isinstance(answer, kind):
            raise ValueError(
                f"Unknown label type: y[{row}] is {answer!r} and y[0] is "
                f"{answers[0]!r}. Answers must be all text or all numbers, with none "
                "missing."
            )
    return np.array(answers)
