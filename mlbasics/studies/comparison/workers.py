"""Share the study's fits among the cores, under one progress bar."""

import os
import signal
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")

Tick: TypeAlias = Callable[[], object]
"""Called after each step of some long work."""

_BLAS = ("OMP", "OPENBLAS", "MKL")
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in _BLAS}


def silent() -> None:
    """Show no progress."""


@dataclass
class Workers:
    """This process, and `count` − 1 others that take a job whenever they are free.

    Fits on small tables spend their time in Python, so threads would only take turns.
    """

    count: int = 1
    bar: "tqdm[Any] | None" = None

    def run(
        self, jobs: Sequence[Callable[[Tick], T]], stage: str, points: float, steps: int
    ) -> list[T]:
        """Return the jobs' results, and advance the bar by `points`.

        The first job runs here. Each is given a tick, to call at most `steps` times.
        """
        results = [Future[T]() for _ in jobs]
        waiting = deque(zip(jobs, results, strict=True))
        start = self.bar.n if self.bar is not None else 0

        def advance(jobs_done: float) -> None:
            if self.bar is not None:
                reached = self.bar.n - start + points * jobs_done / len(jobs)
                self.bar.set_description_str(stage, refresh=False)
                self.bar.update(start + min(reached, points) - self.bar.n)

        others = min(self.count, len(jobs)) - 1
        pool = _pool(self.count - 1) if others > 0 else None

        def run_here(job: Callable[[Tick], T], result: Future[T]) -> None:
            result.set_result(job(lambda: advance((others + 1) / steps)))

        try:
            first = waiting.popleft()
            for _ in range(others):
                Thread(target=_serve, args=(pool, waiting), daemon=True).start()
            run_here(*first)
            while not all(result.done() for result in results):
                try:
                    turn = waiting.popleft()
                except IndexError:
                    wait(results, timeout=0.25)
                    advance(0)
                else:
                    run_here(*turn)
        except BaseException:
            waiting.clear()
            if pool is not None:
                pool.shutdown(kill_workers=True)
            raise
        advance(len(jobs))
        return [result.result() for result in results]


def _pool(count: int) -> Any:
    from loky import get_reusable_executor

    return get_reusable_executor(count, initializer=_start_worker, env=_ONE_THREAD)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    import_module("mlbasics.studies.comparison")


def _serve(pool: Any, waiting: "deque[tuple[Callable[[Tick], T], Future[T]]]") -> None:
    """Hand jobs to another process, once it is ready.

    A job that fails there goes back in line. If the process was at fault, say for lack
    of memory, the job then runs in the caller's; if the job was, it raises there.
    """
    with suppress(Exception):
        pool.submit(os.getpid).result()
        while True:
            job, result = waiting.popleft()
            try:
                result.set_result(pool.submit(job, silent).result())
            except Exception:
                waiting.append((job, result))
                raise
