"""How large a table may be. Each limit is checked before the memory is spent."""

LIMITS = {
    "megabytes": 500,
    "rows": 2_000_000,
    "columns": 10_000,
    "characters in a line": 1_000_000,
    "cells": 50_000_000,
    "classes": 1_000,
    "class scores (rows × classes)": 20_000_000,
    "cells once its categories are encoded": 100_000_000,
}


def check_limit(source: str, what: str, count: float) -> None:
    """Refuse a table that has more of `what` than `LIMITS` allows."""
    if count > LIMITS[what]:
        raise ValueError(
            f"{source} is over the limit of {LIMITS[what]:,} {what}; use a part of it."
        )
