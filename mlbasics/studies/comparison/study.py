"""Run the study from the tables to the accuracies."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from mlbasics.core.arrays import Ints
from mlbasics.core.parameters import check_choice, check_count
from mlbasics.data.contest import contest_table
from mlbasics.data.encoder import Features, encode, encode_as_thesis
from mlbasics.data.labels import NO_LABEL
from mlbasics.data.options import Options
from mlbasics.data.problem import Sample
from mlbasics.fast.neighbours.blocks import thread_count
from mlbasics.output import progress_bar
from mlbasics.studies.comparison.parts import FOLDS, Judge, Split
from mlbasics.studies.comparison.preparing import Prepared, prepare
from mlbasics.studies.comparison.recipes import Plan, Recipe, ThesisRecipe
from mlbasics.studies.comparison.results import Comparison, Outcome
from mlbasics.studies.comparison.scoring import MEASURES, class_weights, is_unequal
from mlbasics.studies.comparison.workers import Tick, Workers
from mlbasics.studies.processes import worker_pool

DELAY = 1
"""The seconds of work after which the progress bar appears."""


def compare(
    train: Any = None,
    target: Any = None,
    *,
    test: Any = None,
    answers: Any = None,
    split: str | None = None,
    measure: str | None = None,
    as_thesis: bool = False,
    random_state: int = 0,
    n_jobs: int | None = -1,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """Compare kNN, a linear classifier and boosting on a table.

    Args:
        train: A file's path, a data frame, a dict of columns, an array or a list of
            rows. Without it, a table with hex codes and gaps is generated.
        target: The column of classes, by name or by index from 0, or the classes
            themselves. By default a column called `y`, `target`, `label` or `class`,
            else the last one.
        test: The rows to predict, in any of the same forms. Unless their classes are
            known, accuracy is measured on a held-out quarter of `train`.
        answers: The classes of `test`, if it does not hold them: a path or a list.
        split: Which rows stay together when some are set aside: `"random"` (none),
            `"copies"`, `"group:COLUMN"`, `"time:COLUMN"`, or `"time"` for the order of
            the rows. By default the table is searched for copies, groups and time.
        measure: What the models aim at: `"accuracy"`, or `"balanced"` for the mean over
            the classes [@6.4d], which is the default if the classes are very unequal.
        as_thesis: Take the preparation and the models of the thesis's appendices.
        random_state: The seed of the split and of the models.
        n_jobs: How many processes share the fits; −1 is one for each core. The results
            do not depend on it.
        progress: Show a progress bar on standard error.
        **options: How to read the tables; see `mlbasics.data.Options`.
    """
    seed = check_count("random_state", random_state, least=0)
    check_choice("measure", measure, [None, *MEASURES])
    if as_thesis and measure == "balanced":
        raise ValueError("The thesis's models aim at accuracy; leave out --measure.")
    others = min(thread_count(n_jobs), 2 * FOLDS) - 1  # no stage has more jobs
    source = contest_table() if train is None else train
    prepared = prepare(source, target, test, answers, Options(**options), split, seed)
    if train is None:
        prepared.problem.notes.append(
            "No table was given, so this one is generated. It has hex codes and gaps, "
            "as the thesis's contest data had, but all of it is made up."
        )
    unequal = is_unequal(prepared.problem.train.y) and not as_thesis
    balanced = measure == "balanced" if measure else unequal
    style = "{percentage:3.0f}%|{bar:30}| {elapsed} {desc}"
    bar = progress_bar(
        progress, total=100, delay=DELAY, miniters=0, leave=False, bar_format=style
    )
    processes = worker_pool(others) if others else nullcontext()
    # The threads of BLAS would spin on the cores that the other processes need.
    with bar, processes as pool, threadpool_limits(1):
        return run_study(
            prepared, balanced, as_thesis, seed, Workers(pool, others, bar)
        )


def run_study(
    prepared: Prepared, balanced: bool, as_thesis: bool, seed: int, workers: Workers
) -> Comparison:
    """Choose, fit and test the three classifiers on a problem that is already read."""

    def encoded(train: Sample, split: Split, test: Sample) -> Features:
        if as_thesis:
            return encode_as_thesis(train, test)
        return encode(train, test, fold=split.folds(train.y, FOLDS, seed))

    problem = prepared.problem
    learned, y = problem.train, problem.train.y
    features = encoded(learned, prepared.train, problem.scored)
    fits = [(features, y)]
    # Rows without labels are predicted by models that have seen the held-out part too.
    if problem.test and problem.test is not problem.scored:
        learned = problem.table.take(problem.table.y != NO_LABEL)
        fits.append((encoded(learned, prepared.split, problem.test), learned.y))

    judge = Judge(y, prepared.train, class_weights(y) if balanced else None, seed)
    recipe = (ThesisRecipe if as_thesis else Recipe)(
        features.train, features.owner, judge
    )
    began = time.perf_counter()
    boosting = recipe.boosting(workers)
    jobs = [
        partial(_outcome, boosting, fits, balanced, time.perf_counter() - began),
        partial(_outcome, partial(recipe.knn, boosting.evidence), fits, balanced, 0),
        partial(_outcome, recipe.linear, fits, balanced, 0),
    ]
    left = 100 - (workers.bar.n if workers.bar is not None else 0)
    steps = boosting.settings["trees"] * len(fits)
    trees, knn, linear = workers.run(jobs, "fitting the three families", left, steps)
    outcomes = {"knn": knn, "linear": linear, "boosting": trees}
    return Comparison(prepared, features, outcomes, as_thesis, balanced, learned)


def _outcome(
    planning: Plan | Callable[[Tick], Plan],
    fits: list[tuple[Features, Ints]],
    balanced: bool,
    spent: float,
    tick: Tick,
) -> Outcome:
    """Choose one family's settings, and fit it on the features of each of `fits`."""
    began = time.perf_counter() - spent
    plan = planning if isinstance(planning, Plan) else planning(tick)
    models, answers, times = [], [], []
    for features, y in fits:
        models.append(plan.fitted(features, y, balanced, tick))
        answers.append(models[-1].predict(features.test))
        times.append(time.perf_counter() - began)
    return Outcome(models[0].model, plan, answers[0], answers[-1], times[0], models[-1])
