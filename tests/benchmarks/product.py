"""Benchmarks of all else that a user waits for: files, pictures and commands."""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

from matplotlib.figure import Figure

import mlbasics as ml
from mlbasics import plots
from mlbasics.data import contest_table, load_problem
from mlbasics.studies.comparison import compare
from tests.benchmarks.measuring import Case, Job

ADAPTER = Path(__file__).parents[2] / "docs/examples/mlbasics_adapter.py"


def cases(samples, threads):
    with tempfile.TemporaryDirectory() as folder:
        for rows in (2000, int(50000 * samples.scale)):
            yield from _tables(Path(folder), rows)
    for rows in (200, 20000):
        yield from _plots(samples.generated(rows, 2))
    for work, arguments in {
        "import mlbasics": ["-c", "import mlbasics"],
        "mlbasics compare": ["-m", "mlbasics", "compare"],
        "mlbasics check": ["-m", "mlbasics", "check", str(ADAPTER)],
        "mlbasics rotations --quick": ["-m", "mlbasics", "rotations", "--quick"],
    }.items():
        yield Case(
            work, "a new process", Job("mlbasics", _python, setup=arguments.copy)
        )


def _python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def _tables(folder, rows):
    train, test = folder / f"train-{rows}.csv", folder / f"test-{rows}.csv"

    def write():
        for seed, path in enumerate((train, test)):
            if not path.exists():
                table = contest_table(rows, seed)
                cells = zip(*map(table.cells, range(len(table.names))), strict=True)
                path.write_text("\n".join(map(",".join, [table.names, *cells])))

    data = f"contest form, {rows:,} × 62"
    reading = Job("mlbasics", lambda: load_problem(train))
    yield Case("Reading a table", data, reading, before=write)
    study = Job("mlbasics", lambda: compare(train, test=test))
    yield Case("compare, with as many test rows", data, study, before=write)


def _plots(sample):
    X, y = sample.X, sample.y
    for plot, setup in {
        plots.plot_regions: lambda: [ml.KNNClassifier().fit(X, y), X, y],
        plots.plot_potentials: lambda: [ml.PotentialClassifier().fit(X, y), X, y],
        plots.plot_margins: lambda: [ml.KNNClassifier().fit(X, y).loo_margins()],
        plots.plot_weight_path: lambda: [ml.SGDClassifier().fit(X, y), X, y],
        plots.plot_boosting: lambda: [ml.GradientBoostingClassifier().fit(X, y)],
    }.items():

        def draw(*arguments, plot=plot):
            figure = Figure()
            plot(*arguments, ax=figure.subplots())
            figure.savefig(io.BytesIO())

        yield Case(plot.__name__, sample.name, Job("mlbasics", draw, setup=setup))
