"""Boosting with a rotation before each stump."""

from random import Random
from typing import Any

import numpy as np

from mlbasics.oracle import samples
from mlbasics.oracle.loops import boosting
from mlbasics.oracle.parameters import SIGNS, SMOOTH_LOSS, SMOOTH_LOSSES
from mlbasics.oracle.task import Arguments, Task, Values
from mlbasics.oracle.tasks.boosting import (
    BOOST_MISTAKES,
    CONVENTIONS,
    LONG_STEPS,
    boosting_task,
    is_clear,
    noisy_sample,
    sample_in_runs,
)


def _rotation(rng: Random, n: int) -> Any:
    """Compose turns whose sines and cosines are short decimals."""
    R = np.eye(n)
    for i in range(n - 1):
        c, s = rng.sample(rng.choice([(0.6, 0.8), (0.28, 0.96)]), 2)
        c, s = c * rng.choice([-1, 1]), s * rng.choice([-1, 1])
        R[i : i + 2] = [[c, -s], [s, c]] @ R[i : i + 2]
    return (R.round(9) + 0.0).tolist()


def _is_clear_in_each_view(task: Task, arguments: Arguments) -> bool:
    for R in np.array(arguments["rotations"]):
        # Rounding must not decide whether two objects can be split.
        gaps = np.diff(np.sort(arguments["X"] @ R.T, axis=0), axis=0)
        skew = np.abs(R @ R.T - np.eye(len(R))).max()
        if gaps.min() <= 1e-3 or skew > 1e-9 or np.linalg.det(R) < 0:
            return False
    return is_clear(task, arguments)


@boosting_task(
    boosting.rotated_boost_scores,
    parameters={"y": SIGNS, "loss": SMOOTH_LOSS},
    count=26,
    examples=[
        # The rotated objects are (0, 0) and (3, 4); the queries, (−3, −4) and (6, 8).
        (
            (
                [[0.0, 0.0], [5.0, 0.0]],
                [-1.0, 1.0],
                [[-5.0, 0.0], [10.0, 0.0]],
                [[[0.6, -0.8], [0.8, 0.6]]],
                0.5,
                "squared",
            ),
            [-0.5, 0.5],
        )
    ],
    mistakes={
        "it computes X @ R, not X @ R.T": {"for axis in R": "for axis in zip(*R)"},
        "the queries are not rotated": {"rotate(R, U)": "U"},
        "nothing is rotated": {"rotate(R, U)": "U", "rotate(R, X)": "X"},
        "the queries always get the last rotation": {
            "rotate(R, U)": "rotate(rotations[-1], U)"
        },
        "every round uses the first rotation": {
            "R in rotations": "R in rotations[:1] * len(rotations)"
        },
        "each rotation is applied on top of the last": {
            "Z, r = rotate(R, X),": "X, U = rotate(R, X), rotate(R, U); Z, r = X,",
            "r, rotate(R, U))": "r, U)",
        },
        "the queries' scores lack the shrinkage": {
            "scores[i] + shrinkage *": "scores[i] +"
        },
        **BOOST_MISTAKES,
    },
    conventions={n: way for n, way in CONVENTIONS.items() if "each leaf" not in n},
    valid=_is_clear_in_each_view,
    ordinary=None,
)
def rotated_boost_scores(rng: Random, number: int) -> Values:
    """Boost stumps on rotated features, and return the scores of the queries.

    f(u) = Σ_k shrinkage · α_k · b_k(R_k u), where round k of boosting, from f = 0, fits
        its stump b_k to the rows R_k x_i, that is, to X @ rotations[k].T; a
        round is otherwise as in boost_scores
    In the book: 5.2, page rotations/boosting.
    rotations (K, n, n): one rotation for each round
    Returns f, of shape (m,).
    Also right: scores that differ as they would if each α were 1 % off; a threshold
        anywhere in its gap.
    """
    if number >= 26 - len(LONG_STEPS):
        runs, rounds, loss = samples.in_turn(LONG_STEPS, number)
        places, y = sample_in_runs(rng, runs)
        U = [[places[sum(runs[:i])] + 1 / 16, 0.0] for i in range(len(runs))]
        rotations = [_rotation(rng, 2) for _ in range(rounds)]
        return [[x, 0.0] for x in places], y, U, rotations, 1.0, loss
    columns = 2 if number < 9 else rng.randint(2, 3)
    size = rng.randint(5, 7 + number // 3)
    X, y = noisy_sample(rng, size, columns, 0.25)
    U = samples.matrix(rng, rng.randint(3, 5), columns, 8)
    rotations = [_rotation(rng, columns) for _ in range(1 + number // 6)]
    loss = samples.in_turn(SMOOTH_LOSSES, number)
    return X, y, U, rotations, rng.choice([1.0, 0.5, 0.3]), loss
