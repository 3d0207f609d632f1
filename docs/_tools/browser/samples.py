"""The samples that a playground starts from, in the rectangle |x₁| ≤ 2, |x₂| ≤ 1.5."""

import numpy as np

CORNER = np.array([2, 1.5])


def moons(y, rng):
    """Two crescents that hook into each other."""
    angle = rng.uniform(0, np.pi, len(y))
    arc = np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    return (2 * y - 1)[:, None] * arc * [1.1, 1.2] + rng.normal(0, 0.3, arc.shape)


def clouds(y, rng):
    """A round cloud for each class."""
    centres = np.array([[-0.8, 0.1], [0.8, 0.5], [0.4, -0.8]])
    return centres[y] + rng.normal(0, 0.42, (len(y), 2))


def rings(y, rng):
    """One class around another."""
    angle, radius = rng.uniform(0, 2 * np.pi, len(y)), rng.normal(0.45 + 0.7 * y, 0.17)
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])


def diagonal(y, rng):
    """An even spread, divided by a slanting line."""
    X = rng.uniform(-CORNER, CORNER, (len(y), 2))
    return X * np.where((X @ [0.75, 1] > 0) == y, 1, -1)[:, None]


def outliers(y, rng):
    """Two clouds, and some of the first class far beyond the second."""
    X = np.array([[-0.9, 0.3], [0.1, 0.6]])[y] + rng.normal(0, 0.25, (len(y), 2))
    X[:36:2] += [2.4, -1.2]
    return X


# Each as the function that places the points, their number, and the number of classes.
SAMPLES = {
    "Moons": (moons, 120, 2),
    "Two clouds": (clouds, 80, 2),
    "Three clouds": (clouds, 120, 3),
    "Rings": (rings, 140, 2),
    "Diagonal": (diagonal, 200, 2),
    "Outliers": (outliers, 120, 2),
}


def points(name: str) -> list[list[float]]:
    """Return the named sample as rows of x₁, x₂ and the class."""
    place, count, classes = SAMPLES[name]
    y = np.arange(count) % classes
    X = place(y, np.random.default_rng(1))
    X = np.where(abs(X) > 0.96 * CORNER, np.sign(X) * 1.92 * CORNER - X, X)
    return np.column_stack([X.round(3), y]).tolist()
