"""The real tables on which rotations are studied, and how each is split.

The rule `"chosen"` was developed on the first group. The second was set aside before
any result was seen, and makes the published figures.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

MOST_ROWS = {"train": 1500, "validation": 500, "test": 2000}


class Source(NamedTuple):
    """A file and how to read it. `kind` is "numeric", "mixed" or "regression"."""

    file: str
    kind: str
    target: int = -1
    dropped: tuple[int, ...] = ()
    header: int | None = None


DEVELOPMENT = {
    "Breast cancer": Source("wdbc.data", "numeric", target=1, dropped=(0,)),
    "Spambase": Source("spambase.data", "numeric"),
    "Optical digits": Source("optdigits.tra", "numeric"),
    "Landsat": Source("sat.trn", "numeric"),
    "MAGIC": Source("magic04.data", "numeric"),
    "Pen digits": Source("penbased.dat", "numeric"),
    "Segmentation": Source("segment.dat", "numeric"),
    "Adult": Source("adult.data", "mixed"),
    "Bank": Source("bank.csv", "mixed", header=0),
    "White wine": Source("winequality-white.csv", "regression", header=0),
    "Abalone": Source("abalone.data", "regression"),
    "Concrete": Source("concrete.txt", "regression"),
}
REPORT = {
    "Letters": Source("letter.dat", "numeric"),
    "Phoneme": Source("phoneme.dat", "numeric"),
    "Texture": Source("texture.dat", "numeric"),
    "Vehicles": Source("vehicle.dat", "numeric"),
    "Sonar": Source("sonar.dat", "numeric"),
    "Ionosphere": Source("ionosphere.dat", "numeric"),
    "Pima": Source("pima.dat", "numeric"),
    "Page blocks": Source("page-blocks0.dat", "numeric"),
    "Yeast": Source("yeast1.dat", "numeric"),
    "Libras": Source("movement_libras.dat", "numeric"),
    "Vowels": Source("vowel.dat", "numeric", dropped=(0, 1, 2)),
    "Oil spills": Source("oil-spill.csv", "numeric", dropped=(0,)),
    "Mammography": Source("mammography.csv", "numeric"),
    "Glass": Source("glass.csv", "numeric"),
    "German credit": Source("german.dat", "mixed"),
    "Contraception": Source("contraceptive.dat", "mixed"),
    "Power plant": Source("power-plant.txt", "regression"),
    "Protein": Source("protein-tertiary-structure.txt", "regression"),
    "Red wine": Source("wine-quality-red.txt", "regression"),
    "Yachts": Source("yacht.txt", "regression"),
}
TABLES = DEVELOPMENT | REPORT


def load(folder, source):
    """Return X and y. Text columns become indicators, and classes become 0, 1, …"""
    table = pd.read_csv(
        folder / source.file,
        sep=r"\s+" if source.file.endswith((".txt", ".trn")) else r"\s*[,;]\s*",
        header=source.header,
        engine="python",
    )
    y = table.pop(table.columns[source.target]).to_numpy()
    table = table.drop(columns=list(source.dropped))
    # A row and its copy on two sides of a split would reward learning by heart.
    first = ~table.duplicated().to_numpy()
    X, y = pd.get_dummies(table).to_numpy(float)[first], y[first]
    if source.kind == "regression":
        return X, y.astype(float)
    return X, np.unique(y, return_inverse=True)[1]


def split(X, y, seed):
    """Return training, validation and test parts: 60, 20 and 20 % of a small table.

    Each class is spread evenly over them, so that the training part has them all.
    """
    rows = np.random.default_rng(seed).permutation(len(y))
    if y.dtype.kind == "i":
        classes = pd.Series(y[rows]).groupby(y[rows])
        place = (classes.cumcount() + 0.5) / classes.transform("size")
        rows = rows[np.argsort(place.to_numpy(), kind="stable")]
    sizes = (
        min(MOST_ROWS["train"], 3 * len(y) // 5),
        min(MOST_ROWS["validation"], len(y) // 5),
        MOST_ROWS["test"],
    )
    return [(X[part], y[part]) for part in np.split(rows, np.cumsum(sizes))[:3]]
