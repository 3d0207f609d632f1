"""Benchmarks of the linear classifier."""

import numpy as np
from sklearn.linear_model import SGDClassifier

import mlbasics as ml
from mlbasics.core.scaling import Scaler
from tests.benchmarks.measuring import Case, Job


def cases(samples, threads):
    large = samples.generated(50000, 60)
    # With every column scaled, indicators too, both sides penalise the same weights.
    real = [s.changed(s.title, Scaler.fit(s.X).transform) for s in samples.real]
    for sample in [large, samples.generated(50000, 60, 7), *real]:
        # The goal is set for tables of this size; on small ones fixed costs rule.
        goal = 5 if sample.X.size >= 3_000_000 else None
        peer = _fit(sample, "SGDClassifier", SGDClassifier("log_loss", random_state=0))
        ours = _fit(sample, "mlbasics", ml.SGDClassifier())
        yield Case("SGD", sample.name, ours, [(goal, [peer])])

    ours = ml.SGDClassifier.thesis(learning_rate=1e-3, max_epochs=1, stop=None)
    peer = SGDClassifier("log_loss", learning_rate="constant", eta0=1e-3, max_iter=1)
    yield Case(
        "SGD, an epoch of single objects",
        large.name,
        _fit(large, "mlbasics", ours),
        [(0.1, [_fit(large, "SGDClassifier", peer)])],
    )
    for classes in (2, 7):
        sample = samples.generated(4000, 80, classes, queries=96000)
        peers = [(1, [sample.predict("SGDClassifier", SGDClassifier(max_iter=3))])]
        ours = sample.predict("mlbasics", ml.SGDClassifier())
        yield Case("SGD, predict for 96,000", sample.name, ours, peers)

    for sample in (samples.bundled("iris"), large):
        for settings in (
            {},
            {"order": "classes"},
            {"order": "loss"},
            {"batch_size": "full"},
            {"loss": "sigmoid", "shakes": 3},
            {"penalty": "l1"},
            {"penalty_weight": "cv"},
        ):
            model = ml.SGDClassifier(**settings)
            yield Case(
                repr(model), sample.name, sample.fit_and_predict("mlbasics", model)
            )


def _fit(sample, name, model):
    def judge(fitted):
        """Add the peer's own objective: log-loss on the sample, and its L2 term."""
        p = fitted.predict_proba(sample.X)[np.arange(len(sample.y)), sample.y]
        objective = -np.log(p.clip(1e-15)).mean() + 1e-4 / 2 * np.sum(fitted.coef_**2)
        return {**sample.accuracy(fitted.predict(sample.U)), "objective": objective}

    return Job(name, lambda: model.fit(sample.X, sample.y), judge)
