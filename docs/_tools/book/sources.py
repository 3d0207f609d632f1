"""Link each equation to its section of the thesis or the paper."""

import re
from collections.abc import Iterable, Iterator

from book.catalogue import Equation
from book.markup import table

WORKS = {
    "thesis": "N. Miroshnichenko, *Self-learning systems and their applications*, "
    "bachelor's thesis, Saint Petersburg State University, 2016. In Russian.",
    "paper": "V. Kitov, *Accuracy analysis of the gradient boosting method with random "
    "rotations*, 2016. In Russian.",
}
SECTIONS = {
    "thesis": {
        "§1": "Basic notions",
        "§2": "Metric methods of classification",
        "§2.1": "The nearest neighbour",
        "§2.2": "The k nearest neighbours",
        "§2.3": "The Parzen window",
        "§2.4": "Potential functions",
        "§2.5": "Selecting prototypes",
        "§2.6": "Metric methods applied",
        "§3": "Linear classifiers",
        "§3.1": "The stochastic gradient",
        "§3.2": "Linear classifiers applied",
        "§4": "Linear compositions and boosting",
        "§4.1": "Compositions of algorithms",
        "§4.2": "Gradient boosting for any loss",
        "§4.3": "Gradient boosting applied",
        "§5": "Appendices",
        "§5.1": "Appendix 1: the program of the metric classifier",
        "§5.2": "Appendix 2: the program of the linear classifier",
        "§5.3": "Appendix 3: the program of gradient boosting",
    },
    "paper": {
        "§1": "Introduction",
        "§2": "Gradient boosting with random rotations",
        "§3": "The experiment",
        "§4": "Conclusion",
    },
}
_SECTION = re.compile(r"§\d+(?:\.\d+)?|appendix \d|appendices")


def source_links(equation: Equation) -> str:
    """Return the equation's `Source:` line, with each section as a link."""
    origin = equation.origin
    for work, section, place in reversed(list(_citations(origin))):
        link = f"[{place[0]}][{_anchor(work, section)}]"
        origin = origin[: place.start()] + link + origin[place.end() :]
    return origin[0].upper() + origin[1:]


def source_tables(equations: Iterable[Equation]) -> str:
    """Return for each work a table of its sections and their equations."""
    cited = [
        (work, section, equation.number)
        for equation in equations
        for work, section, _ in _citations(equation.origin)
    ]
    parts = []
    for work, titles in SECTIONS.items():
        rows = [
            (
                f"[](){{ #{_anchor(work, section)} }}{section}",
                title,
                " ".join(f"[@{n}]" for *place, n in cited if place == [work, section]),
            )
            for section, title in titles.items()
        ]
        header = ["Section", "Subject", "Equations"]
        parts += [f"## By section of the {work}", WORKS[work], table(header, rows)]
    return "\n\n".join(parts)


def _citations(origin: str) -> Iterator[tuple[str, str, re.Match[str]]]:
    """Yield each section cited; it belongs to the work last named before it."""
    for place in _SECTION.finditer(origin):
        works = re.findall("|".join(WORKS), origin[: place.start()])
        section = place[0].replace("appendix ", "§5.").replace("appendices", "§5")
        yield works[-1] if works else "thesis", section, place


def _anchor(work: str, section: str) -> str:
    return f"{work}-{section.removeprefix('§')}"
