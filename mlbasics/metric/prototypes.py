"""Sort the training objects by their margins, and keep only those that matter.

The margin (2.12) is the lead of an object's own class over the best other one:
M(x_i) = Γ_{y_i}(x_i) − max Γ_y(x_i), over y ≠ y_i. `class_margins` computes it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core import margins as core
from mlbasics.core.arrays import Floats, Ints, Labels, Progress
from mlbasics.core.checks import check_features
from mlbasics.core.estimator import clone
from mlbasics.core.parameters import check_number
from mlbasics.fast.neighbours.growing import Growing
from mlbasics.metric.checks import check_progress
from mlbasics.metric.classifier import NeighbourClassifier, level
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.potentials import PotentialClassifier

OBJECT_TYPES = ("noise", "misclassified", "borderline", "uninformative", "prototype")
"""The five types, from the least margin to the greatest."""


def types_by_margin(M: Floats, noise: float, border: float, prototype: float) -> Labels:
    r"""Name each object's type.

    $$ \text{type}(x_i) = \begin{cases}
    \text{borderline} & |M(x_i)| \le \delta \\
    \text{noise} & M(x_i) \le -\delta_{\text{noise}} \\
    \text{misclassified} & -\delta_{\text{noise}} < M(x_i) < -\delta \\
    \text{uninformative} & \delta < M(x_i) < \delta_{\text{prototype}} \\
    \text{prototype} & M(x_i) \ge \delta_{\text{prototype}}
    \end{cases} \tag{2.13} $$

    Source: thesis §2.5, which names the types and leaves the thresholds open.
    """
    cases = {
        "borderline": np.abs(M) <= border,
        "noise": np.less_equal(M, -noise),
        "misclassified": M < 0,
        "uninformative": np.less(M, prototype),
    }
    return np.select(list(cases.values()), list(cases), default="prototype")


def object_types(
    margins: ArrayLike,
    noise: float | None = None,
    border: float | None = None,
    prototype: float | None = None,
) -> Labels:
    """Return the type [@2.13] of each object, one of `OBJECT_TYPES`.

    The thresholds are sizes of margins, so all are positive. Their defaults are shares
    of a large margin, the upper quartile of |M|.

    Args:
        margins: The objects' margins, such as a model's `loo_margins()`.
        noise: From −noise down an object is noise; by default 0.5 of the large margin.
        border: Within ±border it is borderline; by default 0.2 of it.
        prototype: From here up it is a prototype; by default all of it.
    """
    M = np.asarray(margins, dtype=np.float64)
    if M.ndim != 1 or np.isnan(M).any():
        raise ValueError("margins must hold one number for each object, and no NaN.")
    sizes = np.abs(M[np.isfinite(M) & (M != 0)])
    large = float(np.quantile(sizes, 0.75)) if sizes.size else 1.0
    return types_by_margin(
        M,
        check_number("noise", 0.5 * large if noise is None else noise),
        check_number("border", 0.2 * large if border is None else border, zero=True),
        check_number("prototype", large if prototype is None else prototype),
    )


def select_prototypes(
    M: Floats,
    y: Ints,
    margins_against: Callable[[list[int]], Floats],
    noise: float,
    few: float,
) -> tuple[list[int], list[int]]:
    r"""STOLP: drop the noise, then add the worst-served object until errors are few.

    $$ \begin{aligned}
    & X' := \{ x_i : M_i \ge -\delta_{\text{drop}} \} \\
    & \Omega := \{ \text{each class's greatest } M_i \} \\
    & \textbf{repeat} \\
    & \quad E := \{ x \in X' \setminus \Omega : M(x;\, \Omega) \le 0 \} \\
    & \quad \textbf{if } |E| \le \ell_0 \textbf{ then stop} \\
    & \quad x^* := \operatorname*{argmin}_{x \in E} M(x;\, \Omega) \\
    & \quad \Omega := \Omega \cup \{ x^* \}
    \end{aligned} \tag{2.14} $$

    `M` holds the margins $M_i$ with each object left out. `margins_against(omega)`
    returns every object's margin $M(x;\, \Omega)$ when only the objects `omega` vote.
    `noise` is $\delta_{\text{drop}}$ and `few` is $\ell_0$. Ties go to the first.

    Source: not in the thesis, whose §2.5 gives the idea.
    """
    omega, errors = [], []
    for c in np.unique(y):
        members = np.flatnonzero(y == c)
        omega.append(int(members[M[members].argmax()]))
    rest = -noise <= M  # X′
    rest[omega] = False  # X′ without Ω
    while True:
        M_omega = np.where(rest, margins_against(omega), np.inf)
        errors.append(int(np.count_nonzero(M_omega <= 0)))  # |E|
        if errors[-1] <= few:
            return omega, errors
        worst = int(M_omega.argmin())
        omega.append(worst)
        rest[worst] = False


@dataclass(frozen=True, eq=False)
class Prototypes:
    """What STOLP chose.

    Attributes:
        prototypes: The rows of the prototypes, in the order of their choice.
        noise: The rows that were dropped as noise.
        errors: The errors among the other rows, at the start and after each addition.
        model: The classifier, with the prototypes as its whole training sample.
    """

    prototypes: Ints
    noise: Ints
    errors: Ints
    model: NeighbourClassifier


def stolp(
    X: ArrayLike,
    y: ArrayLike,
    model: NeighbourClassifier | None = None,
    noise: float = 0.0,
    tolerance: float | None = None,
    *,
    n_jobs: int | None = -1,
    progress: Progress | None = None,
) -> Prototypes:
    """Choose by STOLP [@2.14] a few objects that classify about as well as all.

    Args:
        X: The objects.
        y: Their classes.
        model: The metric classifier whose margins decide; it is copied, not changed. A
            k or h left to `"loo"` is chosen once, on the whole sample. The default has
            the rank weights 2⁻ⁱ: it answers as the nearest neighbour does, but its
            margins are graded.
        noise: An object is dropped if its margin, with itself left out, is below
            −noise; `math.inf` drops none. Each class keeps its best object regardless.
        tolerance: The share of the sample that may stay misclassified. By default it is
            1 %, but at most a tenth of the smallest class, so that no class is lost.
        n_jobs: How many threads the default model searches with; −1 is every core.
        progress: A function that wraps an iterable, such as `tqdm`, to follow rounds.
    """
    size = len(check_features(X))
    if model is None:
        model = KNNClassifier(k=min(10, size), rank_weights=0.5, n_jobs=n_jobs)
    has_charges = isinstance(model, PotentialClassifier)
    if has_charges or not isinstance(model, NeighbourClassifier):
        raise ValueError(
            "model must be a metric classifier that learns nothing but its sample, "
            f"such as KNNClassifier or ParzenClassifier, not {model!r}."
        )
    if noise != np.inf:
        check_number("noise", noise, zero=True)
    model = clone(model).fit(X, y)
    sample, M = model.index_, model.loo_margins()
    few = min(0.01 * size, 0.1 * np.bincount(sample.y).min())
    if tolerance is not None:
        few = size * check_number("tolerance", tolerance, zero=True, most=1)
    # Ties go to the earlier object, so sort the objects: the greatest margin first,
    # and among equal margins the one whose last voter is nearest.
    k, last_voter = getattr(model, "ranks_", 0), np.zeros(size)
    if k:
        last_voter = sample.nearest(
            model._left_out(), k, lambda rho, Y: rho.max(axis=1)
        )
    order = sample.order(-M, last_voter)
    M, codes, M_omega = M[order], sample.y[order], np.zeros(size)
    growing = Growing(sample, order, k, model._radius())
    rounds = iter(check_progress(progress)(count()))

    def margins_against(omega: list[int]) -> Floats:
        """Make Ω the model's sample, and take Γ and the margins where they change."""
        next(rounds)
        # The same as refitting on Ω and scoring every object. `changed` are those
        # that a new prototype reaches, `queries` their features, and `index_` is Ω.
        changed, queries, model.index_ = growing.grow(omega)
        Gamma = level(model._gamma(queries))
        M_omega[changed] = core.class_margins(Gamma, codes[changed])
        return M_omega

    omega, errors = select_prototypes(M, codes, margins_against, noise, few)
    model.index_ = sample.subset(np.sort(order[omega]))
    dropped = np.setdiff1d(order[-noise > M], order[omega])
    return Prototypes(order[omega], dropped, np.array(errors), model)
