"""The base of every model: scikit-learn's conventions, without scikit-learn.

A model is a dataclass whose fields are its parameters. `fit` checks them and stores
what it learns under names that end in an underscore.
"""

import copy
import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints, Labels
from mlbasics.core.checks import (
    as_numbers,
    check_answers,
    check_features,
    check_targets,
    encode_labels,
)
from mlbasics.core.errors import NotFittedError
from mlbasics.core.risk import error_rate

Model = TypeVar("Model")

VERSION = "0.2.0"
"""The version of mlbasics. A pickled model opens only in the one that wrote it."""


def clone(model: Model, **changes: Any) -> Model:
    """Return an unfitted copy of `model`, with some parameters changed.

    A model without `get_params` is copied as it is.
    """
    if not hasattr(model, "get_params"):
        return copy.deepcopy(model)
    parameters = copy.deepcopy(model.get_params(deep=False))
    return type(model)(**parameters | changes)


def _all_or_nothing(fit: Callable[..., Model]) -> Callable[..., Model]:
    """Make a `fit` that fails, or is interrupted, leave the model as it was."""

    @functools.wraps(fit)
    def guarded(self: object, *args: Any, **kwargs: Any) -> Model:
        before = dict(vars(self))
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            self.__dict__ = before
            raise

    return guarded


class Estimator(ABC):
    """Parameters, and the checks on the features that `fit` and `predict` receive."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        for name in {"fit", "partial_fit"} & set(vars(cls)):
            setattr(cls, name, _all_or_nothing(vars(cls)[name]))

    @abstractmethod
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the objects `X`, of shape (ℓ, n), and their answers `y`."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters; with `deep`, also those of models inside this one."""
        names = inspect.signature(type(self)).parameters
        parameters = {name: getattr(self, name) for name in names}
        for name, part in list(parameters.items()):
            if deep and hasattr(part, "get_params") and not isinstance(part, type):
                parameters |= {f"{name}__{k}": v for k, v in part.get_params().items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters; `part__name` reaches a model inside this one."""
        known = list(self.get_params(deep=False))
        # Sorted, so that a new part is in place before its own parameters are set.
        for path in sorted(parameters):
            name, _, inner = path.partition("__")
            if name not in known:
                raise ValueError(
                    f"{type(self).__name__} has no parameter {name!r}; it has {known}."
                )
            if inner:
                getattr(self, name).set_params(**{inner: parameters[path]})
            else:
                setattr(self, name, parameters[path])
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if repr(getattr(self, name)) != repr(parameter.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Show in a notebook the parameters, and what has been learned."""
        learned = {k: v for k, v in vars(self).items() if k[0] != "_" and k[-1] == "_"}
        lines = [f"  {name}: {_brief(value)}" for name, value in learned.items()]
        printer.text("\n".join([repr(self), *lines]))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"pickled by": VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("pickled by", None) != VERSION:
            raise ValueError(
                f"This {type(self).__name__} was pickled by another version of "
                f"mlbasics than {VERSION}; fit it again."
            )
        vars(self).update(state)

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so the import costs nobody else anything.
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        classifies = isinstance(self, Classifier)
        return Tags(
            estimator_type="classifier" if classifies else "regressor",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags() if classifies else None,
            regressor_tags=None if classifies else RegressorTags(),
        )

    def _training_features(self, X: ArrayLike) -> Floats:
        """Forget any earlier fit, check `X` and note its columns."""
        names, X = _column_names(X), check_features(X)
        for learned in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, learned)
        self.n_features_in_ = X.shape[1]
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        return X

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(
                f"This {type(self).__name__} is not fitted yet; call fit(X, y) first."
            )

    def _query_features(self, X: ArrayLike) -> Floats:
        """Check that the model is fitted and that `X` has the training columns."""
        self._check_fitted()
        names, X = _column_names(X), check_features(X)
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        trained = list(getattr(self, "feature_names_in_", names))
        # A frame made from a bare array has the columns 0, 1, …, which name nothing.
        unnamed = [str(j) for j in range(len(names))] in (names, trained)
        if names and names != trained and (not unnamed or set(names) == set(trained)):
            raise ValueError(
                f"The columns of X are {names}, but the model was fitted on {trained}; "
                "pass the same columns in the same order."
            )
        return X


class Classifier(Estimator):
    """A model that scores every class and answers with the best one."""

    @abstractmethod
    def class_scores(self, X: ArrayLike) -> Floats:
        """Return a score for each object and class, of shape (m, classes)."""

    def predict(self, X: ArrayLike) -> Labels:
        """Return each object's best class; equal scores go to the lowest class."""
        best: Ints = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the accuracy: the share of objects classified correctly."""
        predicted = self.predict(X)
        y = check_answers(y, len(predicted))
        if (y.dtype.kind == "U") != (predicted.dtype.kind == "U"):
            raise ValueError(
                f"y holds {y[0].item()!r}, but the classes are "
                f"{self.classes_.tolist()}; text never equals a number."
            )
        return 1 - error_rate(predicted, y)

    def _training_sample(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        """Check the sample, set `classes_`, and number the classes from 0."""
        X = self._training_features(X)
        self.classes_, codes = encode_labels(y, len(X))
        return X, codes


class Regressor(Estimator):
    """A model that answers with real numbers."""

    @abstractmethod
    def predict(self, X: ArrayLike) -> Floats:
        """Return the answer for each object."""

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return R²: the share of the variance of `y` that the model explains."""
        predicted, y = self.predict(X), as_numbers(y, "y")
        if y.size != predicted.size or len(y) != len(predicted):
            raise ValueError(f"y has shape {y.shape}, not {predicted.shape}.")
        missed = np.sum((y.reshape(predicted.shape) - predicted) ** 2)
        spread = np.sum((y - y.mean(axis=0)) ** 2)
        return float(1 - missed / spread if spread else missed == 0)

    def _training_sample(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """Check the sample, with one real answer per object."""
        X = self._training_features(X)
        return X, check_targets(y, len(X))


def _column_names(X: object) -> list[str]:
    return [str(name) for name in getattr(X, "columns", [])]


def _brief(value: object) -> str:
    """Describe a fitted attribute in a line."""
    if isinstance(value, np.ndarray) and value.size > 8:
        return f"an array of shape {value.shape}"
    if isinstance(value, np.ndarray):
        return " ".join(np.array2string(value, precision=4, separator=", ").split())
    if isinstance(value, list | tuple | dict):
        return f"a {type(value).__name__} of {len(value)}"
    if value is None or np.isscalar(value):
        return f"{value:.6g}" if isinstance(value, float) else str(value)
    return type(value).__name__
