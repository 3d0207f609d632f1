"""Stochastic gradient descent, with the smoothed risk Q and with shaking.

`epoch` is one pass over the sample, `descend` repeats it until training has settled,
and `descend_with_shakes` repeats that from other starts.

`X` has a row for each object, with the constant feature −1 in front. For two classes
`w` has shape (n + 1,), y is ±1, and the score is f = ⟨w, x⟩. For more, `w` and f have a
column for each class. A `loss` gives each object's `value(f, y)`, which is L(M) with
the margin M = y f, and its `gradient(f, y)`, which is L′(M) y.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from mlbasics.core.arrays import Floats, Ints, Targets
from mlbasics.core.losses import Loss
from mlbasics.linear.scores import linear_scores

Step: TypeAlias = Callable[[Floats, Floats], Floats]
"""`step(w, g)` returns the next weights. The thesis's is `gradient_step`, at one η."""

Stop: TypeAlias = Callable[[Sequence[float], Sequence[Floats], float], bool]
"""Takes Q and w for the last few epochs, oldest first, and the tolerance δ."""


def batch_gradient(X: Floats, y: Targets, f: Floats, loss: Loss) -> Floats:
    r"""Average the loss's gradient by $w$ over a batch $B$, whose scores are `f`.

    $$ g = \frac{1}{|B|} \sum_{i \in B} L'(M_i)\, x_i y_i \tag{3.8} $$

    Source: thesis §3.1, for one object and for all.
    """
    return X.T @ loss.gradient(f, y) / len(X)


def gradient_step(w: Floats, g: Floats, eta: float) -> Floats:
    r"""Move against the gradient.

    $$ w := w - \eta\, g \tag{3.7} $$

    Source: thesis §3.1.
    """
    return w - eta * g


def smooth_risk(Q: float, epsilon: float, lam: float) -> float:
    r"""Blend the newest loss into the running estimate of the risk.

    $$ Q := (1 - \lambda)\, Q + \lambda\, \varepsilon \tag{3.9} $$

    Source: thesis §3.1.
    """
    return (1 - lam) * Q + lam * epsilon


def epoch(
    X: Floats,
    y: Targets,
    w: Floats,
    Q: float,
    batches: Sequence[Ints],
    loss: Loss,
    step: Step,
    lam: float,
) -> tuple[Floats, list[float]]:
    r"""Take a step on each batch of row numbers; return w, and Q after each step.

    In the thesis every batch is one object.

    $$ \begin{aligned}
    & \textbf{for each } \text{batch } B: \\
    & \quad M_i := \langle w, x_i \rangle\, y_i, \quad i \in B \\
    & \quad \varepsilon := \frac{1}{|B|} \sum_{i \in B} L(M_i) \\
    & \quad g := \frac{1}{|B|} \sum_{i \in B} L'(M_i)\, x_i y_i \\
    & \quad w := w - \eta\, g \\
    & \quad Q := (1 - \lambda)\, Q + \lambda\, \varepsilon
    \end{aligned} \tag{3.10} $$

    Source: thesis §3.1.
    """
    curve = []
    for B in batches:
        X_B, y_B = X.take(B, axis=0), y[B]
        f = linear_scores(X_B, w)  # ⟨w, xᵢ⟩
        epsilon = loss.value(f, y_B).sum() / len(B)
        g = batch_gradient(X_B, y_B, f, loss)
        w = step(w, g)  # w − η g
        Q = smooth_risk(Q, epsilon, lam)
        curve.append(float(Q))
    return w, curve


def descend(
    X: Floats,
    y: Targets,
    w: Floats,
    loss: Loss,
    lam: float,
    present: Callable[[], Sequence[Ints]],
    step_for: Callable[[Sequence[Ints]], Step],
    review: Callable[[Floats], Floats | None],
    settled: Callable[[list[float], list[Floats]], bool],
) -> Iterator[tuple[Floats, list[float]]]:
    r"""Run epochs until training has settled; after each, yield w and the curve of Q.

    `present()` draws an epoch's batches, and `step_for(batches)` gives its step.
    `review(w)` returns the weights to go on from, or None to undo the epoch. In the
    thesis the step never changes, and the review returns `w` as it is.

    $$ \begin{aligned}
    & Q := \frac{1}{\ell} \sum_{i=1}^{\ell} L(\langle w, x_i \rangle\, y_i) \\
    & \textbf{until } Q \text{ and } w \text{ have settled:} \\
    & \quad \text{draw the batches} \\
    & \quad w, Q := \operatorname{epoch}(w, Q)
    \end{aligned} \tag{3.10d} $$

    Source: thesis §3.1.
    """
    Q = float(loss.value(linear_scores(X, w), y).mean())
    mean_Q: list[float] = []  # over each epoch
    last_w: list[Floats] = []  # of each epoch
    while not settled(mean_Q, last_w):
        batches = present()
        moved, curve = epoch(X, y, w, Q, batches, loss, step_for(batches), lam)
        if (kept := review(moved)) is not None:
            w, Q = kept, curve[-1]
            mean_Q.append(float(np.mean(curve)))
            last_w.append(w)
            yield w, curve


def risk_settled(Q: Sequence[float], w: Sequence[Floats], tolerance: float) -> bool:
    r"""Tell whether the last $p$ epochs have failed to lower the smoothed risk.

    $$ Q_0 - \min(Q_1, \dots, Q_p) \le \delta \max(Q_0, 0.01) \tag{3.10a} $$

    Source: thesis §3.1 gives the rule in words.
    """
    # Without the floor, a risk that tends to 0 on separable classes never settles.
    return Q[0] - min(Q[1:]) <= tolerance * max(abs(Q[0]), 0.01)


def weights_settled(Q: Sequence[float], w: Sequence[Floats], tolerance: float) -> bool:
    r"""Tell whether the last $p$ epochs have left the weights where they were.

    $$ \max_{1 \le t \le p} \| w^{(t)} - w^{(0)} \| \le \delta \| w^{(0)} \|
    \tag{3.10b} $$

    Source: thesis §3.1 gives the rule in words.
    """
    moved = max(np.linalg.norm(later - w[0]) for later in w[1:])
    return bool(moved <= tolerance * np.linalg.norm(w[0]))


def both_settled(Q: Sequence[float], w: Sequence[Floats], tolerance: float) -> bool:
    """Tell whether the risk and the weights have both settled."""
    return risk_settled(Q, w, tolerance) and weights_settled(Q, w, tolerance)


def at_rest(Q: Sequence[float], f: Sequence[Floats], tolerance: float) -> bool:
    r"""Tell a minimum from a plateau, where Q is flat while the scores `f` move on.

    Medians speak for the typical object, whatever a few outliers do.

    $$ \begin{gathered}
    s = \operatorname{median}_i \lvert f_i^{(0)} - \operatorname{median} f^{(0)} \rvert
    \\ \operatorname{median}_i \lvert f_i^{(p)} - f_i^{(0)} \rvert
    \le 5\, \delta \max(s, 0.001)
    \end{gathered} \tag{3.10c} $$

    Source: not in the thesis.
    """
    if not risk_settled(Q, f, tolerance):
        return False
    spread = np.median(np.abs(f[0] - np.median(f[0], axis=0)))
    moved = np.median(np.abs(f[-1] - f[0]))
    return bool(moved <= 5 * tolerance * max(spread, 0.001))


def wandering(Q: Sequence[float], f: Sequence[Floats], tolerance: float) -> bool:
    """Like `at_rest`, for steps that never shorten: most scores may also turn back."""
    first, middle, last = (f[t] - np.median(f[t], axis=0) for t in (0, -2, -1))
    turned = bool(np.median((last - middle) * (middle - first)) <= 0)
    return (turned and risk_settled(Q, f, tolerance)) or at_rest(Q, f, tolerance)


def shake(w: Floats, radius: float, rng: Generator) -> Floats:
    r"""Move every weight at random, by up to $r$ times the largest of them.

    $$ w_j := w_j + r \max_k |w_k| \cdot \operatorname{random}(-1, 1) \tag{3.13a} $$

    Source: thesis §3.1 gives the rule in words.
    """
    size = np.abs(w).max() or 1.0  # or w = 0 could never be shaken
    return w + radius * size * rng.uniform(-1, 1, w.shape)


def descend_with_shakes(
    descend: Callable[[Floats], Floats],
    risk: Callable[[Floats], float],
    w: Floats,
    shakes: int,
    radius: float,
    rng: Generator,
) -> Floats:
    r"""Descend, then `shakes` times shake the best weights so far and descend again.

    $$ \begin{aligned}
    & w^* := \operatorname{descend}(w) \\
    & \textbf{repeat } S \text{ times:} \\
    & \quad w := \operatorname{descend}(\operatorname{shake}(w^*)) \\
    & \quad \textbf{if } Q(w) < Q(w^*) \textbf{ then } w^* := w
    \end{aligned} \tag{3.13} $$

    Source: thesis §3.1 gives the rule in words.
    """
    best = descend(w)
    for _ in range(shakes):
        w = descend(shake(best, radius, rng))
        # w = 0 classifies nothing, though its perceptron risk is the least possible.
        if w.any() and (risk(w) < risk(best) or not best.any()):
            best = w
    return best
