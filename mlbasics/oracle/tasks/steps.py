"""The full gradient step, and the stochastic step with a penalty."""

from random import Random
from typing import Any

from mlbasics.oracle import samples
from mlbasics.oracle.loops import steps
from mlbasics.oracle.loops.linear import dot
from mlbasics.oracle.samples import LOSS, OBJECTS, ORDER, SIGNS, has_rivals
from mlbasics.oracle.task import Arguments, Parameter, Task
from mlbasics.oracle.tasks.sgd import is_tame, linear_sample

STEP = Parameter((), "the step η")


class FullGradientStep(Task):
    """Take one step against the gradient of the mean loss."""

    loop = steps.full_gradient_step
    equations = ("3.7",)
    page = "linear/gradient-descent"
    formula = "w := w − η (1/ℓ) Σ_i L′(M_i) x_i y_i, where M_i = y_i ⟨w, x_i⟩"
    parameters = {
        "X": OBJECTS,
        "y": SIGNS,
        "w": Parameter(("n",), "the weights before the step"),
        "eta": STEP,
        "loss": LOSS,
    }
    returns = "the new weights, of shape (n,)"
    count = 30
    examples = [(([[1.0], [2.0]], [1.0, -1.0], [0.0], 0.5, "squared"), [-0.5])]
    mistakes = {
        "the gradients are added up, not averaged": {"y[i] / len(X)": "y[i]"},
        "the step goes up the gradient": {"- eta *": "+ eta *"},
        "the gradient lacks the factor y_i": {"X[i][j] * y[i]": "X[i][j]"},
    }

    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
        X, y, w, _ = linear_sample(rng, number)
        return X, y, w, rng.choice([0.5, 0.1]), samples.in_turn(samples.LOSSES, number)

    def is_valid(self, arguments: Arguments) -> bool:
        X, y, w, eta, loss = arguments.values()
        tame = all(is_tame(y[i] * dot(w, X[i]), loss) for i in range(len(X)))
        return has_rivals(y) and eta > 0 and tame


class PenalisedSgdWeights(Task):
    """Take stochastic steps on a loss with an L1 or L2 penalty."""

    loop = steps.penalised_sgd_weights
    equations = ("3.8",)
    parts = ("3.6", "3.6a", "3.6b")
    page = "linear/penalties"
    formula = (
        "for each i in order: w := w − η (L′(M_i) x_i y_i + (γ/ℓ) R′(w)), where R "
        "leaves out w_0"
    )
    parameters = {
        "X": Parameter(OBJECTS.axes, "the objects; column 0 is the constant −1"),
        "y": SIGNS,
        "w": Parameter(("n",), "the starting weights; w[0] is the threshold w_0"),
        "order": ORDER,
        "eta": STEP,
        "gamma": Parameter((), "the penalty's weight γ"),
        "penalty": Parameter((), 'R(w) by name: "l1" Σ_j |w_j| or "l2" Σ_j w_j²'),
        "loss": LOSS,
    }
    returns = "the new weights, of shape (n,)"
    freedom = 'for "l1", stopping a weight at 0: no case takes one across it'
    count = 36
    examples = [
        # The margin is 3, so the hinge is flat and only the penalty pulls.
        (
            (
                [[-1.0, 2.0], [-1.0, 0.0]],
                [1.0, -1.0],
                [1.0, 2.0],
                [0],
                0.25,
                1.0,
                "l2",
                "hinge",
            ),
            [1.0, 1.5],
        )
    ]
    mistakes = {
        "the threshold w_0 is penalised too": {"range(1, len(w))": "range(len(w))"},
        "γ is not divided by ℓ": {"gamma / len(X)": "gamma"},
        "the derivative of w² lacks the factor 2": {"2 * w[j]": "w[j]"},
        "the penalty pushes the weights outwards": {"g[j] += gamma": "g[j] -= gamma"},
        "the penalty is not multiplied by η": {"* pull": "* pull / eta"},
    }

    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
        X, y, w, order = linear_sample(rng, number)
        X, w = [[-1.0, *x] for x in X], [rng.choice([-1.0, 0.5]), *w]
        eta, gamma = rng.choice([0.1, 0.05]), rng.choice([0.5, 2.0])
        loss = samples.in_turn(samples.LOSSES, number // 2)
        return (
            X,
            y,
            w,
            order[:6],
            eta,
            gamma,
            samples.in_turn(["l2", "l1"], number),
            loss,
        )

    def is_valid(self, arguments: Arguments) -> bool:
        X, y, w, order, eta, gamma, penalty, loss = arguments.values()
        if not has_rivals(y) or any(x[0] != -1 for x in X) or min(eta, gamma) <= 0:
            return False
        for i in order:
            if not is_tame(y[i] * dot(w, X[i]), loss):
                return False
            before = w
            w = steps.penalised_sgd_weights(X, y, w, [i], eta, gamma, penalty, loss)
            if penalty == "l1" and any(
                w[j] * before[j] < 1e-3 for j in range(1, len(w))
            ):
                return False
        return True
