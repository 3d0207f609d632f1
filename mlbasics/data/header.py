"""Find where the data begin, and which row above them names the columns.

A row is judged against the rows below it. A word above a column of numbers speaks
for a header; so does a word that never returns in a column whose words repeat.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from mlbasics.data.cells import (
    DATE,
    MISSING_NUMBERS,
    fold,
    fold_name,
    is_number,
    number,
    shown,
    split_unit,
)
from mlbasics.data.splitting import Row
from mlbasics.data.table import Table

_USUAL_NAMES = {"y", "class", "label", "target", "id", "класс"}
_CODE = re.compile(r"(0x)?(?=.*\d)[0-9a-f]{6,}", re.IGNORECASE)


@dataclass
class Votes:
    """How the cells of a row compare with the columns below them."""

    words_over_numbers: int = 0
    numbers: int = 0
    new_words: int = 0
    returning_words: int = 0

    @property
    def only_names(self) -> bool:
        """Whether the row is surely not data: names, units or a title."""
        return self.words_over_numbers > 0 and self.numbers + self.returning_words == 0


def vote(row: Row, below: list[Row]) -> Votes:
    """Compare the first and last hundred cells of `row` with the rows below."""
    votes, width = Votes(), len(row.cells)
    for j in {*range(width)[:100], *range(width)[-100:]}:
        cell = row.cells[j].strip()
        column = [other.cells[j].strip() for other in below if j < len(other.cells)]
        column = [value for value in column if value not in MISSING_NUMBERS]
        if cell in MISSING_NUMBERS or not column:
            continue
        if 2 * sum(map(_is_value, column[-20:])) > len(column[-20:]):
            # `2ndFloor` is no amount unless the column is measured in such units.
            units = {"", *(split_unit(value)[1] for value in column[-20:])}
            like_them = _is_value(cell) and split_unit(cell)[1] in units
            votes.numbers += like_them
            votes.words_over_numbers += not like_them
        elif fold(cell) in (words := Counter(map(fold, column))):
            votes.returning_words += 1
        elif 2 * len(words) <= len(column) + 1:
            votes.new_words += 1
    return votes


@dataclass(frozen=True)
class HeaderJudge:
    """Tells whether a row names the columns.

    Attributes:
        source: What messages call the file.
        said: The user's word. It binds the training file, and others only in doubt.
        like: The training table, if this is not it.
        labels: The folded classes, if this is a file of answers.
    """

    source: str
    said: bool | None
    like: Table | None
    labels: Collection[str]

    def __call__(self, row: Row, below: list[Row]) -> bool:
        if self.like is None and self.said is not None:
            return self.said
        verdict = self._verdict(row, below)
        verdict = self.said if verdict is None else verdict
        if verdict is None:
            word = next(cell for cell in row.filled if not is_number(cell))
            raise ValueError(
                f"{self.source}, line {row.line}: with {shown(word)} among its cells "
                "this could be a header or data; pass --header or --no-header."
            )
        return verdict

    def _verdict(self, row: Row, below: list[Row]) -> bool | None:
        if self.labels:
            cells = row.filled
            return not any(fold(c) in self.labels or is_number(c) for c in cells)
        names = {fold_name(cell) for cell in row.filled}
        if self.like is not None and self.like.has_header:
            shared = names & {fold_name(name) for name in self.like.names}
            if 2 * len(shared) > len(names) and (
                len(shared) >= len(row.cells) - 1 or not all(map(is_number, shared))
            ):
                return True
        votes = vote(row, below)
        words, new = votes.words_over_numbers, votes.new_words
        if not votes.returning_words and (
            _counts_columns(row, below, named=words + new > 0)
            or (words + new and _USUAL_NAMES & names)
        ):
            return True
        if words:
            sure = words >= votes.numbers and words + new > votes.returning_words
            return True if sure or (new and not votes.returning_words) else None
        if votes.numbers or self.like is not None:
            return False
        return new > votes.returning_words or not votes.returning_words


def _is_value(cell: str) -> bool:
    """Tell a number, code or date, none of which people use much as a name."""
    return bool(
        is_number(cell)
        or is_number(split_unit(cell.strip("'"))[0])
        or _CODE.fullmatch(cell)
        or DATE.fullmatch(cell)
    )


def _counts_columns(row: Row, below: list[Row], named: bool) -> bool:
    """Recognise the header 0,1,2,… of a saved array, or a run of years."""
    counted = [cell for cell in row.filled if is_number(cell)]
    if len(counted) < 2 or not all(map(str.isdecimal, counted)):
        return False
    first = int(counted[0])
    if list(map(int, counted)) != list(range(first, first + len(counted))):
        return False
    fractions = any(number(cell) % 1 > 0 for other in below for cell in other.cells[:5])
    return named or (first == 0 and len(counted) >= (3 if fractions else 5))
