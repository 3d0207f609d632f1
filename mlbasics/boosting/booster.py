"""What both boosting estimators share: parameters in, `boost` run, its terms kept."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.boosting import composition, gradient_boosting, rotations
from mlbasics.boosting.chosen import chosen_axes
from mlbasics.boosting.gradient_boosting import Fit, LineSearch
from mlbasics.boosting.learners import (
    ModelLearner,
    TreeLearner,
    answers_of,
    side_by_side,
    splits_of,
)
from mlbasics.boosting.rotations import Rule
from mlbasics.boosting.tree import Tree, check_limit, shares
from mlbasics.core.arrays import Floats, Progress, Seed, Targets
from mlbasics.core.estimator import Classifier, Estimator
from mlbasics.core.losses import Loss
from mlbasics.core.parameters import (
    check_choice,
    check_count,
    check_number,
    generator,
    has_methods,
    resolve,
)
from mlbasics.fast.trees.bins import bin_counts
from mlbasics.fast.trees.forest import Forest

ROTATIONS: dict[str, Rule] = {"random": rotations.random_rule, "chosen": chosen_axes}

FOREST = 128
"""This many trees answer at once."""


@dataclass(eq=False, repr=False)
class Booster(Estimator):
    """Gradient boosting on any loss; its two estimators describe the parameters."""

    n_estimators: int = 100
    learning_rate: float = 0.1
    max_depth: int | None = 6
    subsample: float = 1.0
    base_learner: Any = None
    rotation: str | Rule | None = None
    leaves: str = "mean"
    projections: int | None = None
    min_samples_leaf: int | str = "auto"
    max_bins: int | str | None = "auto"
    start: str = "auto"
    max_alpha: float | str = "auto"
    tolerance: float = 0.01
    patience: int | None = None
    scale: bool = True
    rotate_binary: bool = False
    random_state: Seed = 0
    line_search: LineSearch | None = field(default=None, kw_only=True)
    progress: Progress | None = field(default=None, kw_only=True)

    @classmethod
    def thesis(cls, n_estimators: int = 100, **changes: Any) -> Self:
        """Return the algorithm of the thesis to the letter [@4.8], with any `changes`.

        It starts from f = 0, takes whole steps, finds each α precisely and without a
        bound, and lets its trees try every threshold and have leaves of any size.
        """
        letter: dict[str, Any] = {
            "start": "zero",
            "learning_rate": 1,
            "max_alpha": np.inf,
            "tolerance": 1e-10,
            "leaves": "mean",
            "min_samples_leaf": 1,
            "max_bins": None,
        }
        return cls(n_estimators, **letter | changes)

    @abstractmethod
    def _problem(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Targets, Floats]:
        """Check the sample and set `loss_`; return X, the encoded y, and f₀."""

    @abstractmethod
    def _held_out_targets(self, y: ArrayLike, count: int) -> Targets:
        """Check answers that are not for training, and encode them for the loss."""

    @abstractmethod
    def _leaf_kinds(self) -> dict[str, str]:
        """Return what each allowed value of `leaves` stands for."""

    @abstractmethod
    def _alpha_scale(self, f: Floats, y: Targets) -> tuple[float, float]:
        """Return the first guess and the bound for α, where b approximates −g."""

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
            on_round: Called with no arguments after each round.
        """
        self.loss_: Loss
        patience = self._patience(validation)
        X, y, self.start_ = self._problem(X, y)
        f = np.full((len(X), *self.start_.shape), self.start_, order="F")
        rng, rule = generator(self.random_state), self._rotation(X)
        learner = self._learner(f, y, [rng])
        fit: Fit = learner.fit
        if rule is not None:
            X, fixed = self._features.parts(X)
            fit = rotations.rotated(partial(learner.fit_beside, fixed), rule, rng)
        if validation is not None:
            held_X, held_y = self._held_out(validation)
            held_answers, held_f = self._answers_on(held_X), self.start_

        terms, alphas, train_risk, held_risk = [], [], [], []
        kept = 0  # all rounds so far; with patience, those up to the least risk
        search = self._search(f, y, gradient_boosting.argmin)
        rounds = self._boost(X, y, f, fit, search, learner)
        for done, (term, alpha, f) in enumerate(rounds, start=1):
            terms.append(term)
            alphas.append(alpha)
            train_risk.append(self._risk(f, y))
            if validation is not None:
                held_f = _add(held_f, self.learning_rate * alpha, held_answers(term))
                held_risk.append(self._risk(held_f, held_y))
            if on_round is not None:
                on_round()
            if not patience or not kept or held_risk[-1] < held_risk[kept - 1]:
                kept = done
            elif done - kept == patience:
                break

        self.n_estimators_, self._terms = kept, terms[:kept]
        self.alphas_ = np.array(alphas[:kept])
        self.train_risk_ = np.array(train_risk)
        self.validation_risk_ = np.array(held_risk)
        self.rotations_ = [R for R, _ in self._terms] if rule else []
        self.estimators_ = [b for _, b in self._terms] if rule else self._terms
        self._weights = self.learning_rate * self.alphas_
        blocks = range(0, kept, FOREST) if isinstance(terms[0], Tree) else []
        self._forests = {k: Forest(self._terms[k : k + FOREST]) for k in blocks}
        return self

    def _boost(
        self,
        X: Floats,
        y: Targets,
        f: Floats,
        fit: Fit,
        search: LineSearch,
        learner: Any,
    ) -> Iterator[tuple[Any, Any, Floats]]:
        """Run `boost`, showing its progress and telling the learner each new f."""
        count = check_count("n_estimators", self.n_estimators)
        nu = check_number("learning_rate", self.learning_rate, most=2)
        if not (self.progress is None or callable(self.progress)):
            raise ValueError(
                f"progress must be None or a function like tqdm, not {self.progress!r}."
            )

        def checked_fit(X: Floats, r: Floats) -> tuple[Any, Floats]:
            if not np.isfinite(r).all():
                raise ValueError(
                    "The loss must give a finite gradient; this one reaches "
                    f"{np.abs(r).max()}."
                )
            return fit(X, r)

        rounds = gradient_boosting.boost(
            X, y, f, self.loss_, checked_fit, search, nu, count
        )
        shown = (self.progress or iter)(range(count))
        for _, (term, alpha, learner.f) in zip(shown, rounds, strict=False):
            yield term, alpha, learner.f

    def _search(
        self, f: Floats, y: Targets, argmin: Callable[..., Any], axis: int | None = None
    ) -> LineSearch:
        """Return the line search with its bound; with `axis=0`, one for each column."""
        # Newton and median leaves hold a whole step already; α can only shorten it.
        whole = self._leaves() != "mean"
        first_guess, bound = (1.0, 1.0) if whole else self._alpha_scale(f, y)
        if self.max_alpha == np.inf:
            bound = np.inf
        elif self.max_alpha != "auto":
            bound = check_number("max_alpha", self.max_alpha)
        tolerance = check_number("tolerance", self.tolerance, most=0.5)
        if not (self.line_search is None or callable(self.line_search)):
            raise ValueError(
                "line_search must be None or a function line_search(loss, f, b, y, g), "
                f"not {self.line_search!r}."
            )

        # A classifier's scores are small numbers. Where the tolerance allows float32,
        # an exponential takes a quarter of the time.
        rough = isinstance(self, Classifier) and tolerance >= 1e-3 and f.size > 300
        guess, least_guess = first_guess, first_guess / 100

        def minimise(slope: Any, at_zero: Any, bound: float) -> Any:
            nonlocal guess
            alpha = argmin(slope, at_zero, bound, tolerance, guess)
            # The next search begins where this one has ended.
            guess = np.maximum(alpha, least_guess).tolist()
            return alpha

        def search(loss: Loss, *arrays: Any) -> Any:
            if self.line_search is not None:
                alpha = self.line_search(loss, *arrays)
                return min(check_number("line_search's α", alpha, zero=True), bound)
            f, b, y, g = (
                a.astype("f") if rough and a.dtype == float else a for a in arrays
            )
            return gradient_boosting.line_search(
                loss, f, b, y, g, bound, minimise, axis
            )

        return search

    def _start(
        self, y: Targets, shape: tuple[int, ...], constant_suits: bool
    ) -> Floats:
        """Return f₀; under `"auto"`, the best constant if that suits this loss."""
        check_choice("start", self.start, ["auto", "constant", "zero"])
        if self.start == "constant" or (self.start == "auto" and constant_suits):
            return gradient_boosting.best_constant(self.loss_, y, shape)
        return np.zeros(shape)

    def _leaves(self) -> str:
        kinds = self._leaf_kinds()
        check_choice("leaves", self.leaves, kinds)
        if self.leaves == "newton" and not hasattr(self.loss_, "curvature"):
            raise ValueError(
                "Newton leaves need the loss's second derivative, and "
                f"{type(self.loss_).__name__} has no curvature(f, y); use "
                "leaves='mean'."
            )
        if self.base_learner is None:
            return kinds[self.leaves]
        if self.leaves not in ("mean", "auto") or self.projections is not None:
            raise ValueError(
                "leaves and projections apply to the built-in trees only; leave them "
                "at their defaults, or leave base_learner at None."
            )
        return "mean"

    def _learner(
        self, f: Floats, y: Targets, rngs: Sequence[np.random.Generator]
    ) -> TreeLearner | ModelLearner:
        """Return what fits the base algorithms, in one run for each generator."""
        share = check_number("subsample", self.subsample, most=1)
        if self.base_learner is not None:
            if not has_methods("fit", "predict")(self.base_learner):
                raise ValueError(
                    "base_learner must be None or a regressor, an object with fit and "
                    f"predict, not {self.base_learner!r}."
                )
            return ModelLearner(self.base_learner, share, rngs[0])

        # Large leaves keep a small sample from being learned by heart, but a rare class
        # needs a leaf of its own.
        count, n = len(y) // len(rngs), self.n_features_in_
        rarest = np.unique(y[:count], return_counts=True)[1].min()
        least = min(count / 20, 5) if isinstance(self, Classifier) else count / 20
        min_leaf = int(np.clip(share * np.clip(rarest, least, count / 10), 1, 20))
        if self.min_samples_leaf != "auto":
            min_leaf = check_count("min_samples_leaf", self.min_samples_leaf)
        if self.projections is not None:
            check_count("projections", self.projections)
        bins, quick_bins = bin_counts(count, n)
        if self.max_bins != "auto":
            bins = quick_bins = check_limit("max_bins", self.max_bins, count, least=2)
        depth = check_limit("max_depth", self.max_depth, count)
        return TreeLearner(
            *(self.loss_, f, y, self._leaves(), depth, min_leaf),
            *(bins, quick_bins, share, self.projections, rngs),
        )

    def _rotation(self, X: Floats) -> Rule | None:
        """Return the rule, if any, and note which features turn and in what units."""
        check_choice("scale", self.scale, [True, False])
        check_choice("rotate_binary", self.rotate_binary, [True, False])
        self._rotates = self.rotation is not None
        if not self._rotates:
            return None
        own = "None, or a function rule(Z, g, rng)"
        rule = resolve("rotation", self.rotation, ROTATIONS, own, _is_rule)
        beside = getattr(rule, "beside", False)
        self._features = rotations.Features(X, self.scale, self.rotate_binary, beside)
        return rotations.checked(rule)

    def _answers_on(self, X: Floats) -> Callable[[Any], Floats]:
        """Return a function from a term to its answers b on these objects."""
        if not self._rotates:
            return partial(answers_of, X=np.asfortranarray(X))
        Z, fixed = self._features.parts(X)

        def answers(algorithm: Any, turned: Floats) -> Floats:
            return answers_of(algorithm, side_by_side(turned, fixed))

        return lambda term: rotations.rotated_answers(answers, term, Z)

    def _staged_scores(self, X: ArrayLike) -> Iterator[Floats]:
        answers = self._answers_on(self._query_features(X))

        def stages(f: Floats) -> Iterator[Floats]:
            for weight, term in zip(self._weights, self._terms, strict=True):
                f = _add(f, weight, answers(term))
                yield f.copy()

        return stages(self.start_)

    def _scores(self, X: ArrayLike) -> Floats:
        X = self._query_features(X)
        f = self.start_
        for k, forest in self._forests.items():
            weights = self._weights[k : k + FOREST]
            votes = [composition.weighted_vote(b, weights) for b in forest.answers(X)]
            f = f + np.concatenate(votes)
        if not self._forests:
            answers = self._answers_on(X)
            for weight, term in zip(self._weights, self._terms, strict=True):
                f = _add(f, weight, answers(term))
        return f

    @property
    def split_counts_(self) -> Floats:
        """How many splits, in all trees together, ask about each feature."""
        self._check_fitted()
        total = np.zeros(self.n_features_in_)
        for k in np.flatnonzero(self.alphas_):
            if not self._rotates:
                total += splits_of(self.estimators_[k], len(total))
                continue
            # A split on a rotated axis is shared by the squares of the axis's weights.
            R, kept = self.rotations_[k], self._features.kept
            counts = splits_of(self.estimators_[k], len(R) + kept.sum())
            lengths = np.sum(R**2, axis=1)
            per_length = counts[: len(R)] / np.where(lengths, lengths, 1)
            total[self._features.turned] += per_length @ R**2
            total[kept] += counts[len(R) :]
        return total

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of all splits."""
        return shares(self.split_counts_)

    @np.errstate(over="ignore")
    def _risk(self, f: Floats, y: Targets) -> float:
        return composition.total_loss(self.loss_, f, y) / len(y)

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


def _add(f: Floats, weight: float, b: Floats) -> Floats:
    return f + composition.weighted_vote(b[None], np.array([weight]))


def _is_rule(rule: object) -> bool:
    return callable(rule) and not isinstance(rule, type)
