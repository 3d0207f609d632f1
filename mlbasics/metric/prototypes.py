"""Sort the training objects by their margins, and keep only those that matter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlbasics.core.arrays import Floats, Ints, Labels
from mlbasics.core.checks import check_features
from mlbasics.core.estimator import clone
from mlbasics.core.parameters import check_number
from mlbasics.metric.base import NeighbourClassifier
from mlbasics.metric.knn import KNNClassifier
from mlbasics.metric.potential import PotentialClassifier
from mlbasics.metric.selection import Selection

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
    """Return the type of each object, one of `OBJECT_TYPES`.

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


def select_prototypes(selection: Selection, noise: float, few: float) -> None:
    r"""STOLP: drop the noise, then add the worst-served object until errors are few.

    $$ \begin{aligned}
    & X' := \{ x_i : M(x_i;\, X^\ell \setminus \{x_i\}) \ge -\delta_{\text{noise}} \} \\
    & \Omega := \{ \text{the object of greatest margin in each class} \} \\
    & \textbf{while } |\{ x \in X' \setminus \Omega : M(x;\, \Omega) \le 0 \}|
    > \ell_0 \\
    & \quad \Omega := \Omega \cup \bigl\{ \operatorname*{argmin}_{x \in X' \setminus
    \Omega} M(x;\, \Omega) \bigr\}
    \end{aligned} \tag{2.14} $$

    Source: thesis §2.5 gives the idea; the algorithm is not in the thesis.
    """
    selection.drop(selection.loo_margins < -noise)
    selection.add(selection.best_of_each_class())
    while selection.errors[-1] > few:
        selection.add(selection.least_margin())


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
    tolerance: float = 0.01,
) -> Prototypes:
    """Choose a few objects that classify the sample about as well as all of it.

    Args:
        X: The objects.
        y: Their classes.
        model: The metric classifier whose margins decide; it is copied, not changed. A
            k or h left to `"loo"` is chosen once, on the whole sample. The default has
            the rank weights 2⁻ⁱ: it answers as the nearest neighbour does, but its
            margins are graded.
        noise: An object is dropped if its margin, with itself left out, is below
            −noise; `math.inf` drops none. Each class keeps its best object regardless.
        tolerance: The share of the sample that may stay misclassified.
    """
    size = len(check_features(X))
    if model is None:
        model = KNNClassifier(k=min(10, size), rank_weights=0.5)
    has_charges = isinstance(model, PotentialClassifier)
    if has_charges or not isinstance(model, NeighbourClassifier):
        raise ValueError(
            "model must be a metric classifier that learns nothing but its sample, "
            f"such as KNNClassifier or ParzenClassifier, not {model!r}."
        )
    if noise != np.inf:
        check_number("noise", noise, zero=True)
    few = size * check_number("tolerance", tolerance, zero=True, most=1)
    selection = Selection(clone(model).fit(X, y))
    select_prototypes(selection, noise, few)
    chosen, errors = np.array(selection.chosen), np.array(selection.errors)
    return Prototypes(chosen, selection.noise(), errors, selection.model)
