"""Turn the feature space before each base algorithm, so that trees can cut aslant.

A rotation rule is a function `rule(Z, g, rng)`. It is given the scaled features `Z`, of
shape (ℓ, n), the gradient `g`, of shape (ℓ,) or (ℓ, classes), and a random generator.
It returns a matrix with n columns, whose rows are the axes that this round's base
algorithm may use. A rotation has n rows, but a rule may offer more, or fewer.

If the rule has the attribute `beside = True`, the base algorithm also sees all the
original features, after the new axes.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from mlbasics.boosting.gradient_boosting import Fit
from mlbasics.core.arrays import Floats, Seed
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

    Source: not in the paper, whose §2 asks for a random rotation and cites a survey.
    """
    Q, T = np.linalg.qr(gaussian)
    signs = np.copysign(1, np.linalg.diagonal(T))
    U: Floats = Q * signs[..., None, :]  # column j times the sign of Tⱼⱼ
    det = np.sign(np.linalg.det(U))
    U[..., :1] *= det[..., None, None]  # flip the first column if det U = −1
    return U


def random_rotation(n: int, random_state: Seed = 0) -> Floats:
    """Draw a rotation of n-dimensional space, with all of them equally likely."""
    n = check_count("n", n)
    return uniform_rotation(generator(random_state).standard_normal((n, n)))


def random_rule(Z: Floats, g: Floats, rng: np.random.Generator) -> Floats:
    """The paper's rule: a fresh uniform rotation, whatever the data."""
    return random_rotation(Z.shape[1], rng)


def rotate(Z: Floats, R: Floats) -> Floats:
    """Return R z for each row z of `Z`."""
    return (R @ Z.T).T  # the columns of Z.T are the objects


def rotated(fit: Fit, rule: Rule, rng: np.random.Generator) -> Fit:
    r"""Make `fit` turn the objects afresh each time, and keep the turn with its result.

    Boosting itself does not change: it only gets this `fit` in place of the plain one.
    An object $z$ holds the standardised features that `Features` below turns.

    $$ \begin{gathered} b_k = \operatorname*{argmin}_{b}
    \sum_{i=1}^{\ell} \bigl(b(R_k z_i) + g_i\bigr)^2 \\
    a(z) = \operatorname{sign} \Bigl(f_0
    + \nu \sum_{k=1}^{K} \alpha_k\, b_k(R_k z)\Bigr) \end{gathered}
    \tag{5.2} $$

    Source: paper §2.
    """

    def fit_rotated(Z: Floats, r: Floats) -> tuple[Any, Floats]:
        R = rule(Z, -r, rng)  # Rₖ; a rule may look at the gradient g = −r
        algorithm, b = fit(rotate(Z, R), r)  # bₖ, and its answers bₖ(Rₖ zᵢ)
        return (R, algorithm), b

    return fit_rotated


def rotated_answers(
    answers: Callable[[Any, Floats], Floats], term: tuple[Floats, Any], Z: Floats
) -> Floats:
    """Return b(R z) for new objects; `answers(algorithm, X)` applies a plain b."""
    R, algorithm = term
    return answers(algorithm, rotate(Z, R))


class Features:
    """Which features of `X` are turned, which are kept, and in what units."""

    def __init__(
        self, X: Floats, scale: bool, rotate_binary: bool, beside: bool
    ) -> None:
        self.scaler = Scaler.fit(X) if scale else None  # z = (x − mean) / deviation
        at_an_end = np.equal(X, X.min(axis=0)) | np.equal(X, X.max(axis=0))
        two_valued = at_an_end.all(axis=0)  # one cut says all about such a feature
        self.turned = ~two_valued | bool(rotate_binary)
        self.kept = ~self.turned | bool(beside)

    def parts(self, X: Floats) -> tuple[Floats, Floats]:
        """Return Z, which is to be turned, and the kept features; both standardised.

        The estimator's `fit` then learns from `np.hstack([rotate(Z, R), kept])`.
        """
        Z = X if self.scaler is None else self.scaler.transform(X)
        return np.asfortranarray(Z[:, self.turned]), np.asfortranarray(Z[:, self.kept])


def checked(rule: Rule) -> Rule:
    """Keep `rule` from changing its arguments, and refuse an answer that is no axes."""

    def checked_rule(Z: Floats, g: Floats, rng: np.random.Generator) -> Floats:
        if (n := Z.shape[1]) == 0:
            return np.empty((0, 0))
        Z = Z.view()
        Z.flags.writeable = False
        R = as_numbers(rule(Z, g, rng), "the rotation").copy()
        if R.ndim != 2 or R.shape[1] != n or R.size == 0:
            raise ValueError(
                f"rotation must return a matrix with a column for each of the {n} "
                f"features that turn, not one of shape {R.shape}. Features with two "
                "values turn only with rotate_binary=True."
            )
        return R

    return checked_rule
