"""Read and write the pieces of Markdown that the book is made of."""

import json
import re
from collections.abc import Iterable

FENCE = (
    r"^(?P<indent> *)(?P<ticks>`{3,})(?P<info>[^`\n]*)\n"
    r"(?P<code>(?s:.*?))^(?P=indent)(?P=ticks)$"
)


def outside_fences(pattern: str) -> re.Pattern[str]:
    """Compile `pattern` so that a fenced block matches whole, in the group `ticks`."""
    return re.compile(f"{FENCE}|{pattern}", re.MULTILINE)


def address(page: str) -> str:
    """Return the folder in the site of a page, such as `metric/knn/`."""
    return re.sub(r"(^|/)index/$", r"\1", f"{page.removesuffix('.md')}/")


def fence(code: str, info: str = "python") -> str:
    """Return a fenced block, whatever backticks `code` holds."""
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{ticks}{info}\n{code.rstrip()}\n{ticks}"


def block(opening: str, *parts: str) -> str:
    """Return a `///` block, with more slashes than a page or any part has."""
    body = "\n\n".join(parts)
    slashes = "/" + max(["/////", *re.findall("^/+", body, re.MULTILINE)], key=len)
    return f"{slashes} {opening}\n\n{body}\n\n{slashes}"


def element(tag: str, attributes: dict[str, str], *parts: str) -> str:
    """Return a block that becomes an HTML element around some Markdown."""
    options = json.dumps(attributes, ensure_ascii=False)
    return block(f"html | {tag}\n    attrs: {options}", *parts)


def shown(value: object, spec: str) -> str:
    """Format a value; a negative number gets a true minus sign."""
    return re.sub(r"^-(?=\d)", "−", format(value, spec))


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """Return a table. Columns of numbers are set to the right, floats to 4 digits."""
    titles, *cells = (
        [shown(cell, ".4g" if isinstance(cell, float) else "") for cell in row]
        for row in [header, *rows]
    )
    rule = [
        "---:" if all(re.match(r"[-+−]?\d|$", cell) for cell in column) else "---"
        for _, *column in zip(titles, *cells, strict=True)
    ]
    lines = [
        " | ".join(
            cell.replace(r"\|", r"\Vert{}").replace("|", "&#124;") for cell in row
        )
        for row in [titles, rule, *cells]
    ]
    return "\n".join(f"| {line} |" for line in lines)


def plain(text: str) -> str:
    """Escape `text` so that Markdown leaves it as it is."""
    return re.sub(r"[\\`*_{}\[\]$]", r"\\\g<0>", text).replace("<", "&lt;")
