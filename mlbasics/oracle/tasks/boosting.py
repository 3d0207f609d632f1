"""Gradient boosting as a whole."""

from abc import abstractmethod
from random import Random
from typing import Any

import numpy as np

from mlbasics.oracle import samples
from mlbasics.oracle.answers import Answer
from mlbasics.oracle.loops import Matrix, Vector, boosting
from mlbasics.oracle.samples import OBJECTS, SIGNS, SMOOTH_LOSS, has_rivals
from mlbasics.oracle.task import Arguments, Case, Parameter, Task
from mlbasics.oracle.tasks.line_search import SEARCH_MISTAKES, clear_minimum
from mlbasics.oracle.tasks.stumps import STUMP_MISTAKES, all_splits, can_be_split

DRIFT = 0.02
"""How far f may stray, as a share of the steps' sizes, while errors in α add up."""

LONG_STEPS = [((5, 3, 4), 4, "logistic"), ((4, 2, 3), 5, "exponential")]
"""Runs of one class along a line, with the rounds and the loss that take α past 40."""

SHRINKAGE = Parameter((), "the share of each step that is taken")
FREEDOM = "scores that differ as they would if each α were 1 % off"
BOOST_MISTAKES = {
    "the shrinkage is ignored": {"shrinkage * alpha": "alpha"},
    "the stump is fitted to y, not to the antigradient": {
        "-dL[loss](y[i] * f[i]) * y[i]": "y[i]"
    },
    "the stump is fitted to y − f, whatever the loss": {
        "-dL[loss](y[i] * f[i]) * y[i]": "y[i] - f[i]"
    },
    "the line search starts from f = 0 in every round": {
        "line_search(f, b": "line_search([0] * len(y), b"
    },
    **SEARCH_MISTAKES,
    **STUMP_MISTAKES,
}


def clear_steps(
    views: list[tuple[Matrix, Matrix]], y: Vector, shrinkage: float, loss: str
) -> Vector | None:
    """Return each round's largest step, or None if a round has no one clear answer.

    `views` holds the objects and the queries as each round sees them.
    """
    f, steps = [0.0] * len(y), []
    for X, U in views:
        b = _clear_stump(X, boosting.antigradient(f, y, loss), U)
        alpha = None if b is None else clear_minimum(f, b, y, loss)
        if b is None or alpha is None or alpha > 50:
            return None
        steps.append(shrinkage * alpha * max(map(abs, b)))
        f = [f[i] + shrinkage * alpha * b[i] for i in range(len(y))]
    return steps


def _clear_stump(X: Matrix, r: Vector, U: Matrix) -> Vector | None:
    """Return the best stump, if it leads by a tenth and sends each query one way."""
    if not can_be_split(X):
        return None
    splits = all_splits(X, r)
    best = splits.fitted[splits.gain.argmax()]
    close = np.flatnonzero(splits.gain >= 0.89 * splits.gain.max())
    rivalled = np.ptp(splits.fitted[close], axis=0).max() > 1e-9
    if rivalled or splits.gain.max() < 0.051 * np.dot(r, r):
        return None
    if U:
        values = np.array(U)[:, splits.feature[close]]
        below, above = (
            values < splits.low[close] - 1e-3,
            values > splits.high[close] + 1e-3,
        )
        # Splits of one grouping may have its two groups on opposite sides.
        first_below = np.array(X[0])[splits.feature[close]] <= splits.low[close]
        with_first = below == first_below
        if not np.all(below | above) or np.any(with_first != with_first[:, :1]):
            return None
    return [float(value) for value in best]


def noisy_sample(
    rng: Random, size: int, columns: int, step: float
) -> tuple[Matrix, Vector]:
    """Draw classes that follow the first feature, with much noise."""
    X = samples.matrix(rng, size, columns, 6, step)
    return X, [1.0 if x[0] + rng.gauss(0, 6) > 1 else -1.0 for x in X]


def sample_in_runs(rng: Random, runs: tuple[int, ...]) -> tuple[Vector, Vector]:
    """Draw rising places on a line, and classes that change after each run."""
    sign = rng.choice([-1.0, 1.0])
    y = [sign * (-1) ** i for i, length in enumerate(runs) for _ in range(length)]
    return [x / 8 for x in sorted(rng.sample(range(-7, 8), len(y)))], y


class BoostingTask(Task):
    """A task that returns the scores f after some rounds of boosting."""

    @abstractmethod
    def steps(self, arguments: Arguments) -> Vector | None:
        """Return `clear_steps` for these arguments."""

    def is_valid(self, arguments: Arguments) -> bool:
        usable = has_rivals(arguments["y"]) and arguments["shrinkage"] > 0
        return usable and self.steps(arguments) is not None

    def accepts(self, case: Case, answer: Answer, tolerance: float) -> bool:
        miss = np.abs(answer[0] - case.expected).max()
        if miss <= tolerance:
            return True
        if miss <= (DRIFT + 100 * tolerance) * sum(self.steps(case.arguments) or []):
            return True
        # Now and then the rounds amplify an error. One in α acts as one in shrinkage.
        short = case.arguments | {"shrinkage": 0.99 * case.arguments["shrinkage"]}
        drifted = type(self).loop(*short.values())
        return bool(miss <= 1.5 * np.abs(np.subtract(drifted, case.expected)).max())

    def resembles(self, answer: Answer, other: Answer, tolerance: float) -> bool:
        return super().resembles(answer, other, 1e-3)


class BoostScores(BoostingTask):
    """Boost stumps from f = 0, and return the scores of the training objects."""

    loop = boosting.boost_scores
    equations = ("4.8",)
    parts = ("4.5", "4.6", "4.7")
    page = "boosting/algorithm"
    formula = (
        "f := 0; in each round: b := the best stump for r_i = −L′(y_i f_i) y_i; "
        "α := the line search along b; f := f + shrinkage · α · b"
    )
    parameters = {
        "X": OBJECTS,
        "y": SIGNS,
        "rounds": Parameter((), "the number of stumps"),
        "shrinkage": SHRINKAGE,
        "loss": SMOOTH_LOSS,
    }
    returns = "f, of shape (ℓ,)"
    freedom = FREEDOM
    count = 54
    examples = [
        # r = 2y and α = ½, so each round closes half of the gap between f and y.
        (([[0.0], [1.0]], [-1.0, 1.0], 2, 0.5, "squared"), [-0.75, 0.75]),
        # Two objects in three are right in each leaf, so f is ±½ ln 2.
        (
            (
                [[0.0]] * 3 + [[1.0]] * 3,
                [-1.0, -1.0, 1.0, -1.0, 1.0, 1.0],
                1,
                1.0,
                "exponential",
            ),
            [-0.34657359] * 3 + [0.34657359] * 3,
        ),
    ]
    mistakes = {
        "one round too few": {"range(rounds)": "range(rounds - 1)"},
        "one round too many": {"range(rounds)": "range(rounds + 1)"},
        "f starts from the mean of y": {"f = [0.0] *": "f = [sum(y) / len(y)] *"},
        **BOOST_MISTAKES,
    }

    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
        if number >= self.count - len(LONG_STEPS):
            runs, rounds, loss = samples.in_turn(LONG_STEPS, number)
            places, y = sample_in_runs(rng, runs)
            return [[x] for x in places], y, rounds, 1.0, loss
        size, step = rng.randint(4, 6 + number // 5), rng.choice([1, 1, 0.25])
        X, y = noisy_sample(rng, size, rng.randint(1, 3), step)
        loss = samples.in_turn(samples.SMOOTH_LOSSES, number)
        return X, y, 1 + number // 10, rng.choice([1.0, 0.5, 0.3, 0.8]), loss

    def steps(self, arguments: Arguments) -> Vector | None:
        X, y, rounds, shrinkage, loss = arguments.values()
        return clear_steps([(X, [])] * rounds, y, shrinkage, loss)
