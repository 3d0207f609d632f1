"""Benchmarks of trees and boosting. Every contender gets the same depth and step."""

import time
from functools import partial
from itertools import product

import numpy as np
from lightgbm import LGBMClassifier
from sklearn import ensemble
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBClassifier

import mlbasics as ml
from mlbasics.data.shapes import shape_sample
from mlbasics.studies.rotations import Design, measure
from tests.benchmarks.measuring import Case, Job, isolated

ROUNDS, DEPTH, STEP = 100, 6, 0.1
SAME = {"max_depth": DEPTH, "learning_rate": STEP}
FAST = {"leaves": "newton", "projections": 1}
LOOP = "a loop over scikit-learn's trees"


def cases(samples, threads):
    hist = ensemble.HistGradientBoostingClassifier(
        max_iter=ROUNDS, max_leaf_nodes=None, early_stopping=False, **SAME
    )
    xgboost = XGBClassifier(n_estimators=ROUNDS, n_jobs=threads, **SAME)
    lightgbm = LGBMClassifier(
        n_estimators=ROUNDS, num_leaves=2**DEPTH, n_jobs=threads, verbose=-1, **SAME
    )
    ours = ml.GradientBoostingClassifier(ROUNDS, **SAME)
    medium, many = samples.generated(5000, 20), samples.generated(10000, 30, 7)
    few = samples.generated(16000, 16).changed(
        "whole numbers", lambda X: np.round(2 * X)
    )
    generated = [medium, samples.generated(50000, 60), few, many]
    for sample in [*generated, *samples.real]:
        if sample.classes == 2:
            peers = [
                (1.5, [sample.fit("HistGradientBoosting", hist)]),
                (1, [sample.fit("XGBoost", xgboost)]),
                (None, [sample.fit("LightGBM", lightgbm)]),
            ]
            yield Case("Boosting fit", sample.name, sample.fit("mlbasics", ours), peers)
        elif sample.classes >= 6:
            yield _race(sample, threads)
        peers = [(2, [sample.predict("HistGradientBoosting", hist)])]
        if sample.classes >= 6:
            peers.append((2, [sample.predict("XGBoost", xgboost)]))
        peers.append((None, [sample.predict("LightGBM", lightgbm)]))
        yield Case(
            "Boosting predict", sample.name, sample.predict("mlbasics", ours), peers
        )
        if len(sample.X) >= 5000 and sample.X.size * (sample.classes - 1) < 2e6:
            yield _exact(sample)
    for sample in [samples.bundled("iris"), *samples.awkward(20000)]:
        peers = [(None, [sample.fit("HistGradientBoosting", hist)])]
        job = sample.fit("mlbasics", ours)
        yield Case("Boosting fit, awkward data", sample.name, job, peers)
    wide = samples.generated(100, 784, 10, queries=400).changed(
        "10 classes, mostly zeros", lambda X: np.round(100 * X) * (X > 0.5)
    )
    peers = [(1, [wide.fit("XGBoost", xgboost)])]
    yield Case(
        "Boosting fit, small and wide", wide.name, wide.fit("mlbasics", ours), peers
    )
    yield _rotated(medium)
    yield _experiment()
    yield from _regression(samples.generated(20000, 20))


def _exact(sample):
    """Against scikit-learn's booster without histograms, which is slow: 30 rounds."""
    values = np.median([len(np.unique(column)) for column in sample.X.T])
    peer = ensemble.GradientBoostingClassifier(n_estimators=30, **SAME)
    return Case(
        "Boosting fit, 30 rounds",
        sample.name,
        sample.fit("mlbasics", ml.GradientBoostingClassifier(30, **SAME)),
        [
            (
                30 if values > 128 else 15,
                [sample.fit("GradientBoostingClassifier", peer)],
            )
        ],
    )


def _race(sample, threads):
    """Time to XGBoost's best held-out log-loss, each side with its best settings."""

    def curve(make, held_out_losses):
        for depth, step in product((4, 6), (0.1, 0.3)):
            settings = {"max_depth": depth, "learning_rate": step}
            start = time.process_time()
            losses = held_out_losses(make(n_estimators=1000, **settings))
            yield settings, losses, (time.process_time() - start) / len(losses)

    def of_xgboost(model):
        model.set_params(early_stopping_rounds=10)
        model.fit(sample.X, sample.y, eval_set=[(sample.U, sample.v)], verbose=False)
        return np.array(model.evals_result()["validation_0"]["mlogloss"])

    def of_ours(model):
        model.set_params(patience=20).fit(sample.X, sample.y, (sample.U, sample.v))
        return model.validation_risk_ * np.log(2)

    theirs = partial(XGBClassifier, n_jobs=threads)
    ours = partial(ml.GradientBoostingClassifier, **FAST)
    tuned = {}

    def tune():
        if not tuned:
            for make, losses in ((theirs, of_xgboost), (ours, of_ours)):
                tuned[make] = isolated(list, curve(make, losses))

    def quickest(make):
        # Within 2 % counts as reached, since a curve is flat near its least value.
        least = {m: min(losses.min() for _, losses, _ in tuned[m]) for m in tuned}
        target = max(1.02 * least[theirs], least[make])
        options = [
            (cost * (rounds := int(np.argmax(losses <= target)) + 1), rounds, settings)
            for settings, losses, cost in tuned[make]
            if losses.min() <= target
        ]
        _, rounds, settings = min(options, key=lambda option: option[0])
        return [make(n_estimators=rounds, **settings)]

    def job(name, make):
        def run(model):
            return model.fit(sample.X, sample.y)

        return Job(name, run, sample.quality, partial(quickest, make))

    peers = [(2, [job("XGBoost", theirs)])]
    work = "Boosting, time to equal loss"
    return Case(work, sample.name, job("mlbasics", ours), peers, before=tune)


def _rotated_loop(X, y, U, rounds, depth, seed=0):
    """Yield the classes of U after each round of boosting with rotations."""
    both, rng = np.vstack([X, U]), np.random.default_rng(seed)
    f = np.zeros(len(both))
    for _ in range(rounds):
        Z = both @ ml.random_rotation(X.shape[1], rng).T
        tree = DecisionTreeRegressor(max_depth=depth)
        tree.fit(Z[: len(X)], y - 1 / (1 + np.exp(-f[: len(X)])))
        f += 4 * STEP * tree.predict(Z)
        yield f[len(X) :] > 0


def _experiment(rounds=50, restarts=30):
    """A slice of the paper's experiment, with each of its sizes and dimensions once."""
    sets = [
        shape_sample("ball", size, dimension, 0.1)
        for size, dimension in [(200, 2), (500, 15), (1000, 3), (2000, 7), (3000, 5)]
    ]

    def loop():
        for (X, y), seed in product(sets, range(restarts)):
            half = len(X) // 2
            list(_rotated_loop(X[:half], y[:half] > 0, X[half:], rounds, 3, seed))

    model = Design(rounds=rounds).booster(rotated=True)
    ours = Job("mlbasics", lambda: [measure(model, X, y, restarts) for X, y in sets])
    data = f"five sets, {restarts} restarts, {rounds} rounds"
    return Case("Rotated boosting, restarts", data, ours, [(15, [Job(LOOP, loop)])])


def _rotated(sample):
    def loop():
        return list(_rotated_loop(sample.X, sample.y, sample.U, ROUNDS, DEPTH))[-1]

    model = ml.GradientBoostingClassifier(ROUNDS, rotation="random", **SAME)
    peers = [(25, [Job(LOOP, loop, sample.accuracy)])]
    ours = sample.fit_and_predict("mlbasics", model)
    return Case("Rotated boosting", sample.name, ours, peers)


def _regression(sample):
    y, v = (np.sin(2 * Z[:, 0]) + Z[:, 1] * Z[:, 2] for Z in (sample.X, sample.U))

    def job(name, model):
        return Job(
            name, lambda: model.fit(sample.X, y), lambda m: {"R²": m.score(sample.U, v)}
        )

    ours = job("mlbasics", ml.RegressionTree(max_depth=DEPTH))
    peer = job("DecisionTreeRegressor", DecisionTreeRegressor(max_depth=DEPTH))
    yield Case("RegressionTree", sample.name, ours, [(None, [peer])])
    for loss in ("squared", "absolute"):
        peer = ensemble.HistGradientBoostingRegressor(
            f"{loss}_error", max_leaf_nodes=None, early_stopping=False, **SAME
        )
        ours = job("mlbasics", ml.GradientBoostingRegressor(loss=loss, **SAME))
        peers = [(None, [job("HistGradientBoosting", peer)])]
        yield Case(f"Boosting regression, {loss}", sample.name, ours, peers)
