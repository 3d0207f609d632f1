"""Cut work into blocks that fit the processor's cache, and share it among threads."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from mlbasics.core.arrays import Ints

Result = TypeVar("Result")

CELLS = 2**17
"""How many numbers a block should hold."""


def blocks(count: int, width: int) -> Iterator[slice]:
    """Cut `count` rows of `width` numbers into slices of about CELLS numbers."""
    step = max(1, CELLS // max(width, 1))
    return (slice(start, start + step) for start in range(0, count, step))


def runs(starts: Ints, lengths: Ints) -> Ints:
    """Join the ranges that begin at `starts` and have these `lengths`."""
    offsets = np.cumsum(lengths) - lengths
    joined: Ints = np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
    return joined


def thread_count(n_jobs: Any) -> int:
    """Read `n_jobs` as scikit-learn does: −1 is every core, −2 all but one, None 1."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}.")
    if n_jobs is None or sys.platform in ("emscripten", "wasi"):  # these have none
        return 1
    allowed = getattr(os, "sched_getaffinity", None)
    cores = len(allowed(0)) if allowed else os.cpu_count() or 1
    return int(n_jobs) if int(n_jobs) > 0 else max(cores + 1 + int(n_jobs), 1)


def in_threads(
    function: Callable[[Any], Result], jobs: Sequence[Any], threads: int
) -> Iterator[Result]:
    """Yield `function(job)` for each job, in their order."""
    if min(threads, len(jobs)) == 1:
        yield from map(function, jobs)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(function, jobs)
