"""Choose k or h by leave-one-out: each object is classified by all the others.

Leaving an object out changes no distance among the rest. So one search, with each
object struck from its own list of neighbours, serves every value of k or h. For m
objects, `rho` (m, ranks) holds their neighbours' distances, and `Y` (m, ranks, classes)
the brackets [y^(i) = y].
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints, Progress
from mlbasics.fast.neighbours.index import Index, Queries
from mlbasics.fast.neighbours.trials import Weight, adds_one_vote, ranks_needed
from mlbasics.metric.classifier import level, vote


def leave_one_out(
    gamma_without: Callable[[Ints], Floats], y: Ints, blocks: Iterable[Ints]
) -> Ints:
    r"""Classify each object by all the others, and count the errors for each k.

    $$ \mathrm{LOO}(k, X^\ell) = \sum_{i=1}^{\ell}
    \bigl[a(x_i;\, X^\ell \setminus \{x_i\},\, k) \ne y_i\bigr] \to \min_k
    \tag{2.5} $$

    `gamma_without` hides each object from itself. On a whole table of distances, that
    is `rho[i, i] = np.inf` before the sorting.

    Source: thesis §2.2.
    """
    errors: Any = 0
    for rows in blocks:
        Gamma = gamma_without(rows)  # each x_i without itself: (rows, each k, classes)
        answers = Gamma.argmax(axis=2)  # a(x_i) for each k
        errors += np.sum(answers != y[rows, None], axis=0)
    return np.array(errors)  # the best k is at its argmin


def running_gamma(weight: Weight, rho: Floats, Y: Floats) -> Floats:
    """Return Γ for k = 1, 2, … at once: each is the last one and one more vote."""
    w = weight(np.arange(1, rho.shape[1] + 1), rho)
    return np.cumsum(w[..., None] * Y, axis=1)


def gamma_for_each(
    weights: Sequence[Weight], ranks: Sequence[int], rho: Floats, Y: Floats
) -> Floats:
    """Let the same neighbours vote afresh with each weight, as far as its ranks go."""
    votes = [vote(w, rho[:, :k], Y[:, :k]) for w, k in zip(weights, ranks, strict=True)]
    return np.stack(votes, axis=1)


def gamma_for_each_k(
    sample: Index, weights: Sequence[Weight], spare: int = 0
) -> Callable[[Queries], Floats]:
    """Return the function that gives queries their Γ by the weights of k = 1, 2, ….

    `spare` is the number of neighbours after the k-th that a weight looks at.
    """
    ranks = [k + spare for k in range(1, len(weights) + 1)]
    if ranks_needed(weights[-1], ranks[-1], len(sample)) > ranks[-1]:
        # Someone has changed the weight so that it reads beyond rank k: search all.
        ranks = [len(sample)] * len(ranks)
    if ranks[-1] == len(weights) and adds_one_vote(weights, vote, sample.classes):
        formula = partial(running_gamma, weights[-1])  # no vote depends on k
    else:
        formula = partial(gamma_for_each, weights, ranks)
    return lambda queries: sample.nearest(queries, ranks[-1], formula)


@dataclass(frozen=True, eq=False)
class Curve:
    """How many training objects are misclassified by the others, for each value.

    Attributes:
        parameter: `"k"` or `"h"`.
        values: The values that were tried.
        errors: The errors [@2.5], as refitting without each object would count them.
        empty: How many objects had no weight in their window.
        strict_errors: The errors if every empty window counts as one.
        size: The number of objects, ℓ.
    """

    parameter: str
    values: NDArray[Any]
    errors: Ints
    empty: Ints
    strict_errors: Ints
    size: int

    @property
    def best(self) -> Any:
        """The value with the fewest errors; among equals, the first."""
        return self.values[self.errors.argmin()].item()


def loo_curve(
    parameter: str,
    values: NDArray[Any],
    sample: Index,
    left_out: Queries,
    gamma: Callable[[Queries], Floats],
    if_empty: Callable[[Queries], Floats],
    progress: Progress | None,
) -> Curve:
    """Run leave-one-out, and keep count of the empty windows.

    `left_out[rows]` are objects x_i, each hidden from its own search. `gamma` scores
    them for every value, and `if_empty` those of them that have an empty window.
    """
    empty = np.zeros(len(values), dtype=np.intp)
    right_by_fallback = empty.copy()

    def gamma_without(rows: Ints) -> Floats:
        Gamma = level(gamma(left_out[rows]))
        is_empty = np.asarray(~Gamma.any(axis=2))
        if (some := np.flatnonzero(is_empty.any(axis=1))).size:
            # An empty window takes the fallback's Γ, as it does in `predict`.
            fallback, where = level(if_empty(left_out[rows[some]])), is_empty[some]
            Gamma[some] = np.where(where[:, :, None], fallback, Gamma[some])
            right = fallback.argmax(axis=2) == sample.y[rows[some], None]
            right_by_fallback[:] += np.sum(where & right, axis=0)
            empty[:] += np.sum(where, axis=0)
        return Gamma

    blocks = sample.row_blocks(len(values), fine=progress is not None)
    errors = leave_one_out(gamma_without, sample.y, (progress or iter)(blocks))
    strict_errors = errors + right_by_fallback
    return Curve(parameter, values, errors, empty, strict_errors, len(sample))
