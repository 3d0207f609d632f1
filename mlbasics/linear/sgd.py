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
    derivatives = loss.gradient(f, y)  # L′(Mᵢ) yᵢ, where Mᵢ = yᵢ fᵢ
    return X.T @ derivatives / len(X)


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
        f = linear_scores(X_B, w)  # fᵢ = ⟨w, xᵢ⟩, which is X_B @ w
        epsilon = loss.value(f, y_B).sum() / len(B)  # L(Mᵢ), where Mᵢ = yᵢ fᵢ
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
    plan: Callable[[], tuple[Sequence[Ints], Step]],
    stop: Stop,
    tolerance: float = 1e-3,
    p: int = 2,
    review: Callable[[Floats], Floats | None] = lambda w: w,
) -> Iterator[tuple[Floats, list[float], bool]]:
    r"""Run epochs; after each, yield w, the curve of Q, and whether they have settled.

    `plan()` draws an epoch's batches and gives its step. A `review`, which the thesis
    lacks, returns the weights to go on from, or None to undo the epoch.

    $$ \begin{aligned}
    & Q := \frac{1}{\ell} \sum_{i=1}^{\ell} L(\langle w, x_i \rangle\, y_i) \\
    & \textbf{repeat} \\
    & \quad \text{draw the batches} \\
    & \quad w, Q := \operatorname{epoch}(w, Q) \\
    & \quad w := \operatorname{review}(w) \\
    & \textbf{until } \operatorname{stop}(Q, w)
    \end{aligned} \tag{3.10d} $$

    Source: thesis §3.1, without the review.
    """
    Q = float(loss.value(linear_scores(X, w), y).mean())
    recent_Q: list[float] = []  # Q₀, …, Q_p: the mean of Q over each recent epoch
    recent_w: list[Floats] = []  # w⁽⁰⁾, …, w⁽ᵖ⁾: where those epochs ended
    settled = False
    while not settled:
        batches, step = plan()
        moved, curve = epoch(X, y, w, Q, batches, loss, step, lam)
        if (kept := review(moved)) is None:  # undone: try again from the same w
            continue
        w, Q = kept, curve[-1]
        recent_Q = [*recent_Q[-p:], float(np.mean(curve))]
        recent_w = [*recent_w[-p:], w]
        settled = len(recent_Q) > p and stop(recent_Q, recent_w, tolerance)
        yield w, curve, settled


def risk_settled(Q: Sequence[float], w: Sequence[Floats], tolerance: float) -> bool:
    r"""Tell whether the last $p$ epochs have failed to lower the smoothed risk.

    $$ Q_0 - \min(Q_1, \dots, Q_p) \le \delta \max(|Q_0|, 0.01) \tag{3.10a} $$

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


def shake(w: Floats, radius: float, rng: Generator) -> Floats:
    r"""Move every weight at random, by up to $r$ times the largest of them.

    $$ w_j := w_j + r\, s \cdot \operatorname{random}(-1, 1), \quad
    s = \max_k |w_k| \text{, or 1 if } w = 0 \tag{3.13a} $$

    Source: thesis §3.1 gives the rule in words.
    """
    s = np.abs(w).max() or 1.0
    return w + radius * s * rng.uniform(-1, 1, w.shape)


def descend_with_shakes(
    minimise: Callable[[Floats], Floats],
    risk: Callable[[Floats], float],
    w: Floats,
    shakes: int,
    radius: float,
    rng: Generator,
) -> Floats:
    r"""Descend, then `shakes` times shake the best weights so far and descend again.

    `minimise(w)` runs `descend` from w to its end. `risk(w)` is the exact Q(w).

    $$ \begin{aligned}
    & Q(0) := \infty \\
    & w^* := \operatorname{minimise}(w) \\
    & \textbf{repeat } S \text{ times:} \\
    & \quad w := \operatorname{minimise}(\operatorname{shake}(w^*)) \\
    & \quad \textbf{if } Q(w) < Q(w^*) \textbf{ then } w^* := w
    \end{aligned} \tag{3.13} $$

    Source: thesis §3.1 gives the rule in words.
    """

    def Q(w: Floats) -> float:
        # w = 0 classifies nothing, though its perceptron risk is the least possible.
        return risk(w) if w.any() else np.inf

    best = minimise(w)
    for _ in range(shakes):
        w = minimise(shake(best, radius, rng))
        if Q(w) < Q(best):
            best = w
    return best
