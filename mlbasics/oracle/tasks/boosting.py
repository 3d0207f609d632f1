"""Gradient boosting as a whole."""

from functools import partial
from random import Random
from types import FunctionType

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle import samples
from mlbasics.oracle.loops import Matrix, Vector, boosting
from mlbasics.oracle.parameters import SIGNS, SMOOTH_LOSS, SMOOTH_LOSSES
from mlbasics.oracle.task import Arguments, Convention, Task, Values
from mlbasics.oracle.tasks.line_search import SEARCH_MISTAKES, clear_minimum, roughly
from mlbasics.oracle.tasks.statement import book_task
from mlbasics.oracle.tasks.stumps import (
    STUMP_MISTAKES,
    STUMP_TIES,
    all_splits,
    can_be_split,
)

DRIFT = 0.02
"""How far f may stray, as a share of the steps' sizes, while errors in α add up."""

LONG_STEPS = [((5, 3, 4), 4, "logistic"), ((4, 2, 3), 5, "exponential")]
"""Runs of one class along a line, with the rounds and the loss that take α past 40."""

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
    "it returns the signs of the scores": {
        f"return {f}": f"return [(v > 0) - (v < 0) for v in {f}]"
        for f in ("f", "scores")
    },
    **SEARCH_MISTAKES,
    **STUMP_MISTAKES,
}


def _start(meaning: str, score: str) -> Convention:
    return Convention(meaning, {"[0.0] * len(": f"[{score}] * len("}, "start")


def _step(meaning: str, alpha: str, credit: float = 1) -> Convention:
    return Convention(
        meaning, {"= line_search(f, b, y, loss)": f"= {alpha}"}, "step", credit
    )


def _leaves(meaning: str, value: str) -> Convention:
    """Give the leaf in which the stump answers v this value."""
    edits = {
        "= line_search(f, b, y, loss)": f"= {{v: {value} for v in set(b)}}",
        "alpha * b[i] for": "alpha[b[i]] for",
        "alpha * answers[i]": "alpha[answers[i]]",
    }
    return Convention(meaning, edits, "step")


CONVENTIONS = {
    "best constant": _start(
        "f starts from the constant of least loss", "best_constant(y, loss)"
    ),
    "start from the mean": _start("f starts from the mean of y", "sum(y) / len(y)"),
    "Newton leaves": _leaves(
        "each leaf takes one Newton step, in place of the line search",
        "newton_step(f, y, loss, [i for i in range(len(y)) if b[i] == v])",
    ),
    "search in each leaf": _leaves(
        "each leaf has a line search of its own",
        "v * line_search(f, [v * (w == v) for w in b], y, loss)",
    ),
    "fixed step": _step("α is 1, as with no line search", "1", credit=0.5),
    "grid on [0, 1]": _step(
        "α is sought on a fine grid on [0, 1]", "min(line_search(f, b, y, loss), 1)"
    ),
    "plain residuals": Convention(
        "the losses are ln(1 + exp(−M)) and (1 − M)²/2",
        {" / log(2)": "", "-2 * (1 - M)": "-(1 - M)"},
    ),
}


def _clear_steps(task: Task, arguments: Arguments) -> Vector | None:
    """Return each round's largest step, or None if a round has no one clear answer.

    It runs the loop form itself, on a stump and a line search that refuse close calls.
    """
    steps = []

    def search(f: Vector, b: Vector, y: Vector, loss: str) -> float:
        alpha = clear_minimum(f, b, y, loss)
        if alpha is None or alpha > 50:
            raise ArithmeticError
        steps.append(arguments["shrinkage"] * alpha * max(map(abs, b)))
        return alpha

    loop = task.reference()
    careful = loop.__globals__ | {"best_stump": _clear_stump, "line_search": search}
    try:
        FunctionType(loop.__code__, careful)(*arguments.values())
    except ArithmeticError:
        return None
    return steps


def _clear_stump(X: Matrix, r: Vector, U: Matrix | None = None) -> Vector:
    """Answer as the best stump, if it leads by a tenth and sends each query one way."""
    if not can_be_split(X):
        raise ArithmeticError
    splits = all_splits(X, r)
    best = splits.fitted[splits.gain.argmax()]
    close = np.flatnonzero(splits.gain >= 0.89 * splits.gain.max())
    rivalled = np.ptp(splits.fitted[close], axis=0).max() > 1e-9
    if rivalled or splits.gain.max() < 0.051 * np.dot(r, r):
        raise ArithmeticError
    if U:
        values = np.array(U)[:, splits.feature[close]]
        below = values < splits.low[close] - 1e-3
        above = values > splits.high[close] + 1e-3
        # Splits of one grouping may have its two groups on opposite sides.
        first_below = np.array(X[0])[splits.feature[close]] <= splits.low[close]
        with_first = below == first_below
        if not np.all(below | above) or np.any(with_first != with_first[:, :1]):
            raise ArithmeticError
        best = np.where(with_first[:, 0], best[0], best[np.argmax(best != best[0])])
    return [float(value) for value in best]


def is_clear(task: Task, arguments: Arguments) -> bool:
    """Tell whether every round has one clear answer."""
    return arguments["shrinkage"] > 0 and _clear_steps(task, arguments) is not None


def _drifts_little(
    task: Task, answer: Floats, expected: Vector, tolerance: float, arguments: Arguments
) -> bool:
    miss, drift = np.abs(answer - expected).max(), DRIFT + 100 * tolerance
    if miss <= tolerance or miss > 0.5 * (1 + np.abs(expected).max()):
        return bool(miss <= tolerance)
    steps = [np.abs(expected).max()] if task.follows else _clear_steps(task, arguments)
    drift *= 2 if "grid on [0, 1]" in task.follows else 1  # its α may be over 1 % off
    if miss <= drift * sum(steps or []):
        return True
    # Now and then the rounds amplify an error. One in α acts as one in shrinkage.
    short = arguments | {"shrinkage": 0.99 * arguments["shrinkage"]}
    drifted = task.reference()(*short.values())
    return bool(miss <= 1.5 * np.abs(np.subtract(drifted, expected)).max())


boosting_task = partial(
    book_task,
    conventions=CONVENTIONS,
    ties=STUMP_TIES,
    accepts=_drifts_little,
    resembles=roughly,
)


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


def _with_no_pure_leaf(rng: Random, arguments: Arguments) -> Arguments:
    """Double the sample off the grid; give its outermost objects a rival twin."""
    X, y, *_ = samples.off_grid(rng, arguments).values()
    ends = sorted({*np.argmin(X, axis=0), *np.argmax(X, axis=0)})
    twins = {"X": X * 2 + [X[i] for i in ends], "y": y * 2 + [-y[i] for i in ends]}
    return arguments | twins


@boosting_task(
    boosting.boost_scores,
    parameters={"y": SIGNS, "loss": SMOOTH_LOSS},
    count=54,
    examples=[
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
    ],
    mistakes={
        "one round too few": {"range(rounds)": "range(rounds - 1)"},
        "one round too many": {"range(rounds)": "range(rounds + 1)"},
        **BOOST_MISTAKES,
    },
    valid=is_clear,
    ordinary=_with_no_pure_leaf,
)
def boost_scores(rng: Random, number: int) -> Values:
    """Boost stumps from f = 0, and return the scores of the training objects.

    f := 0; in each round: b := the least-squares stump for r_i = −L′(y_i f_i) y_i;
        α := argmin Σ_i L(y_i (f_i + α b_i)); f := f + shrinkage · α · b
    In the book: 4.8 with 4.5, 4.6, 4.7, page boosting/algorithm.
    rounds: the number of stumps
    Returns f, of shape (ℓ,).
    Also right: scores that differ as they would if each α were 1 % off.
    """
    if number >= 54 - len(LONG_STEPS):
        runs, rounds, loss = samples.in_turn(LONG_STEPS, number)
        places, y = sample_in_runs(rng, runs)
        return [[x] for x in places], y, rounds, 1.0, loss
    size, step = rng.randint(4, 6 + number // 5), rng.choice([1, 1, 0.25])
    X, y = noisy_sample(rng, size, rng.randint(1, 3), step)
    loss = samples.in_turn(SMOOTH_LOSSES, number)
    return X, y, 1 + number // 10, rng.choice([1.0, 0.5, 0.3, 0.8]), loss
