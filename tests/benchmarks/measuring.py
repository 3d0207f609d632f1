"""Run one contender in a process of its own, and take its time and peak memory."""

import ctypes
import multiprocessing
import os
import re
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from threadpoolctl import threadpool_limits

MOST_REPEATS, ENOUGH_SECONDS = 7, 1.0


@dataclass
class Job:
    """`run(*setup())` is timed; `judge` turns its result into named figures."""

    name: str
    run: Callable
    judge: Callable = lambda result: {}
    setup: Callable = tuple


@dataclass
class Case:
    """Our job, and for each peer its goal and its jobs, of which the fastest counts.

    `before` does untimed work that all the jobs share.
    """

    work: str
    data: str
    ours: Job
    peers: list[tuple[float | None, list[Job]]] = field(default_factory=list)
    before: Callable = tuple


def isolated(function, *arguments):
    """Return what `function` returns in a forked process."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(function(*arguments)))
    child.start()
    sender.close()
    result = receiver.recv()
    child.join()
    return result


def measure(case, threads, with_peers):
    """Return a row for each of the case's peers, or one row if it has none."""
    case.before()
    ours = isolated(_measure, case.ours, threads)
    row = {"work": case.work, "data": case.data, "ours": ours, "goal": None}
    rows = []
    for goal, jobs in case.peers if with_peers else []:
        results = [isolated(_measure, job, threads) for job in jobs]
        best = min(results, key=lambda result: result["seconds"])
        rows.append({**row, "goal": goal, "peer": best})
    return rows or [{**row, "peer": None}]


def _measure(job, threads):
    threadpool_limits(threads)
    # After a fork BLAS starts new threads, which spin for about 0.1 s before they rest.
    time.sleep(0.3)
    warnings.simplefilter("ignore")
    arguments = job.setup()
    # Other programs disturb the processor's time far less than the clock's.
    clock = _processor_time if threads == 1 else time.perf_counter
    # Give freed memory back and reset the peak, so that it shows this job alone.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before, times = _megabytes("VmRSS"), []
    while len(times) < MOST_REPEATS and sum(times) < ENOUGH_SECONDS:
        start = clock()
        result = job.run(*arguments)
        times.append(clock() - start)
        if len(times) == 1:
            megabytes, quality = _megabytes("VmHWM") - before, job.judge(result)
    return {
        "name": job.name,
        "seconds": float(f"{min(times):.4g}"),
        "megabytes": round(megabytes),
        "quality": {name: round(float(value), 4) for name, value in quality.items()},
    }


def _processor_time():
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def _megabytes(entry):
    status = Path("/proc/self/status").read_text()
    return int(re.search(rf"{entry}:\s*(\d+)", status)[1]) / 1024
