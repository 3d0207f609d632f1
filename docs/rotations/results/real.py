"""Sum up `real.json` for the pages of this chapter."""

import json
from pathlib import Path

import numpy as np

study = json.loads(Path(__file__).with_suffix(".json").read_text())
settings, tables = study["settings"], study["tables"]
named = {table["name"]: table for table in tables}
held_out = [table for table in tables if table["held_out"]]
numeric, mixed, regression = (
    [table for table in held_out if table["kind"] == kind]
    for kind in ("numeric", "mixed", "regression")
)


def errors(table, method, tuned=True):
    """Return each split's test error: of the trial that validation chose, or the first.

    `"peer"` is whichever of XGBoost and LightGBM has the lower mean error on the table.
    """
    if method == "peer":
        both = (errors(table, peer, tuned) for peer in ("xgboost", "lightgbm"))
        return min(both, key=np.mean)
    return np.array(
        [s["error"][np.argmin(s["validation"]) if tuned else 0] for s in table[method]]
    )


def mean_and_error(values):
    """Return the mean and its standard error."""
    return np.mean(values), np.std(values, ddof=1) / len(values) ** 0.5


def change(table, method, other, tuned=True):
    """Return the paired difference on one table, in per cent of the other's error."""
    ours, theirs = errors(table, method, tuned), errors(table, other, tuned)
    return mean_and_error(100 * (ours - theirs) / theirs.mean())


def overall(group, method, other, tuned=True):
    """Return the same for several tables, from the geometric mean of their ratios."""
    ratios = [1 + change(table, method, other, tuned)[0] / 100 for table in group]
    mean, error = mean_and_error(np.log(ratios))
    return 100 * np.expm1(mean), 100 * np.exp(mean) * error


def signed(mean_and_its_error):
    """Write a change and its error on one line."""
    mean, error = mean_and_its_error
    return f"{mean:+.1f}\xa0±\xa0{error:.1f}".replace("-", "−")


def time_ratio(table, method, other):
    """Compare the time of all the fits that the tuning made."""
    ours, theirs = (np.sum([s["seconds"] for s in table[m]]) for m in (method, other))
    return ours / theirs
