"""Boosting with and without rotations against XGBoost and LightGBM, on real tables.

python -m tests.benchmarks.rotations_real FOLDER [--out FILE] [--methods NAME ...]

FOLDER holds the files that `rotations_tables` names. What is in FILE already is not
run again, so delete it to start afresh.
"""

import argparse
import json
import time
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path

import lightgbm
import numpy as np
import xgboost
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from mlbasics import GradientBoostingClassifier, GradientBoostingRegressor
from mlbasics.output import replacing
from tests.benchmarks.__main__ import machine
from tests.benchmarks.rotations_tables import MOST_ROWS, REPORT, TABLES, load, split

SPLITS, TRIALS, ROUNDS, PATIENCE = 5, 8, 300, 20
STUDIED = [*REPORT, "Adult", "Bank"]


def draw_settings(seed, trial):
    """Return one trial of the random search, which all methods share.

    The first trial leaves each library's own settings alone.
    """
    if trial == 0:
        return {"step": 0.1, "depth": 6}
    rng = np.random.default_rng([seed, trial])

    def log_uniform(least, most):
        return float(np.exp(rng.uniform(np.log(least), np.log(most))))

    return {
        "step": log_uniform(0.05, 0.25),
        "depth": int(rng.integers(3, 9)),
        "rows": rng.uniform(0.5, 1),
        "leaf": round(log_uniform(2, 40)),
        "columns": rng.uniform(0.3, 1),
        "ridge": log_uniform(0.01, 10),
    }


def renamed(settings, **names):
    return {new: settings[old] for old, new in names.items() if old in settings}


def ours(rotation, train, validation, classes, settings, seed):
    """Fit; return a function for numbers or probabilities, and the rounds run."""
    model = GradientBoostingRegressor()
    if classes:
        many = 3 if classes > 3 else None
        model = GradientBoostingClassifier(leaves="newton", projections=many)
    model.set_params(
        n_estimators=ROUNDS,
        patience=PATIENCE,
        rotation=rotation,
        random_state=seed,
        **renamed(settings, step="learning_rate", depth="max_depth"),
        **renamed(settings, rows="subsample", leaf="min_samples_leaf"),
    ).fit(*train, validation=validation)
    predict = model.predict_proba if classes else model.predict
    return predict, len(model.validation_risk_)


def with_xgboost(train, validation, classes, settings, seed):
    objective = {0: "reg:squarederror", 2: "binary:logistic"}
    parameters = {
        "objective": objective.get(classes, "multi:softprob"),
        "num_class": classes if classes > 2 else 0,
        "nthread": 1,
        "seed": seed,
        **renamed(settings, step="eta", depth="max_depth", rows="subsample"),
        **renamed(settings, columns="colsample_bynode", ridge="lambda"),
    }
    if (
        "leaf" in settings
    ):  # XGBoost sums second derivatives, which for classes are small
        parameters["min_child_weight"] = settings["leaf"] / (20 if classes else 1)
    model = xgboost.train(
        parameters,
        xgboost.DMatrix(*train),
        ROUNDS,
        evals=[(xgboost.DMatrix(*validation), "validation")],
        early_stopping_rounds=PATIENCE,
        verbose_eval=False,
    )
    kept = 0, model.best_iteration + 1
    predict = partial(model.inplace_predict, iteration_range=kept)
    return predict, model.num_boosted_rounds()


def with_lightgbm(train, validation, classes, settings, seed):
    parameters = {
        "objective": {0: "regression", 2: "binary"}.get(classes, "multiclass"),
        "num_class": classes if classes > 2 else 1,
        "num_leaves": 2 ** settings["depth"],
        "bagging_freq": 1,
        "num_threads": 1,
        "seed": seed,
        "verbose": -1,
        **renamed(settings, step="learning_rate", depth="max_depth", rows="bagging"),
        **renamed(settings, leaf="min_data_in_leaf", ridge="lambda_l2"),
        **renamed(settings, columns="feature_fraction_bynode"),
    }
    model = lightgbm.train(
        parameters,
        lightgbm.Dataset(*train),
        ROUNDS,
        valid_sets=[lightgbm.Dataset(*validation)],
        callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)],
    )
    rounds = min(ROUNDS, model.best_iteration + PATIENCE)
    return partial(model.predict, num_threads=1), rounds


METHODS = {
    "xgboost": with_xgboost,
    "lightgbm": with_lightgbm,
    "plain": partial(ours, None),
    "chosen": partial(ours, "chosen"),
    "random": partial(ours, "random"),
}


def loss_and_error(answers, y, classes):
    """Return the log-loss and the share of errors; for regression, the RMSE twice."""
    if not classes:
        return (np.sqrt(np.mean((answers - y) ** 2)),) * 2
    P = answers if answers.ndim == 2 else np.column_stack([1 - answers, answers])
    right = np.maximum(P[np.arange(len(y)), y], 1e-15)
    return -np.log(right).mean(), np.mean(P.argmax(axis=1) != y)


def tune(method, parts, classes, seed):
    """Run the trials on one split. Only the validation loss may choose among them."""
    train, validation, (X, y) = parts
    trials = []
    for trial in range(1 if method == "random" else TRIALS):
        settings, start = draw_settings(seed, trial), time.process_time()
        predict, rounds = METHODS[method](train, validation, classes, settings, seed)
        seconds = time.process_time() - start
        loss, _ = loss_and_error(predict(validation[0]), validation[1], classes)
        _, error = loss_and_error(predict(X), y, classes)
        trials.append([float(f"{value:.5g}") for value in (loss, error, seconds)])
        trials[-1].append(rounds)
    columns = zip(*trials, strict=True)
    return dict(zip(("validation", "error", "seconds", "rounds"), columns, strict=True))


def save(path, tables):
    settings = {"rounds": ROUNDS, "patience": PATIENCE, "most_rows": MOST_ROWS}
    settings["machine"] = machine() | {"lightgbm": version("lightgbm")}
    body = ",\n".join(json.dumps(one, separators=(",", ":")) for one in tables)
    with replacing(path) as scratch:
        scratch.write_text(
            f'{{"settings": {json.dumps(settings)},\n"tables": [\n{body}\n]}}\n'
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--out", type=Path, metavar="FILE", default=Path("real.json"))
    add("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    options = parser.parse_args()
    samples = {name: load(options.folder, TABLES[name]) for name in STUDIED}
    saved = (
        json.loads(options.out.read_text())["tables"] if options.out.exists() else []
    )
    tables = {table["name"]: table for table in saved}

    threadpool_limits(1)
    for seed, name in tqdm(list(product(range(SPLITS), STUDIED)), disable=None):
        (X, y), kind = samples[name], TABLES[name].kind
        parts = split(X, y, seed)
        classes = 0 if kind == "regression" else int(y.max()) + 1
        table = tables.setdefault(name, {"name": name, "kind": kind})
        table |= {
            "held_out": name in REPORT,
            "features": X.shape[1],
            "classes": classes,
        }
        table["rows"] = [len(answers) for _, answers in parts]
        for method in options.methods:
            if len(table.setdefault(method, [])) == seed:
                number = 100 * STUDIED.index(name) + seed  # other trials for each table
                table[method].append(tune(method, parts, classes, number))
                save(options.out, tables.values())


if __name__ == "__main__":
    main()
