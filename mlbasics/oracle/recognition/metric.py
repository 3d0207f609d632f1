"""Nearest neighbours, Parzen windows and potentials: their variants and mistakes."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, product
from math import cos, dist, exp, isnan, pi
from numbers import Real
from random import Random
from typing import Any

import numpy as np

from mlbasics.oracle.loops import Matrix, Vector, votes
from mlbasics.oracle.loops.votes import DISTANCES, Weigh, weighted_answers
from mlbasics.oracle.loops.windows import K
from mlbasics.oracle.parameters import KERNELS
from mlbasics.oracle.recognition.finding import RIGHT, UNKNOWN
from mlbasics.oracle.recognition.judging import (
    Family,
    Outcome,
    Subject,
    by_variants,
    rule,
    same_classes,
)
from mlbasics.oracle.task import Arguments, Task
from mlbasics.oracle.ties import possible_winners, tied_groups

Kernel = Callable[[float], float]
SHAPES: dict[str, Kernel] = {name: partial(K, name) for name in KERNELS} | {
    "exp(−z²)": lambda z: exp(-z * z),
    "exp(−2z²)": lambda z: exp(-2 * z * z),
    "exp(−z)": lambda z: exp(-z),
    "1/(1 + z)": lambda z: 1 / (1 + z),
    "1/(1 + z²)": lambda z: 1 / (1 + z * z),
    "half-width rectangular": lambda z: float(z <= 0.5),
    "truncated gaussian": lambda z: exp(-z * z / 2) * (z <= 1),
    "triweight": lambda z: max(1 - z * z, 0) ** 3,
    "tricube": lambda z: max(1 - z**3, 0) ** 3,
    "cosine": lambda z: cos(pi * z / 2) * (z < 1),
}


def _each(weight: Callable[[int, float, int], float]) -> Weigh:
    return lambda d, k, h: [weight(i, d[i], k) for i in range(k)]


def _fixed(kernel: Kernel, power: float = 1) -> Weigh:
    return lambda d, k, h: [kernel(v / h**power) for v in d]


def _variable(kernel: Kernel, edge: int, whole: bool = False) -> Weigh:
    return lambda d, k, h: [kernel(v / d[k + edge]) for v in (d if whole else d[:k])]


RANKED: dict[str, Weigh] = {
    "equal weights": _each(lambda i, d, k: 1),
    "weights 1/d": _each(lambda i, d, k: 1 / d),
    "weights 1/d²": _each(lambda i, d, k: 1 / d**2),
    "weights 1/(1 + d)": _each(lambda i, d, k: 1 / (1 + d)),
    "weights 1/(1 + d²)": _each(lambda i, d, k: 1 / (1 + d * d)),
    "weights exp(−d)": _each(lambda i, d, k: exp(-d)),
    "weights exp(−d²)": _each(lambda i, d, k: exp(-d * d)),
    "weights exp(−d²/2)": _each(lambda i, d, k: exp(-d * d / 2)),
    "linear rank weights": _each(lambda i, d, k: k - i),
    "rank weights 1/i": _each(lambda i, d, k: 1 / (i + 1)),
    **{
        f"rank weights {q}^i": _each(partial(lambda i, d, k, q: q**i, q=q))
        for q in (0.5, 0.6, 0.7, 0.75, 0.8, 0.9)
    },
    "Dudani's weights": lambda d, k, h: [d[k - 1] - v + 1e-9 for v in d[:k]],
}
VARIABLE = {
    f"{name} kernel that reaches to neighbour {far}{more}": _variable(
        kernel, edge, bool(more)
    )
    for far, edge in [("k + 1", 0), ("k", -1)]
    for name, kernel in SHAPES.items()
    for more in ["", ", over all objects"][: 1 + (kernel(1) > 0)]
}
FIXED = {f"{name} kernel of width h": _fixed(kernel) for name, kernel in SHAPES.items()}
FIXED["gaussian kernel of variance h"] = _fixed(SHAPES["gaussian"], 0.5)
FIXED["kernel exp(−d²/h)"] = _fixed(SHAPES["exp(−z²)"], 0.5)
GEOMETRIES: dict[str, dict[str, Any]] = {
    **{f"{name} distance": {"rho": rho} for name, rho in DISTANCES.items()},
    "Euclidean distance on z-scores": {"scaling": "z-scores"},
    "Euclidean distance on features in [0, 1]": {"scaling": "range"},
    "Euclidean distance, without objects equal to the query": {"strangers": True},
}


def _mistaken(w: Weigh, by_k: bool) -> dict[str, dict[str, Any]]:
    """Return the known mistakes, each as changes to the loop form's arguments."""
    weighs: dict[str, Weigh] = {
        "the nearest object is skipped": lambda d, k, h: [0, *w(d[1:], k, h)],
        "k + 1 neighbours vote": lambda d, k, h: w(d, k + 1, h),
        "only k − 1 neighbours vote": lambda d, k, h: w(d, k - 1, h),
        "the farthest objects vote": lambda d, k, h: [0] * (len(d) - k) + w(d, k, h),
        "the k-th neighbour decides alone": lambda d, k, h: [0] * (k - 1) + [1],
        "the weights grow with the distance": lambda d, k, h: d[:k],
    } | {
        f"k is ignored, and {n} always vote": partial(
            lambda d, k, h, n: w(d, n, h), n=n
        )
        for n in (1, 3, 5)
    }
    if not by_k:
        weighs = {
            "the kernel gets the squared distance over h": lambda d, k, h: w(
                [v * v for v in d], k, h
            ),
            "the distance is not divided by h": lambda d, k, h: w(d, k, 1),
        }
    distances: dict[str, votes.Distance] = {
        "the last feature is left out of the distance": lambda x, u: dist(
            x[:-1], u[:-1]
        ),
        "the first feature is left out of the distance": lambda x, u: dist(
            x[1:], u[1:]
        ),
        "only the last feature counts": lambda x, u: abs(x[-1] - u[-1]),
        "the differences are added before squaring": lambda x, u: abs(sum(x) - sum(u)),
    }
    return {name: {"weigh": weigh} for name, weigh in weighs.items()} | {
        name: {"rho": rho} for name, rho in distances.items()
    }


def _draw(subject: Subject, rng: Random, number: int, kind: str = "") -> Arguments:
    """Draw ordinary numbers, of which no two are equally far from a query."""
    n = subject.call.features if number % 3 else rng.choice([2, 3, 4, 5])
    size, k = rng.randint(12, 20), rng.choice([1, 2, 3, 3, 4, 5, 5, 6, 7])
    scales = [rng.choice([1, 1, 2]) for _ in range(n)]
    points = [[round(rng.gauss(1, s), 3) for s in scales] for _ in range(size + 12)]
    if kind == "line":  # where all distances and scalings give one order
        points = [[x[0]] * n for x in points]
    elif kind == "grid":
        points = [[float(rng.randint(0, 4)) for _ in x] for x in points]
    X, U = points[:size], points[size:]
    classes = 2 + (number % 2 and len(subject.call.labels) > 2)
    y: Vector = [*range(classes), *rng.choices(range(classes), k=size - classes)]
    if not subject.call.labels:
        y = [round(rng.uniform(0, 9), 2) for _ in X]
    h = rng.choice([1.5, 2.0, 3.0]) * (1 + (n > 3))
    if subject.takes("h"):  # an empty window has no answer
        U = [[v + round(rng.uniform(-0.3, 0.3), 3) for v in x] for x in X[:12]]
    if kind == "on top":
        U = X
    elif kind == "all":
        X, y, k = X[:5], y[:5], 5
    return {"X": X, "y": y, "U": U, "k": k, "h": h}


def _any_tie_rule(
    answer: Any, expected: Any, X: Matrix, y: Any, U: Matrix, k: int
) -> bool:
    """Among equally far objects any may vote, or all."""
    for label, due, u in zip(answer.tolist(), expected, U, strict=True):
        if isnan(due) and label in y:
            groups = tied_groups(X, y, u)
            reach = next(n for n in accumulate(len(g) for _, g in groups) if n >= k)
            if not any(round(label) in possible_winners(groups, n) for n in (k, reach)):
                return False
    return same_classes(answer, expected)


def _could_win(answer: Any, X: Matrix, y: Vector, U: Matrix, k: int) -> bool:
    """No class wins that trails one rival at every rank, or has no neighbour at all."""
    for label, u in zip(answer.tolist(), U, strict=True):
        near = sorted(zip((dist(x, u) for x in X), y, strict=True))
        if label in y and len({round(d, 9) for d, _ in near}) == len(near):
            for rival in set(y) - {label}:
                lead = [*accumulate((c == rival) - (c == label) for _, c in near[:k])]
                if min(lead) > 0 and lead[-1] > 1 - (k == 1):
                    return False
    return True


def _within(answer: Any, X: Matrix, y: Vector, U: Matrix, k: int) -> bool:
    for value, u in zip(answer, U, strict=True):
        reach = sorted(dist(x, u) for x in X)[k - 1] + 1e-9
        near = [t for x, t in zip(X, y, strict=True) if dist(x, u) <= reach]
        if not min(near) - 0.01 <= value <= max(near) + 0.01:
            return False
    return True


def _windowed(subject: Subject) -> bool:
    return bool(subject.runner.code.says(".*(kernel|window|par[zs]en|gauss|width).*|h"))


def _weighs(subject: Subject) -> dict[str, Weigh]:
    """Return the weights that make sense with the settings that the code takes."""
    by_k, by_h = subject.takes("k"), subject.takes("h")
    if by_k and by_h:
        nearest = {
            f"k neighbours under a {name}": partial(
                lambda d, k, h, w: w(d[:k], k, h), w=w
            )
            for name, w in FIXED.items()
        }
        return RANKED | nearest | FIXED | VARIABLE
    if by_k or by_h:
        windows = {
            n: w for n, w in VARIABLE.items() if _windowed(subject) or "rect" not in n
        }
        return RANKED | windows if by_k else FIXED
    return {
        f"{name} and k = {n}": partial(
            lambda d, k, h, w, n: w(d, n, h), w=RANKED[name], n=n
        )
        for n in range(1, 12)
        for name in ("equal weights", "weights 1/d")
    }


def judge(subject: Subject) -> Outcome:
    """Judge anything that weighs the neighbours of a query."""
    classes, by_k = bool(subject.call.labels), subject.takes("k")
    ends: dict[str, Any]
    ends = {"": votes.vote, ", with equal priors": votes.vote_by_density}
    if not classes:
        ends = {" regression": votes.weighted_mean, " median regression": votes.middle}

    def variant(name: str, **how: Any) -> Task:
        return rule(name, partial(weighted_answers, **how), classes)

    variants, mistakes = [], []
    for (end, combine), (geometry, how), (weights, weigh) in product(
        ends.items(), GEOMETRIES.items(), _weighs(subject).items()
    ):
        plain = how == {"rho": dist} and combine in (votes.vote, votes.weighted_mean)
        if not (
            plain or weights in FIXED or weights.startswith(("equal", "weights 1/d"))
        ):
            continue
        title = "a Parzen window" if "kernel" in weights else "kNN"
        title += end * (not classes)
        name = f"{title} with {weights}, {geometry}{end * classes}".replace(
            "with g", "with a g"
        )
        how = how | {"weigh": weigh, "combine": combine}
        variants.append(variant(name, **how))
        if plain and classes and weights == "equal weights":
            loop = variants[-1].loop
            variants[-1] = rule(name, loop, True, accepts=_any_tie_rule, freedom="ties")
        usual = ["equal weights", "weights 1/d", "linear rank weights"] * (
            not _windowed(subject)
        )
        if plain and (weights in usual or weights in [*FIXED][:5]):
            for mistake, change in _mistaken(weigh, weights in usual).items():
                mistakes.append((variant(mistake, **how | change), variants[-1]))

    def cases(count: int, kind: str = "") -> list[Arguments]:
        return subject.draw(partial(_draw, subject, kind=kind), count)

    invariants = []
    odd = subject.runner.code.says(".*(hamming|jaccard|cos|corr|simil|mahal).*")
    if (
        by_k
        and not _windowed(subject)
        and not subject.runner.code.says(".*(transform|binar|preproc|pca|encod).*")
        and not subject.takes("h")
        and (not odd or subject.runner.code.says(".*euclid.*"))
    ):
        summary = "the answer is one that the k nearest objects can give"
        accepts = _could_win if classes else _within
        invariants = [
            (
                rule(summary, variants[0].loop, classes, accepts=accepts),
                cases(24, "line"),
            )
        ]
    edges = cases(6, "on top") + cases(12, "grid") + cases(2, "all") * by_k
    return by_variants(subject, cases(48), variants, mistakes, invariants, edges)


def judge_potentials(subject: Subject) -> Outcome:
    """Training is random: look for whole charges that explain the answers and fit."""

    def draw(rng: Random, number: int) -> Arguments:
        y = [i % 2 for i in range(16)]
        X = [
            [round(rng.gauss(1.5 * c, 1), 2) for _ in range(subject.call.features)]
            for c in y
        ]
        U = [[v + round(rng.gauss(0, 0.8), 2) for v in x] for x in X * 8]
        return {"X": X, "y": y, "U": X + U, "h": 1.5, "rounds": 100}

    kernels = [*product(SHAPES, [1.5] if subject.takes("h") else [0.5, 1, 2, 3, 5])]
    for case in subject.draw(draw, 4):
        answer = np.array(subject.ask(case).get("value", np.nan))
        found = [*_charges(subject.runner.names, len(case["X"]))]
        kernels = [
            (name, h)
            for name, h in kernels
            if any(
                same_classes(answer, _charged(case, g, SHAPES[name], h)) for g in found
            )
        ]
        if not kernels or np.isnan(answer).any():
            text = "It keeps no whole charges that explain its answers."
            return Outcome(UNKNOWN, message=text)
        if np.mean(answer[: len(case["y"])] != case["y"]) > 0.25:
            return Outcome(UNKNOWN, message="Its charges leave many training errors.")
    names = " or ".join(dict.fromkeys(name for name, _ in kernels))
    return Outcome(RIGHT, f"potentials with whole charges and the {names} kernel")


def _charges(names: dict[str, Any], size: int) -> Iterator[Vector]:
    learnt = names.get("learnt")
    kept = [*getattr(names.get("fitted"), "__dict__", {}).values(), learnt]
    for value in [*kept, *learnt] if isinstance(learnt, tuple) else kept:
        if isinstance(value, list | np.ndarray) and len(value) == size:
            numbers = [float(v) for v in value if isinstance(v, Real)]
            if (
                len(numbers) == size
                and any(numbers)
                and all(v >= 0 == v % 1 for v in numbers)
            ):
                yield numbers


def _charged(case: Arguments, charges: Vector, kernel: Kernel, h: float) -> Vector:
    X, y, answers = case["X"], case["y"], []
    for u in case["U"]:
        w = [g * kernel(dist(x, u) / h) for g, x in zip(charges, X, strict=True)]
        answers.append(votes.vote(w, y))
    return answers


NEAR = r".*(dist|euclid|neighbo|nearest).*|argsort|norm|k"
EASY = {"k": 3, "h": 3.0}
FAMILIES = [
    Family(
        "knn",
        "k_?nn|nearest|neighbo|^(one|w|kw)nn$",
        NEAR,
        EASY,
        judge,
        regression=True,
    ),
    Family(
        "parzen",
        "par[zs]en|nadaraya|kernel_?regr",
        f"{NEAR}|h",
        EASY,
        judge,
        regression=True,
    ),
    Family(
        "potentials",
        "poten[ct]",
        ".*(poten[ct]|charge).*",
        {"h": 3.0, "rounds": 20},
        judge_potentials,
    ),
]
