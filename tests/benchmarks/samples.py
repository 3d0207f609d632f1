"""The data of the benchmarks: generated, bundled with scikit-learn, and the user's."""

import sys
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn import datasets
from sklearn.metrics import log_loss

from mlbasics.core.scaling import Scaler
from mlbasics.core.validation import hold_out
from mlbasics.data import encode, load_problem
from tests.benchmarks.measuring import Job

LEAST_ROWS, MOST_CLASSES = 2000, 12


@dataclass(frozen=True, eq=False)
class Sample:
    """Scaled training objects X with classes y, and held-out objects U with v."""

    title: str
    X: np.ndarray
    y: np.ndarray
    U: np.ndarray
    v: np.ndarray

    @classmethod
    def split(cls, title, X, y, share=0.25):
        held = hold_out(y, share)
        Z = Scaler.fit(X[~held]).transform(X)
        return cls(title, Z[~held], y[~held], Z[held], y[held])

    @property
    def name(self):
        return f"{self.title}, {len(self.X):,} × {self.X.shape[1]}"

    @property
    def classes(self):
        return int(self.y.max()) + 1

    def changed(self, title, change):
        return replace(self, title=title, X=change(self.X), U=change(self.U))

    def accuracy(self, predicted):
        return {"accuracy": np.mean(predicted == self.v)}

    def quality(self, model):
        loss = log_loss(self.v, model.predict_proba(self.U), labels=range(self.classes))
        return {**self.accuracy(model.predict(self.U)), "log-loss": loss}

    def fit_and_predict(self, name, model):
        return Job(
            name, lambda: model.fit(self.X, self.y).predict(self.U), self.accuracy
        )

    def fit(self, name, model):
        return Job(name, lambda: model.fit(self.X, self.y), self.quality)

    def predict(self, name, model):
        return Job(
            name,
            lambda fitted: fitted.predict(self.U),
            self.accuracy,
            lambda: [model.fit(self.X, self.y)],
        )


class Samples:
    def __init__(self, folder, scale):
        self.folder, self.scale = folder, scale

    def generated(self, rows, features, classes=2, queries=None):
        rows, queries = (int(self.scale * n) for n in (rows, queries or rows // 4))
        informative = min(features, max(5, min(features // 2, 20)))
        X, y = datasets.make_classification(
            rows + queries,
            features,
            n_informative=informative,
            n_redundant=min((features - informative) // 2, 20),
            n_classes=classes,
            n_clusters_per_class=2 if features > 2 else 1,
            random_state=1,
        )
        title = "generated" + (f", {classes} classes" if classes > 2 else "")
        return Sample.split(title, X, y, queries / len(y))

    def awkward(self, rows):
        plain = self.generated(rows, 20)
        yield plain.changed("few values", lambda X: np.round(X / 1.5))
        yield plain.changed("many repeats", lambda X: np.sign(X[:, :8]))
        yield plain.changed("one huge column", lambda X: X * np.r_[1e9, np.ones(19)])
        yield plain.changed("sparse columns", lambda X: X * (X > 1.3))

    def bundled(self, name):
        return Sample.split(name, *getattr(datasets, f"load_{name}")(return_X_y=True))

    @cached_property
    def real(self):
        """The folder's larger classification tables; of namesakes, the largest."""
        files = sorted(self.folder.iterdir() if self.folder else [], key=_size)
        found = [_read(path) for _, path in sorted({p.stem: p for p in files}.items())]
        return [sample for sample in found if sample]


def _size(path):
    return path.stat().st_size


def _read(path):
    try:
        problem = load_problem(path)
        if len(problem.train) < LEAST_ROWS or len(problem.classes) > MOST_CLASSES:
            raise ValueError("it has too few rows or too many classes")
    except (ValueError, OSError) as error:
        print(f"Leaving out {path.name}: {error}", file=sys.stderr)
        return None
    X, U, _ = encode(problem.train, problem.scored)
    return Sample(path.stem, X, problem.train.y, U, problem.scored.y)
