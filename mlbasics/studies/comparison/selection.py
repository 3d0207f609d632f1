"""Choose the columns that kNN and the linear classifier look at, and kNN's k."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlbasics.core.arrays import Floats, Ints, Seed
from mlbasics.core.estimator import Classifier, clone
from mlbasics.core.risk import minimise_risk
from mlbasics.metric.curve import Curve
from mlbasics.metric.loo import loo_k
from mlbasics.studies.comparison.parts import some_rows, validation_parts
from mlbasics.studies.comparison.progress import Tick, silent

MOST_NEIGHBOURS = 250
SEARCH_ROWS, SEARCH_NEIGHBOURS = 3000, 40
FINAL_ROWS = 16_000


def rank_columns(scores: Floats, owner: Ints) -> Ints:
    r"""Order the columns by the best score $r_j$ among their features, best first.

    $$ R_c = \max_{j \in c} r_j, \qquad R_{(1)} \ge R_{(2)} \ge \dots \ge R_{(n)}
    \tag{6.2b} $$

    Source: thesis §2.6.
    """
    best = np.zeros(owner.max() + 1)
    np.maximum.at(best, owner, scores)
    return np.argsort(-best, kind="stable")


def drop_weakest(ranking: Ints, errors: Callable[[Ints], int]) -> dict[int, int]:
    r"""Drop the weakest columns step by step, and note the errors of the $m$ left.

    $$ E(m) = \min_k \mathrm{LOO}\bigl(k;\ \text{columns } (1), \dots, (m)\bigr),
    \quad m = n, \dots, 1 \tag{6.2c} $$

    Source: thesis §2.6.
    """
    return {m: errors(ranking[:m]) for m in column_counts(len(ranking))}


def clearly_fewer(errors: int, with_all: int, rows: int) -> bool:
    r"""Tell whether a gain exceeds the noise in a count of errors.

    $$ E(m) < E(n) - \sqrt{E(n)\,\bigl(1 - E(n)/\ell\bigr)} \tag{6.2d} $$

    Source: not in the thesis.
    """
    return errors < with_all - math.sqrt(with_all * (1 - with_all / rows))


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
    rows: int


def select_columns(
    X: Floats,
    y: Ints,
    owner: Ints,
    rankings: dict[str, Ints],
    random_state: Seed = 0,
    tick: Tick = silent,
) -> Selection:
    """Search each ranking; keep all the columns unless fewer do clearly better."""

    def curve(columns: Ints, rows: Ints, most: int) -> Curve:
        tick()
        features = X[np.ix_(rows, np.isin(owner, columns))]
        return loo_k(features, y[rows], min(most, max(len(rows) // 3, 1)))

    few = some_rows(y, SEARCH_ROWS, random_state)
    counted: dict[frozenset[int], int] = {}

    def errors(columns: Ints) -> int:
        key = frozenset(columns.tolist())
        if key not in counted:
            counted[key] = int(curve(columns, few, SEARCH_NEIGHBOURS).errors.min())
        return counted[key]

    ladders = {name: drop_weakest(order, errors) for name, order in rankings.items()}
    tried = [rankings[name][:m] for name in ladders for m in ladders[name]]
    best = minimise_risk(sorted(tried, key=len), errors)  # the fewest win a tie
    many = some_rows(y, FINAL_ROWS, random_state)
    chosen = next(iter(rankings.values()))
    loo = curve(chosen, many, MOST_NEIGHBOURS)
    if len(best) < len(chosen):
        rival = curve(best, many, MOST_NEIGHBOURS)
        if clearly_fewer(rival.errors.min(), loo.errors.min(), len(many)):
            chosen, loo = best, rival
    rates = {
        name: {m: count / len(few) for m, count in ladder.items()}
        for name, ladder in ladders.items()
    }
    return Selection(chosen, loo, rates, len(many))


def halve_columns(
    model: Classifier,
    X: Floats,
    y: Ints,
    owner: Ints,
    ranking: Ints,
    random_state: Seed = 0,
    tick: Tick = silent,
) -> Ints:
    """Return the best half, quarter, … of the columns, if clearly better than all."""
    rows = some_rows(y, FINAL_ROWS, random_state)
    y, parts = y[rows], validation_parts(y[rows], random_state)
    tested = int(np.sum(parts))

    def errors(m: int) -> int:
        tick()
        seen = X[np.ix_(rows, np.isin(owner, ranking[:m]))]
        fitted = (clone(model).fit(seen[~part], y[~part]) for part in parts)
        wrong = (a.predict(seen[p]) != y[p] for a, p in zip(fitted, parts, strict=True))
        return sum(map(np.count_nonzero, wrong))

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
