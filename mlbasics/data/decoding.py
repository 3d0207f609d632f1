"""From a file's bytes to its lines of text."""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from mlbasics.data.limits import LIMITS, check_limit

UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
CODE_PAGES = ["cp1251", "cp1252"]

# Workbooks old and new, gzip, Parquet, PDF and NumPy.
_BINARY = (
    b"PK\3\4",
    b"\xd0\xcf\x11\xe0",
    b"\x1f\x8b",
    b"PAR1\x15",
    b"%PDF-",
    b"\x93NUM",
)


@dataclass(frozen=True)
class Text:
    """A text file in memory, whose lines can be read more than once."""

    source: str
    raw: bytes
    encoding: str
    line_count: int

    def __iter__(self) -> Iterator[str]:
        try:
            stream = io.TextIOWrapper(io.BytesIO(self.raw), self.encoding)
            while line := stream.readline(LIMITS["characters in a line"] + 1):
                check_limit(self.source, "characters in a line", len(line))
                yield line.lstrip("\ufeff")
        except (UnicodeError, LookupError) as error:
            raise ValueError(
                f"{self.source} cannot be read as {self.encoding} ({error}); name its "
                "encoding, as in --encoding cp1251."
            ) from error


def read_text(path: Path, encoding: str | None, code_pages: list[str]) -> Text:
    """Load a file that is in `encoding`, or else in Unicode or one of `code_pages`."""
    source = str(path)
    try:
        check_limit(source, "megabytes", path.stat().st_size / 1e6)
        with path.open("rb") as file:
            raw = bytearray()
            # A pipe has no size to ask for.
            while block := file.read(1 << 24):
                raw += block
                check_limit(source, "megabytes", len(raw) / 1e6)
    except OSError as error:
        raise ValueError(f"Cannot read {source}: {error.strerror}.") from error
    line_count = max(raw.count(b"\n"), raw.count(b"\r"))
    check_limit(source, "rows", line_count - 1)
    text = Text(source, bytes(raw), encoding or _guess(raw, code_pages), line_count)
    if raw.startswith(_BINARY) or not text.encoding or not _is_legible(text):
        raise ValueError(
            f"{source} is a workbook or another binary file; save it as CSV. If it is "
            "text, name its encoding with --encoding."
        )
    return text


def _guess(raw: bytearray, code_pages: list[str]) -> str:
    # A table is not prose, so no reading is refused for looking odd, and UTF-8, which
    # other bytes do not fit by chance, comes before any code page.
    fitting = from_bytes(
        raw,
        steps=1,
        chunk_size=8192,
        threshold=math.inf,
        cp_isolation=UNICODE + code_pages,
        preemptive_behaviour=False,
    )
    encodings = [fit.encoding for fit in fitting] or [""]
    return "utf_8" if "utf_8" in encodings else encodings[0]


def _is_legible(text: Text) -> bool:
    start = "".join("".join(line[:500].split()) for line in islice(text, 20))
    return 20 * sum(not letter.isprintable() for letter in start) <= len(start)
