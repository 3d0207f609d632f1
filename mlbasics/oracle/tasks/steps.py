"""Steps of a linear classifier: on the whole sample, penalised, for many classes."""

from random import Random

import numpy as np

from mlbasics.oracle import samples
from mlbasics.oracle.loops import Matrix, Vector, steps
from mlbasics.oracle.loops.linear import dot
from mlbasics.oracle.parameters import LOSSES, SIGNS, Parameter
from mlbasics.oracle.task import Arguments, Convention, Task, Values
from mlbasics.oracle.tasks.sgd import LOSS_CONVENTIONS, is_tame, linear_sample
from mlbasics.oracle.tasks.statement import book_task

_PAIR = [[-1.0, 2.0], [-1.0, 0.0]], [1.0, -1.0]


def _all_tame(X: Matrix, y: Vector, w: Vector, eta: float, loss: str) -> bool:
    return eta > 0 and all(is_tame(y[i] * dot(w, X[i]), loss) for i in range(len(X)))


@book_task(
    steps.full_gradient_step,
    parameters={"y": SIGNS},
    count=30,
    examples=[(([[1.0], [2.0]], [1.0, -1.0], [0.0], 0.5, "squared"), [-0.5])],
    mistakes={
        "the step goes up the gradient": {"- eta *": "+ eta *"},
        "the gradient lacks the factor y_i": {"X[i][j] * y[i]": "X[i][j]"},
    },
    conventions={
        **LOSS_CONVENTIONS,
        "summed loss": Convention(
            "the gradients are added up, not averaged", {"y[i] / len(X)": "y[i]"}
        ),
    },
    valid=_all_tame,
)
def full_gradient_step(rng: Random, number: int) -> Values:
    """Take one step against the gradient of the mean loss.

    w := w − η (1/ℓ) Σ_i L′(M_i) x_i y_i, where M_i = y_i ⟨w, x_i⟩
    In the book: 3.7, page linear/gradient-descent.
    Returns the new weights, of shape (n,).
    """
    X, y, w, _ = linear_sample(rng, number)
    return X, y, w, rng.choice([0.5, 0.1]), samples.in_turn(LOSSES, number)


def _no_weight_crosses_zero(task: Task, arguments: Arguments) -> bool:
    X, y, w, order, eta, gamma, penalty, loss = arguments.values()
    if any(x[0] != -1 for x in X) or min(eta, gamma) <= 0:
        return False
    for i in order:
        if not is_tame(y[i] * dot(w, X[i]), loss):
            return False
        before, w = w, task.reference()(X, y, w, [i], eta, gamma, penalty, loss)
        if penalty == "l1" and any(np.multiply(w, before)[1:] < 1e-3):
            return False
    return True


@book_task(
    steps.penalised_sgd_weights,
    parameters={
        "y": SIGNS,
        "penalty": Parameter(
            (), "R(w) by name", options={"l1": "Σ_j |w_j|", "l2": "Σ_j w_j²"}
        ),
    },
    count=36,
    mistakes={
        "the threshold w_0 is penalised too": {"range(1, len(w))": "range(len(w))"},
        "the penalty pushes the weights outwards": {"g[j] += gamma": "g[j] -= gamma"},
        "the penalty is not multiplied by η": {"* pull": "* pull / eta"},
    },
    # The margin is 3, so the hinge is flat and only the penalty pulls.
    examples=[((*_PAIR, [1.0, 2.0], [0], 0.25, 1.0, "l2", "hinge"), [1.0, 1.5])],
    conventions={
        **LOSS_CONVENTIONS,
        "penalty on the mean": Convention(
            "γ is not divided by ℓ", {"gamma / len(X)": "gamma"}
        ),
        "half penalty": Convention(
            '"l2" is Σ_j w_j²/2', {"2 * w[j]": "w[j]"}, part="l2"
        ),
    },
    valid=_no_weight_crosses_zero,
)
def penalised_sgd_weights(rng: Random, number: int) -> Values:
    """Take stochastic steps on a loss with an L1 or L2 penalty.

    for each i in order: w := w − η (L′(M_i) x_i y_i + (γ/ℓ) R′(w)), where R leaves out
        w_0, and M_i = y_i ⟨w, x_i⟩
    In the book: 3.8 with 3.6, 3.6a, 3.6b, page linear/penalties.
    X (ℓ, n): the objects; column 0 is the constant −1
    w (n,): the starting weights; w[0] is the threshold w_0
    gamma: the penalty's weight γ
    Returns the new weights, of shape (n,).
    Also right: for "l1", stopping a weight at 0: no case takes one across it.
    """
    X, y, w, order = linear_sample(rng, number)
    X, w = [[-1.0, *x] for x in X], [rng.choice([-1.0, 0.5]), *w]
    eta, gamma = rng.choice([0.1, 0.05]), rng.choice([0.5, 2.0])
    penalty = samples.in_turn(["l2", "l1"], number)
    return X, y, w, order[:6], eta, gamma, penalty, samples.in_turn(LOSSES, number // 2)


def _draw_classes(rng: Random, number: int) -> Values:
    count, columns = rng.randint(2, 3 + number // 12), rng.randint(1, 3)
    size = count + rng.randint(0, 3)
    X, W = samples.matrix(rng, size, columns, 2), samples.matrix(rng, columns, count, 1)
    order = samples.order(rng, size, number)[:8]
    return X, samples.classes(rng, size, count), W, order, rng.choice([0.1, 0.05])


@book_task(
    steps.softmax_sgd_weights,
    count=24,
    examples=[
        (([[1.0], [2.0]], [0, 1], [[0.0, 0.0]], [0], 1.0), [[0.72134752, -0.72134752]])
    ],
    mistakes={
        "the step goes up the gradient": {"-= eta * g": "+= eta * g"},
        "only the own class's weights move": {"-= eta * g": "-= (c == y[i]) * eta * g"},
        "each class has its own sigmoid in place of the softmax": {
            "/ sum(powers)": "/ (1 + powers[c])"
        },
    },
    conventions={
        "natural logarithm": Convention(
            "the step lacks the factor 1/ln 2", {" / log(2)": ""}
        )
    },
    valid=lambda eta: eta > 0,
)
def softmax_sgd_weights(rng: Random, number: int) -> Values:
    """Take stochastic steps on the cross-entropy of many classes.

    for each i in order and all c at once: w_c := w_c − η (p_c − [y_i = c]) x_i / ln 2,
        where p_c is proportional to exp⟨x_i, w_c⟩
    In the book: 3.3d with 3.2, 3.3c, page linear/many-classes.
    Returns the new weights, of shape (n, C).
    """
    return _draw_classes(rng, number)


def _one_best_rival(task: Task, arguments: Arguments) -> bool:
    X, y, W, order, eta, loss = arguments.values()
    for i in order:
        f = np.dot(X[i], W).tolist()
        own = f.pop(y[i])
        second, best = sorted([-np.inf, *f])[-2:]
        if best - second < 0.011 or not is_tame(own - best, loss):
            return False
        W = task.reference()(X, y, W, [i], eta, loss)
    return bool(eta > 0)


@book_task(
    steps.rival_sgd_weights,
    count=36,
    examples=[
        (
            ([[1.0], [2.0], [3.0]], [0, 1, 2], [[0.0, 2.0, 1.0]], [0], 0.5, "hinge"),
            [[0.5, 1.5, 1.0]],
        )
    ],
    mistakes={
        "the rival's weights stay as they were": {"[rival] += step": "[rival] += 0"},
        "the own class can be its own rival": {" if c != y[i])": ")"},
        "the weakest rival is taken": {"rival = max(": "rival = min("},
        "the step goes up the gradient": {"step = eta": "step = -eta"},
    },
    conventions=LOSS_CONVENTIONS,
    valid=_one_best_rival,
)
def rival_sgd_weights(rng: Random, number: int) -> Values:
    """Take stochastic steps on a loss of the many-class margin.

    for each i in order: M := ⟨x_i, w_{y_i}⟩ − ⟨x_i, w_r⟩ for the best other class r;
        w_{y_i} := w_{y_i} − η L′(M) x_i; w_r := w_r + η L′(M) x_i
    In the book: 3.3b with 3.2, page linear/many-classes.
    Returns the new weights, of shape (n, C).
    """
    return *_draw_classes(rng, number), samples.in_turn(LOSSES, number)
