"""Plain, random and chosen rotations on real tables, by the paper's protocol.

python -m tests.benchmarks.rotations_real [TABLE ...] [--out FILE]

scikit-learn's bundled sets are always used. A public table is known by its file name;
any other is read as classification, with the class in its last column.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
from sklearn import datasets
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from mlbasics import GradientBoostingClassifier, GradientBoostingRegressor
from mlbasics.data import Options, read_table
from mlbasics.data.columns import NUMBERS, read_column
from mlbasics.data.encoder import category_indicators, fill_missing
from mlbasics.studies.rotations import measure
from tests.benchmarks.__main__ import machine

RESTARTS = {"plain": 1, "random": 5, "chosen": 2}
SPLITS, ROUNDS, DEPTH, MOST_ROWS = 3, 300, 3, 5000

BUNDLED = {
    "iris": ("Iris", "R. A. Fisher"),
    "wine": ("Wine", "M. Forina and others"),
    "breast_cancer": ("Breast cancer", "W. Wolberg, O. Mangasarian, W. N. Street"),
    "digits": ("Digits", "E. Alpaydin, C. Kaynak"),
    "diabetes": ("Diabetes", "B. Efron, T. Hastie, I. Johnstone, R. Tibshirani"),
}
PUBLIC = {
    "penguins.csv": ("Penguins", "A. Horst, A. Hill, K. Gorman; Palmer Station LTER"),
    "spambase.data": ("Spambase", "M. Hopkins, E. Reeber, G. Forman, J. Suermondt"),
    "optdigits.tra": ("Optical digits", "E. Alpaydin, C. Kaynak"),
    "sat.trn": ("Landsat satellite", "A. Srinivasan"),
    "magic04.data": ("MAGIC telescope", "R. Bock"),
    "adult.data": ("Adult", "B. Becker, R. Kohavi"),
    "bank.csv": ("Bank marketing", "S. Moro, P. Rita, P. Cortez"),
    "winequality-white.csv": (
        "Wine quality",
        "P. Cortez, A. Cerdeira, F. Almeida, T. Matos, J. Reis",
    ),
    "abalone.data": ("Abalone", "W. Nash, T. Sellers, S. Talbot, A. Cawthorn, W. Ford"),
}
REGRESSION = {"Diabetes", "Wine quality", "Abalone"}
CLASS_FIRST = {"Penguins"}


def load(path):
    """Return a table's name, credit, X and y. The encoding never sees the answers."""
    name, credit = PUBLIC.get(path.name, (path.stem, ""))
    table = read_table(path)
    columns = [read_column(table, j, Options(), None) for j in range(len(table.names))]
    y = columns.pop(0 if name in CLASS_FIRST else -1).values
    features = [
        fill_missing(column.values, column.values)
        if column.kind == NUMBERS
        else category_indicators(column.values, np.unique(column.values))
        for column in columns
    ]
    return name, credit, np.column_stack(features), y


def study(name, credit, X, y):
    """Measure the three methods on the same splits of the table's distinct rows."""
    # A row and its copy on two sides of a split would reward learning by heart.
    rows = np.unique(np.column_stack([X, y]), axis=0, return_index=True)[1]
    regression = name in REGRESSION
    booster = GradientBoostingRegressor if regression else GradientBoostingClassifier
    methods = {
        method: {"accuracy": [], "rounds": [], "seconds": 0} for method in RESTARTS
    }
    for split in range(SPLITS):
        used = np.random.default_rng(split).permutation(np.sort(rows))[:MOST_ROWS]
        for method, found in methods.items():
            rotation = None if method == "plain" else method
            model = booster(n_estimators=ROUNDS, max_depth=DEPTH, rotation=rotation)
            start = time.process_time()
            runs = measure(model, X[used], y[used], RESTARTS[method], 100 * (split + 1))
            found["seconds"] = round(found["seconds"] + time.process_time() - start, 2)
            found["accuracy"].append(runs.accuracy.round(6).tolist())
            found["rounds"].append(runs.rounds.tolist())
    return {
        "name": name,
        "credit": credit,
        "rows": len(used),
        "features": X.shape[1],
        "turning": sum(len(np.unique(column)) > 2 for column in X.T),
        "classes": None if regression else len(np.unique(y)),
        **methods,
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", type=Path, metavar="TABLE")
    parser.add_argument("--out", type=Path, metavar="FILE", help="save as JSON")
    options = parser.parse_args()
    sets = [
        (*about, *getattr(datasets, f"load_{key}")(return_X_y=True))
        for key, about in BUNDLED.items()
    ]
    sets += map(load, options.tables)

    threadpool_limits(1)
    lines = []
    for one in tqdm(sets, unit="set"):
        found = study(*one)
        means = (f"{m} {np.mean(found[m]['accuracy']):.4f}" for m in RESTARTS)
        tqdm.write(f"{found['name']:20}{'  '.join(means)}")
        lines.append(json.dumps(found))
    if options.out:
        settings = {"rounds": ROUNDS, "depth": DEPTH, "most_rows": MOST_ROWS}
        head = json.dumps(settings | {"machine": machine()})
        body = ",\n".join(lines)
        options.out.write_text(f'{{"settings": {head},\n"sets": [\n{body}\n]}}\n')


if __name__ == "__main__":
    main()
