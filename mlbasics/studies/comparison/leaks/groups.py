"""Find the columns that give the class away: an individual's id, or the target."""

import re
from collections.abc import Collection

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.data.cells import DATE, fold_name
from mlbasics.data.columns import Column
from mlbasics.data.identifiers import ROW_ID, is_id_name
from mlbasics.studies.comparison.leaks.copies import codes, pairs

_INDIVIDUAL = re.compile(
    r"(id |код |номер )?(patient|subj(ect)?|participant|person|individual|user|customer"
    r"|client|subscriber|student|speaker|пациента?|клиента?)"
    r"[ .]?(id|no|nr|nbr|num|number|code|name|#)?|id"
)
_PLACE = re.compile(r"row|index|idx|no|#")


def agreement(same: float, y: Ints) -> float:
    r"""Rescale the share $s$ of pairs that are of one class: chance gives 0.

    $$ \kappa = \frac{s - s_0}{1 - s_0}, \qquad s_0 = \sum_{y \in Y} p_y^2 \tag{6.5b} $$

    Source: not in the thesis.
    """
    chance = np.sum((np.bincount(y) / len(y)) ** 2)
    return float((same - chance) / (1 - chance))


def copies_target(column: Column, y: Ints) -> bool:
    """Tell a column that pairs off with the classes, in over 99 of 100 rows."""
    known = ~column.missing
    x, count = codes(column.values[known]), y.max() + 1
    if known.sum() < max(20, len(y) / 2) or x.max() > count + len(y) / 100:
        return False
    table = np.zeros((count, x.max() + 1))
    np.add.at(table, (y[known], x), 1)
    value = table.argmax(axis=1)
    either = np.maximum(table.sum(axis=1), table.sum(axis=0)[value])
    return bool(np.all(table.max(axis=1) > 0.99 * either))


def group_columns(
    columns: dict[int, Column], y: Ints, kept: Collection[int]
) -> list[tuple[int, str]]:
    """List the columns that name individuals of several rows, the likeliest first."""
    found = []
    for j, column in columns.items():
        known, name = ~column.missing, fold_name(column.name)
        values = column.values[known]
        if j in kept or (values % 1).any() or is_dated(column):
            continue
        x, count = codes(values), len(np.unique(values))
        if not 5 <= count < len(x):
            continue
        same = pairs(x * (y.max() + 1) + y[known]) / pairs(x)
        kappa = agreement(same, y) if len(x) >= max(2 * count, 40) else 0
        plain_words = not re.search(r"\d", "".join(column.levels[:20]) or "0")
        # Numbers stand for individuals if they count the table's blocks of rows.
        names = column.levels or (values[0] <= 1 and set(np.diff(values)) == {0, 1})
        an_id = is_id_name(column.name) and not _PLACE.fullmatch(name)
        signs = [
            _INDIVIDUAL.fullmatch(name)
            and (kappa > 0.5 or count >= 20 or not plain_words),
            an_id and count >= 10 and (kappa > 0.5 or 10 * count >= len(y)),
            column.remark == ROW_ID and not column.levels,
            names and kappa > 0.95 and count >= 20 and count**2 > len(y),
        ]
        if any(signs):
            rank = [*map(bool, signs)].index(True)
            why = "each of one class" if kappa > 0.95 else "some with several rows"
            found.append((rank, count, j, f"which has {count:,} values, {why}"))
    return [(j, why) for _, _, j, why in sorted(found)]


def is_dated(column: Column) -> bool:
    """Tell a column of dates. Times of day alone put no rows in order."""
    some = column.levels[:: len(column.levels) // 50 + 1]
    dates = [cell for cell in some if DATE.fullmatch(cell) and ":" not in cell[:3]]
    return 2 * len(dates) > len(some)
