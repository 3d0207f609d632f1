"""What the oracle concludes about one class or function, and its wording."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

RIGHT, WRONG, UNKNOWN = "right", "wrong", "unknown"


@dataclass(frozen=True)
class Finding:
    """The verdict on one class or function. It is true only if that is right.

    Attributes:
        name: The name of the class or function.
        verdict: `"right"`, `"wrong"` or `"unknown"`.
        family: What it was taken for, such as `"knn"`.
        call: How it was called, with its labels and the options that were tried.
        variant: The usual form of the algorithm that it follows, or is nearest to.
        message: The counterexample, or what is missing and the adapter to fill in.
        mistake: The name of a known mistake that gives all the same answers.
    """

    name: str
    verdict: str
    family: str = ""
    call: str = ""
    variant: str = ""
    message: str = ""
    mistake: str = ""

    def __bool__(self) -> bool:
        return self.verdict == RIGHT

    @property
    def headline(self) -> str:
        """The verdict in one line."""
        detail = self.variant if self else self.mistake or self.message.split("\n")[0]
        return f"{self.name}: {self.verdict}: {detail}".removesuffix(": ")

    def __str__(self) -> str:
        facts = {
            "Taken for": self.variant or self.family,
            "Called as": self.call,
            "Mistake": self.mistake,
        }
        lines = [f"{self.name}: {self.verdict}"]
        for key, text in facts.items():
            for i, line in enumerate(text.splitlines()):
                start = f"  {key + ':' if i == 0 else '':11}"
                lines += textwrap.wrap(
                    line, 88, initial_indent=start, subsequent_indent=" " * 17
                )
        return "\n".join([*lines, *textwrap.indent(self.message, "  ").splitlines()])

    __repr__ = __str__


def overall(findings: Iterable[Finding]) -> str:
    """Return a file's verdict: wrong if anything is, right if everything is."""
    verdicts = {finding.verdict for finding in findings}
    return WRONG if WRONG in verdicts else RIGHT if verdicts == {RIGHT} else UNKNOWN
