"""Read a column of text as categories, however each of them is spelled."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from mlbasics.core.arrays import Ints
from mlbasics.data.cells import MISSING, MISSING_WORDS, fold, shown


def usual_spellings(
    cells: Iterable[str], missing: Collection[str], keep_words: bool = False
) -> dict[str, str]:
    """Map each cell to the commonest spelling of its word, and a missing one to "".

    In one or two letters the case often is the meaning (`AA`, `Aa`), so it is kept.
    With `keep_words`, a word such as `NA` is missing only if `missing` has it.
    """
    absent = (MISSING - MISSING_WORDS if keep_words else MISSING).union(missing)
    counts = Counter(cells)
    usual: dict[str, str] = {}
    spelling = {}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        word = cell if len(cell) <= 2 and cell.isalpha() else fold(cell)
        spelling[cell] = "" if cell in absent else usual.setdefault(word, cell)
    return spelling


def known_spellings(
    cells: Iterable[str], known: Sequence[str], missing: Collection[str]
) -> dict[str, str]:
    """Map each cell to the `known` word that it spells; a new word stays as it is."""
    exact, folded = set(known), {fold(word): word for word in known}
    spelling = dict.fromkeys((*MISSING, *missing), "")
    return {
        cell: cell
        if cell in exact
        else spelling.get(cell, folded.get(fold(cell), cell))
        for cell in dict.fromkeys(cells)
    }


def numbered(cells: list[str], spelling: dict[str, str], words: Sequence[str]) -> Ints:
    """Return for each cell the place of its word in `words`, or −1 if it has none."""
    places = {word: place for place, word in enumerate(words)}
    place = {cell: places.get(word, -1) for cell, word in spelling.items()}
    return np.fromiter(map(place.__getitem__, cells), np.intp, len(cells))


def respelled(spelling: dict[str, str]) -> str:
    """Name the first few cells that were read as another spelling, if any were."""
    pairs = [
        f"{shown(cell)} as {shown(word)}"
        for cell, word in spelling.items()
        if word and word != cell
    ]
    return ", ".join(pairs[:3]) + (" and so on" if len(pairs) > 3 else "")
