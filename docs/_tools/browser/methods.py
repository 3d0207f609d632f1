"""What each playground offers: its controls, its formulas, and a run of the estimator.

Each function takes the library as `ml`, because it is imported anew after an edit.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass
class Control:
    """A parameter: a slider if its values are numbers, and a menu if not.

    `formulas` gives the equations that each value of a menu brings in.
    """

    name: str
    label: str
    values: list[Any]
    start: Any
    formulas: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Curve:
    """Named lines over the same `x`, and some places along it to mark."""

    title: str
    axis: str
    x: list[float]
    lines: dict[str, list[float]]
    marks: dict[str, list[float]] = field(default_factory=dict)


@dataclass
class Frame:
    """One moment: each class's score at any points, and the place on the curve."""

    scores: Callable[[np.ndarray], np.ndarray]
    caption: str
    at: float
    sizes: Any = 1.0
    ringed: Sequence[int] = ()


@dataclass
class Run:
    """A finished training, which can show itself after 0, 1, …, `steps` steps."""

    curve: Curve
    frame: Callable[[int], Frame]
    steps: int = 0


@dataclass
class Method:
    """How to train, the equations that are always on offer, and the parameters."""

    train: Callable[..., Run]
    formulas: list[str]
    controls: list[Control]


def menu(name: str, label: str, options: dict[str, str]) -> Control:
    """Return a menu of options, each with the numbers of its equations."""
    formulas = {option: numbers.split() for option, numbers in options.items()}
    return Control(name, label, list(options), next(iter(options)), formulas)


def shares(model):
    """Return a function that gives the model's scores as shares of their sum."""

    def scores(U):
        votes = model.class_scores(U)
        return votes / np.maximum(abs(votes).sum(axis=1, keepdims=True), 1e-300)

    return scores


def with_loo(model, loo, value):
    """Show a fitted model beside the leave-one-out curve of one of its parameters."""
    name, x, errors = loo.parameter, loo.values.tolist(), loo.errors.tolist()
    best = f"Leave-one-out prefers {name} = {loo.best:g}."
    curve = Curve("Leave-one-out errors", name, x, {"LOO": errors})
    return Run(curve, lambda _: Frame(shares(model), best, value))


def neighbours(ml, X, y, k, weights, metric):
    """Fit kNN."""
    shared = {"rank_weights": None if weights == "equal" else weights, "metric": metric}
    model = ml.KNNClassifier(k, **shared).fit(X, y)
    return with_loo(model, ml.loo_k(X, y, min(K.values[-1], len(X) - 1), **shared), k)


def window(ml, X, y, h, kernel, metric):
    """Fit the Parzen window of a fixed width."""
    model = ml.ParzenClassifier(h, kernel, metric).fit(X, y)
    return with_loo(model, ml.loo_h(X, y, H.values, kernel=kernel, metric=metric), h)


def variable_window(ml, X, y, k, kernel, metric):
    """Fit the window that holds k objects."""
    model = ml.VariableParzenClassifier(k, kernel, metric).fit(X, y)
    most = min(K.values[-1], len(X) - 2)
    tried = ml.VariableParzenClassifier("loo", kernel, metric, max_k=most).fit(X, y)
    return with_loo(model, tried.loo_, k)


def potentials(ml, X, y, h, kernel, passes):
    """Train potential functions. A step adds one charge."""
    # As a stream, each showing of an object has its own charge, so the order is kept.
    rng = np.random.default_rng(0)
    rows = np.concatenate([rng.permutation(len(X)) for _ in range(passes)])
    model = ml.PotentialClassifier(h, kernel).partial_fit(X[rows], y[rows])
    charges = model.charges_
    ends = [0, *(np.flatnonzero(charges) + 1).tolist()]

    def frame(step):
        model.charges_ = charges * (np.arange(len(rows)) < ends[step])
        gamma = np.bincount(rows, model.charges_)
        return Frame(
            shares(model),
            f"Charge {step}, after {ends[step]} objects. Charged objects are large.",
            ends[step],
            0.7 + 0.7 * np.sqrt(abs(gamma)).clip(max=3),
            rows[: ends[step]][-1:],
        )

    total = [0, *charges.cumsum().tolist()]
    x = list(range(len(total)))
    curve = Curve("Total charge", "objects shown", x, {"Σγ": total})
    return Run(curve, frame, len(ends) - 1)


def prototypes(ml, X, y, h, noise):
    """Select prototypes. A step adds one."""

    def classifier():
        return ml.ParzenClassifier(h, "gaussian")

    found = ml.stolp(X, y, classifier(), noise=0 if noise == "drop" else np.inf)
    steps = len(found.errors) - 1

    def frame(step):
        rows = found.prototypes[: len(found.prototypes) - steps + step]
        sizes = np.full(len(X), 0.8)
        sizes[rows], sizes[found.noise] = 1.7, 0.45
        return Frame(
            shares(classifier().fit(X[rows], y[rows])),
            f"{len(rows)} prototypes, drawn large. Noise is drawn small.",
            len(rows),
            sizes,
            rows[-1:] if step else (),
        )

    x = [len(found.prototypes) - steps + step for step in range(steps + 1)]
    curve = Curve("Errors, noise aside", "prototypes", x, {"": found.errors.tolist()})
    return Run(curve, frame, steps)


def sgd(ml, X, y, penalty, epochs, **settings):
    """Run the thesis's SGD. A step takes one object; the last keeps the best w."""
    settings |= {
        "penalty": None if penalty == "none" else penalty,
        "max_epochs": epochs,
    }
    model = ml.SGDClassifier.thesis(stop=None, penalty_weight=5, **settings).fit(X, y)
    history = model.history_
    moments = [*zip(history.path_steps, history.path, strict=True)]
    moments.append((len(history.Q) - 1, model.scaled_weights_))

    def frame(step):
        t, model.scaled_weights_ = moments[step]
        caption = (
            f"Step {t}{', a shake' * (t in history.shakes)}: Q = {history.Q[t]:.3f}."
        )
        if step == len(moments) - 1 and history.shakes:
            caption = f"The best of {len(history.shakes) + 1} descents."
        return Frame(model.class_scores, caption, t)

    x, marks = list(range(len(history.Q))), {"shake": history.shakes}
    curve = Curve("Smoothed risk Q", "step", x, {"Q": history.Q}, marks)
    return Run(curve, frame, len(moments) - 1)


def boosting(ml, X, y, rotation, **settings):
    """Boost with and without rotations. A step is a round."""
    models = {
        name: ml.GradientBoostingClassifier(ROUNDS, rotation=rule, **settings).fit(X, y)
        for name, rule in {"none": None, "random": "random"}.items()
    }
    model = models[rotation]

    def frame(step):
        def scores(U):
            f = next(itertools.islice(model.staged_decision_function(U), step, None))
            return f if f.ndim == 2 else np.column_stack([-f, f])

        alpha = np.mean(model.alphas_[step])
        return Frame(scores, f"Round {step + 1}: α = {alpha:.3g}.", step + 1)

    lines = {
        label: [int(np.sum(answers != y)) for answers in each.staged_predict(X)]
        for label, each in zip(["plain", "rotated"], models.values(), strict=True)
    }
    curve = Curve("Training errors", "round", list(range(1, ROUNDS + 1)), lines)
    return Run(curve, frame, len(model.alphas_) - 1)


ROUNDS = 30
K = Control("k", "Neighbours k", list(range(1, 31)), 5)
H = Control("h", "Width h", [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5], 0.3)
METRIC = menu(
    "metric",
    "Distance",
    {"euclidean": "2.1a", "manhattan": "2.1b", "chebyshev": "2.1d"},
)
KERNEL = menu(
    "kernel",
    "Kernel",
    {
        "gaussian": "2.8e",
        "rectangular": "2.8a",
        "triangular": "2.8b",
        "epanechnikov": "2.8c",
        "quartic": "2.8d",
    },
)
LOSSES = {"logistic": "3.5a", "hinge": "3.5b", "exponential": "3.5c", "squared": "3.5d"}
WEIGHTS = {"equal": "2.4", "linear": "2.7b", "geometric": "2.7c"}
ORDERS = {"random": "3.11a", "classes": "3.11b", "loss": "3.11c"}

METHODS = {
    "metric": {
        "kNN": Method(
            neighbours, ["2.2", "2.5"], [K, menu("weights", "Weights", WEIGHTS), METRIC]
        ),
        "Parzen window": Method(window, ["2.8"], [H, KERNEL, METRIC]),
        "Variable window": Method(variable_window, ["2.9"], [K, KERNEL, METRIC]),
        "Potentials": Method(
            potentials,
            ["2.10", "2.11"],
            [H, KERNEL, Control("passes", "Passes", [1, 2, 3, 4], 2)],
        ),
        "Prototypes": Method(
            prototypes,
            ["2.12", "2.14"],
            [H, menu("noise", "Noise", {"drop": "", "keep": ""})],
        ),
    },
    "linear": {
        "SGD": Method(
            sgd,
            ["3.7", "3.8", "3.9", "3.10", "3.13a"],
            [
                Control("learning_rate", "Step η", [0.01, 0.03, 0.1, 0.3, 1, 3], 0.1),
                Control("smoothing", "Smoothing λ", [0.003, 0.01, 0.03, 0.1, 1], 0.03),
                Control("epochs", "Epochs", [1, 2, 3], 2),
                Control("shakes", "Shakes", [0, 1, 2], 1),
                menu(
                    "loss", "Loss", LOSSES | {"sigmoid": "3.5e", "perceptron": "3.5f"}
                ),
                menu("order", "Order", ORDERS),
                menu(
                    "penalty",
                    "Penalty, γ = 5",
                    {"none": "", "l2": "3.6a", "l1": "3.6b"},
                ),
            ],
        )
    },
    "boosting": {
        "Boosting": Method(
            boosting,
            ["4.8", "4.5", "4.6", "4.7", "4.9a", "7.7"],
            [
                Control("max_depth", "Depth", [1, 2, 3, 4], 2),
                Control("learning_rate", "Shrinkage ν", [0.03, 0.1, 0.3, 0.5, 1], 0.3),
                menu("loss", "Loss", LOSSES),
                menu("rotation", "Rotation", {"none": "", "random": "5.2 5.1"}),
            ],
        )
    },
}
