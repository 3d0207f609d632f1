"""Turn the feature space before each base algorithm, so that trees can cut aslant.

A rotation rule is a function `rule(Z, g, rng)`. It is given the scaled features `Z`, of
shape (ℓ, n), the gradient `g`, of shape (ℓ,) or (ℓ, classes), and a random generator.
It returns a matrix with n columns, whose rows are the axes that this round's base
algorithm may use. A rotation has n rows, but a rule may offer more, or fewer.

A rule may also have a method `for_runs(Z, g, rngs)`, which does the same at once for
several two-class runs, the columns of `g`, and returns the shape (runs, axes, n).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from mlbasics.boosting.algorithm import Fitted, Learner, base_algorithm
from mlbasics.core.arrays import Bools, Floats, Seed
from mlbasics.core.checks import as_numbers
from mlbasics.core.parameters import check_count, generator
from mlbasics.core.scaling import Scaler

Rule: TypeAlias = Callable[[Floats, Floats, np.random.Generator], Floats]


def uniform_rotation(gaussian: Floats) -> Floats:
    r"""Turn a square matrix of standard normal numbers, or a stack, into a rotation.

    QR alone favours some directions. The signs of $T$'s diagonal undo that, and a
    last sign turns a reflection into a rotation.

    $$ A = Q\, T, \quad U = Q \operatorname{diag}(\operatorname{sign} T_{jj}), \quad
    R = U \operatorname{diag}(\det U, 1, \dots, 1) \tag{5.1} $$

    Source: paper §2.
    """
    Q, T = np.linalg.qr(gaussian)
    R: Floats = Q * np.copysign(1, np.linalg.diagonal(T))[..., None, :]
    R[..., :1] *= np.sign(np.linalg.det(R))[..., None, None]
    return R


def random_rotation(n: int, random_state: Seed = 0) -> Floats:
    """Draw a rotation of n-dimensional space, with all of them equally likely."""
    n = check_count("n", n)
    return uniform_rotation(generator(random_state).standard_normal((n, n)))


class RandomRotation:
    """The paper's rule: a fresh uniform rotation, whatever the data."""

    def __call__(self, Z: Floats, g: Floats, rng: np.random.Generator) -> Floats:
        return random_rotation(Z.shape[1], rng)

    def for_runs(
        self, Z: Floats, g: Floats, rngs: Sequence[np.random.Generator]
    ) -> Floats:
        n = Z.shape[1]
        return uniform_rotation(np.array([rng.standard_normal((n, n)) for rng in rngs]))


@dataclass(frozen=True, eq=False)
class Frame:
    """The space that rotations act on: which features turn, and in what units."""

    scaler: Scaler | None
    turning: Bools

    @classmethod
    def fit(cls, X: Floats, scale: bool, rotate_binary: bool) -> Self:
        """Measure the training features."""
        at_an_end = np.equal(X, X.min(axis=0)) | np.equal(X, X.max(axis=0))
        turning = ~at_an_end.all(axis=0) | rotate_binary
        return cls(Scaler.fit(X) if scale else None, turning)

    def parts(self, X: Floats) -> tuple[Floats, Floats]:
        """Return the features that turn and those that stay, one row per feature."""
        Z = X if self.scaler is None else self.scaler.transform(X)
        return Z.T.compress(self.turning, axis=0), Z.T.compress(~self.turning, axis=0)


def rotate(rotations: Floats, turning: Floats, staying: Floats) -> Floats:
    """Compute R x for a stack of matrices, in the shape (features, matrices, m)."""
    (count, axes, n), objects = rotations.shape, turning.shape[1]
    columns = np.empty((axes + len(staying), count, objects))
    stacked = rotations.swapaxes(0, 1).reshape(axes * count, n)
    np.matmul(stacked, turning, out=columns[:axes].reshape(axes * count, objects))
    columns[axes:] = staying[:, None]
    return columns


@dataclass(eq=False)
class RotatedFit:
    r"""Fit each base algorithm in a space turned for it alone, and keep that turn.

    $$ a(x) = \operatorname{sign} \sum_{k=1}^{K} \alpha_k\, b_k(R_k x) \tag{5.2} $$

    Source: paper §2.
    """

    learner: Learner
    choose: Callable[[Floats, Floats], Floats]
    turning: Floats
    staying: Floats

    def __call__(self, f: Floats, g: Floats) -> Fitted:
        R = self.choose(self.turning.T, g)
        features = self.learner.prepare_once(rotate(R, self.turning, self.staying))
        algorithm, b = base_algorithm(self.learner, features, f, g)
        return (R, algorithm), b


def choose_axes(
    rule: Rule, rngs: Sequence[np.random.Generator], Z: Floats, g: Floats
) -> Floats:
    """Ask `rule` for each run's matrix; return them in the shape (runs, axes, n)."""
    n = Z.shape[1]
    if n == 0:
        return np.empty((len(rngs), 0, 0))
    Z, g = Z.view(), g.view()
    Z.flags.writeable = g.flags.writeable = False
    if len(rngs) == 1:
        chosen = [rule(Z, g, rngs[0])]
    elif hasattr(rule, "for_runs"):
        chosen = rule.for_runs(Z, g, rngs)
    else:
        chosen = [rule(Z, of_run, rng) for of_run, rng in zip(g.T, rngs, strict=True)]
    R = as_numbers(chosen, "the rotation").copy()
    if R.ndim != 3 or R.shape[2] != n or R.size == 0:
        raise ValueError(
            f"rotation must return a matrix with a column for each of the {n} features "
            f"that turn, not one of shape {R.shape[1:]}. Features with two values turn "
            "only with rotate_binary=True."
        )
    return R
