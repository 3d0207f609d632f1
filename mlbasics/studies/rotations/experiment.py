"""Run every set of a design, here or on any executor."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, as_completed
from os import PathLike
from pathlib import Path

from mlbasics.data.shapes import shape_sample
from mlbasics.output import progress_bar
from mlbasics.studies.rotations.design import Case, Design
from mlbasics.studies.rotations.protocol import measure
from mlbasics.studies.rotations.record import Record
from mlbasics.studies.rotations.results import Outcome, Results


def run_case(design: Design, case: Case) -> Outcome:
    """Generate one set, and measure both methods on the same split of it."""
    seed = design.seed_of(case)
    X, y = shape_sample(*case, random_state=seed)
    return Outcome(
        plain=measure(design.booster(rotated=False), X, y, 1, seed + 1),
        rotated=measure(design.booster(rotated=True), X, y, design.restarts, seed + 1),
    )


def run_experiment(
    design: Design | None = None,
    executor: Executor | None = None,
    out: str | PathLike[str] | None = None,
    progress: bool = False,
) -> Results:
    """Run the experiment. The numbers depend on the design alone.

    Args:
        design: What to run; by default the paper's whole experiment.
        executor: Where to run the sets, such as `worker_pool()` or a Dask client's
            `get_executor()`. By default they run here, one after another.
        out: A folder in which each set is saved as soon as it is done. Sets that are
            there already are not run again.
        progress: Show a bar in a terminal or a notebook.
    """
    design = design or Design()
    record = None if out is None else Record(Path(out), design)
    found = Results(design, {}) if record is None else record.found
    cases, done = design.cases(), dict(found.outcomes)
    waiting = [case for case in cases if case not in done]
    with progress_bar(
        progress,
        total=len(cases),
        initial=len(done),
        unit="set",
        smoothing=0,
        mininterval=1,
        leave=False,
    ) as bar:

        def keep(case: Case, outcome: Outcome) -> None:
            done[case] = outcome
            if record is not None:
                record.add(case, outcome)
            bar.update()

        if executor is None:
            for case in waiting:
                keep(case, run_case(design, case))
        else:
            _run_on(executor, design, waiting, keep)
    return Results(design, {case: done[case] for case in cases}, found.revision)


def _run_on(
    executor: Executor,
    design: Design,
    cases: list[Case],
    keep: Callable[[Case, Outcome], None],
) -> None:
    futures = {}
    try:
        for case in cases:
            futures[executor.submit(run_case, design, case)] = case
        for future in as_completed(futures):
            keep(futures[future], future.result())
    except BrokenExecutor as error:
        raise ChildProcessError(
            "A worker has died: it was killed, or ran out of memory. Run again, with "
            "fewer workers if memory is short."
        ) from error
    except BaseException:
        for future in futures:
            future.cancel()
        raise
