"""Read the column of classes, and refuse one that no classifier can learn."""

from collections import Counter

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.data.cells import (
    MISSING,
    MISSING_WORDS,
    fold,
    is_number,
    number,
    option,
    shown,
    spell,
)
from mlbasics.data.columns import known_spellings, numbered, respelled, usual_spellings
from mlbasics.data.options import Options, check_limit
from mlbasics.data.table import Table

NO_LABEL = -1


def read_classes(
    table: Table, j: int, options: Options, notes: list[str], by_default: bool
) -> tuple[list[str], Ints]:
    """Return the sorted classes of column `j`, and each row's place among them."""
    cells = _labels(table, j, options)
    keep_words = j in map(table.find, options.categories)
    spelling = usual_spellings(cells, options.missing, keep_words)
    classes = sorted(set(spelling.values()) - {""}, key=lambda c: (fold(c), c))
    if numeric := all(map(is_number, classes)):
        classes.sort(key=number)
    y = numbered(cells, spelling, classes)
    sizes = np.bincount(y[y != NO_LABEL], minlength=len(classes))
    if not keep_words and not (classes and numeric):
        _check_missing_words(table, j, options, min([len(y) / 20, *sizes]))
    target = f"{table.source}: the target, column {shown(table.names[j])},"
    other = "name the column of classes with --target"
    if len(classes) < 2:
        holds = f"one class only, {shown(classes[0])}" if classes else "no labels"
        raise ValueError(f"{target} has {holds}; {other}.")
    fractions = numeric and any(number(label) % 1 for label in classes)
    many, lone = len(classes) > 20, sizes.min() == 1
    if (fractions and (many or lone)) or (numeric and many and np.median(sizes) < 3):
        raise ValueError(
            f"{target} looks continuous: it has {len(classes):,} different numbers, "
            f"from {classes[0]} to {classes[-1]}; {other}."
        )
    check_limit(target, "classes", len(classes))
    check_limit(table.source, "class scores (rows × classes)", len(y) * len(classes))
    if lone:
        row = int(np.argmax(y == sizes.argmin()))
        raise ValueError(
            f"{table.place(row, j)}: the class {shown(cells[row])} has one row only "
            "(a totals row?), and a class needs two; mend or remove the row, or "
            f"{other}."
        )
    empty = sum(cells[i] not in options.missing for i in np.flatnonzero(y == NO_LABEL))
    if by_default and 2 * empty > len(y):  # such as a column of comments
        raise ValueError(
            f"{target} has no label in {empty:,} of {len(y):,} rows; {other}, even if "
            "it is this one."
        )
    _note(table, j, y, spelling, "left out", notes)
    return classes, y


def read_answers(
    table: Table, j: int, options: Options, classes: list[str], notes: list[str]
) -> tuple[list[str], Ints]:
    """Return the classes with any new ones after them, and each test row's class."""
    cells = _labels(table, j, options, numeric=all(map(_is_plain, classes)))
    spelling = known_spellings(cells, classes, options.missing)
    counts = Counter(spelling[cell] for cell in cells if spelling[cell])
    known = set(classes)
    new = [label for label in counts if label not in known]
    if new:
        strangers = sum(counts[label] for label in new)
        message = (
            f"{table.place(cells.index(new[0]), j)}: the label {shown(new[0])} is none "
            f"of the training classes ({', '.join(map(shown, classes[:8]))})"
        )
        # A class is gone and a stranger is common, as in 0/1 against ±1.
        renamed = 10 * strangers > counts.total() > 20 and not known <= set(counts)
        if renamed or 2 * strangers >= counts.total():
            raise ValueError(f"{message}; spell the labels alike in both tables.")
        notes.append(f"{message}; {strangers:,} such row(s) count as errors.")
    y = numbered(cells, spelling, classes + new)
    if counts:
        _note(table, j, y, spelling, "not scored", notes)
    return classes + new, y


def _check_missing_words(table: Table, j: int, options: Options, many: float) -> None:
    """Refuse a word such as `NA` that fills enough rows to be a class."""
    cells, doubtful = table.cells(j), MISSING_WORDS - set(options.missing)
    for word, count in Counter(cell for cell in cells if cell in doubtful).items():
        if count >= max(2, many):
            raise ValueError(
                f"{table.place(cells.index(word), j)}: {shown(word)}, in {count:,} of "
                f"{len(cells):,} rows, may be a class or a missing label; pass "
                f"{option('categories', table.names[j] or str(j))} to keep it as a "
                f"class, or {option('missing', word)} to leave those rows out."
            )


def _labels(table: Table, j: int, options: Options, numeric: bool = False) -> list[str]:
    """Return the cells; if all are numbers, then 1, 1.0 and 1e0 are spelled alike."""
    cells = table.cells(j)
    given = set(cells) - MISSING - set(options.missing)
    if not numeric and not all(map(_is_plain, given)):
        return cells
    plain = {cell: spell(number(cell)) for cell in given if is_number(cell)}
    return [plain.get(cell, cell) for cell in cells]


def _is_plain(label: str) -> bool:
    """Tell a number from a code such as 007, or one too long for a float to hold."""
    padded = label[:1] == "0" and label[1:2].isdigit()
    return not padded and abs(number(label)) < 2**53


def _note(
    table: Table, j: int, y: Ints, spelling: dict[str, str], fate: str, notes: list[str]
) -> None:
    if merged := respelled(spelling):
        notes.append(f"{table.source}: labels are spelled differently; {merged}.")
    rows = np.flatnonzero(y == NO_LABEL)
    if len(rows):
        notes.append(
            f"{table.place(rows[0], j)}: no label ({shown(table.cells(j)[rows[0]])}); "
            f"{len(rows):,} such row(s) {fate}."
        )
