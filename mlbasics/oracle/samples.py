"""Random inputs that tell a right answer from a nearly right one.

Coordinates are whole numbers or quarters. Arithmetic on them is exact, even in float32,
so that two distances are either equal or clearly different. That hides faults of
rounding, so `off_grid` makes some further cases of ordinary numbers.
"""

from collections.abc import Iterable
from random import Random
from typing import TypeVar

from mlbasics.oracle.loops import Matrix, Numbers, Vector
from mlbasics.oracle.task import Arguments

Option = TypeVar("Option")


def in_turn(options: Iterable[Option], number: int) -> Option:
    """Take the options one after another, so that each is sure to come up."""
    listed = list(options)
    return listed[number % len(listed)]


def vector(rng: Random, size: int, reach: float, step: float = 0.25) -> Vector:
    """Draw multiples of `step` between −reach and reach."""
    most = round(reach / step)
    return [rng.randint(-most, most) * float(step) for _ in range(size)]


def matrix(
    rng: Random, rows: int, columns: int, reach: float, step: float = 0.25
) -> Matrix:
    """Draw rows of such multiples."""
    return [vector(rng, columns, reach, step) for _ in range(rows)]


def scaled(X: Matrix, factor: float, offset: float = 0) -> Matrix:
    """Stretch and move all points alike."""
    return [[factor * value + offset for value in x] for x in X]


def classes(rng: Random, size: int, count: int, least: int = 1) -> Numbers:
    """Draw classes of uneven sizes, each `least` times or more; sometimes sorted."""
    shares = [rng.uniform(1, 3) for _ in range(count)]
    y = [*range(count)] * least
    y += rng.choices(range(count), shares, k=size - len(y))
    rng.shuffle(y)
    return sorted(y) if rng.random() < 0.2 else y


def signs(rng: Random, size: int) -> Vector:
    """Draw −1 and +1, both present."""
    return [2.0 * c - 1 for c in classes(rng, size, 2)]


def order(rng: Random, size: int, number: int) -> Numbers:
    """Draw rows with repeats: fewer than there are, as many, or more."""
    length = in_turn([size // 2 + 1, size, 2 * size + 1, 3 * size, size + 1], number)
    return rng.choices(range(size), k=length)


def metric_sample(
    rng: Random, number: int, most: int = 24, least: int = 1, asks: int = 1
) -> tuple[Matrix, Numbers, Matrix]:
    """Draw X, y and queries: spread out, crowded with ties, or in uneven units.

    There are about `most` objects at most, and `least` or more in each class. `asks`
    multiplies the queries of later cases, for tasks whose answers say little each.
    """
    count = rng.randint(2, 3 if number < 12 else 5)
    size = max(rng.randint(3, min(5 + number // 2, most)), count * least + 1)
    queries = 1 if number % 11 == 10 else rng.randint(2, 4 + number // 12)
    queries *= asks if number >= 24 and queries > 1 else 1
    columns, reach, step = in_turn(
        [(1, 9, 1), (2, 5, 1), (rng.randint(1, 2), 2, 1), (rng.randint(2, 6), 3, 0.25)],
        number,
    )
    if number % 16 == 15:
        columns = rng.randint(7, 20)
    points = matrix(rng, size + queries, columns, reach, step)
    if number % 8 == 7:
        points = [[4 * x[0] + 20, *x[1:]] for x in points]
    if number % 3 == 2:
        for place in (1, size):  # a duplicate, and a query on top of an object
            points[place] = list(rng.choice(points[:size]))
    if number % 7 == 6:
        size, points = size + 1, [points[0], *points]
    return points[:size], classes(rng, size, count, least), points[size:]


def unit(number: int) -> float:
    """Return 1, or for some later cases a small or large unit of length."""
    return in_turn([1, 1, 1, 1 / 16, 1, 1, 1, 1, 1024], number) if number > 15 else 1


def off_grid(rng: Random, arguments: Arguments) -> Arguments:
    """Move the objects and the queries a little. Equal points stay equal."""
    moved: dict[tuple[float, ...], Vector] = {}
    names = [name for name in ("X", "U") if name in arguments]
    varies = [len(set(column)) > 1 for column in zip(*arguments["X"], strict=True)]
    for name in names:
        for x in arguments[name]:
            pairs = zip(x, varies, strict=True)
            moved[*x] = [round(v + rng.gauss(0, 0.2) * free, 3) for v, free in pairs]
    return arguments | {name: [moved[*x] for x in arguments[name]] for name in names}


def off_grid_with_queries(rng: Random, arguments: Arguments) -> Arguments:
    """Also ask about each object itself, and about points between the objects."""
    if len(arguments["X"][0]) == 1:  # a sum of few squares is seldom rounded
        wide = {name: [x * 8 for x in arguments[name]] for name in ("X", "U")}
        arguments = arguments | {name: scaled(wide[name], 1 / 3) for name in wide}
    moved = off_grid(rng, arguments)
    X, between = moved["X"], []
    for _ in range(12):
        share, pairs = rng.random(), zip(*rng.sample(X, 2), strict=True)
        between.append([round(a + share * (b - a), 3) for a, b in pairs])
    return moved | {"U": moved["U"] + X + between}
