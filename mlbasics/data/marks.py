"""Which decimal mark a column shows. In 1,234 and 1.234 it could be either."""

import re
from collections.abc import Sequence

_GROUP = r"[1-9]\d{0,2}"


def _cell(pattern: str) -> re.Pattern[str]:
    """Match a whole cell that holds `pattern`, perhaps with a sign and a unit."""
    return re.compile(rf"^[-+−$€£¥₽]* ?(?:{pattern})[^\d\n]*$", re.MULTILINE)


EITHER_WAY = _cell(rf"{_GROUP}([.,])\d{{3}}")
HUNDREDS = _cell(r"[1-9]\d\d")

# A mark that is not followed by a group of three, or the other mark used twice.
_SHOWS = {
    mark: _cell(
        rf"(?!{_GROUP}\{mark}\d{{3}}(?![\deE]))"
        rf"(?:\d+(?:[\{other} \u00a0\u202f]\d{{3}})*)?\{mark}\d+(?:[eE][+-]?\d+)?"
        rf"|{_GROUP}(?:\{other}\d{{3}}){{2,}}"
    )
    for mark, other in (".,", ",.")
}


def marks_shown(columns: Sequence[str]) -> set[str]:
    """Return the marks that some cell can only be using as its decimal mark."""
    return {
        mark
        for mark, other in (".,", ",.")
        if any(
            # The first two tests are quick, and spare most columns the third.
            (mark in text or re.search(rf"\{other}\d\d\d\{other}", text))
            and _SHOWS[mark].search(text)
            for text in columns
        )
    }
