"""What linear classifiers and boosting share: a score f, trained on a loss."""

from abc import abstractmethod
from collections.abc import Callable
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints, Labels, Targets
from mlbasics.core.estimator import Classifier
from mlbasics.core.losses import CrossEntropy, Loss, OneVsRest, RivalMargin, TwoClass
from mlbasics.core.margin_losses import MARGIN_LOSSES, Logistic, MarginLoss
from mlbasics.core.own_losses import check_direction, try_loss
from mlbasics.core.parameters import check_choice, has_methods, resolve
from mlbasics.core.probabilities import softmax, softplus

_is_margin_loss = has_methods("value", "derivative")
_is_score_loss = has_methods("value", "gradient")


def classification_loss(
    loss: str | MarginLoss | Loss, classes: int = 2, multiclass: str = "auto"
) -> Loss:
    """Return the loss of the scores that `loss` stands for with this many classes.

    Args:
        loss: The name of a margin loss, a margin loss, or a loss of the scores.
        classes: The number of classes.
        multiclass: How a margin loss serves more than two classes: `"margin"`,
            `"one_vs_rest"`, or `"auto"`, which is cross-entropy for the logistic loss
            and one against the rest for any other.
    """
    check_choice("multiclass", multiclass, ["auto", "margin", "one_vs_rest"])
    if _is_score_loss(loss):
        return cast(Loss, loss)
    own = "an object with value(M) and derivative(M), or value(f, y) and gradient(f, y)"
    of_margin = resolve("loss", loss, MARGIN_LOSSES, own, _is_margin_loss)
    if classes == 2:
        return TwoClass(of_margin)
    if multiclass == "margin":
        return RivalMargin(of_margin)
    if multiclass == "auto" and type(of_margin) is Logistic:
        return CrossEntropy()
    return OneVsRest(of_margin)


def scores_by_class(f: Floats) -> Floats:
    """Give a two-class score its two columns, (0, f); leave other scores alone."""
    return np.column_stack([np.zeros_like(f), f]) if f.ndim == 1 else f


class LossClassifier(Classifier):
    """A classifier that computes a score f and learns it by minimising a loss."""

    loss: str | MarginLoss | Loss
    multiclass: str

    @abstractmethod
    def decision_function(self, X: ArrayLike) -> Floats:
        """Return f: of shape (m,) for two classes, else (m, classes)."""

    def class_scores(self, X: ArrayLike) -> Floats:
        """Return f for each class; with two classes the first has the score 0."""
        return scores_by_class(self.decision_function(X))

    def predict(self, X: ArrayLike) -> Labels:
        """Return each object's best class; equal scores go to the lowest class."""
        f = self.decision_function(X)
        return self.classes_.take(f > 0 if f.ndim == 1 else f.argmax(axis=1))

    @property
    def predict_proba(self) -> Callable[[ArrayLike], Floats]:
        """`predict_proba(X)` returns class probabilities, if the loss defines them."""
        probabilities = self._probability_rule()

        # scikit-learn tells probabilities from labels by this function's name.
        def predict_proba(X: ArrayLike) -> Floats:
            return probabilities(self.decision_function(X))

        return predict_proba

    def _probability_rule(self) -> Callable[[Floats], Floats]:
        """Return the map from f to probabilities, or raise AttributeError if none."""
        loss = MARGIN_LOSSES.get(self.loss) if isinstance(self.loss, str) else self.loss
        log_odds = getattr(loss, "log_odds", None)
        two_classes = len(getattr(self, "classes_", ())) == 2
        if log_odds is None or (self.multiclass == "margin" and not two_classes):
            raise AttributeError(
                f"loss={self.loss!r} with multiclass={self.multiclass!r} gives no "
                "probabilities; the defaults do."
            )

        def probabilities(f: Floats) -> Floats:
            odds = log_odds(f)
            if isinstance(self.loss_, OneVsRest):
                odds = -softplus(-odds)  # the log of each class's own probability
            return softmax(scores_by_class(odds))

        return probabilities

    def _training_problem(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Targets]:
        """Check the sample, set `classes_` and `loss_`, and encode y for that loss."""
        X, codes = self._training_sample(X, y)
        self.loss_ = classification_loss(self.loss, len(self.classes_), self.multiclass)
        y = self._targets(codes)
        try_loss(self.loss_, np.zeros((len(y[:3]), *self._score_shape())), y[:3])
        if self.loss_ is not self.loss and not isinstance(self.loss, str):
            check_direction(cast(MarginLoss, self.loss))
        return X, y

    def _score_shape(self) -> tuple[int, ...]:
        """Return the shape of one object's f: a number, or one for each class."""
        return () if len(self.classes_) == 2 else (len(self.classes_),)

    def _targets(self, codes: Ints) -> Targets:
        """Return y as the loss takes it: ±1 for two classes, else the class numbers."""
        return 2.0 * codes - 1 if len(self.classes_) == 2 else codes
