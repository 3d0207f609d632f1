"""Parzen windows of fixed and of variable width."""

from collections.abc import Iterator
from math import dist
from random import Random

from mlbasics.core.arrays import Floats
from mlbasics.oracle import samples
from mlbasics.oracle.loops import Vector, windows
from mlbasics.oracle.parameters import KERNELS
from mlbasics.oracle.task import Arguments, Case, Task, Values
from mlbasics.oracle.tasks.kernel import (
    EDGE_MISTAKES,
    KERNEL_MISTAKES,
    kernel_range,
    kernel_task,
)
from mlbasics.oracle.tasks.metric import distance_traps
from mlbasics.oracle.tasks.scores import ScoreRule
from mlbasics.oracle.ties import score_bounds, tied_groups

VANISHES = (
    "every Gaussian weight underflows to 0; the call's constant may be large, so "
    "subtract the least z²/2 in the exponent. Only the best class is judged"
)


def _fixed_bounds(
    arguments: Arguments, u: Vector, sets: Floats
) -> tuple[Floats, Floats]:
    X, y, _, h, kernel = arguments.values()
    z = sorted(dist(x, u) / h for x in X)
    return score_bounds(tied_groups(X, y, u), sets, *kernel_range(kernel, z))


def _accepts_fixed(
    task: Task, arguments: Arguments, answer: Floats, tolerance: float, trap: str
) -> bool:
    if trap == VANISHES:
        return bool(answer[0, 1] > answer[0, 0])
    return ScoreRule(_fixed_bounds)(task, arguments, answer, tolerance, trap)


def _traps(task: Task, rng: Random) -> Iterator[Case]:
    # The weights are exp(−1250) and exp(−1200.5), whose ratio is exp(−49.5).
    far = [[0.0], [1.0]], [0, 1], [[50.0]], 1.0, "gaussian"
    yield task.case(far, VANISHES, [[3.17997e-22, 1.0]])
    yield from distance_traps(task, rng)


@kernel_task(
    windows.parzen_scores,
    examples=[
        (
            ([[0.0], [1.0], [3.0]], [0, 0, 1], [[0.0], [9.0]], 4.0, "triangular"),
            [[1.75, 0.25], [0.0, 0.0]],
        ),
        (([[0.0], [1.0]], [0, 1], [[0.0]], 2.0, "quartic"), [[1.0, 0.5625]]),
        (([[0.0], [1.0]], [0, 1], [[9.0]], 2.0, "epanechnikov"), [[0.0, 0.0]]),
    ],
    mistakes={
        "the distance is multiplied by h": {"X[i]) / h": "X[i]) * h"},
        "the distance is not divided by h": {"X[i]) / h": "X[i])"},
        "the distance is divided by h²": {"X[i]) / h": "X[i]) / h**2"},
        "each score is a mean over its class, not a sum": {
            "X[i]) / h)": "X[i]) / h) / y.count(y[i])"
        },
        "a class keeps only its last weight, as with Γ[y] += w in NumPy": {
            "gamma[y[i]] +=": "gamma[y[i]] ="
        },
        **EDGE_MISTAKES,
        **KERNEL_MISTAKES,
    },
    valid=lambda h: h > 0,
    accepts=_accepts_fixed,
    traps=_traps,
)
def parzen_scores(rng: Random, number: int) -> Values:
    """Score each class by a kernel of the distances to its objects.

    Γ_y(u) = Σ_i [y_i = y] K(ρ(u, x_i) / h)
    In the book: 2.8 with 2.8a, 2.8b, 2.8c, 2.8d, 2.8e, page metric/parzen.
    h: the width of the window
    Returns Γ, of shape (m, C); an empty window gives zeros.
    Also right: all scores times one positive constant; K(1) inside the window or out.
    """
    X, y, U = samples.metric_sample(rng, number, most=40)
    kernel = samples.in_turn(KERNELS, number)
    # A width taken from the distances often puts an object exactly on the edge.
    h = max(round(4 * dist(rng.choice(X), U[0])), 2) / 4
    if number % 3 == 0:  # beyond a finite window, and in a Gaussian's tail
        U = [*U, [max(X)[0] + rng.choice([2, 4, 6]) * h, *max(X)[1:]]]
    unit = samples.unit(number)
    return samples.scaled(X, unit), y, samples.scaled(U, unit), h * unit, kernel


def _variable_bounds(
    arguments: Arguments, u: Vector, sets: Floats
) -> tuple[Floats, Floats]:
    X, y, _, k, kernel = arguments.values()
    distances = sorted(dist(x, u) for x in X)
    low, high = kernel_range(kernel, [d / distances[k] for d in distances[:k]])
    beyond = [0.0] * (len(X) - k)
    return score_bounds(tied_groups(X, y, u), sets, low + beyond, high + beyond)


@kernel_task(
    windows.variable_parzen_scores,
    examples=[
        (
            ([[0.0], [2.0], [8.0]], [0, 1, 1], [[0.0], [4.0]], 2, "triangular"),
            [[1.0, 0.75], [0.0, 0.5]],
        )
    ],
    mistakes={
        "the width is the distance to neighbour k, not k + 1": {
            "near[k]])": "near[k - 1]]) or 1e-9"
        },
        "the width is the distance to neighbour k + 2": {"near[k]": "near[k + 1]"},
        "the sum runs over all objects, not the k nearest": {"near[:k]": "near"},
        "neighbour k + 1 is in the sum": {"near[:k]": "near[: k + 1]"},
        "neighbour k is not in the sum": {"near[:k]": "near[: k - 1]"},
        "the sum drops those of the k nearest that tie with neighbour k + 1": {
            "near[:k]": "[i for i in near if dist(u, X[i]) < h]"
        },
        "the kernel is divided by the width, which differs between queries": {
            "X[i]) / h)": "X[i]) / h) / h"
        },
        **KERNEL_MISTAKES,
    },
    valid=lambda X, U, k: k < len(X) and all(X.count(u) <= k for u in U),
    accepts=ScoreRule(_variable_bounds),
)
def variable_parzen_scores(rng: Random, number: int) -> Values:
    """Score each class in a window that reaches to the query's neighbour k + 1.

    Γ_y(u) = Σ_{i ≤ k} [the i-th neighbour has class y] K(ρ_i / ρ_{k+1}), where ρ_i is
        the distance from u to its i-th neighbour
    In the book: 2.9, page metric/variable-parzen.
    k: the number of neighbours, below ℓ; ρ_{k+1} is never 0
    Returns Γ, of shape (m, C).
    Also right: all scores times one positive constant; K(1) inside the window or out;
        any rule for equal distances.
    """
    X, y, U = samples.metric_sample(rng, number)
    k = len(X) - 1 if number % 9 == 8 else rng.randint(1, len(X) - 1)
    kernel, unit = samples.in_turn(KERNELS, number), samples.unit(number)
    return samples.scaled(X, unit), y, samples.scaled(U, unit), k, kernel
