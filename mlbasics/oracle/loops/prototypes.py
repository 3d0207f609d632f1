"""Margins, and the choice of objects by them."""

from math import dist, exp

from mlbasics.oracle.loops import Matrix, Numbers, Vector


def margins(scores: Matrix, y: Numbers) -> Vector:
    """Subtract the best rival's score from that of the own class."""
    M = []
    for gamma, own in zip(scores, y, strict=True):
        rivals = [gamma[c] for c in range(len(gamma)) if c != own]
        M.append(gamma[own] - max(rivals))
    return M


def margin_type_numbers(
    M: Vector, noise: float, border: float, prototype: float
) -> Numbers:
    """Count the thresholds that each margin has passed: 0 for noise, up to 4."""
    return [sum([m > -noise, m >= -border, m > border, m >= prototype]) for m in M]


def margin_among(X: Matrix, y: Numbers, h: float, i: int, voters: Numbers) -> float:
    """Return the margin of object i in a Gaussian window, if only `voters` vote."""
    gamma = [0.0] * (max(y) + 1)
    for j in voters:
        gamma[y[j]] += exp(-((dist(X[i], X[j]) / h) ** 2) / 2)
    return margins([gamma], [y[i]])[0]


def stolp_choice(X: Matrix, y: Numbers, h: float, delta: float, few: int) -> Numbers:
    """Drop the noise, start from each class's best object, and add the worst."""
    rows = range(len(X))
    loo = [margin_among(X, y, h, i, [j for j in rows if j != i]) for i in rows]
    kept = [i for i in rows if loo[i] >= delta]
    omega = [max((i for i in kept if y[i] == c), key=loo.__getitem__) for c in set(y)]
    while True:
        M = {i: margin_among(X, y, h, i, omega) for i in kept if i not in omega}
        if sum(m <= 0 for m in M.values()) <= few:
            return [int(i in omega) for i in rows]
        omega.append(min(M, key=M.__getitem__))
