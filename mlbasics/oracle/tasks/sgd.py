"""Losses of the margin, and stochastic gradient descent."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from mlbasics.oracle import samples
from mlbasics.oracle.answers import Answer
from mlbasics.oracle.loops import Vector, linear
from mlbasics.oracle.loops.linear import dL, dot
from mlbasics.oracle.parameters import LOSSES, SIGNS
from mlbasics.oracle.task import Arguments, Case, Convention, Task, Values, matches
from mlbasics.oracle.tasks.statement import book_task

KINKS = {"hinge": 1.0, "perceptron": 0.0}
OVERFLOWS = "exp overflows at a large margin; np.logaddexp does not"
LOSS_MISTAKES = {
    "the logistic derivative lacks the factor 1/ln 2": {" / log(2)": ""},
    "the squared loss's derivative lacks the factor 2": {"-2 * (1 - M)": "-(1 - M)"},
    "the squared loss's derivative has the wrong sign": {"-2 * (1 - M)": "2 * (1 - M)"},
    "the exponential loss's derivative has the wrong sign": {"-exp(-M)": "exp(-M)"},
    "the sigmoid loss lacks the factor 2": {"2 / (1": "1 / (1", "-2 * exp": "-exp"},
    "the hinge bends at 0, not at 1": {"M < 1": "M < 0"},
}
KINK_TIES = [{"M < 1": "M <= 1", "M <= 0": "M < 0"}]
LOSS_CONVENTIONS = {
    "natural logarithm": Convention(
        "the logistic loss is ln(1 + exp(−M)), so no 1/ln 2 appears",
        {"log2(1": "log(1", " / log(2)": ""},
        part="logistic",
    ),
    "half square": Convention(
        "the squared loss is (1 − M)²/2",
        {"(1 - M) ** 2": "(1 - M) ** 2 / 2", "-2 * (1 - M)": "-(1 - M)"},
        part="squared",
    ),
}


def is_tame(M: float, loss: str) -> bool:
    """Tell whether a step at this margin is clear of a kink, and of divergence."""
    return abs(M) <= 6 and abs(M - KINKS.get(loss, np.inf)) > 0.011


def linear_sample(rng: Random, number: int) -> Values:
    """Draw X, y, w and an order."""
    size, columns = rng.randint(2, 3 + number // 6), rng.randint(1, 2 + number // 16)
    X = samples.matrix(rng, size, columns, 2, 1 if number < 12 else 0.25)
    w = samples.vector(rng, columns, 1.5)
    return X, samples.signs(rng, size), w, samples.order(rng, size, number)


def _any_slope_at_a_kink(
    answer: Answer, expected: Answer, tolerance: float, loss: str, M: Vector
) -> bool:
    at_kink = np.equal(M, KINKS.get(loss, np.inf))
    slope = np.where(at_kink, answer[1].clip(-1, 0), expected[1])
    return matches(answer, (expected[0], slope), tolerance)


def _loss_traps(task: Task, rng: Random) -> Iterator[Case]:
    M = [-800.0, 800.0]
    logistic = [1154.156033, 0.0], [-1.44269504, 0.0]
    yield task.case(("logistic", M), OVERFLOWS, logistic)
    yield task.case(("sigmoid", M), OVERFLOWS, ([2.0, 0.0], [0.0, 0.0]))


@book_task(
    linear.margin_loss,
    count=24,
    examples=[
        (("logistic", [0.0]), ([1.0], [-0.72134752])),
        (("exponential", [0.5]), ([0.60653066], [-0.60653066])),
        (("hinge", [0.0, 3.0]), ([1.0, 0.0], [-1.0, 0.0])),
        (("logistic", [-80.0, 80.0]), ([115.4156033, 0.0], [-1.44269504, 0.0])),
        (("sigmoid", [0.0]), ([1.0], [-0.5])),
    ],
    mistakes={
        "it returns minus the derivative": {"[dL[loss](m)": "[-dL[loss](m)"},
        **LOSS_MISTAKES,
    },
    conventions=LOSS_CONVENTIONS,
    ties=KINK_TIES,
    accepts=_any_slope_at_a_kink,
    traps=_loss_traps,
)
def margin_loss(rng: Random, number: int) -> Values:
    """Compute a loss of the margin and its derivative.

    L(M), and L′(M) = dL/dM
    In the book: with 3.5a, 3.5b, 3.5c, 3.5d, 3.5e, 3.5f, page linear/losses.
    M (ℓ,): the margins
    Returns the pair L(M), L′(M), each of shape (ℓ,).
    Also right: at a kink, any slope between those on its two sides.
    """
    M = [
        [-2.0, -1.0, 0.0, 0.5, 1.0, 2.0],
        samples.vector(rng, 9, 3, 1 / 64),
        [-40.0, 40.0, *samples.vector(rng, 6, 20)],
        [-1 / 1024, 1 / 1024, 1 - 1 / 1024, 1 + 1 / 1024],
    ][number // 6]
    return samples.in_turn(LOSSES, number), M


def _ends(arguments: Arguments) -> list[tuple[Vector, float] | None]:
    slopes = [-1, -0.5, 0] if arguments["loss"] in KINKS else [0]
    return [_end(arguments, slope) for slope in slopes]


def _end(arguments: Arguments, at_kink: float) -> tuple[list[float], float] | None:
    """Return w and Q with this slope at a kink, or None if rounding could matter."""
    X, y, w, order, eta, lam, loss = arguments.values()
    # With such numbers every sum is exact, so all agree on who is at the kink.
    exact = not np.any(np.array([*np.ravel(X), *w, eta]) % (1 / 128))
    Q = sum(linear.L[loss](y[i] * dot(w, X[i])) for i in range(len(X))) / len(X)
    for i in order:
        M = y[i] * dot(w, X[i])
        kinked = exact and KINKS.get(loss) == M
        slope = at_kink if kinked else dL[loss](M)
        bend = abs(dL[loss](M + 1e-3) - slope) / 1e-3 * (loss not in KINKS)
        if not (kinked or is_tame(M, loss)) or eta * bend * dot(X[i], X[i]) > 2.51:
            return None
        w = [w[j] - eta * slope * X[i][j] * y[i] for j in range(len(w))]
        Q = (1 - lam) * Q + lam * linear.L[loss](M)
    return w, Q


def _ends_right(
    answer: Answer, expected: Any, tolerance: float, arguments: Arguments
) -> bool:
    others = _ends(arguments) if arguments["loss"] in KINKS else []
    return any(matches(answer, end, 10 * tolerance) for end in [expected, *others])


def _descent_traps(task: Task, rng: Random) -> Iterator[Case]:
    # The losses are 800/ln 2 and 0; the slope is −1/ln 2.
    values = [[800.0], [800.0]], [-1.0, 1.0], [1.0], [0], 0.001, 0.5, "logistic"
    yield task.case(values, OVERFLOWS, ([-0.154156033], 865.617025))


@book_task(
    linear.sgd,
    parameters={"y": SIGNS},
    count=72,
    examples=[
        # Q starts as (1 + 1)/2; w becomes 1, and then the second loss is (1 + 2)².
        (([[1.0], [2.0]], [1.0, -1.0], [0.0], [0, 1], 0.5, 0.25, "squared"), ([-5], 3))
    ],
    mistakes={
        "Q starts as the sum of the losses, not their mean": {" / len(X)": ""},
        "Q starts at 0": {" / len(X)": " * 0"},
        "Q takes the loss after the step": {
            "lam * L[loss](M)": "lam * L[loss](y[i] * dot(w, X[i]))"
        },
        "λ and 1 − λ have changed places": {
            "(1 - lam) * Q + lam *": "lam * Q + (1 - lam) *"
        },
        "the step goes up the gradient": {"- eta *": "+ eta *"},
        "the step lacks the factor y_i": {"X[i][j] * y[i]": "X[i][j]"},
        "the step is divided by ℓ": {"- eta *": "- eta / len(X) *"},
        "the margin lacks the factor y_i": {"M = y[i] * dot": "M = dot"},
        "the order is ignored": {"for i in order:": "for i in range(len(X)):"},
        **LOSS_MISTAKES,
    },
    conventions=LOSS_CONVENTIONS,
    ties=KINK_TIES,
    valid=lambda eta, lam, arguments: (
        min(eta, lam) > 0 and None not in _ends(arguments)
    ),
    accepts=_ends_right,
    traps=_descent_traps,
)
def sgd(rng: Random, number: int) -> Values:
    """Run stochastic gradient descent, with a smoothed estimate of the risk.

    Q := the mean loss over X; for each i in order: M := y_i ⟨w, x_i⟩; w := w − η L′(M)
        x_i y_i; Q := (1 − λ) Q + λ L(M). Add no constant feature
    In the book: 3.10 with 3.3a, 3.8, 3.9, page linear/sgd.
    lam: the smoothing λ
    Returns the pair w, of shape (n,), and Q, a number.
    Also right: at a kink, the slope of either side.
    """
    X, y, w, order = linear_sample(rng, number)
    loss, eta = samples.in_turn(LOSSES, number), rng.choice([0.5, 0.1, 0.05])
    lam = rng.choice([0.25, 0.1, 0.3, 0.9, 1.0])
    if number // 6 % 4 == 3:
        w, eta = [0.0] * len(w), 1 / 8
    if number // 6 % 4 == 1 and number > 24:  # steep slopes, with a short step
        X, w, eta = [[4.0], [-1.0], [3.5]], [rng.choice([1.25, 1.5])], 1 / 8192
        y, order = [-1.0, 1.0, -1.0], samples.order(rng, 3, number)
    if number >= 66:  # long and slow, as if Q had settled
        order, eta, lam = rng.choices(range(len(X)), k=120), 1 / 128, 0.001
    return X, y, w, order, eta, lam, loss
