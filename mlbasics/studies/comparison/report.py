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

_SPLITS = {
    "random": "Rows are set aside at random",
    "copies": "Copies stay on one side",
    "group": "Each group stays on one side",
    "time": "The latest rows are set aside",
}
_THESIS = [
    "As in the thesis's appendices, hex codes are integers, missing cells are column "
    "means and nothing is scaled. The columns with the largest numbers then decide "
    "each step of the linear classifier, whatever they say about the class.",
    "Unlike the appendices: words are numbered, k is at most a tenth of the rows, and "
    "the trees are ours, not XGBoost's: one a round for all the classes.",
]


def report(summary: dict[str, Any]) -> str:
    """Return what was read, how it was split and why, and the table of accuracies."""
    classes, sizes, split = summary["classes"], summary["class_sizes"], summary["split"]
    rows = "test" if summary["scored_on"] == "test" else "held-out"
    how = _SPLITS[split["kind"]] + " in tuning" * (rows == "test")
    overrule = ". --split overrules this." if "as asked" not in split["reason"] else "."
    lines = [
        f"Table    {summary['source']}, {summary['rows']:,} rows",
        _wrapped(
            "Target   ",
            f"column {summary['target']}, {len(classes)} classes: {_some(classes, 12)}",
        ),
        f"Split    {summary['training_rows']:,} rows to learn from, "
        f"{summary['scored_rows']:,} {rows} rows to score",
        _wrapped(" " * 9, f"{how}: {split['reason']}{overrule}"),
    ]
    if balanced := summary["measure"] == "balanced":
        aim = (
            f"The classes have from {min(sizes):,} to {max(sizes):,} rows. The models "
            "aim at balanced accuracy, the mean over the classes. --measure accuracy "
            "overrules this."
        )
        lines.append(_wrapped("Measure  ", aim))
    lines += ["", *_columns(summary["columns"]), ""]
    notes = summary["notes"] + _THESIS * summary["as_thesis"]
    lines += [_wrapped("Note     ", note) for note in notes] + [""] * bool(notes)
    measures = {"accuracy": "", "balanced": "balanced_"}
    if not balanced and max(sizes) < 3 * min(sizes):
        del measures["balanced"]
    lines.append(f"{'':16}{''.join(f'{m:17}' for m in measures)}{'time':>7}   settings")
    for name, title in FAMILIES.items():
        line = f"{title:16}"
        for key in measures.values():
            share, error = (
                summary[key + k][name] for k in ("accuracy", "standard_error")
            )
            line += f"{100 * share:6.2f} % ± {100 * error:<5.2f} "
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
    parts = [
        f"{name}\u00a0=\u00a0{value}"
        for name, value in settings.items()
        if value is not None
    ]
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
