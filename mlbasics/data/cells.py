"""What one cell can be: missing, a number, a date or a word."""

import math
import re
import shlex
import unicodedata
from collections.abc import Collection
from itertools import islice

# These may also be names: NA is North America. `--categories` keeps them.
MISSING_WORDS = frozenset(
    {"NA", "na", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NULL", "null", "н/д", "Н/Д"}
)
MISSING = (
    MISSING_WORDS
    | {"", "?", "<NA>", "NaT", "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!"}
    | {"#REF!", "#NAME?", "#NULL!", "#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!", "#ЧИСЛО!"}
)
# Among words these may be real values: "None" is a fair answer to "Which pet?".
MISSING_NUMBERS = MISSING | {"None", "none", "Null", "Nan", "n.a.", "-", "–", "—", "."}

_GAP = "[ \u00a0\u202f\u2009'’]"
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[+\-−]?(?:[1-9]\d{{0,2}}(?:(?:\{other}|{_GAP})\d{{3}})+(?:\{mark}\d*)?"
        rf"|(?:\d+(?:\{mark}\d*)?|\{mark}\d+)(?:[eE][+-]?\d+)?)"
    )
    for mark, other in (".,", ",.")
}
_NOT_OF_A_NUMBER = re.compile(r"[^\d.eE+-]")
_UNIT = re.compile(
    r"[+\-−]?(?:([$€£¥₽]) ?[+\-−]?)?[.,]?\d(?:[\d.,\s]*\d)?\s?([^\d\s.,+\-]\D{0,11})?"
)
_CODE = re.compile(r"(0x)?(?=.*\d)[0-9a-f]{6,}", re.IGNORECASE)
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
MONTHS += " янв фев мар апр ма[йя] июн июл авг сен окт ноя дек"
_MON = "(?:" + MONTHS.replace(" ", "|") + ")"
_MONTH = rf"{_MON}[^\W\d]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[+-][\d:]{2,5}))?"
DATE = re.compile(
    rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){{1,2}}"
    rf"|\d\d?[-./ ]{_MONTH},?[-./ ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})"
    rf"(?: ?г\.?| года)?(?:,?[T ]{_TIME})?|\d\d?[-./ ]{_MON}\.?|{_TIME}"
    r"|(?:19|20)\d\d-(?:0[1-9]|1[0-2])",
    re.IGNORECASE,
)


def number(cell: str, mark: str = ".") -> float:
    """Return the finite number that a cell spells, or NaN if it spells none.

    The decimal `mark` decides only where both marks make sense, as in 1,234.
    """
    for decimal, thousands in (".,", ",.") if mark == "." else (",.", ".,"):
        if _WRITTEN_WITH[decimal].fullmatch(cell):
            plain = cell.replace(thousands, "").replace(decimal, ".").replace("−", "-")
            value = float(_NOT_OF_A_NUMBER.sub("", plain))
            return value if math.isfinite(value) else math.nan
    return math.nan


def is_number(cell: str) -> bool:
    """Tell whether a cell spells a finite number, with either decimal mark."""
    return not math.isnan(number(cell))


def unit_of(cell: str) -> str:
    """Return the `kg` of `12.5 kg`, or the `$` of `$12.5`; other cells have none."""
    parts = _UNIT.fullmatch(cell)
    return (parts[1] or parts[2] or "") if parts else ""


def is_value(cell: str) -> bool:
    """Tell a number, amount, code or date, none of which is much used as a name."""
    return bool(
        is_number(cell)
        or unit_of(cell)
        or _CODE.fullmatch(cell)
        or DATE.fullmatch(cell)
    )


def spell(value: float) -> str:
    """Write a number in one way only: 1, not 1.0; NaN is an empty cell."""
    return "" if math.isnan(value) else repr(value + 0.0).removesuffix(".0")


def fold(cell: str) -> str:
    """Reduce a word to what its spellings share: `Male`, `male.`; `1`, `1.0`."""
    word = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return re.sub(r"^([+-]?\d+)[.,]0{1,2}$", r"\1", word).removesuffix(".") or word


def fold_name(name: str) -> str:
    """Reduce a column's name likewise: `Body mass` is `body_mass`."""
    return fold(name.replace("_", " "))


def shown(cell: str) -> str:
    """Quote a user's text for a message: on one line, and not too long."""
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")


def listed(cells: Collection[str], most: int = 8) -> str:
    """Quote the first few of several texts, and count the rest."""
    rest = f" and {len(cells) - most:,} more" if len(cells) > most else ""
    return ", ".join(map(shown, islice(cells, most))) + rest


def option(name: str, value: str) -> str:
    """Write an option as it can be pasted into a shell."""
    value = "".join(filter(str.isprintable, value[:60]))
    return f"--{name}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"
