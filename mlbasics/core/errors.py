"""The errors and warnings that estimators raise besides Python's own."""

import sys


class NotFittedError(ValueError, AttributeError):
    """A model was asked for an answer before `fit`."""

    def __new__(cls, *args: object) -> "NotFittedError":
        # scikit-learn's tools catch only their own type, so be both when it is loaded.
        if cls is NotFittedError and (peer := sys.modules.get("sklearn.exceptions")):
            cls = type(cls.__name__, (cls, peer.NotFittedError), {})
        return super().__new__(cls, *args)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return NotFittedError, self.args


class ConvergenceWarning(UserWarning):
    """Training stopped at its cap before it reached its goal."""


class DataConversionWarning(UserWarning):
    """An input was reshaped to the form that was expected."""
