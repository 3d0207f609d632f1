"""Trees, gradient boosting and AdaBoost: their variants, mistakes and invariants."""

from collections.abc import Callable
from functools import partial
from itertools import product
from random import Random
from statistics import fmean, median
from typing import Any

import numpy as np

from mlbasics.oracle.answers import Answer, show
from mlbasics.oracle.loops import Matrix, Vector
from mlbasics.oracle.loops.trees import (
    IMPURITY,
    adaboost_answers,
    boosted_answers,
    tree_answers,
)
from mlbasics.oracle.recognition.finding import RIGHT
from mlbasics.oracle.recognition.judging import (
    Family,
    Outcome,
    Subject,
    agrees,
    by_variants,
    rule,
    same_classes,
)
from mlbasics.oracle.task import Arguments, Case, Objection, Task
from mlbasics.oracle.variants import vary
from mlbasics.oracle.verdict import printable

Depth = Callable[[int], int]
DEEPER = "the tree grows one level deeper than its depth allows"
UNWEIGHTED = "the two sides' impurities are not weighted by their sizes"
TREE_MISTAKES = {
    UNWEIGHTED: {"(p * H(left) + (1 - p) * H(right))": "(H(left) + H(right)) / 2 + 9"},
    "each side's impurity is weighted by the other side's size": {
        "(p * H(left) + (1 - p) * H(right))": "(1 - p) * H(left) - p * H(right) + 9"
    },
    "the last feature is never split on": {"range(len(X[0]))": "range(len(X[0]) - 1)"},
    "the depth is ignored": {"range(len(U)), depth)": "range(len(U)), 99)"},
}
BOOSTING_MISTAKES = {
    f"in its trees, {UNWEIGHTED}": TREE_MISTAKES[UNWEIGHTED],
    "predict leaves out the starting constant": {
        "return [answer(score) for": "return [answer(score - first.get(start, 0)) for"
    },
    "predict starts from the share of class 1, not from its log-odds": {
        "return [answer(score) for": "return [answer(score - best + mean) for"
    },
    "predict takes the last tree for every round": {
        "return [answer(score) for score in f]": "c = first.get(start, 0)\n"
        "    return [answer(c + rate * rounds * v) for v in b]"
    },
    "the residuals are not renewed after a round": {
        "p = [answer(score) for score in f]": "p = p if t else [answer(v) for v in f]"
    },
    "the step is left out in training, but not in predict": {
        "+ rate * alpha": "+ alpha",
        "return [answer(score) for": "c = first.get(start, 0)\n"
        "    return [answer(c + rate * (score - c)) for",
    },
}
ADABOOST_MISTAKES = {
    "α has the wrong sign": {"rate * log(": "-rate * log("},
    "the weights fall on the errors and rise elsewhere": {"exp(-alpha": "exp(alpha"},
    "the objects' weights never change": {"exp(-alpha * signs[i] * b[i])": "1"},
    "the vote ignores the stumps' weights": {"f[i] + alpha * b[i]": "f[i] + b[i]"},
    "a stump of polarity −1 puts the objects on its threshold on the wrong side": {
        "costs[b] = sum(w[i] for i in rows if b[i] != y[i])": "costs[(*b, j, t, "
        "sign)] = sum(w[i] for i in rows if b[i] != y[i])",
        "            v = [w[i]": "            b = [-b[i] if b[-1] < 0 and "
        "X[i][b[-3]] == b[-2] else b[i] for i in range(len(X))]\n            v = [w[i]",
    },
}


def _depths(subject: Subject) -> dict[str, Depth]:
    if subject.takes("depth"):
        return {
            "": lambda d: d,
            ", whose depth counts the leaves' level": lambda d: d - 1,
        }
    fixed = {f", of depth {n}": partial(lambda d, n: n, n=n) for n in range(1, 6)}
    return {", grown in full": lambda d: 99} | fixed


def _sample(subject: Subject, rng: Random, classes: int = 2) -> tuple[Matrix, Vector]:
    """Draw objects whose target depends on every feature, with noise."""
    n, size = subject.call.features, rng.randint(22, 28)
    columns = [rng.sample(range(-300, 300), size) for _ in range(n)]
    X = [[v / 100 for v in x] for x in zip(*columns, strict=True)]
    y = [round(10 + sum(x) - abs(x[0]) + rng.gauss(0, 1.5), 2) for x in X]
    if subject.call.labels:
        cuts = [sorted(y)[size * i // classes - 2] for i in range(1, classes)]
        y = [sum(v > cut for cut in cuts) for v in y]
    return X, y


def _like(loop: Any, compare: Any) -> Callable[..., bool]:
    """Accept an answer if some choice among equally good splits gives it."""
    return lambda answer, arguments: compare(
        answer, loop(**arguments, like=answer.tolist())
    )


def _leaves_fit(answer: Any, y: Vector, classes: bool) -> bool:
    for value in set(answer.tolist()):
        own = [t for t, a in zip(y, answer, strict=True) if a == value]
        if classes and value in y and own.count(value) < max(map(own.count, own)):
            return False
        if not classes and min(abs(value - f(own)) for f in (fmean, median)) > 0.06:
            return False
    return True


def _separates(subject: Subject) -> tuple[Task, list[Arguments]]:
    """Return the invariant of all trees, even those that try few thresholds."""
    classes, n = bool(subject.call.labels), subject.call.features

    def draw(rng: Random, number: int) -> Arguments:
        y = rng.sample([0, 1] * 12, 24)
        X = [[rng.randint(500, 600) / 100 for _ in range(n)] for _ in y]
        for x, c in zip(X, y, strict=True):
            x[number % n] += 8 * (c == number // n % 2)
        return {"X": X, "y": y if classes else [10.0 + 5 * c for c in y], "depth": 4}

    summary = "a wide gap between two halves of the sample is found"
    task = rule(summary, lambda X, y, depth: y, classes, accepts=_mostly, typical=None)
    return task, subject.draw(draw, 2 * n)


def _mostly(answer: Any, y: Vector) -> bool:
    return bool(np.mean(np.abs(answer - y) > (0.5 if max(y) == 1 else 1.5)) < 0.15)


def judge_tree(subject: Subject) -> Outcome:
    """Judge a tree by its answers for its own objects, and for queries off its gaps."""
    classes = bool(subject.call.labels)
    compare = same_classes if classes else agrees

    def draw(rng: Random, number: int, twins: bool = False) -> Arguments:
        X, y = _sample(subject, rng, 2 + (number % 2 and len(subject.call.labels) > 2))
        if twins:  # equal objects with different targets
            X[:4] = [X[4], X[4], X[5], X[6]]
        U = X + _sample(subject, rng)[0]
        return {"X": X, "y": y, "U": U, "depth": 9 if twins else 2 + number % 3}

    def variant(name: str, deep: Depth, grow: Any = tree_answers, **how: Any) -> Task:
        def loop(X: Matrix, y: Vector, U: Matrix, depth: int, like: Any = None) -> Any:
            return grow(X, y, U, deep(depth), like=like, **how)

        return rule(name, loop, classes, accepts=_like(loop, compare), freedom="ties")

    variants, mistakes = [], []
    stops = [(1, 1), (3, 1), (5, 1), (10, 1), (5, 2), (5, 3), (10, 5)]
    criteria = [*IMPURITY][:4] if classes else [*IMPURITY][4:]
    for (small, leaf), (depth, deep), criterion in product(
        stops, _depths(subject).items(), criteria
    ):
        how: Arguments = {"criterion": criterion, "small": small, "leaf": leaf}
        name = f"a {'classification' if classes else 'regression'} tree by {criterion}"
        name += depth + ", which leaves small nodes whole" * (small > 1)
        variants.append(right := variant(name, deep, **how))
        if (
            small <= 3
            and depth in ("", ", grown in full")
            and criterion in criteria[:2]
        ):
            mistakes.append(
                (variant(DEEPER, lambda d: d + 1, **how), right)
            ) if not depth else None
            for mistake, change in TREE_MISTAKES.items():
                mistakes.append(
                    (variant(mistake, deep, vary(tree_answers, change), **how), right)
                )

    cases = subject.draw(draw, 12)
    own = [{name: case[name] for name in ("X", "y", "depth")} for case in cases]
    leaves = rule(
        f"a leaf gives its objects' {'leading class' if classes else 'mean'}",
        lambda X, y, depth: variants[0].loop(X, y, X, depth),
        classes,
        accepts=lambda answer, y: _leaves_fit(answer, y, classes),
    )
    invariants = [(leaves, own), _separates(subject)]
    edges = subject.draw(partial(draw, twins=True), 6)
    faults = [subject.ask(case).get("fault") for case in edges]
    edges = [case for case, fault in zip(edges, faults, strict=True) if not fault]
    outcome = by_variants(subject, cases, variants, mistakes, invariants, edges)
    if outcome.verdict == RIGHT and (fault := next(filter(None, faults), "")):
        variant_ = f"{outcome.variant}, but only if equal objects have equal targets"
        return Outcome(RIGHT, variant_, f"On others it {printable(fault)}.")
    return outcome


class Swapped(Task):
    """Asks twice, the second time with the two classes swapped."""

    def calls(self, case: Case) -> list[Arguments]:
        return [
            case.arguments,
            case.arguments | {"y": [1 - c for c in case.arguments["y"]]},
        ]

    def objection(
        self, case: Case, answers: list[Answer], _: float
    ) -> Objection | None:
        [p], [q] = answers
        return (
            Objection(show(1 - q), show(p)) if abs(np.mean(p + q - 1)) > 0.06 else None
        )


def _fits(
    subject: Subject, rounds: int, **settings: Any
) -> tuple[Task, list[Arguments]]:
    """Return the invariant of all boosting, on steps that three stumps can follow."""
    classes = bool(subject.call.labels)

    def draw(rng: Random, number: int) -> Arguments:
        steps = [0, 1, 0] if number % 2 else [1, 0, 1]
        X = [
            [i // 8 * 2 + rng.randint(0, 9) / 10] * subject.call.features
            for i in range(24)
        ]
        y = [steps[i // 8] if classes else 10.0 + 4 * steps[i // 8] for i in range(24)]
        if number > 1:  # either of two features, which two or three stumps can follow
            for i, x in enumerate(X):
                x[0], x[-1] = i % 4 * 2.0 + i % 3 / 5, i // 4 * 1.0
            y = [int((x[0] > 5 or x[-1] > 3.5) == number % 2) for x in X]
        return {"X": X, "y": y, "rounds": rounds, "depth": 2} | settings

    def loop(X: Matrix, y: Vector, rounds: int, rate: float, depth: int) -> Vector:
        return y

    summary = "enough rounds fit the training objects"
    return rule(summary, loop, classes, accepts=_mostly, typical=None), subject.draw(
        draw, 4 if classes and subject.call.features > 1 else 2
    )


def _probabilities_or_classes(answer: Any, expected: Any) -> bool:
    if set(answer.tolist()) <= {0, 1}:
        return not np.any(np.abs(answer - np.clip(expected, 0, 1)) > 0.505)
    return agrees(answer, expected)


def judge_boosting(subject: Subject) -> Outcome:
    """Judge gradient boosting by its answers for the training objects."""
    classes = bool(subject.call.labels)

    def draw(rng: Random, number: int) -> Arguments:
        X, y = _sample(subject, rng)
        rounds, rate = 2 + number % 3, [0.3, 0.8, 0.6][number // 2 % 3]
        return {"X": X, "y": y, "rounds": rounds, "rate": rate, "depth": 1 + number % 2}

    def variant(name: str, deep: Depth, speed: Any, boost: Any, **how: Any) -> Task:
        def loop(X: Matrix, y: Vector, rounds: int, rate: float, depth: int) -> Any:
            return boost(X, y, rounds, speed(rate), deep(depth), **how)

        accepts = _probabilities_or_classes if classes else agrees
        return rule(name, loop, classes, accepts=accepts)

    speeds = {"": lambda v: v, ", doubled": lambda v: 2 * v}
    if not subject.takes("rate"):
        speeds = {f" of {c}": partial(lambda v, c: c, c=c) for c in (1.0, 0.1, 0.5)}
    starts = [
        "the best constant",
        "zero",
        "a whole tree",
        "a whole tree, then the rounds",
    ]
    ways = [("squared", start, "a fixed step") for start in [*starts, "the median"]]
    if classes:
        steps = (
            "a fixed step",
            "Newton leaves",
            "a line search",
            "a line search on [0, 1]",
        )
        ways[:0] = product(["logistic"], [*starts[:2], "the mean"], steps)
    variants, mistakes = [], []
    for small, (factor, speed), (depth, deep), (loss, start, step) in product(
        (1, 2, 4), speeds.items(), _depths(subject).items(), ways
    ):
        how: Arguments = {"loss": loss, "start": start, "step": step, "small": small}
        name = f"gradient boosting of the {loss} loss from {start}, with {step}{factor}"
        name += f", on trees{depth}" * bool(depth)
        variants.append(right := variant(name, deep, speed, boosted_answers, **how))
        if (
            small == 1
            and factor != ", doubled"
            and start in starts[:2]
            and "line" not in step
        ):
            if not depth:
                mistakes.append(
                    (
                        variant(DEEPER, lambda d: d + 1, speed, boosted_answers, **how),
                        right,
                    )
                )
            for mistake, change in BOOSTING_MISTAKES.items():
                wrong = variant(
                    mistake, deep, speed, vary(boosted_answers, change), **how
                )
                mistakes.append((wrong, right))

    invariants = []
    if subject.takes("rounds"):  # a step of its own may be as small as 0.01
        rounds = 60 if subject.takes("rate") else 300
        invariants.append(fits := _fits(subject, rounds, rate=0.3))
        if classes:
            summary = "swapping the two classes swaps the answers"
            swapped = rule(summary, fits[0].loop, True, kind=Swapped, typical=None)
            invariants.append((swapped, [case | {"rounds": 12} for case in fits[1]]))
    cases = subject.draw(draw, 18 if classes else 6)
    return by_variants(subject, cases, variants, mistakes, invariants, random=True)


def judge_adaboost(subject: Subject) -> Outcome:
    """Judge AdaBoost on whole numbers, where a grid of thresholds misses no split."""

    def draw(rng: Random, number: int) -> Arguments:
        X, y = _sample(subject, rng)
        X = [[float(round(v + 3)) for v in x] for x in X]
        return {"X": X, "y": y, "rounds": 1 + number % 7, "rate": 1.0, "depth": 1}

    def variant(name: str, boost: Any, **how: Any) -> Task:
        def loop(
            X: Matrix, y: Vector, rounds: int, rate: float, depth: int, like: Any = None
        ) -> Any:
            return boost(X, y, rounds, like=like, **how)

        return rule(
            name,
            loop,
            True,
            accepts=_like(loop, same_classes),
            valid=lambda rate: rate == 1,
        )

    variants, mistakes = [], []
    criteria = "error", "error, or a constant", "Gini impurity", "entropy"
    for criterion in criteria:
        name = f"AdaBoost on stumps of the least weighted {criterion}"
        variants.append(right := variant(name, adaboost_answers, criterion=criterion))
        changes = ADABOOST_MISTAKES | {
            "α lacks its ½, so the weights change twice too much": {
                "error) / 2": "error)"
            },
            "with ½ in α, only the errors' weights change": {
                "error) / 2": "error) / 4"
            },
        }
        for mistake, change in changes.items():
            if "polarity" not in mistake or "error" in criterion:
                wrong = variant(
                    mistake, vary(adaboost_answers, change), criterion=criterion
                )
                mistakes.append((wrong, right))
    invariants = [_fits(subject, 40, rate=1.0)] if subject.takes("rounds") else []
    return by_variants(
        subject, subject.draw(draw, 21), variants, mistakes, invariants, random=True
    )


FAMILIES = [
    Family(
        "adaboost",
        "ada_?boost|^ada(_|$)|adaptive_?boost",
        ".*(stump|polarity|weak|alphas|amount_of_say).*",
        {"rounds": 3, "rate": 1.0, "depth": 1},
        judge_adaboost,
        soft=True,
    ),
    Family(
        "boosting",
        "(?<!ada)(?<!ada_)boost|gbm|gbdt|gbr|^gb[ct]?(_|$)|xgb",
        ".*(residual|estimators|shrinkage).*",
        {"rounds": 8, "rate": 0.5, "depth": 2},
        judge_boosting,
        regression=True,
        soft=True,
    ),
    Family(
        "tree",
        "tree|cart|id3|c4_?5|^dt(_|$)",
        ".*(gini|entropy|impurity|best_split|leaf|info.*gain).*",
        {"depth": 3},
        judge_tree,
        regression=True,
    ),
]
