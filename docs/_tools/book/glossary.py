"""Join the glossary and the chapters, and make the search know terms and equations."""

import posixpath
import re
from dataclasses import dataclass

from markdown.extensions.toc import slugify

from book.catalogue import Catalogue, Placement
from book.markup import address

GLOSSARY = "manual/notation.md"
_ROW = re.compile(r"^\| \[(.+?)\]\(\.\./(\S+\.md)\) \|(.*)\|(.*)\|$", re.MULTILINE)


@dataclass
class Term:
    """A row of the glossary: a term, the page that teaches it, and its other names."""

    name: str
    page: str
    russian: str
    others: str

    @property
    def anchor(self) -> str:
        return f"term-{slugify(self.name, '-')}"


def link_glossary(texts: dict[str, str], pages: dict[str, str]) -> list[Term]:
    """Anchor each term, and list it at the foot of its page; return the terms.

    Args:
        texts: The source of each page.
        pages: The Markdown of each page, which is changed in place.
    """
    rows = _ROW.findall(texts.get(GLOSSARY, ""))
    terms = [Term(*map(str.strip, row)) for row in rows]
    links: dict[str, list[str]] = {}
    for term in terms:
        link = f"[{term.name}](../{term.page})"
        pages[GLOSSARY] = pages[GLOSSARY].replace(
            f"| {link} |", f"| {link}{{ #{term.anchor} }} |"
        )
        back = posixpath.relpath(GLOSSARY, posixpath.dirname(term.page))
        links.setdefault(term.page, []).append(f"[{term.name}]({back}#{term.anchor})")
    for page in links.keys() & pages.keys():
        foot = f"In the glossary: {', '.join(links[page])}."
        pages[page] += f"\n\n{foot}\n{{ .terms data-search-exclude=true }}\n"
    return terms


def search_entries(
    catalogue: Catalogue, placements: dict[str, Placement], terms: list[Term]
) -> list[dict[str, object]]:
    """Return entries for the search index, whose tags outweigh any match in text."""
    summaries = {
        n: re.sub(r"[$`\\]", "", e.summary) for n, e in catalogue.equations.items()
    }
    entries = [
        {
            "location": f"{address(page)}#eq-{number}",
            "title": f"Equation ({number})",
            "text": f"<p>{summaries.get(number, '')}</p>",
            "tags": [number],
        }
        for number, (page, _) in placements.items()
    ]
    for term in terms:
        names = f"{term.name}, {term.russian}, {term.others}".split(",")
        entries.append(
            {
                "location": f"{address(term.page)}#{term.anchor}",
                "title": term.name,
                "text": "",
                "tags": [name.strip() for name in names if name.strip()],
            }
        )
    return entries
