"""Share the study's fits among the cores, under one progress bar."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")

Tick: TypeAlias = Callable[[], object]
"""Called after each step of some long work."""


def silent() -> None:
    """Show no progress."""


@dataclass
class Workers:
    """This process, and the `others` of a `pool`; each takes a job when it is free.

    Fits on small tables spend their time in Python, so threads would only take turns.
    """

    pool: Executor | None = None
    others: int = 0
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

        others = min(self.others, len(jobs) - 1)

        def run_here(job: Callable[[Tick], T], result: Future[T]) -> None:
            result.set_result(job(lambda: advance((others + 1) / steps)))

        try:
            first = waiting.popleft()
            for _ in range(others):
                Thread(target=_serve, args=(self.pool, waiting), daemon=True).start()
            run_here(*first)
            while not all(result.done() for result in results):
                try:
                    turn = waiting.popleft()
                except IndexError:
                    wait(results, timeout=0.25)
                    advance(0)
                else:
                    run_here(*turn)
        finally:
            waiting.clear()
        advance(len(jobs))
        return [result.result() for result in results]


def _serve(
    pool: Executor, waiting: "deque[tuple[Callable[[Tick], T], Future[T]]]"
) -> None:
    """Hand jobs to another process, once it is ready.

    A job that fails there goes back in line. If the process was at fault, say for lack
    of memory, the job then runs in the caller's; if the job was, it raises there.
    """
    with suppress(Exception):
        pool.submit(silent).result()  # this has it import the study
        while True:
            job, result = waiting.popleft()
            try:
                result.set_result(pool.submit(job, silent).result())
            except Exception:
                waiting.append((job, result))
                raise
