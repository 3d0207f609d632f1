"""A generated table with the troubles of the thesis's contest data.

It has some sixty columns, hex codes, missing cells, and one column that carries most of
the signal. All else is made up, the seven classes and the codes' length too, so
accuracies on this table say nothing about the thesis's.
"""

import numpy as np

from mlbasics.core.arrays import Bools, Floats, Seed
from mlbasics.core.parameters import check_count, generator
from mlbasics.data.table import Table

CLASSES = 7
HASHED = (*range(6), *range(9, 13), *range(14, 23))
BINARY = (6, 7)
STRONG = 8


def contest_table(rows: int = 4000, random_state: Seed = 0) -> Table:
    """Generate the columns x0 to x61 and the class y, from 0 to 6.

    Each row has a hidden position on a line, cut into seven classes. Column x8 is a
    rounded and noisy reading of that position. A third of the other columns read it
    far more faintly, and the rest are noise. Every seed draws new rows from the same
    population, so a second seed gives a test table.
    """
    check_count("rows", rows)
    rng, population = generator(random_state), np.random.default_rng(2016)
    position = rng.normal(size=rows)
    y = np.digitize(position, [-1.4, -0.7, -0.1, 0.5, 1.0, 1.6])
    columns: list[str | Floats] = []
    for j in range(62):
        strength = 3.0 if j == STRONG else population.choice([0, 0, 0.6])
        reading = (strength * position + rng.normal(size=rows)) / np.hypot(strength, 1)
        share = 0.01 if j == STRONG else population.choice([0, 0.02, 0.1])
        missing = rng.random(rows) < share
        if j in HASHED:
            columns.append(_hashed(reading, missing, population))
        else:
            columns.append(np.where(missing, np.nan, _measured(j, reading, population)))
    names = [*(f"x{j}" for j in range(62)), "y"]
    columns.append(y.astype(np.float64))
    return Table("the generated table", names, columns, range(rows), has_header=True)


def _hashed(reading: Floats, missing: Bools, population: np.random.Generator) -> str:
    """Cut a reading into categories, and hide their order behind ten hex digits."""
    count = population.choice([3, 8, 40, 300, 3000])
    codes = np.array(
        [f"{code:010x}" for code in population.integers(16**10, size=count)]
    )
    cells = codes[np.digitize(reading, np.linspace(-2.5, 2.5, count + 1)[1:-1])]
    return "\n".join(np.where(missing, "", cells).tolist())


def _measured(j: int, reading: Floats, population: np.random.Generator) -> Floats:
    """Give a reading the look of a flag, a count or an amount in its own units."""
    if j in BINARY:
        return (reading > 0).astype(np.float64)
    if j == STRONG:
        return np.round(8 * reading) / 4
    unit, decimals = 10.0 ** population.integers(4), population.choice([0, 2, 4])
    amounts: Floats = np.round(unit * np.exp(reading), decimals)
    return amounts
