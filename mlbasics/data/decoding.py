"""From a file's bytes to its lines of text."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from mlbasics.data.limits import LIMITS, check_limit

UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
CODE_PAGES = ["cp1251", "cp1252", "cp1250", "cp1253", "cp932", "cp949", "gb18030"]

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
    if encoding is None and not raw.startswith(_BINARY):
        guess = from_bytes(raw, cp_isolation=UNICODE + code_pages).best()
        encoding = guess.encoding if guess else None
    if encoding is None or raw.startswith(_BINARY):
        raise ValueError(
            f"{source} is a workbook or another binary file; save it as CSV. If it is "
            "text, name its encoding with --encoding."
        )
    return Text(source, bytes(raw), encoding, line_count)
