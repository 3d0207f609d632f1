"""Linear classifiers. Their start, order and step are their own, so judge the end.

Logistic regression and the SVM must come near the optimum of their loss. The perceptron
must separate what can be separated.
"""

import ast
import functools
import re
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle.loops.linear import L
from mlbasics.oracle.recognition.code import Code
from mlbasics.oracle.recognition.finding import RIGHT, UNKNOWN, WRONG
from mlbasics.oracle.recognition.judging import Family, Outcome, Subject, rule
from mlbasics.oracle.task import Arguments, Case
from mlbasics.oracle.trial import WRONG as WRONG_ANSWER
from mlbasics.oracle.trial import Trial

SCHEDULES = [(0.01, 300), (0.3, 1000), (0.002, 1500), (0.03, 6000), (10.0, 1000)]
SCHEDULES += [(0.0002, 4000)]
"""Steps and epochs. One of them suits a mean, a sum, or one object at a time."""
NEAR, FAR = 0.025, 0.08
"""The shares of the queries on which right code may, and wrong code must, differ."""
UNUSUAL = ".*(kernel|rbf|poly|hidden|layer|dropout|schedul|decay|transform|patience).*"


def trains_a_bias(code: Code) -> bool:
    """Tell whether the code updates a bias that it keeps apart from the weights."""
    updates = (
        ast.unparse(n) for n in code.nodes if isinstance(n, ast.Assign | ast.AugAssign)
    )
    pattern = r"((self\.)?_?(b|bias|intercept)_?) ([-+]=|= \1 [-+])"
    return any(re.match(pattern, text) for text in updates)


@functools.cache
def _noisy(seed: int, number: int) -> tuple[Floats, Any, Floats]:
    """Draw two overlapping classes of one size, away from the origin, and queries."""
    rng = np.random.default_rng([seed, number])
    y = rng.permutation(24) % 2
    axis = np.array([[0.8, 0.6], [-0.6, 0.8], [0.6, -0.8]])[number]
    centre = axis * [0.8, 0.8, -0.8][number]
    along = (2 * y - 1) * rng.uniform(0.3, 1.6, 24)
    for c in (0, 1):
        along[np.flatnonzero(y == c)[:2]] *= -0.6
    across = rng.uniform(-1.5, 1.5, 24)
    X = centre + along[:, None] * axis + across[:, None] * [-axis[1], axis[0]]
    return X.round(1), y, (centre + rng.uniform(-1.5, 1.5, (200, 2))).round(2)


@functools.cache
def optima(seed: int, number: int, loss: str, bias: bool) -> Floats:
    """Return the queries' classes under each boundary that is best for some penalty.

    A penalty amounts to a bound on the norm of the weights, with the bias or without.
    So try every boundary of a fine grid at each norm, up to that of the optimum.
    """
    X, y, U = _noisy(seed, number)
    angle, shift = np.meshgrid(
        np.arange(0, 2 * np.pi, 0.035), np.arange(-80, 81) * 0.025 * bias
    )
    W = np.unique(
        np.c_[np.cos(angle.ravel()), np.sin(angle.ravel()), shift.ravel()], axis=0
    )
    M = W @ np.c_[X, np.ones(len(X))].T * (2 * y - 1)
    W, M = W[M.mean(axis=1) > 0], M[M.mean(axis=1) > 0]
    grid = np.arange(-30, 30.01, 0.05)
    table = [L[loss](m) for m in grid]
    best = np.zeros(len(W), bool)
    for lengths in (np.ones(len(W)), np.linalg.norm(W, axis=1)):
        before = np.inf
        for norm in np.geomspace(0.5, 6, 12):
            risks = np.interp(norm / lengths[:, None] * M, grid, table).mean(axis=1)
            best |= risks < risks.min() + 0.003 * (1 - risks.min())
            if risks.min() > before:
                break
            before = risks.min()
    return np.asarray(W[best] @ np.c_[U, np.ones(len(U))].T > 0, float)


def _padded(X: Floats, n: int) -> list[list[float]]:
    """Spread two features over `n`, which leaves the distances as they are."""
    spread = np.eye(2)[:, np.arange(n) % 2]
    return [
        *(X @ (spread / np.sqrt(spread.sum(axis=1, keepdims=True)))).round(3).tolist()
    ]


def _schedules(subject: Subject) -> Iterator[Arguments]:
    """Yield the schedules that differ in what the code takes."""
    seen = set()
    for rate, rounds in SCHEDULES:
        key = rate * subject.takes("rate"), rounds * subject.takes("rounds")
        if key not in seen:
            seen.add(key)
            yield {"rate": rate, "rounds": rounds}


def _may_blame(subject: Subject) -> bool:
    """Code whose training cannot be prolonged may only have stopped early."""
    return subject.takes("rounds") and not subject.runner.code.says(UNUSUAL)


def judge_optimum(title: str, losses: list[str], subject: Subject) -> Outcome:
    """Look for a schedule under which the boundary is always near an optimum."""
    seed, n = subject.settings.seed, subject.call.features
    code = subject.runner.code
    loops = any(isinstance(node, ast.For | ast.While) for node in code.nodes)
    if code.nodes and code.says("p?inv|solve|lstsq") and not loops:
        text = "It solves one linear system, as least squares does, and never iterates."
        return Outcome(UNKNOWN, message=text)
    worst: list[tuple[float, Trial]] = []
    fault, leaning, own_bias = "", False, trains_a_bias(code)
    for schedule in _schedules(subject):
        gaps: dict[bool, list[tuple[float, Trial]]] = {True: [], False: []}
        for number in range(3):
            X, y, U = _noisy(seed, number)
            case = {"X": _padded(X, n), "y": y.tolist(), "U": _padded(U, n)} | schedule
            if fault := subject.ask(case).get("fault", ""):
                break
            answer = np.array(subject.ask(case)["value"]).round()
            for bias, found in gaps.items():
                due = np.vstack([optima(seed, number, loss, bias) for loss in losses])
                found.append(_gap(case, answer, due))
            if min(max(gap for gap, _ in found) for found in gaps.values()) > FAR:
                break
        if fault:
            continue
        far = {
            bias: max(found, key=lambda pair: pair[0]) for bias, found in gaps.items()
        }
        if far[True][0] <= NEAR and _leans(subject, case):
            leaning = True
            continue
        if far[True][0] <= NEAR:
            return Outcome(RIGHT, f"{title}: it reaches the optimum of its loss")
        if far[False][0] <= NEAR and not own_bias:
            return Outcome(
                RIGHT, f"{title} without a bias: it reaches the optimum of its loss"
            )
        worst.append((min(far[True][0], far[False][0]), far[True][1]))
    if leaning:
        text = "It favours one class, even when the two are swapped. See its threshold."
        return Outcome(UNKNOWN, message=text)
    if not worst:
        return Outcome(
            UNKNOWN, message=f"On classes that overlap it {fault}.", idle=True
        )
    gap, trial = min(worst, key=lambda pair: pair[0])
    text = (
        f"Under the best schedule tried, {gap:.0%} of the queries get another class "
        "than at the optimum, with any usual penalty."
    )
    if gap > FAR and len(worst) > 2 and subject.takes("rate") and _may_blame(subject):
        return Outcome(WRONG, title, f"{subject.counterexample(trial)}\n{text}")
    return Outcome(UNKNOWN, message=f"{text} It may only need more training.")


def _leans(subject: Subject, case: Arguments) -> bool:
    """Tell whether many queries keep their class when the two classes are swapped."""
    swapped = subject.ask(case | {"y": [1 - c for c in case["y"]]})
    kept = np.round(subject.ask(case)["value"]) == np.round(swapped.get("value", -1))
    return bool(kept.mean() > 2 * NEAR)


def _gap(case: Arguments, answer: Floats, due: Floats) -> tuple[float, Trial]:
    """Return how far the nearest optimum is, and the query that shows it best."""
    misses = due != answer
    q = int(misses.mean(axis=0).argmax())
    shown = Case(case | {"U": [case["U"][q]]}, [1.0 - answer[q]])
    return misses.mean(axis=1).min(), Trial(
        shown, [], WRONG_ANSWER, [(answer[[q]] * 1.0,)]
    )


def judge_perceptron(subject: Subject) -> Outcome:
    """By Novikoff's theorem, any start, order and step end without errors."""
    n = subject.call.features

    def draw(rng: Random, number: int, shift: float) -> Arguments:
        w = [rng.choice([-1, 1, 0.5]) for _ in range(n)]
        X, y = list[list[float]](), list[int]()
        while len(X) < 16:
            x = [rng.randint(-12, 12) / 4 for _ in w]
            score = np.dot(w, x) / np.linalg.norm(w) - shift * (-1) ** number
            if 0.3 < score * (-1) ** len(X) < 1.5:
                X, y = [*X, x], [*y, int(score > 0)]
        return {"X": X, "y": y}

    drawn: list[list[float]] = []

    def valid(X: list[list[float]], rounds: int) -> bool:
        """A smaller case must stay separable, and get as many epochs."""
        return rounds >= 300 and all(x in drawn for x in X)

    task = rule("", lambda X, y, rate, rounds: y, True, valid=valid)
    failed: list[Arguments] = []
    for shift, name in [(1.2, "a perceptron"), (0, "a perceptron without a bias")]:
        cases = subject.draw(functools.partial(draw, shift=shift), 6)
        drawn += [x for case in cases for x in case["X"]]
        for schedule in [*_schedules(subject)][:2]:
            scheduled = [case | schedule for case in cases]
            if subject.follows(task, scheduled):
                return Outcome(
                    RIGHT, f"{name}: it separates classes that can be separated"
                )
        failed = (
            scheduled
            if not failed or not trains_a_bias(subject.runner.code)
            else failed
        )
        if trains_a_bias(subject.runner.code):
            break
    ran = [case for case in failed if "value" in subject.ask(case)]
    if not ran:
        return Outcome(
            UNKNOWN, message=f"It {subject.ask(failed[0])['fault']}.", idle=True
        )
    smooth = subject.runner.code.says("exp|.*sigmoid.*|tanh|.*(adaline|mse).*")
    if _may_blame(subject) and not smooth and (text := subject.refute(task, ran)):
        return Outcome(
            WRONG, "a perceptron", f"{text}\nA line separates these classes."
        )
    return Outcome(
        UNKNOWN, message="It leaves errors on classes that a line separates."
    )


EASY = {"rate": 0.05, "rounds": 100}
_family = functools.partial(Family, easy=EASY, soft=True, linear=True)
FAMILIES = [
    _family(
        "logistic",
        "logist|logit|log_?reg|softmax",
        ".*(sigmoid|expit|softmax|logit|entropy_loss|log_?loss|likelihood).*",
        judge=functools.partial(judge_optimum, "logistic regression", ["logistic"]),
    ),
    _family(
        "svm",
        "svm|svc|support_?vector|pegasos",
        ".*(hinge|margin|lambda_param).*",
        judge=functools.partial(judge_optimum, "a linear SVM", ["hinge", "squared"]),
    ),
    _family(
        "perceptron",
        "perceptron|neuron|^pla$",
        ".*(activation|unit_step|step_func|misclassified|net_input).*",
        judge=judge_perceptron,
    ),
]
