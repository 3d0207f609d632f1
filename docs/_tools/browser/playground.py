"""Train on the reader's points, and describe one moment of the training to the page."""

import base64
import functools
import json
from collections.abc import Callable
from dataclasses import asdict

import numpy as np

from browser import library, samples
from browser.methods import METHODS, Run

COARSE, HALVINGS = (37, 49), 2


def describe(family: str) -> dict[str, object]:
    """Return the family's methods with their controls, and the samples' names."""
    methods = {
        name: {"controls": [asdict(c) for c in m.controls], "formulas": m.formulas}
        for name, m in METHODS[family].items()
    }
    return {"methods": methods, "samples": list(samples.SAMPLES)}


def draw(step: int | None, **problem: object) -> dict[str, object]:
    """Return the picture after `step` steps of training, or after all."""
    X, y, run = _train(json.dumps(problem))
    step = run.steps if step is None else min(step, run.steps)
    frame, classes = run.frame(step), np.unique(y)
    scores = on_grid(frame.scores, X)
    if not np.isfinite(scores).all():
        raise ValueError("Some scores are infinite, or are not numbers.")
    wrong = np.sum(classes[frame.scores(X).argmax(axis=1)] != y)
    scores = scores / (abs(scores).max() or 1)
    return {
        "step": step,
        "steps": run.steps,
        "caption": f"{frame.caption} On the wrong side: {wrong} of {len(y)}.",
        "classes": classes.tolist(),
        "shape": scores.shape,
        "scores": base64.b64encode(scores.astype("<f4").tobytes()).decode(),
        "sizes": np.broadcast_to(frame.sizes, len(y)).tolist(),
        "ringed": [int(row) for row in frame.ringed],
        "curve": asdict(run.curve) | {"at": float(frame.at)},
    }


@functools.lru_cache(maxsize=1)
def _train(problem: str) -> tuple[np.ndarray, np.ndarray, Run]:
    asked = json.loads(problem)
    table = np.reshape(asked["points"], (-1, 3))
    X, y = table[:, :2].astype(float), table[:, 2].astype(int)
    if len(set(y)) < 2:
        raise ValueError("Add points of at least two classes.")
    ml = library.load(frozenset(asked["edits"].items()))
    method = METHODS[asked["family"]][asked["method"]]
    return X, y, method.train(ml, X, y, **asked["settings"])


def on_grid(scores: Callable[[np.ndarray], np.ndarray], X: np.ndarray) -> np.ndarray:
    """Return the scores on a grid, top row first, as (rows, columns, classes).

    The grid is halved twice. A new node is computed if its cell holds a border or an
    object, and is interpolated if not.
    """
    shape = np.array(COARSE)
    grid = scores(_places(np.ones(shape, bool))).reshape(*shape, -1)
    for _ in range(HALVINGS):
        # A mean of these rows is 0 or 1 only where all its terms have one winner.
        winners = np.eye(grid.shape[2])[grid.argmax(axis=2)]
        unsure = _halved(winners).max(axis=2) < 1
        grid, shape = _halved(grid), 2 * shape - 1
        nearest = (X[:, ::-1] / samples.CORNER[::-1] * [-1, 1] + 1) / 2 * (shape - 1)
        unsure[tuple(np.clip(nearest.round().astype(int), 0, shape - 1).T)] = True
        unsure[::2, ::2] = False
        if unsure.any():
            grid[unsure] = scores(_places(unsure))
    return grid


def _places(chosen: np.ndarray) -> np.ndarray:
    """Return the coordinates of the chosen nodes of a grid over the plane."""
    shares = np.argwhere(chosen) / (np.array(chosen.shape) - 1)
    return (2 * shares[:, ::-1] - 1) * [1, -1] * samples.CORNER


def _halved(grid: np.ndarray) -> np.ndarray:
    """Put the mean of each two neighbours between them, along both axes."""
    for _ in range(2):
        twice = np.repeat(grid, 2, axis=0)
        grid = ((twice[1:] + twice[:-1]) / 2).swapaxes(0, 1)
    return grid
