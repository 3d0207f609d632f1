"""Find what would give a held-out row away: its copies, its group, time, the target."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlbasics.core.arrays import Floats, Ints
from mlbasics.data.cells import DATE, MONTHS, fold_name, number, shown
from mlbasics.data.columns import LEFT_OUT, NUMBERS, Column
from mlbasics.data.identifiers import ROW_ID, is_id_name
from mlbasics.data.problem import Sample
from mlbasics.studies.comparison.parts import Split

_INDIVIDUAL = re.compile(
    r"(id |код |номер )?(patient|subj(ect)?|participant|person|individual|user|customer"
    r"|client|subscriber|student|speaker|пациента?|клиента?)"
    r"[ .]?(id|no|nr|nbr|num|number|code|name|#)?|id"
)
_PLACE = re.compile(r"row|index|idx|no|#")
_TIME = re.compile(r"t|(time|date) ?(stamp|time|step)?|day|week|month|year|дата|время")
_BIRTH = re.compile(r"birth|born|\bdob\b|рожд")


def pairs(values: NDArray[Any]) -> int:
    """Count the pairs of rows that have the same value."""
    sizes = np.unique(values, return_counts=True)[1].astype(np.int64)
    return int(np.sum(sizes * (sizes - 1) // 2))


def chance_copies(first: Ints, second: Ints) -> float:
    r"""Expect the pairs of rows that agree in both of two independent parts.

    $$ \hat{p}_{11} = \frac{p_{10}\, p_{01}}{p_{00}} \tag{6.5a} $$

    Source: not in the thesis.
    """
    p11 = pairs(first * (second.max() + 1) + second)
    p10, p01 = pairs(first) - p11, pairs(second) - p11
    p00 = len(first) * (len(first) - 1) // 2 - p11 - p10 - p01
    return p10 * p01 / max(p00, 1)


def agreement(same: float, y: Ints) -> float:
    r"""Rescale the share $s$ of pairs that are of one class: chance gives 0.

    $$ \kappa = \frac{s - s_0}{1 - s_0}, \qquad s_0 = \sum_{y \in Y} p_y^2 \tag{6.5b} $$

    Source: not in the thesis.
    """
    chance = np.sum((np.bincount(y) / len(y)) ** 2)
    return float((same - chance) / (1 - chance))


def copies_target(column: Column, y: Ints) -> bool:
    """Tell a column that has one value for each class, in 99 of its 100 rows."""
    known = ~column.missing
    x, count = _codes(column.values[known]), y.max() + 1
    if known.sum() < max(20, len(y) / 2) or x.max() > count + len(y) / 100:
        return False
    table = np.zeros((count, x.max() + 1))
    np.add.at(table, (y[known], x), 1)
    distinct = len(set(table.argmax(axis=1))) == count
    return distinct and bool(np.all(table.max(axis=1) > 0.99 * table.sum(axis=1)))


def find_split(
    columns: dict[int, Column],
    y: Ints,
    kind: str,
    by: int | None,
    kept: Collection[int],
) -> tuple[Split, int | None]:
    """Choose the split, and return it with the place of the column that it goes by.

    Args:
        columns: Every column but the target, by its place.
        y: The classes.
        kind: The kind that the user asked for, or `""`.
        by: The column that the user named with it.
        kept: The columns that the user wants as features.
    """
    groups, reason = np.arange(len(y)), "as asked"
    if not kind:
        found = chain(_groups(columns, y, kept), _times(columns, y))
        kind, by, reason = next(found, ("", None, ""))
    if by is not None:
        reason = f"by {shown(columns[by].name)}, {reason}"
        alone = np.where(columns[by].missing, -1 - groups, _codes(columns[by].values))
        groups = _codes(_moments(columns[by]) if kind == "time" else alone)
    if kind == "time" and np.count_nonzero(np.diff(y[groups.argsort()])) == y.max():
        reason += "; the classes follow one another, so each has its own end"
        order = np.lexsort((groups, y)).argsort() - np.sort(y).searchsorted(y)
        groups = _codes(order / np.bincount(y)[y])
    used = [c for j, c in columns.items() if c.kind != LEFT_OUT and j != by]
    copy = _row_kinds(used) if used and kind != "random" else groups[:0]
    repeats = len(copy) - len(np.unique(copy))
    if repeats and kind != "copies":
        copy = _without_chance(used, copy, sure=kind == "group")
    if copies := len(copy) - len(np.unique(copy)):
        groups = _joined(groups, copy, once=kind == "time")
        told = f"{copies:,} row(s) repeat an earlier one"
        kind, reason = kind or "copies", f"{reason}; {told}" if kind else told
    elif not kind:
        reason = "no copies, groups or time order were found"
        reason += f"; {repeats:,} row(s) repeat, as chance would have it" * bool(
            repeats
        )
    return Split(kind or "random", groups, reason), by


def shared_rows(train: Sample, test: Sample) -> int:
    """Count the test rows that are copies of training rows, unless chance made them."""
    both = [
        replace(b, values=np.concatenate([a.values, b.values]))
        for a, b in zip(train.columns, test.columns, strict=True)
    ]
    copy = _without_chance(both, _row_kinds(both))
    return int(np.isin(copy[len(train) :], copy[: len(train)]).sum())


def _row_kinds(columns: list[Column]) -> Ints:
    """Number the rows so that those which agree in every column share a number."""
    return _codes(np.asarray(sum(_hashes(columns))))


def _codes(values: NDArray[Any]) -> Ints:
    return np.unique(values, return_inverse=True)[1].astype(np.int64)


def _hashes(columns: list[Column]) -> Iterator[NDArray[np.uint64]]:
    """Give each value a random number, so that a sum stands for a set of cells."""
    rng = np.random.default_rng(0)
    for x in (_codes(column.values) for column in columns):
        yield rng.integers(2**64, size=x.max() + 1, dtype=np.uint64)[x]


def _without_chance(columns: list[Column], copy: Ints, sure: bool = False) -> Ints:
    """Part again the equal rows that chance explains, or with `sure`, that it might."""
    sizes, alone = np.bincount(copy)[copy], np.arange(len(copy))
    if sizes.max() == 1:
        return copy
    measured = sum(c.kind == NUMBERS and len(np.unique(c.values)) > 20 for c in columns)
    if measured < 3:  # three measurements do not agree by chance
        if sure or len(columns) == 1 or (not measured and sizes.min() > 5):
            return alone
        whole, found = sum(_hashes(columns)), pairs(copy)
        for part in chain(_hashes(columns), accumulate(_hashes(columns))):
            if 2 * chance_copies(_codes(part), _codes(whole - part)) > found:
                return alone
    # What fills a twentieth of the table, such as a row of zeros, is a common value.
    return _codes(np.where(sizes > max(len(copy) / 20, 10), -1 - alone, copy))


def _joined(groups: Ints, copy: Ints, once: bool) -> Ints:
    """Move copies into their first group; unless `once`, that joins their groups."""
    while True:
        joined = groups
        for together in [copy] if once else [copy, groups]:
            first = np.full(together.max() + 1, groups.max())
            np.minimum.at(first, together, joined)
            joined = first[together]
        if once or np.array_equal(joined, groups):
            return joined
        groups = joined


def _groups(
    columns: dict[int, Column], y: Ints, kept: Collection[int]
) -> Iterator[tuple[str, int, str]]:
    """Yield the columns that name individuals of several rows, the likeliest first."""
    found = []
    rank: int | None
    for j, column in columns.items():
        known = ~column.missing
        values = column.values[known]
        x, count = _codes(values), len(np.unique(values))
        if j in kept or (values % 1).any() or not 5 <= count < len(x) or _dated(column):
            continue
        same = pairs(x * (y.max() + 1) + y[known]) / pairs(x)
        kappa = agreement(same, y) if 2 * count <= len(x) > 40 else 0
        alike, one_class = kappa > 0.5, kappa > 0.95
        words = not any(map(str.isdigit, "".join(column.levels[:20]) or "0"))
        # Numbers stand for individuals if they count the table's blocks of rows.
        names = column.levels or (values[0] <= 1 and set(np.diff(values)) == {0, 1})
        name = fold_name(column.name)
        if _INDIVIDUAL.fullmatch(name) and (alike or count >= 20 or not words):
            rank = 0
        elif count >= 10 and is_id_name(column.name) and not _PLACE.fullmatch(name):
            rank = 1 if alike or 10 * count >= len(y) else None
        elif column.remark == ROW_ID and not column.levels:
            rank = 2
        else:
            many = count >= 20 and count**2 > len(y)
            rank = 3 if names and many and one_class else None
        why = "each of one class" if one_class else "some with several rows"
        if rank is not None:
            found.append((rank, count, j, f"which has {count:,} values, {why}"))
    return (("group", j, why) for _, _, j, why in sorted(found))


def _times(
    columns: dict[int, Column], y: Ints
) -> Iterator[tuple[str, int | None, str]]:
    """Yield the columns that tell the time, and then the order of the rows."""
    alike = "rows that are close in time tend to be of one class"
    by_class = np.count_nonzero(np.diff(y)) == y.max()
    ties = np.random.default_rng(0).random(len(y))
    for j, column in columns.items():
        name, dated = fold_name(column.name), _dated(column)
        if (dated or _TIME.fullmatch(name)) and not _BIRTH.search(name):
            moments = _moments(column, strict=False)
            if len(np.unique(moments)) < 8 or column.missing.mean() > 0.25:
                continue
            in_order = _order(moments[~column.missing]) > 0.9
            if dated and in_order:
                yield "time", j, "as the rows are in the order of its dates"
            if (dated or (in_order and not by_class)) and _in_runs(
                y[np.lexsort((ties, moments))]
            ):
                yield "time", j, f"as {alike}"
    numbers = [c.values[~c.missing] for c in columns.values() if c.kind == NUMBERS]
    numbers = [x for x in numbers if len(np.unique(x)) > 20]
    # A table that is sorted, by its class or by a column, changes slowly as well.
    if numbers and _in_runs(y) and not by_class:
        ranks = [_codes(x) for x in numbers]
        slow = np.median([np.corrcoef(r[1:], r[:-1])[0, 1] for r in ranks]) > 0.9
        if slow and max(map(_order, numbers)) < 0.95:
            yield "time", None, f"as the columns change slowly, and {alike}"


def _in_runs(y: Ints) -> bool:
    """Tell whether a row has the class of the row before, well beyond chance."""
    return agreement(np.mean(y[1:] == y[:-1]), y) > max(0.3, 4 / len(y) ** 0.5)


def _order(x: Floats) -> float:
    """Return the share of the steps of `x` that go its usual way, up or down."""
    up, down = int(np.sum(x[1:] > x[:-1])), int(np.sum(x[1:] < x[:-1]))
    return max(up, down) / max(up + down, 1)


def _dated(column: Column) -> bool:
    some = column.levels[:: len(column.levels) // 50 + 1]
    return 2 * sum(
        bool(DATE.fullmatch(c) and c[1:3].count(":") == 0) for c in some
    ) > len(some)


def _moments(column: Column, strict: bool = True) -> Floats:
    """Return numbers that rise with a column's dates or numbers; a gap comes first."""
    if not _dated(column):
        x = column.values
        x = np.array([*map(number, column.levels)])[x] if column.levels else x
        if strict and np.isnan(x).all():
            raise ValueError(f"Column {shown(column.name)} holds no dates or numbers.")
        return np.where(np.isnan(x), -np.inf, x)
    fields = np.array([_date_fields(level) for level in column.levels], dtype=float)
    readings = []
    orders = [[0, 1, 2]] if fields[:, 0].max() > 31 else [[2, 1, 0], [2, 0, 1]]
    for year, month, day in (fields[:, order].T for order in orders):
        year = year + np.select([year < 69, year < 100], [2000, 1900])
        days = (12 * year + month) * 31 + day + fields[:, 3:] @ [3600, 60, 1] / 86400
        moments = np.where(np.array(column.levels) == "", 0, days)[column.values]
        # Is 01/02 in January? Take the reading with valid months and shorter steps.
        readings.append((month.max() > 12, np.abs(np.diff(moments)).sum(), moments))
    best: Floats = min(readings, key=lambda reading: reading[:2])[2]
    return best


def _date_fields(cell: str) -> list[int]:
    """Return a date's first three numbers, with a named month second, and its time."""
    fields, cell = (
        [int(digits) for digits in re.findall(r"\d{1,9}", cell)],
        cell.lower(),
    )
    if named := re.search("|".join(f"({month})" for month in MONTHS.split()), cell):
        fields.insert(1, ((named.lastindex or 0) - 1) % 12 + 1)
    if cell.endswith(("am", "pm")) and len(fields) > 3:
        fields[3] = fields[3] % 12 + 12 * cell.endswith("pm")
    return [*fields, *[0] * 6][:6]
