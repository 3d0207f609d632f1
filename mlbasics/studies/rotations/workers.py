"""Worker processes that use one thread each, and never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any

import cloudpickle

from mlbasics.core.parameters import check_count

# The matrices are small, so threads inside BLAS would only get in each other's way.
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


class _Pool(ProcessPoolExecutor):
    """Sends functions by value: a worker cannot import those of a notebook."""

    def submit(
        self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any
    ) -> Future[Any]:
        return super().submit(_call, cloudpickle.dumps((fn, args, kwargs)))


def _call(task: bytes) -> Any:
    fn, args, kwargs = cloudpickle.loads(task)
    return fn(*args, **kwargs)


@contextmanager
def worker_pool(workers: int | None = None) -> Iterator[Executor]:
    """Give an executor with this many processes; by default, one for each core.

    The workers import the main module afresh, so a script must open the pool under
    `if __name__ == "__main__":`. An error or Ctrl-C ends them, even in mid-task.
    """
    if workers is not None:
        check_count("workers", workers)
    # BLAS reads its variables on loading, which a forked worker would not do again.
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with _environment(ONE_THREAD), theirs, ours:
        pool = _Pool(workers, context, _follow_parent, (theirs,))
        try:
            yield pool
            pool.shutdown()
        except BaseException:
            # The pool must drop the waiting tasks before it finds its workers gone.
            ending = threading.Timer(0.2, ours.close)
            ending.start()
            pool.shutdown(cancel_futures=True)
            ending.join()
            raise


@contextmanager
def _environment(changes: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name in changes:
            del os.environ[name]
        os.environ.update(before)


def _follow_parent(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and exit once it closes the pipe or is killed."""

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
