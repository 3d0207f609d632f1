"""Choose the columns that kNN and the linear classifier look at, and kNN's k."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlbasics import KNNClassifier, loo_k
from mlbasics.core.arrays import Floats, Ints, Seed
from mlbasics.core.estimator import Classifier, clone
from mlbasics.core.risk import minimise_risk
from mlbasics.fast.neighbours.index import Queries
from mlbasics.metric.classifier import level
from mlbasics.metric.loo import Curve
from mlbasics.studies.comparison.parts import Judge
from mlbasics.studies.comparison.scoring import answers
from mlbasics.studies.comparison.workers import Tick, silent

MOST_NEIGHBOURS = 250
SEARCH_ROWS, SEARCH_NEIGHBOURS = 3000, 40
FINAL_ROWS = 16_000


def rank_columns(scores: Floats, owner: Ints) -> Ints:
    r"""Order the columns by the best score $r_j$ among their features, best first.

    $$ R_c = \max_{j \in c} r_j, \qquad R_{(1)} \ge R_{(2)} \ge \dots \ge R_{(n)}
    \tag{6.2b} $$

    Source: not in the thesis, whose §2.6 ranks single features.
    """
    best = np.zeros(owner.max() + 1)
    np.maximum.at(best, owner, scores)
    return np.argsort(-best, kind="stable")


def drop_weakest(ranking: Ints, errors: Callable[[Ints], float]) -> dict[int, float]:
    r"""Drop the weakest columns step by step, and note the errors of the $m$ left.

    $$ E(m) = \min_k \mathrm{LOO}\bigl(k;\ \text{columns } (1), \dots, (m)\bigr),
    \quad m = n, \dots, 1 \tag{6.2c} $$

    Source: thesis §2.6, in words and without leave-one-out.
    """
    return {m: errors(ranking[:m]) for m in column_counts(len(ranking))}


def clearly_fewer(errors: float, with_all: float, rows: float) -> bool:
    r"""Tell whether a gain exceeds the noise in a count of errors.

    $$ E(m) < E(n) - \sqrt{E(n)\,\bigl(1 - E(n)/\ell\bigr)} \tag{6.2d} $$

    Source: not in the thesis.
    """
    return errors < with_all - math.sqrt(max(with_all * (1 - with_all / rows), 0))


def column_counts(count: int) -> list[int]:
    """Count down to 1: one by one from ten, and a quarter at a time above that."""
    counts = [count]
    while count > 1:
        count = count - 1 if count <= 10 else max(10, 3 * count // 4)
        counts.append(count)
    return counts


@dataclass(frozen=True, eq=False)
class Selection:
    """What was chosen for kNN, and on what evidence.

    Attributes:
        columns: The places of the chosen columns, the strongest first.
        loo: The leave-one-out curve over k for those columns.
        error_rates: For each ranking, the least LOO error rate with m columns kept.
        rows: On how many rows the best of them was compared with all the columns.
    """

    columns: Ints
    loo: Curve
    error_rates: dict[str, dict[int, float]]
    rows: float


def judged_curve(X: Floats, judge: Judge, most: int) -> Curve:
    """Return the leave-one-out errors up to k = `most`, as `judge` counts them."""
    groups, costs = judge.split.together(), judge.class_costs()
    others = len(X) - (1 if groups is None else np.bincount(groups).max())
    most = max(min(most, len(X) // 3, others), 1)
    if costs is None:
        return loo_k(X, judge.y, most, groups=groups)
    # A vote counts for as much as an error in its class would cost.
    sample = KNNClassifier(k=1).fit(X, judge.y).index_
    given = sample.nearest(
        Queries(X, own=np.arange(len(X)), groups=groups, n_jobs=-1),
        most,
        lambda rho, Y: level(Y.cumsum(axis=1) * costs).argmax(axis=-1),
    )
    errors: Any = judge.costs() @ (given != sample.y[:, None])
    size = round(judge.costs().sum())
    return Curve("k", np.arange(1, most + 1), errors, 0 * errors, errors, size)


def select_columns(
    X: Floats,
    y: Ints,
    owner: Ints,
    rankings: dict[str, Ints],
    random_state: Seed = 0,
    tick: Tick = silent,
    judge: Judge | None = None,
) -> Selection:
    """Search each ranking; keep all the columns unless fewer do clearly better."""
    judge = judge or Judge.plain(y, random_state)
    few, many = judge.some_rows(SEARCH_ROWS), judge.some_rows(FINAL_ROWS)

    def curve(columns: Ints, rows: Ints, part: Judge, most: int) -> Curve:
        tick()
        return judged_curve(X[np.ix_(rows, np.isin(owner, columns))], part, most)

    counted: dict[frozenset[int], float] = {}

    def errors(columns: Ints) -> float:
        key = frozenset(columns.tolist())
        if key not in counted:
            counted[key] = curve(columns, *few, SEARCH_NEIGHBOURS).errors.min()
        return counted[key]

    ladders = {name: drop_weakest(order, errors) for name, order in rankings.items()}
    tried = [rankings[name][:m] for name in ladders for m in ladders[name]]
    best = minimise_risk(sorted(tried, key=len), errors)  # the fewest win a tie
    searched, compared = few[1].costs().sum(), many[1].costs().sum()
    chosen = next(iter(rankings.values()))
    loo = curve(chosen, *many, MOST_NEIGHBOURS)
    if len(best) < len(chosen):
        rival = curve(best, *many, MOST_NEIGHBOURS)
        if clearly_fewer(rival.errors.min(), loo.errors.min(), compared):
            chosen, loo = best, rival
    rates = {
        name: {m: count / searched for m, count in ladder.items()}
        for name, ladder in ladders.items()
    }
    return Selection(chosen, loo, rates, compared)


def halve_columns(
    model: Classifier,
    X: Floats,
    y: Ints,
    owner: Ints,
    ranking: Ints,
    random_state: Seed = 0,
    tick: Tick = silent,
    judge: Judge | None = None,
) -> Ints:
    """Return the best half, quarter, … of the columns, if clearly better than all."""
    rows, judge = (judge or Judge.plain(y, random_state)).some_rows(FINAL_ROWS)
    y, costs, parts = y[rows], judge.costs(), judge.parts()
    tested = sum(costs[check].sum() for _, check in parts)

    def errors(m: int) -> float:
        tick()
        seen, total = X[np.ix_(rows, np.isin(owner, ranking[:m]))], 0.0
        for learn, check in parts:
            fitted = clone(model).fit(seen[learn], y[learn])
            given = answers(fitted, seen[check], y[learn], judge.weights is not None)
            total += costs[check] @ (given != y[check])
        return total

    m = everything = len(ranking)
    counts = {m: errors(m)}
    # Once the loss of columns clearly hurts, losing more will not help.
    while (
        parts and m > 1 and not clearly_fewer(min(counts.values()), counts[m], tested)
    ):
        m //= 2
        counts[m] = errors(m)
    best = minimise_risk(sorted(counts), counts.__getitem__)
    if best < everything and clearly_fewer(counts[best], counts[everything], tested):
        return ranking[:best]
    return ranking
