"""Run the study from the tables to the accuracies."""

import time
from typing import Any

import numpy as np

from mlbasics.boosting.estimators import GradientBoostingClassifier
from mlbasics.core.arrays import Ints
from mlbasics.core.estimator import Classifier, clone
from mlbasics.core.parameters import check_count
from mlbasics.data.contest import contest_table
from mlbasics.data.encoder import Features, encode, encode_as_thesis
from mlbasics.data.labels import NO_LABEL
from mlbasics.data.loading import load_problem
from mlbasics.data.options import Options
from mlbasics.data.problem import Problem, Sample
from mlbasics.studies.comparison.progress import Progress, progress_bar
from mlbasics.studies.comparison.recipes import Plan, Recipe, ThesisRecipe
from mlbasics.studies.comparison.results import Comparison, Outcome

QUERY_BLOCK = 10_000


def compare(
    train: Any = None,
    target: Any = None,
    *,
    test: Any = None,
    answers: Any = None,
    as_thesis: bool = False,
    random_state: int = 0,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """Compare kNN, a linear classifier and boosting on a table.

    Args:
        train: A file's path, a data frame, a dict of columns, an array or a list of
            rows. Without it, a table in the form of the thesis's is generated.
        target: The column of classes, by name or by index from 0, or the classes
            themselves. By default a column called `y`, else the last one.
        test: The rows to predict, in any of the same forms. Unless their classes are
            known, accuracy is measured on a held-out quarter of `train`.
        answers: The classes of `test`, if it does not hold them: a path or a list.
        as_thesis: Follow the appendices: hex codes as integers, no scaling, and kNN on
            the one most important column.
        random_state: The seed of the split and of the models.
        progress: Show a progress bar on standard error.
        **options: How to read the tables; see `mlbasics.data.Options`.
    """
    seed = check_count("random_state", random_state, least=0)
    source = contest_table() if train is None else train
    problem = load_problem(source, target, test, answers, Options(**options), seed)
    if train is None:
        problem.notes.append(
            "No table was given, so this one is generated. It has the form of the "
            "thesis's contest data, but its numbers are made up."
        )
    return run_study(problem, as_thesis, seed, progress)


def run_study(
    problem: Problem, as_thesis: bool = False, seed: int = 0, progress: bool = False
) -> Comparison:
    """Choose, fit and test the three classifiers on a problem that is already read."""

    def features_of(train: Sample, test: Sample) -> Features:
        return encode_as_thesis(train, test) if as_thesis else encode(train, test, seed)

    features, y = features_of(problem.train, problem.scored), problem.train.y
    # Rows without labels are predicted by models that have seen the held-out part too.
    unlabelled = None if problem.test is problem.scored else problem.test
    if unlabelled is not None:
        everything = problem.table.take(problem.table.y != NO_LABEL)
        final = features_of(everything, unlabelled)

    def outcome(name: str, plan: Plan, began: float, points: float) -> Outcome:
        share = points if unlabelled is None else points / 2
        model, scored = _apply(plan, features, y, bar, name, share)
        seconds, predicted = time.perf_counter() - began, scored
        if unlabelled is not None:
            _, predicted = _apply(plan, final, everything.y, bar, name, share)
        return Outcome(model, plan, scored, predicted, seconds)

    with progress_bar(progress) as bar:
        kind = ThesisRecipe if as_thesis else Recipe
        recipe = kind(features.train, y, features.owner, seed, bar)
        began = time.perf_counter()
        boosting = outcome("boosting", recipe.boosting(), began, 20)
        began = time.perf_counter()
        knn = outcome("kNN", recipe.knn(boosting.model.feature_importances_), began, 7)
        began = time.perf_counter()
        linear = outcome("linear", recipe.linear(), began, 3)
    outcomes = {"knn": knn, "linear": linear, "boosting": boosting}
    return Comparison(problem, features, outcomes, as_thesis)


def _apply(
    plan: Plan, features: Features, y: Ints, bar: Progress, name: str, points: float
) -> tuple[Classifier, Ints]:
    """Fit the planned model on the training features, and predict the others."""
    seen = np.isin(features.owner, plan.columns)
    model, X = clone(plan.model), features.train[:, seen]
    starts = range(0, len(features.test), QUERY_BLOCK)
    steps = len(starts) + getattr(model, "n_estimators", 0)
    tick = bar.stage(f"{name}: fitting and predicting", points, steps)
    if isinstance(model, GradientBoostingClassifier):
        model.fit(X, y, on_round=tick)
    else:
        model.fit(X, y)
    blocks = []
    for start in starts:
        blocks.append(model.predict(features.test[start : start + QUERY_BLOCK, seen]))
        tick()
    return model, np.concatenate(blocks)
