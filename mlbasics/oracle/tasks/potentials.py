"""Potential functions: their scores, and the training of their charges."""

from collections import Counter
from math import dist, isclose
from random import Random

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle import samples
from mlbasics.oracle.loops import Matrix, Vector, windows
from mlbasics.oracle.parameters import KERNELS
from mlbasics.oracle.task import Arguments, Values
from mlbasics.oracle.tasks.kernel import (
    EDGE_MISTAKES,
    KERNEL_MISTAKES,
    kernel_range,
    kernel_task,
)
from mlbasics.oracle.tasks.metric import metric_task
from mlbasics.oracle.tasks.scores import ScoreRule

WIDTH_MISTAKES = {
    "all objects get the first width": {"/ h[j]": "/ h[0]"},
    "all objects get the mean width": {"/ h[j]": "/ (sum(h) / len(h))"},
    "each potential is divided by its width": {"K(kernel, z)": "K(kernel, z) / h[j]"},
    "the size of a charge is ignored": {"charges[j] *": "(charges[j] > 0) *"},
}
LUCKY = 12
"""No rule for all-zero scores is right this often on each of two classes, unless it
looks at the label."""


def _widths(rng: Random, X: Matrix) -> Vector:
    """Draw uneven widths that reach from a few of the objects to all."""
    return [
        round(dist(x, rng.choice(X))) + rng.choice([0.625, 1.375, 3.125]) for x in X
    ]


def _bounds(arguments: Arguments, u: Vector, sets: Floats) -> tuple[Floats, Floats]:
    X, y, _, charges, h, kernel = arguments.values()
    low, high = kernel_range(kernel, [dist(u, X[j]) / h[j] for j in range(len(X))])
    return (sets[:, y] * charges) @ low, (sets[:, y] * charges) @ high


@kernel_task(
    windows.charged_scores,
    count=30,
    examples=[
        (
            ([[0.0], [3.0]], [0, 1], [[1.0]], [2.0, 1.0], [4.0, 8.0], "triangular"),
            [[1.5, 0.75]],
        )
    ],
    mistakes={
        "the charges are cut to whole numbers": {"charges[j] *": "int(charges[j]) *"},
        **WIDTH_MISTAKES,
        **EDGE_MISTAKES,
        **KERNEL_MISTAKES,
    },
    valid=lambda charges: any(charges),
    accepts=ScoreRule(_bounds),
)
def charged_scores(rng: Random, number: int) -> Values:
    """Score each class by the potentials of its objects' charges.

    Γ_y(u) = Σ_j [y_j = y] γ_j K(ρ(u, x_j) / h_j)
    In the book: 2.10, page metric/potentials.
    charges (ℓ,): the charges γ, none negative
    h (ℓ,): the width of each object's potential
    Returns Γ, of shape (m, C).
    Also right: all scores times one positive constant; K(1) inside the window or out.
    """
    X, y, U = samples.metric_sample(rng, number)
    charges = [rng.choice([0.0, 1.0, 2.0, 0.25, 1.5, 12.75]) for _ in X]
    kernel = samples.in_turn(KERNELS, number)
    return X, y, U, charges, _widths(rng, X), kernel


def _clear_of_the_edges(X: Matrix, h: Vector, kernel: str) -> bool:
    on_edge = kernel == "rectangular" and any(
        isclose(dist(u, X[j]), h[j], rel_tol=1e-3) for u in X for j in range(len(X))
    )
    return min(h) > 0 and not on_edge


def _can_be_reached(answer: Floats, tolerance: float, arguments: Arguments) -> bool:
    X, y, h, kernel, order = arguments.values()
    goal, rows = answer, range(len(X))
    K = [[windows.K(kernel, dist(u, X[j]) / h[j]) for j in rows] for u in X]
    unreached = Counter(y[i] for i in order if not np.dot(K[i], goal))
    if sum(times >= LUCKY for times in unreached.values()) > 1:
        return False
    # Follow every way of settling the ties that can still end at the answer.
    states = {(0,) * len(X)}
    for t, i in enumerate(order):
        chances = order[t + 1 :].count(i)
        states = {
            (*state[:i], charge, *state[i + 1 :])
            for state in states
            for charge in _next_charges(state, K[i], y, i, tolerance)
            if charge <= goal[i] <= charge + chances
        }
    return tuple(goal.tolist()) in states


def _next_charges(
    state: tuple[int, ...], potentials: Vector, y: list[int], i: int, tolerance: float
) -> list[int]:
    """Return what the presented object's charge may become: both ways at a tie."""
    gamma = np.bincount(y, np.multiply(state, potentials)).tolist()
    own = gamma.pop(y[i])
    if isclose(own, max(gamma), rel_tol=tolerance, abs_tol=tolerance):
        return [state[i], state[i] + 1]
    return [state[i] + (own < max(gamma))]


@metric_task(
    windows.potential_charges,
    count=70,
    examples=[
        (([[0.0], [5.0]], [0, 1], [2.0, 2.0], "triangular", [0, 1] * LUCKY), [1, 1]),
        (
            (
                [[0.0], [5.0], [9.0]],
                [1, 1, 0],
                [2.0] * 3,
                "quartic",
                [0, *[1, 2] * LUCKY],
            ),
            [1, 1, 1],
        ),
        (([[0.0], [1.0]], [0, 1], [4.0, 2.0], "triangular", [1, 0, 1, 0]), [1, 1]),
    ],
    mistakes={
        "an all-zero score counts as right, so no charge is ever made": {
            "own <= max": "own < max"
        },
        "the width is that of the presented object, not of the charged one": {
            "charges, h, kernel)": "charges, [h[i]] * len(h), kernel)"
        },
        "an object's own charge is left out of its score": {
            "[X[i]], charges,": "[X[i]], [*charges[:i], 0, *charges[i + 1 :]],"
        },
        "a charge is set to 1, not raised by 1": {"charges[i] += 1": "charges[i] = 1"},
        "the charges start at 1": {"charges = [0.0]": "charges = [1.0]"},
        "the order is ignored": {"for i in order:": "for i in range(len(X)):"},
        "the object is charged when the answer is right": {"own <= max": "own >= max"},
        **WIDTH_MISTAKES,
        **EDGE_MISTAKES,
        **KERNEL_MISTAKES,
    },
    ties=[{"own <= max(gamma)": "own < max(gamma) or own in gamma[: y[i]]"}],
    valid=_clear_of_the_edges,
    accepts=_can_be_reached,
    ordinary=samples.off_grid,
)
def potential_charges(rng: Random, number: int) -> Values:
    """Train the charges of potential functions on objects in a given order.

    γ := 0; for each i in order: if a(x_i) ≠ y_i then γ_i := γ_i + 1, where a(u) =
        argmax_y Σ_j [y_j = y] γ_j K(ρ(u, x_j) / h_j)
    In the book: 2.11 with 2.10, page metric/potentials.
    h (ℓ,): the width of each object's potential
    Returns γ, of shape (ℓ,).
    Also right: tied or all-zero scores counted as an error, or settled by argmax.
    """
    X, y, _ = samples.metric_sample(rng, number, most=10)
    order = samples.order(rng, len(X), rng.randrange(5))
    order += rng.choices(range(len(X)), k=number // 2)
    return X, y, _widths(rng, X), samples.in_turn(KERNELS, number), order
