"""The linear model: weights in, scores and answers out."""

import numpy as np

from mlbasics.core.arrays import Floats


def with_constant(X: Floats) -> Floats:
    r"""Put the constant feature in front, so that the threshold is one more weight.

    $$ x_0 = -1, \quad
    \langle w, x \rangle = \sum_{j=1}^{n} w_j x_j - w_0 \tag{3.1a} $$

    Source: thesis §3.
    """
    return np.column_stack([np.full(len(X), -1.0), X])


def two_class_scores(X: Floats, w: Floats) -> Floats:
    r"""Return the score whose sign is the class; `w` has shape (n + 1,).

    $$ a(x) = \operatorname{sign} \langle w, x \rangle \tag{3.1b} $$

    Source: thesis §3.
    """
    f: Floats = X.dot(w)
    return f


def many_class_scores(X: Floats, W: Floats) -> Floats:
    r"""Return the scores whose argmax is the class; `W` has a column per class.

    $$ a(x) = \operatorname*{argmax}_{y \in Y} \langle x, w_y \rangle \tag{3.2} $$

    Source: thesis §3.
    """
    # X @ W, stored class by class: NumPy sums over classes much faster that way.
    return (W.T @ X.T).T


def linear_scores(X: Floats, w: Floats) -> Floats:
    """Return f for a vector of weights or for a matrix of them."""
    return two_class_scores(X, w) if w.ndim == 1 else many_class_scores(X, w)


def error_count(M: Floats) -> int:
    r"""Count the objects on the wrong side.

    $$ Q(w) = \sum_{i=1}^{\ell} [M_i < 0] \tag{3.4} $$

    Source: thesis §3.
    """
    return int(np.sum(M < 0))
