"""A pytest plugin: `pytest -p mlbasics.oracle.plugin --candidate=FILE`.

With `--candidate`, the run holds the oracle's tasks and no other test.
"""

from pathlib import Path
from typing import Any

import pytest

from mlbasics.oracle.checker import Checker
from mlbasics.oracle.submissions import find, split
from mlbasics.oracle.verdict import FAILED, NOT_ATTEMPTED, Verdict, printable

# The prefix keeps clear of the --seed and --timeout of other plugins.
SETTINGS: dict[str, dict[str, Any]] = {
    "seed": {"type": int, "help": "choose other cases"},
    "traps": {"action": "store_const", "const": True, "help": "add numerical traps"},
    "tolerance": {"type": float, "help": "how far a number may be from the expected"},
    "timeout": {"type": float, "help": "the seconds that one call may take"},
    "memory": {"type": float, "help": "the gigabytes that a candidate may hold"},
}


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add `--candidate` and the settings of a check."""
    group = parser.getgroup("oracle", "the mlbasics oracle")
    group.addoption(
        "--candidate",
        action="append",
        help="check FILE, FILE::NAME or a folder, and run no other test; repeatable",
    )
    group.addoption(
        "--oracle-task", action="append", default=[], help="only this task or chapter"
    )
    group.addoption(
        "--tasks",
        "--oracle-tasks",
        dest="oracle_tasks",
        help="a teacher's file of tasks",
    )
    group.addoption(
        "--oracle-as", default="", help="what the code is, if not as guessed"
    )
    for name, option in SETTINGS.items():
        group.addoption(f"--oracle-{name}", **option)


def pytest_configure(config: pytest.Config) -> None:
    """Do without xdist's workers: each would collect, and so repeat the whole check."""
    if config.option.candidate:
        config.option.dist = "no"


class VerdictItem(pytest.Item):
    """A verdict as a test, which fails with the oracle's message and no traceback."""

    def __init__(self, *, verdict: Verdict, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.verdict = verdict
        if verdict.status == NOT_ATTEMPTED:
            self.add_marker(pytest.mark.skip(reason=verdict.message or NOT_ATTEMPTED))

    def runtest(self) -> None:
        if self.verdict.status == FAILED:
            pytest.fail(self.verdict.message, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


@pytest.hookimpl(tryfirst=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> pytest.CollectReport | None:
    """Put the candidates' tasks in the place of whatever pytest would collect."""
    options = collector.config.option
    if not (options.candidate and isinstance(collector, pytest.Session)):
        return None
    given = {name: getattr(options, f"oracle_{name}") for name in SETTINGS}
    settings = {name: value for name, value in given.items() if value is not None}
    try:
        checker = Checker(
            options.oracle_task, options.oracle_tasks, options.oracle_as, **settings
        )
        candidates, passed_over = find(options.candidate, options.oracle_tasks)
        reports = {report.candidate: report for report in checker.check_all(candidates)}
    except (ValueError, OSError) as error:
        raise pytest.UsageError(error) from None
    tests = [(name, test) for name in candidates for test in reports[name].tests]
    for name, reason in passed_over.items():
        tests.append((name, Verdict("passed over", NOT_ATTEMPTED, reason)))
    items: list[pytest.Item | pytest.Collector] = [
        VerdictItem.from_parent(
            collector,
            name=verdict.task,
            nodeid=f"{printable(split(name)[0])}::{verdict.task}",
            path=Path(split(name)[0]).absolute(),
            verdict=verdict,
        )
        for name, verdict in tests
    ]
    return pytest.CollectReport(collector.nodeid, "passed", None, items)
