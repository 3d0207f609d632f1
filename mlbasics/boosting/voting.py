"""A composition of classifiers that are trained apart and then vote."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.boosting import composition
from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.core.arrays import Floats, Ints, Labels
from mlbasics.core.checks import as_numbers, class_numbers
from mlbasics.core.estimator import Classifier, clone
from mlbasics.core.losses import indicators
from mlbasics.core.parameters import has_methods, resolve


@dataclass(eq=False, repr=False)
class VotingClassifier(Classifier):
    """Several classifiers, each trained on the whole sample, that vote on the class.

    A classifier gives 1 to the class it predicts and 0 to the others.

    Args:
        base_algorithms: The classifiers, ours or anyone's. None stands for three short
            runs of boosting, on trees of depths 1, 2 and 3.
        vote: `"simple"` [@4.1b], one weight for each model [@4.1c], or any corrective
            operation F [@4.1a]: a function from answers of shape (K, m, classes) to
            scores of shape (m, classes).
        decide: The decision rule C, from those scores to class numbers, counted from 0.
            None stands for argmax [@4.2].

    Attributes:
        estimators_: The trained copies of the models.
        classes_: The classes, sorted.
        n_features_in_: The number of features.
        feature_names_in_: Their names, if `X` was a data frame.
    """

    base_algorithms: Sequence[Any] | None = None
    vote: str | Sequence[float] | Callable[[Floats], Floats] = "simple"
    decide: Callable[[Floats], Ints] | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train a copy of each model."""
        models = self.base_algorithms
        if models is None:
            models = [
                GradientBoostingClassifier(
                    n_estimators=5, learning_rate=0.5, max_depth=depth
                )
                for depth in (1, 2, 3)
            ]
        is_model = has_methods("fit", "predict")
        if not (isinstance(models, Sequence) and models and all(map(is_model, models))):
            raise ValueError(
                "base_algorithms must be a list of one or more models with fit and "
                f"predict, not {models!r}."
            )
        if not (self.decide is None or callable(self.decide)):
            raise ValueError(f"decide must be None or a function, not {self.decide!r}.")
        self._correct = _corrective_operation(self.vote, len(models))

        X, codes = self._training_sample(X, y)
        self.estimators_ = [clone(model) for model in models]
        for model in self.estimators_:
            model.fit(X, self.classes_[codes])
        return self

    def class_scores(self, X: ArrayLike) -> Floats:
        """Return the outcome of the vote for each object and class."""
        answers = self._answers(X)
        return self._correct(answers)

    def predict(self, X: ArrayLike) -> Labels:
        """Return the class that the decision rule draws from the vote."""
        decide = self.decide or composition.best_class
        best = composition.compose(self._answers(X), self._correct, decide)
        if not np.isin(best, np.arange(len(self.classes_))).all():
            raise ValueError(
                f"decide must return class numbers from 0 to {len(self.classes_) - 1}."
            )
        return self.classes_[np.asarray(best, dtype=np.intp)]

    def _answers(self, X: ArrayLike) -> Floats:
        X = self._query_features(X)
        return np.array([self._votes(model.predict(X)) for model in self.estimators_])

    def _votes(self, predicted: Labels) -> Floats:
        codes = class_numbers(predicted, self.classes_, len(predicted))
        return indicators(codes, len(self.classes_))


def _corrective_operation(vote: Any, count: int) -> Callable[[Floats], Floats]:
    if np.ndim(vote) == 0:
        own = "a list of weights or a function"
        return resolve("vote", vote, {"simple": composition.simple_vote}, own)
    alphas = as_numbers(vote, "vote").copy()
    if alphas.shape != (count,) or alphas.min() < 0 or not alphas.any():
        raise ValueError(
            f"vote must give each of the {count} base algorithms a weight of at least "
            f"0, and one of them more, not {vote!r}."
        )
    return partial(composition.weighted_vote, alphas=alphas)
