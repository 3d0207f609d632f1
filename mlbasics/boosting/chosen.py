"""Choose each round's axes from the data: the rule `rotation="chosen"`."""

import math
from collections.abc import Sequence

import numpy as np

from mlbasics.boosting.line_search import to_unit
from mlbasics.boosting.rotations import RandomRotation, random_rotation
from mlbasics.core.arrays import Floats, Ints

RIDGE = 0.1
"""The penalty λ, in units of a feature's variance."""

BEYOND_CHANCE = 1.5
"""A fit must explain this many times as much as it would of pure noise."""

SMALL_WEIGHT = 0.25
"""A weight below this share of the greatest is taken for noise."""

OFFERED = 0.25
"""The share of the original axes, and of the random ones, that one round sees."""


def linear_fit(Z: Floats, g: Floats) -> Floats:
    r"""Fit the way down, $-g$, by a linear function of the centred features.

    Each column of `g` gets a column of weights.

    $$ w = \operatorname*{argmin}_{w} \frac{1}{\ell} \sum_{i=1}^{\ell}
    \bigl(\langle w, z_i \rangle + g_i\bigr)^2 + \lambda \lVert w \rVert^2
    \tag{5.6a} $$

    Source: not in the thesis.
    """
    covariance = Z.T @ Z / len(Z)
    ridge = RIDGE * (covariance.diagonal().mean() or 1) * np.eye(len(covariance))
    return np.asarray(np.linalg.solve(covariance + ridge, -(Z.T @ g) / len(Z)))


def without_noise(w: Floats, Z: Floats, g: Floats) -> Floats:
    r"""Drop a fit that chance could have given, and the small weights of any other.

    $$ v_j = w_j \Bigl[ -\sum_i \langle w, z_i \rangle\, g_i > \tfrac{3}{2}\, n\, s_g^2
    \Bigr] \cdot \Bigl[ |w_j| \ge \tfrac{1}{4} \max_t |w_t| \Bigr] \tag{5.6b} $$

    Source: not in the thesis.
    """
    explained = -np.sum(w * (Z.T @ g), axis=0)
    real = explained > BEYOND_CHANCE * len(w) * g.var(axis=0)
    large = np.abs(w) >= SMALL_WEIGHT * np.abs(w).max(axis=0)
    v: Floats = w * real * large
    return v


def offered_axes(fitted: Floats, order: Ints, R: Floats) -> Floats:
    r"""Offer the fitted axis, $m$ original axes, and $m$ axes of a random rotation.

    `order` shuffles the features. The arguments may be stacks, with a run in each.

    $$ R_k = \Bigl( \frac{v}{\lVert v \rVert};\; e_{j_1}, \dots, e_{j_m};\;
    r_1, \dots, r_m \Bigr), \quad m = \Bigl\lceil \frac{n}{4} \Bigr\rceil
    \tag{5.6c} $$

    Source: not in the thesis.
    """
    n = R.shape[-1]
    m = math.ceil(OFFERED * n)
    kinds = fitted, np.eye(n)[order], R
    return np.concatenate([axes[..., :m, :] for axes in kinds], axis=-2)


class ChosenAxes:
    """A rule that looks at the gradient, and keeps some of the original axes.

    With many classes each has a fitted axis, and a round sees at most m of those too.
    """

    def __call__(self, Z: Floats, g: Floats, rng: np.random.Generator) -> Floats:
        n = Z.shape[1]
        fitted = _fitted_axes(Z, g.reshape(len(g), -1))
        order, R = rng.permutation(n), random_rotation(n, rng)
        return offered_axes(rng.permutation(fitted) if g.ndim > 1 else fitted, order, R)

    def for_runs(
        self, Z: Floats, g: Floats, rngs: Sequence[np.random.Generator]
    ) -> Floats:
        order = np.array([rng.permutation(Z.shape[1]) for rng in rngs])
        R = RandomRotation().for_runs(Z, g, rngs)
        return offered_axes(_fitted_axes(Z, g)[:, None], order, R)


def _fitted_axes(Z: Floats, g: Floats) -> Floats:
    """Return a row for each column of `g`: a unit vector, or zeros if none is found."""
    # Only the direction matters, so both are scaled to keep their squares in range.
    Z, g = to_unit(Z - Z.mean(axis=0)), to_unit(g, axis=0)
    g = g - g.mean(axis=0)
    v = without_noise(linear_fit(Z, g), Z, g)
    lengths = np.linalg.norm(v, axis=0)
    axes: Floats = (v / np.where(lengths > 0, lengths, 1)).T
    return axes
