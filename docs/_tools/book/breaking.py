"""Cut a formula's MathML where a line may break, since browsers never break it."""

import html
import itertools
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, tostring

# The kinds of break, from the most welcome: between clauses, at a relation, at a sign.
CLAUSE, RELATION, SIGN = range(3)
_GAPS = {"1em": "quad", "2em": "qquad"}
_RELATIONS, _SIGNS = set("=:≔≈≤≥<>≠←→⇒⟹⇔⟺∝∼"), set("+−⋅×")
_LONG = 24  # symbols; a shorter inline formula stays whole


def display(markup: str) -> str:
    """Return a displayed formula as nested spans that wrap when the line is short."""
    parts = list(_parse(markup))
    rows = [parts]
    if [part.tag for part in parts] == ["mtable"]:
        cells = list(parts[0].iterfind("mtr/mtd"))
        # The rows of `gathered` are centred one by one, so each may break by itself.
        if len(cells) == len(parts[0]) and not any(cell.attrib for cell in cells):
            rows = [list(cell) for cell in cells]
    return "".join(_nested(row, CLAUSE) for row in rows)


def inline(markup: str) -> list[str]:
    """Return the pieces of an inline formula, between which a line may break."""
    formula = _parse(markup)
    if len("".join(formula.itertext())) < _LONG:
        return [markup]
    # In running text the sign stays at the end of the line.
    parts = list(formula)
    cuts = [place + 1 for place, _ in _breaks(parts) if parts[place].text != ":"]
    return [_math(piece, "inline") for piece in _cut(parts, cuts)]


def _parse(markup: str) -> Element:
    # XML knows few of HTML's named characters.
    return fromstring(
        re.sub(r"&\w+;", lambda m: html.escape(html.unescape(m[0])), markup)
    )


def _nested(parts: list[Element], level: int) -> str:
    if level > SIGN:
        return _math(parts, "block")
    cuts = [place for place, kind in _breaks(parts) if kind == level]
    gaps = [_GAPS[parts[place].get("width")] for place in cuts if level == CLAUSE]
    pieces = _cut(parts, cuts)
    if gaps:
        pieces[1:] = [piece[1:] for piece in pieces[1:]]
    elif len(pieces) == 1 and level > CLAUSE:
        return _nested(parts, level + 1)
    inner = "".join(_nested(piece, level + 1) for piece in pieces)
    return f'<span class="row {max(gaps, key=len, default="")}">{inner}</span>'


def _breaks(parts: list[Element]) -> Iterator[tuple[int, int]]:
    """Yield the place and the kind of each break that is outside all brackets."""
    depth = 0
    for place, part in enumerate(parts):
        # A closing bracket may carry an index or a power.
        base = part[0] if part.tag in ("msub", "msup", "msubsup") else part
        sign = base.text if base.tag == "mo" else None
        depth += (sign in set("([{⟨")) - (sign in set(")]}⟩"))
        if depth or not 0 < place < len(parts) - 1:
            continue
        if part.tag == "mspace" and part.get("width") in _GAPS:
            yield place, CLAUSE
        elif part.tag == "mtext" and len((part.text or "").split()) > 1:
            yield place, RELATION  # a phrase, such as "is a permutation of"
        elif part.text in _RELATIONS | _SIGNS and part.get("lspace") != "0":
            # Alone at the start of a piece, it would lose the space around it.
            part.set("form", "infix")
            yield place, RELATION if sign in _RELATIONS else SIGN


def _cut(parts: list[Element], cuts: list[int]) -> list[list[Element]]:
    return [parts[a:b] for a, b in itertools.pairwise([0, *cuts, len(parts)])]


def _math(parts: list[Element], style: str) -> str:
    inner = "".join(tostring(p, "unicode", short_empty_elements=False) for p in parts)
    return f'<math display="{style}">{inner}</math>'
