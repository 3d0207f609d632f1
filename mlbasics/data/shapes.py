"""The paper's generated samples: points in a cube, with one class inside a shape."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Ints, Seed
from mlbasics.core.parameters import check_count, check_number, generator, resolve

Shape: TypeAlias = Callable[[Floats], Bools]
"""Tells which rows of a matrix of shape (N, D) lie inside."""


def linear(X: Floats) -> Bools:
    r"""Take the half of the cube above a plane that is aslant to every axis.

    $$ x_1 + \dots + x_D > 0 \tag{5.3a} $$

    Source: paper §3.
    """
    inside: Bools = X.sum(axis=1) > 0
    return inside


def polyhedron(X: Floats) -> Bools:
    r"""Take the points near the centre by the Manhattan distance.

    $$ |x_1| + \dots + |x_D| < \frac{D}{2} \tag{5.3b} $$

    Source: paper §3.
    """
    D = X.shape[1]
    inside: Bools = np.abs(X).sum(axis=1) < D / 2
    return inside


def parabola(X: Floats) -> Bools:
    r"""Take the inside of a bowl that opens along the first axis.

    $$ x_1 > \frac{x_2^2 + \dots + x_D^2}{D} \tag{5.3c} $$

    Source: paper §3.
    """
    D = X.shape[1]
    inside: Bools = X[:, 0] > np.sum(X[:, 1:] ** 2, axis=1) / D
    return inside


def ball(X: Floats) -> Bools:
    r"""Take the points near the centre by the Euclidean distance.

    $$ x_1^2 + \dots + x_D^2 < \frac{D}{3} \tag{5.3d} $$

    Source: paper §3.
    """
    D = X.shape[1]
    inside: Bools = np.sum(X**2, axis=1) < D / 3
    return inside


SHAPES: dict[str, Shape] = {s.__name__: s for s in (ball, linear, polyhedron, parabola)}


def noisy_labels(inside: Bools, noise: float, rng: np.random.Generator) -> Ints:
    r"""Label the inside +1 and the outside −1, then flip each label by chance.

    $$ y_i = \begin{cases} y_i^* & \text{with probability } 1 - p, \\
    -y_i^* & \text{with probability } p \end{cases} \tag{5.3e} $$

    Source: paper §3.
    """
    flipped = rng.random(len(inside)) < noise
    return np.where(inside != flipped, 1, -1)


def shape_sample(
    shape: str | Shape = "linear",
    size: int = 200,
    dimension: int = 2,
    noise: float = 0.0,
    random_state: Seed = 0,
) -> tuple[Floats, Ints]:
    """Draw points X uniformly from the cube [−1, 1]^D, with their labels y = ±1.

    Args:
        shape: `"ball"`, `"linear"`, `"polyhedron"`, `"parabola"`, or a function that
            tells which rows of X lie inside.
        size: The number of points N.
        dimension: The number of features D.
        noise: The probability p that a label is flipped.
        random_state: The seed.
    """
    is_inside = resolve("shape", shape, SHAPES)
    size, dimension = check_count("size", size), check_count("dimension", dimension)
    noise = check_number("noise", noise, zero=True, most=1)
    rng = generator(random_state)
    X = rng.uniform(-1, 1, (size, dimension))
    inside = np.asarray(is_inside(X))
    if inside.shape != (size,) or inside.dtype != bool:
        raise ValueError(
            f"shape must return True or False for each of the {size} rows, not "
            f"{inside.dtype} of shape {inside.shape}."
        )
    return X, noisy_labels(inside, noise, rng)
