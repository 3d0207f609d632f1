"""Boosting with a rotation before each stump."""

from random import Random
from typing import Any

import numpy as np

from mlbasics.oracle import samples
from mlbasics.oracle.loops import Vector, boosting
from mlbasics.oracle.samples import OBJECTS, QUERIES, SIGNS, SMOOTH_LOSS
from mlbasics.oracle.task import Arguments, Parameter
from mlbasics.oracle.tasks.boosting import (
    BOOST_MISTAKES,
    FREEDOM,
    LONG_STEPS,
    SHRINKAGE,
    BoostingTask,
    clear_steps,
    noisy_sample,
    sample_in_runs,
)


class RotatedBoostScores(BoostingTask):
    """Boost stumps on rotated features, and return the scores of the queries."""

    loop = boosting.rotated_boost_scores
    equations = ("5.2",)
    page = "rotations/boosting"
    formula = (
        "f(u) = Σ_k shrinkage · α_k · b_k(R_k u), where round k of boosting, from "
        "f = 0, fits its stump b_k to the rows R_k x_i, that is, to X @ rotations[k].T"
    )
    parameters = {
        "X": OBJECTS,
        "y": SIGNS,
        "U": QUERIES,
        "rotations": Parameter(("K", "n", "n"), "one rotation for each round"),
        "shrinkage": SHRINKAGE,
        "loss": SMOOTH_LOSS,
    }
    returns = "f, of shape (m,)"
    freedom = f"{FREEDOM}; a threshold anywhere in its gap"
    count = 26
    examples = [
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
    ]
    mistakes = {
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
    }

    def draw(self, rng: Random, number: int) -> tuple[Any, ...]:
        if number >= self.count - len(LONG_STEPS):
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
        loss = samples.in_turn(samples.SMOOTH_LOSSES, number)
        return X, y, U, rotations, rng.choice([1.0, 0.5, 0.3]), loss

    def steps(self, arguments: Arguments) -> Vector | None:
        X, y, U, rotations, shrinkage, loss = arguments.values()
        views = []
        for R in np.array(rotations):
            Z = X @ R.T
            # Rounding must not decide whether two objects can be split.
            apart = np.diff(np.sort(Z, axis=0), axis=0).min() > 1e-3
            if not apart or np.abs(R @ R.T - np.eye(len(R))).max() > 1e-9:
                return None
            if np.linalg.det(R) < 0:
                return None
            views.append((Z.tolist(), (U @ R.T).tolist()))
        return clear_steps(views, y, shrinkage, loss)


def _rotation(rng: Random, n: int) -> Any:
    """Compose turns whose sines and cosines are short decimals."""
    R = np.eye(n)
    for i in range(n - 1):
        c, s = rng.sample(rng.choice([(0.6, 0.8), (0.28, 0.96)]), 2)
        c, s = c * rng.choice([-1, 1]), s * rng.choice([-1, 1])
        R[i : i + 2] = [[c, -s], [s, c]] @ R[i : i + 2]
    return (R.round(9) + 0.0).tolist()
