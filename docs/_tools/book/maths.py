"""A Markdown extension: `$…$` and `$$…$$` become MathML, and `[@2.5]` a link."""

import html
import re
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.extensions import Extension
from markdown.inlinepatterns import InlineProcessor
from math_core import LatexError, LatexToMathML

from book import breaking
from book.catalogue import NUMBER, TAG, Report

_FORMULA = (
    r"(?<!\\)\$\$(?P<display>.+?)\$\$"
    r"|(?<!\\)\$(?!\s)(?P<inline>[^$]+)(?<![\s\\])\$(?P<stop>[.,;:?]*)"
)
_convert = LatexToMathML(fancy_error=False).convert_with_local_state


def _link(number: str) -> str:
    return f'<autoref identifier="eq-{number}">({number})</autoref>'


def displayed(latex: str, report: Report = lambda fault: None) -> str:
    """Return the HTML of a displayed formula, with its number if it has a tag."""
    rows = breaking.display(_mathml(latex, "$$", report))
    number = "".join(map(_link, TAG.findall(latex)))
    return f'<span class="display"><span>{rows}</span>{number}</span>'


def _mathml(latex: str, dollars: str, report: Report) -> str:
    try:
        markup = _convert(TAG.sub("", latex), displaystyle=dollars == "$$")
    except LatexError as error:
        report(f"Bad TeX in {dollars}{latex}{dollars}: {error}")
        markup = f"<math><mtext>{html.escape(latex)}</mtext></math>"
    return re.sub("<mo(?=>[′″])", '<mo class="prime"', markup)


class _Formula(InlineProcessor):
    def __init__(self, md: Markdown, report: Report) -> None:
        super().__init__(_FORMULA, md)
        self.report = report

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str, int, int]:
        if m["display"]:
            markup = displayed(m["display"], self.report)
        else:
            # Punctuation goes inside, or a line could break before it.
            pieces = breaking.inline(_mathml(m["inline"], "$", self.report))
            pieces[-1] += m["stop"]
            markup = "<wbr>".join(f'<span class="maths">{p}</span>' for p in pieces)
        return self.md.htmlStash.store(markup), m.start(), m.end()


class _OneLine(BlockProcessor):
    """Join the lines of a display, or one that starts with `>` would become a quote."""

    def test(self, parent: Element, block: str) -> bool:
        return bool(
            re.fullmatch(r"(\[\]\(\)\{.*?\})?\$\$[^$]*\n[^$]*\$\$", block.strip())
        )

    def run(self, parent: Element, blocks: list[str]) -> None:
        blocks[0] = re.sub(r"(?<=\S)\s*\n\s*(?=\S)", " ", blocks[0])


class _Reference(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str, int, int]:
        return self.md.htmlStash.store(_link(m[1])), m.start(), m.end()


class Maths(Extension):
    """Render maths at build time, so that a page needs no script to show it."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report

    def extendMarkdown(self, md: Markdown) -> None:
        md.ESCAPED_CHARS.append("$")
        md.parser.blockprocessors.register(_OneLine(md.parser), "display", 200)
        # After code spans (190), and before backslash escapes (180).
        md.inlinePatterns.register(_Formula(md, self.report), "formula", 189)
        md.inlinePatterns.register(_Reference(rf"\[@({NUMBER})\]", md), "number", 179)
