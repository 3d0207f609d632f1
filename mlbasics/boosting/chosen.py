"""Choose each round's axes from the data: the rule `rotation="chosen"`.

A rotation of the whole space drowns a telling feature among all the others. So this
rule mixes only a small random group of features at a time, as Rotation Forest does
(Rodríguez, Kuncheva and Alonso, 2006). Each group gives one axis, which points down the
gradient. The tree sees these axes beside the original features, and takes the best.
"""

import numpy as np

from mlbasics.core.arrays import Floats

GROUP_SIZES = (2, 4, 8, 16)
"""Each round takes one of these as the number of features in a group."""

SAMPLE = 128
"""The number of objects s that an axis is fitted to."""

MOST_AXES = 32
"""A round offers half as many axes as there are features, and at most this many."""


def linear_fit(A: Floats, t: Floats, lam: float = 0.01) -> Floats:
    r"""Fit `t` (s,) by ridge regression on the centred features `A` (s, k).

    The penalty is in units of the features' mean variance. Stacks are solved at once.

    $$ w(A, t) = (A^\top A + \lambda c I)^{-1} A^\top t, \qquad
    c = \frac{1}{k} \operatorname{tr} A^\top A \tag{5.6a} $$

    Source: not in the thesis.
    """
    C, k = A.mT @ A, A.shape[-1]
    c = np.linalg.trace(C)[..., None, None] / k
    ridge = lam * np.where(c > 0, c, 1) * np.eye(k)
    return np.asarray(np.linalg.solve(C + ridge, A.mT @ t[..., None]))[..., 0]


def chosen_axes(Z: Floats, g: Floats, rng: np.random.Generator) -> Floats:
    r"""Fit $-g$ on $m$ random groups of features $G_j$, each on its own objects $S_j$.

    `Z` (ℓ, n) holds the features and `g` the gradient. Each row of R (m, n) is an axis.

    $$ w_j = w(Z_{S_j G_j},\, -g_{S_j}), \quad
    R_{j G_j} = \frac{w_j}{\lVert w_j \rVert}, \quad j = 1, \dots, m \tag{5.6b} $$

    Source: not in the thesis.
    """
    objects, n = Z.shape
    m, k = min(n // 2 + 1, MOST_AXES), min(rng.choice(GROUP_SIZES), n)
    G = rng.random((m, n)).argpartition(k - 1)[:, :k]  # (m, k) features, no repeats
    S = rng.integers(objects, size=(m, SAMPLE))  # (m, s) objects, with repeats

    A, t = Z[S[:, :, None], G[:, None, :]], -g[S]
    if g.ndim == 2:  # many classes: each axis fits a random mixture of their gradients
        t = np.einsum("jsc,jc->js", t, rng.standard_normal((m, g.shape[1])))
    w = linear_fit(A - A.mean(axis=1, keepdims=True), t)

    R = np.zeros((m, n))
    length = np.hypot.reduce(w, axis=1, keepdims=True, initial=0)
    np.put_along_axis(R, G, w / np.where(length > 0, length, 1), axis=1)
    return R


# The tree sees the original features too.
chosen_axes.beside = True  # type: ignore[attr-defined]
