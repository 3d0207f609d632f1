"""Benchmarks of the metric classifiers."""

import faiss
import numpy as np
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.neighbors import (
    KNeighborsClassifier,
    NearestNeighbors,
    RadiusNeighborsClassifier,
)

import mlbasics as ml
from tests.benchmarks.measuring import Case, Job


def cases(samples, threads):
    real = [samples.bundled("digits"), *samples.real]
    wide = [
        samples.generated(*size) for size in [(20000, 16), (50000, 60), (5000, 784)]
    ]
    for sample in [*wide, samples.generated(20000, 30, 50), *real]:
        case = _knn("kNN", sample, threads, 4)
        case.peers.append((2, [_faiss(sample)]))
        yield case
    for features in (1, 2, 3, 5):
        yield _knn("kNN, few features", samples.generated(50000, features), threads, 1)
    column = samples.generated(50000, 1, queries=50000)
    repeated = column.changed("many repeats", lambda X: np.round(X, 2))
    yield _knn("kNN, k = 250", repeated, threads, 3, k=250)
    codes = samples.generated(20000, 20).changed("a column of codes", _with_codes)
    for sample in [samples.bundled("iris"), *samples.awkward(20000), codes]:
        yield _knn("kNN, awkward data", sample, threads)

    medium = samples.generated(10000, 16)
    for metric in ("manhattan", "chebyshev", "cosine"):
        yield _knn(f"kNN, {metric}", medium, threads, metric=metric)
    yield _one_at_a_time(medium)
    for sample in [medium, samples.generated(10000, 60), *real]:
        yield _loo(sample, threads)
    yield _loo_iris()
    for sample in [samples.generated(20000, 3), medium, *real]:
        yield _parzen(sample, threads, "rectangular")
        yield _parzen(sample, threads, "epanechnikov")
    yield _default_parzen(samples.generated(5000, 80), threads)
    yield _potentials(samples.generated(5000, 8))
    for sample in (samples.bundled("iris"), medium):
        yield from _without_peers(sample, threads)


def _with_codes(X):
    return np.column_stack([2.0**40 * np.sign(X[:, 0]), X[:, 1:]])


def _algorithms(sample, metric="euclidean"):
    features = sample.X.shape[1]
    trees = features <= 20 and metric != "cosine"
    return ["brute"] * (features > 5 or not trees) + ["kd_tree"] * trees


def _knn(work, sample, threads, goal=None, k=5, metric="euclidean"):
    peers = [
        sample.fit_and_predict(
            f"KNeighborsClassifier, {algorithm}",
            KNeighborsClassifier(k, algorithm=algorithm, metric=metric, n_jobs=threads),
        )
        for algorithm in _algorithms(sample, metric)
    ]
    model = ml.KNNClassifier(k, metric=metric, n_jobs=threads)
    return Case(
        work, sample.name, sample.fit_and_predict("mlbasics", model), [(goal, peers)]
    )


def _faiss(sample, k=5):
    def predict():
        index = faiss.IndexFlatL2(sample.X.shape[1])
        index.add(sample.X.astype(np.float32))
        near = sample.y[index.search(sample.U.astype(np.float32), k)[1]]
        return (near[..., None] == np.arange(sample.classes)).sum(axis=1).argmax(axis=1)

    return Job("FAISS, IndexFlatL2", predict, sample.accuracy)


def _one_at_a_time(sample):
    def job(name, model):
        return Job(
            name,
            lambda fitted: [fitted.predict(u[None]) for u in sample.U[:200]],
            setup=lambda: [model.fit(sample.X, sample.y)],
        )

    peers = [(None, [job("KNeighborsClassifier", KNeighborsClassifier())])]
    ours = job("mlbasics", ml.KNNClassifier())
    return Case("kNN, 200 single queries", sample.name, ours, peers)


def _least(errors):
    return {"least errors": np.min(errors)}


def _loo(sample, threads):
    def peer(algorithm):
        search = NearestNeighbors(n_neighbors=50, algorithm=algorithm, n_jobs=threads)
        near = sample.y[search.fit(sample.X).kneighbors(return_distance=False)]
        votes = (near[..., None] == np.arange(sample.classes)).cumsum(axis=1)
        return (votes.argmax(axis=2) != sample.y[:, None]).sum(axis=0)

    peers = [
        Job(f"kneighbors, {name}", lambda name=name: peer(name), _least)
        for name in _algorithms(sample)
    ]
    ours = Job(
        "mlbasics",
        lambda: ml.loo_k(sample.X, sample.y, 50, n_jobs=threads).errors,
        _least,
    )
    return Case("LOO over 50 k", sample.name, ours, [(3, peers)])


def _loo_iris():
    X, y = load_iris(return_X_y=True)
    grid = {"n_neighbors": range(1, 51)}
    search = GridSearchCV(KNeighborsClassifier(), grid, cv=LeaveOneOut())
    peer = Job("GridSearchCV", lambda: 150 * (1 - search.fit(X, y).best_score_), _least)
    ours = Job("mlbasics", lambda: ml.loo_k(X, y, 50).errors, _least)
    return Case("LOO against refitting", "iris, 150 × 4", ours, [(2000, [peer])])


def _parzen(sample, threads, kernel):
    distances, _ = (
        ml.KNNClassifier().fit(sample.X, sample.y).neighbours(sample.U[:50], 30)
    )
    h = float(np.median(distances[:, -1]))

    def smooth(windows):
        return np.fromiter((1 - (rho / h) ** 2 for rho in windows), dtype=object)

    weights = "uniform" if kernel == "rectangular" else smooth
    peers = [
        sample.fit_and_predict(
            f"RadiusNeighborsClassifier, {name}",
            RadiusNeighborsClassifier(
                h,
                weights=weights,
                algorithm=name,
                outlier_label="most_frequent",
                n_jobs=threads,
            ),
        )
        for name in _algorithms(sample)
    ]
    ours = sample.fit_and_predict(
        "mlbasics", ml.ParzenClassifier(h, kernel, n_jobs=threads)
    )
    return Case(f"Parzen, {kernel}", sample.name, ours, [(2, peers)])


def _default_parzen(sample, threads):
    ours = sample.fit_and_predict("mlbasics", ml.ParzenClassifier(n_jobs=threads))
    knn = ml.KNNClassifier("loo", n_jobs=threads)
    peers = [(0.33, [sample.fit_and_predict('our KNNClassifier(k="loo")', knn)])]
    return Case("Parzen, h by LOO", sample.name, ours, peers)


def _potentials(sample, epochs=5):
    X, y = sample.X, sample.y

    def rescoring():
        charges, rng = np.zeros(len(X)), np.random.default_rng(0)
        for i in np.concatenate([rng.permutation(len(X)) for _ in range(epochs)]):
            potentials = charges * np.exp(-((X - X[i]) ** 2).sum(axis=1) / 0.5**2 / 2)
            scores = np.bincount(y, potentials)
            charges[i] += scores[y[i]] <= scores[1 - y[i]]
        return charges

    def judge(charges):
        return {"total charge": charges.sum()}

    model = ml.PotentialClassifier(h=0.5, max_epochs=epochs, tolerance=0)
    ours = Job("mlbasics", lambda: model.fit(X, y).charges_, judge)
    peers = [(30, [Job("rescoring at each step", rescoring, judge)])]
    return Case("Potential training", sample.name, ours, peers)


def _without_peers(sample, threads):
    for model in (
        ml.MetricClassifier(lambda i, rho: 1 / (1 + rho), k=20),
        ml.KNNClassifier("loo", "geometric"),
        ml.ClassMeanDistanceClassifier(),
        ml.ParzenClassifier(),
        ml.ParzenClassifier(kernel="gaussian"),
        ml.VariableParzenClassifier("loo"),
        ml.PotentialClassifier(),
    ):
        work = "MetricClassifier(w, k=20)" if hasattr(model, "weight") else repr(model)
        model.set_params(n_jobs=threads)
        yield Case(work, sample.name, sample.fit_and_predict("mlbasics", model))
    stolp = Job(
        "mlbasics",
        lambda: ml.stolp(sample.X, sample.y, n_jobs=threads),
        lambda found: sample.accuracy(found.model.predict(sample.U)),
    )
    yield Case("stolp", sample.name, stolp)
