"""Set the summary of a comparison as text."""

import textwrap
from collections.abc import Sequence
from typing import Any

FAMILIES = {
    "majority": "majority class",
    "knn": "kNN",
    "linear": "linear (SGD)",
    "boosting": "boosting",
}
WIDTH = 88

_THESIS = (
    "As in the thesis's appendices, hex codes are integers, missing cells are column "
    "means and nothing is scaled. The columns with the largest numbers then decide "
    "each step of the linear classifier, whatever they say about the class."
)


def report(summary: dict[str, Any]) -> str:
    """Return what was read, how it was split, and the table of accuracies."""
    classes = summary["classes"]
    rows = "test" if summary["scored_on"] == "test" else "held-out"
    lines = [
        f"Table    {summary['source']}, {summary['rows']:,} rows",
        _wrapped(
            "Target   ",
            f"column {summary['target']}, {len(classes)} classes: {_some(classes, 12)}",
        ),
        f"Split    {summary['training_rows']:,} rows to learn from, "
        f"{summary['scored_rows']:,} {rows} rows to score",
        "",
        *_columns(summary["columns"]),
        "",
    ]
    notes = summary["notes"] + [_THESIS] * summary["as_thesis"]
    lines += [_wrapped("Note     ", note) for note in notes] + [""] * bool(notes)
    lines.append(f"{'':16}{'accuracy':>8}{'':9}{'time':>7}   settings")
    for name, title in FAMILIES.items():
        share, error = summary["accuracy"][name], summary["standard_error"][name]
        line = f"{title:16}{100 * share:6.2f} % ± {100 * error:<5.2f} "
        if name in summary["settings"]:
            line = _wrapped(
                f"{line}{summary['seconds'][name]:5.1f} s   ", _settings(summary, name)
            )
        lines.append(line.rstrip())
    return "\n".join(lines)


def _columns(columns: list[dict[str, Any]]) -> list[str]:
    """Name every column under the way it was read."""
    groups: dict[tuple[str, str], list[str]] = {}
    for column in columns:
        details = [f"{column['categories']:,} values"] * bool(column["categories"])
        details += [f"{column['missing']:,} missing"] * bool(column["missing"])
        detail = f" ({', '.join(details)})" * (
            bool(details) and column["kind"] != "left out"
        )
        # A no-break space keeps a name and its details on one line.
        name = ((column["name"] or "(unnamed)") + detail).replace(" ", "\u00a0")
        groups.setdefault((column["kind"], column["remark"]), []).append(name)
    return [
        _wrapped(
            f"{kind.capitalize():12}", _some(names, 200) + (remark and f": {remark}")
        )
        for (kind, remark), names in groups.items()
    ]


def _settings(summary: dict[str, Any], family: str) -> str:
    settings = dict(summary["settings"][family])
    chosen = settings.pop("columns", None)
    parts = [f"{name}\u00a0=\u00a0{value}" for name, value in settings.items()]
    if chosen is not None:
        used = sum(column["kind"] != "left out" for column in summary["columns"])
        some = f"{len(chosen)} of {used} columns: {_some(chosen, 8)}"
        parts.append("all columns" if len(chosen) == used else some)
    return ", ".join(parts)


def _some(items: Sequence[object], most: int) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def _wrapped(heading: str, text: str) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=heading,
        subsequent_indent=" " * len(heading),
        break_long_words=False,
        break_on_hyphens=False,
    ).replace("\u00a0", " ")
