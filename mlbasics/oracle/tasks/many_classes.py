"""Stochastic steps for many classes."""

from random import Random
from typing import Any

import numpy as np

from mlbasics.oracle import samples
from mlbasics.oracle.loops import steps
from mlbasics.oracle.samples import CLASSES, LOSS, OBJECTS, ORDER, has_rivals
from mlbasics.oracle.task import Arguments, Parameter, Task
from mlbasics.oracle.tasks.sgd import is_tame
from mlbasics.oracle.tasks.steps import STEP

PARAMETERS = {
    "X": OBJECTS,
    "y": CLASSES,
    "W": Parameter(("n", "C"), "the starting weights, a column w_c for each class"),
    "order": ORDER,
    "eta": STEP,
}


def _draw(rng: Random, number: int) -> tuple[Any, ...]:
    count, columns = rng.randint(2, 3 + number // 12), rng.randint(1, 3)
    size = count + rng.randint(0, 3)
    X, W = samples.matrix(rng, size, columns, 2), samples.matrix(rng, columns, count, 1)
    order = samples.order(rng, size, number)[:8]
    return X, samples.classes(rng, size, count), W, order, rng.choice([0.1, 0.05])


class SoftmaxSgdWeights(Task):
    """Take stochastic steps on the cross-entropy of many classes."""

    loop = steps.softmax_sgd_weights
    equations = ("3.3d",)
    parts = ("3.2", "3.3c")
    page = "linear/many-classes"
    formula = (
        "for each i in order and all c at once: w_c := w_c − η (p_c − [y_i = c]) x_i / "
        "ln 2, where p_c is proportional to exp⟨x_i, w_c⟩"
    )
    parameters = PARAMETERS
    returns = "the new weights, of shape (n, C)"
    count = 24
    examples = [
        (([[1.0], [2.0]], [0, 1], [[0.0, 0.0]], [0], 1.0), [[0.72134752, -0.72134752]])
    ]
    mistakes = {
        "the loss is in nats: the factor 1/ln 2 is missing": {" / log(2)": ""},
        "the step goes up the gradient": {"-= eta * g": "+= eta * g"},
        "only the own class's weights move": {"-= eta * g": "-= (c == y[i]) * eta * g"},
        "each class has its own sigmoid in place of the softmax": {
            "/ sum(powers)": "/ (1 + powers[c])"
        },
    }

    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
        return _draw(rng, number)

    def is_valid(self, arguments: Arguments) -> bool:
        return has_rivals(arguments["y"]) and arguments["eta"] > 0


class RivalSgdWeights(Task):
    """Take stochastic steps on a loss of the many-class margin."""

    loop = steps.rival_sgd_weights
    equations = ("3.3b",)
    parts = ("3.2",)
    page = "linear/many-classes"
    formula = (
        "for each i in order: M := ⟨x_i, w_{y_i}⟩ − ⟨x_i, w_r⟩ for the best other "
        "class r; w_{y_i} := w_{y_i} − η L′(M) x_i; w_r := w_r + η L′(M) x_i"
    )
    parameters = PARAMETERS | {"loss": LOSS}
    returns = "the new weights, of shape (n, C)"
    count = 36
    examples = [
        (
            ([[1.0], [2.0], [3.0]], [0, 1, 2], [[0.0, 2.0, 1.0]], [0], 0.5, "hinge"),
            [[0.5, 1.5, 1.0]],
        )
    ]
    mistakes = {
        "the rival's weights stay as they were": {"[rival] += step": "[rival] += 0"},
        "the own class can be its own rival": {" if c != y[i])": ")"},
        "the weakest rival is taken": {"rival = max(": "rival = min("},
        "the step goes up the gradient": {"step = eta": "step = -eta"},
    }

    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
        return *_draw(rng, number), samples.in_turn(samples.LOSSES, number)

    def is_valid(self, arguments: Arguments) -> bool:
        X, y, W, order, eta, loss = arguments.values()
        if not has_rivals(y) or eta <= 0:
            return False
        for i in order:
            f = np.dot(X[i], W).tolist()
            own = f.pop(y[i])
            second, best = sorted([-np.inf, *f])[-2:]
            if best - second < 0.011 or not is_tame(own - best, loss):
                return False
            W = steps.rival_sgd_weights(X, y, W, [i], eta, loss)
        return True
