"""Choose k or h by leave-one-out: each object is classified by all the others.

Leaving an object out changes no distance among the rest. So one search, with each
object struck from its own list of neighbours, serves every value of k or h.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.fast.neighbours.index import Answers, Queries
from mlbasics.metric.classifier import Weight, level, ranks_needed, vote
from mlbasics.metric.neighbours import Sample

EMPTY = -1
"""The answer where no neighbour has any weight."""


def loo_errors(answers: NDArray[Any], y: Ints) -> Ints:
    r"""Count for each k the objects that the others misclassify.

    $$ \mathrm{LOO}(k, X^\ell) = \sum_{i=1}^{\ell}
    \bigl[a(x_i;\, X^\ell \setminus \{x_i\},\, k) \ne y_i\bigr] \to \min_k
    \tag{2.5} $$

    `answers` has a row for each object $x_i$ and a column for each k.

    Source: thesis §2.2.
    """
    errors: Ints = np.sum(answers != y[:, None], axis=0)
    return errors


def answers_from(Gamma: Floats) -> Answers:
    """Return a(x_i) from scores of shape (m, values, classes), or EMPTY."""
    Gamma = level(Gamma)
    return np.where(Gamma.any(axis=-1), Gamma.argmax(axis=-1), EMPTY).astype(np.int32)


def gamma_for_each(
    weights: Sequence[Weight], ranks: Sequence[int], rho: Floats, Y: Floats
) -> Floats:
    """Let the same neighbours vote with each weight, as far as its ranks go."""
    votes = [vote(w, rho[:, :k], Y[:, :k]) for w, k in zip(weights, ranks, strict=True)]
    return np.stack(votes, axis=1)


def running_gamma(weight: Weight, rho: Floats, Y: Floats) -> Floats:
    """Return Γ for k = 1, 2, … at once: each is the last, and one more vote."""
    w = weight(np.arange(1, rho.shape[1] + 1), rho)
    return np.cumsum(w[..., None] * Y, axis=1)


def answers_for_each_k(
    sample: Sample, queries: Queries, weights: Sequence[Weight], spare: int = 0
) -> Answers:
    """Return the answers of the weights for k = 1, 2, …, of shape (m, max_k).

    `spare` is the number of neighbours after the k-th that a weight looks at.
    """
    max_k, size = len(weights), len(sample)
    most = max(ranks_needed(weights[k - 1], k + spare, size) for k in (1, max_k))
    ranks = [k + spare if most == max_k + spare else most for k in range(1, max_k + 1)]
    # The running sum serves if, on a made-up query, it gives what each weight gives.
    trial = np.sqrt(np.arange(1, most + 1))[None], np.arange(1.0, 2 * most + 1) % 7
    rho, Y = trial[0], trial[1].reshape(1, most, 2)
    if most == max_k and np.allclose(
        gamma_for_each(weights, ranks, rho, Y),
        running_gamma(weights[-1], rho, Y),
        1e-12,
        0,
    ):
        return sample.nearest(
            queries,
            most,
            lambda rho, Y: answers_from(running_gamma(weights[-1], rho, Y)),
        )
    return sample.nearest(
        queries,
        most,
        lambda rho, Y: answers_from(gamma_for_each(weights, ranks, rho, Y)),
    )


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
    answers: Answers,
    y: Ints,
    if_empty: Callable[[Ints], Answers],
) -> Curve:
    """Count the errors; `if_empty(rows)` answers for objects with an empty window."""
    empty, strict_errors = answers == EMPTY, loo_errors(answers, y)
    if (rows := np.flatnonzero(empty.any(axis=1))).size:
        answers[rows] = np.where(empty[rows], if_empty(rows), answers[rows])
    errors = loo_errors(answers, y)
    return Curve(parameter, values, errors, empty.sum(axis=0), strict_errors, len(y))


def __getattr__(name: str) -> Any:
    if name != "loo_k":
        raise AttributeError(name)
    return __import__("mlbasics").loo_k
