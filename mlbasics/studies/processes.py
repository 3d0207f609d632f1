"""Worker processes that use one thread each, and never outlive their parent."""

import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from mlbasics.core.parameters import check_count

# The matrices are small, so threads inside BLAS would only get in each other's way.
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


@contextmanager
def worker_pool(workers: int | None = None) -> Iterator[Executor]:
    """Give an executor with this many processes; by default, one for each core.

    It takes functions from a notebook too. An error or Ctrl-C ends the workers, even in
    mid-task.
    """
    from loky import ProcessPoolExecutor  # a browser has no processes to import it for
    from loky.backend import get_context

    if workers is not None:
        check_count("workers", workers)
    theirs, ours = get_context().Pipe(duplex=False)
    with theirs, ours:
        pool = ProcessPoolExecutor(
            workers, initializer=_follow_parent, initargs=(theirs,), env=ONE_THREAD
        )
        try:
            yield pool
        except BaseException:
            ours.close()
            raise
        finally:
            pool.shutdown()


def _follow_parent(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and exit once it closes the pipe or is killed."""

    def watch() -> None:
        lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
