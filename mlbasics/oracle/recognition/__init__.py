"""Judge code as it is: find out what it is, how to call it, and whether it is right."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from mlbasics.oracle.recognition.finding import UNKNOWN, Finding, overall

__all__ = ["Finding", "overall", "parse_hint", "recognise"]


def parse_hint(text: str) -> str:
    """Read the text of `--as`."""
    return text


def recognise(thing: Any, hint: str = "", settings: Any = None) -> list[Finding]:
    """Judge a class, an instance or a function in this process."""
    return [Finding("candidate", UNKNOWN, message="No algorithm was recognised.")]


def answer(modules: Any, send: Callable[..., None], **_: Any) -> list[dict[str, str]]:
    """Judge the modules of a candidate, for the worker."""
    return [asdict(finding) for finding in recognise(modules)]
