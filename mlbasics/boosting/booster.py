"""The training loop of both boosting estimators, and what it leaves to look at."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.boosting.composition import total_loss
from mlbasics.boosting.ensemble import Ensemble, Viewer
from mlbasics.boosting.settings import BoostingSettings
from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.losses import Loss
from mlbasics.core.parameters import check_count, generator
from mlbasics.trees.regression_tree import shares


class Booster(BoostingSettings):
    """Gradient boosting on any loss.

    Attributes:
        start_: The score f₀ that every object starts from.
        estimators_: The base algorithms; each has `predict`. With rotations, each
            expects the features as its own round saw them: scaled and turned.
        alphas_: Each one's weight α from the line search, before shrinkage.
        rotations_: Each one's rotation matrix; empty without rotations.
        n_estimators_: How many there are.
        train_risk_: The mean training loss after each round that was run.
        validation_risk_: The same on the validation sample; empty without one.
    """

    loss_: Loss

    @abstractmethod
    def _problem(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Targets, Floats]:
        """Check the sample and set `loss_`; return X, the encoded y, and f₀."""

    @abstractmethod
    def _held_out_targets(self, y: ArrayLike, count: int) -> Targets:
        """Check answers that are not for training, and encode them for the loss."""

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
        on_round: Callable[[], object] | None = None,
    ) -> Self:
        """Build the composition, one term in each round.

        Args:
            X: The objects, of shape (ℓ, n).
            y: Their answers.
            validation: Other objects and their answers, to measure the risk on.
            on_round: Called with no arguments after each round, to show progress.
        """
        patience = self._patience(validation)
        X, y, start = self._problem(X, y)
        frame = self._frame(X)
        rounds = self._rounds(
            self.loss_, X, y, start, frame, [generator(self.random_state)]
        )
        if validation is not None:
            held_X, held_y = self._held_out(validation)
            viewer, held_f = Viewer(held_X, frame), start

        terms, alphas, train_risk, held_risk = [], [], [], []
        kept = 0  # all rounds so far; with patience, those up to the least risk
        for done, (term, alpha, f) in enumerate(rounds, start=1):
            terms.append(term)
            alphas.append(float(alpha))
            train_risk.append(self._risk(f, y))
            if validation is not None:
                held_f = held_f + self.learning_rate * alpha * viewer.answers(term)[0]
                held_risk.append(self._risk(held_f, held_y))
            if on_round is not None:
                on_round()
            if not patience or not kept or held_risk[-1] < held_risk[kept - 1]:
                kept = done
            elif done - kept == patience:
                break

        self.start_, self.n_estimators_ = start, kept
        self.alphas_ = np.array(alphas[:kept])
        self.train_risk_ = np.array(train_risk)
        self.validation_risk_ = np.array(held_risk)
        weights = self.learning_rate * self.alphas_
        self._ensemble = Ensemble.of(start, weights, terms[:kept], frame)
        self.estimators_ = self._ensemble.algorithms
        self.rotations_ = self._ensemble.rotations
        return self

    @property
    def split_counts_(self) -> Floats:
        """How many splits, in all trees together, ask about each feature."""
        self._check_fitted()
        return self._ensemble.split_counts(self.n_features_in_)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of all splits."""
        return shares(self.split_counts_)

    def _scores(self, X: ArrayLike) -> Floats:
        X = self._query_features(X)
        return self._ensemble.scores(X)

    def _staged_scores(self, X: ArrayLike) -> Iterator[Floats]:
        X = self._query_features(X)
        return self._ensemble.staged_scores(X)

    @np.errstate(over="ignore")
    def _risk(self, f: Floats, y: Targets) -> float:
        return total_loss(self.loss_, f, y) / len(y)

    def _patience(self, validation: object) -> int | None:
        if self.patience is None:
            return None
        if validation is None:
            raise ValueError(
                "patience needs a sample to watch: call fit(X, y, validation=(X_val, "
                "y_val))."
            )
        return check_count("patience", self.patience)

    def _held_out(self, sample: Any) -> tuple[Floats, Targets]:
        if not isinstance(sample, tuple | list) or len(sample) != 2:
            raise ValueError("validation must be a pair (X, y).")
        X = self._query_features(sample[0])
        return X, self._held_out_targets(sample[1], len(X))
