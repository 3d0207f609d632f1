"""Gradient boosting: descend the risk in steps that base algorithms can follow."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from mlbasics.boosting.line_search import Search, balance_point, line_search
from mlbasics.core.arrays import Floats, Targets
from mlbasics.core.losses import Loss

Fitted: TypeAlias = tuple[Any, Floats]
"""A base algorithm, and its answers b on the training objects."""

Fit: TypeAlias = Callable[[Floats, Floats], Fitted]
"""Gets a round's base algorithm from the scores f and the gradient g."""


class Learner(Protocol):
    """A method that fits base algorithms by least squares."""

    def prepare(self, X: Floats) -> Any:
        """Return the features in the form that `fit` takes, to be used many times."""

    def prepare_once(self, columns: Floats) -> Any:
        """Do the same for one round's features, of shape (n, runs, ℓ)."""

    def fit(self, features: Any, targets: Floats, f: Floats) -> Fitted:
        """Approximate `targets`. Some kinds of leaves also look at the scores `f`."""


class Round(NamedTuple):
    """One term of the composition, and the training scores once it is added."""

    algorithm: Any
    alpha: Floats
    f: Floats


def gradient(loss: Loss, f: Floats, y: Targets) -> Floats:
    r"""Differentiate the total loss, as if each object's score were free to move.

    $$ g_i = L'(f_i, y_i) \tag{4.5} $$

    Source: thesis §4.2.
    """
    return _checked(loss.gradient(f, y), f.shape)


def base_algorithm(learner: Learner, features: Any, f: Floats, g: Floats) -> Fitted:
    r"""Fit the algorithm whose answers lie nearest to the way down, $-g$.

    $$ b_k = \operatorname*{argmin}_{b}
    \sum_{i=1}^{\ell} \bigl(b(x_i) + g_i\bigr)^2 \tag{4.6} $$

    Source: thesis §4.2.
    """
    return learner.fit(features, -g, f)


def next_term(
    fit: Fit, loss: Loss, f: Floats, y: Targets, search: Search
) -> tuple[Any, Floats, Floats]:
    r"""Leave the earlier terms as they are, and choose one more: first b, then α.

    $$ \sum_{i=1}^{\ell} L\bigl(f_i + \alpha\, b(x_i),\, y_i\bigr)
    \to \min_{\alpha,\, b} \tag{4.4a} $$

    Source: thesis §4.2.
    """
    g = gradient(loss, f, y)
    algorithm, b = fit(f, g)
    return algorithm, b, line_search(loss, f, b, y, g, search)


def boost(
    fit: Fit, loss: Loss, f: Floats, y: Targets, search: Search, learning_rate: float
) -> Iterator[Round]:
    r"""Add terms to the starting scores `f`, for as long as the caller asks for more.

    Each step is shrunk by the learning rate $\nu$; the thesis has $\nu = 1$, $f_0 = 0$.

    $$ \begin{aligned}
    & f_i := f_0, \quad i = 1, \dots, \ell \\
    & \text{for } k = 1, \dots, K\text{:} \\
    & \quad g_i := L'(f_i, y_i) \\
    & \quad b_k := \operatorname*{argmin}_{b} \textstyle\sum_i (b(x_i) + g_i)^2 \\
    & \quad \alpha_k := \operatorname*{argmin}_{0 \le \alpha \le A}
      \textstyle\sum_i L(f_i + \alpha\, b_k(x_i), y_i) \\
    & \quad f_i := f_i + \nu\, \alpha_k\, b_k(x_i)
    \end{aligned} \tag{4.8} $$

    Source: thesis §4.2.
    """
    while True:
        algorithm, b, alpha = next_term(fit, loss, f, y, search)
        f = f + learning_rate * alpha * b
        yield Round(algorithm, alpha, f)
        # The next search begins at this round's α.
        search = replace(search, guess=np.where(alpha > 0, alpha, search.guess))


def best_constant(loss: Loss, y: Targets, shape: tuple[int, ...]) -> Floats:
    r"""Find the score, of this shape, that is best if all objects must share it.

    $$ f_0 = \operatorname*{argmin}_{c} \sum_{i=1}^{\ell} L(c, y_i) \tag{4.4b} $$

    Source: not in the thesis.
    """
    answers, counts = np.unique(y, return_counts=True)

    def pulls(c: Floats) -> Floats:
        """Return L′(c, y) for each distinct answer y, times its number of objects."""
        return (counts * loss.gradient(np.full((len(answers), *shape), c), answers).T).T

    return balance_point(pulls, shape, guess=np.abs(answers).max())


def _checked(g: Floats, shape: tuple[int, ...]) -> Floats:
    g = np.asarray(g, dtype=float)
    if g.shape != shape or not np.isfinite(g).all():
        raise ValueError(
            f"The loss must give a finite gradient of shape {shape}, like the scores; "
            f"this one has shape {g.shape} and reaches {np.abs(g).max()}."
        )
    return g
