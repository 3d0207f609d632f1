"""A pytest plugin: `pytest -p mlbasics.oracle.plugin --candidate=FILE`.

With `--candidate`, the run holds the oracle's tasks and no other test.
"""

from pathlib import Path
from typing import Any

import pytest

from mlbasics.oracle.checking import check
from mlbasics.oracle.verdict import FAILED, NOT_ATTEMPTED, Verdict, printable

# The prefix keeps clear of the --seed and --timeout of other plugins.
SETTINGS: dict[str, dict[str, Any]] = {
    "seed": {"type": int, "help": "choose other cases"},
    "traps": {"action": "store_const", "const": True, "help": "add numerical traps"},
    "tolerance": {"type": float, "help": "how far a number may be from the expected"},
    "timeout": {"type": float, "help": "the seconds that one call may take"},
}


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add `--candidate` and the settings of a check."""
    group = parser.getgroup("oracle", "the mlbasics oracle")
    group.addoption(
        "--candidate",
        action="append",
        help="check this file or module, and run no other test; may be repeated",
    )
    group.addoption(
        "--oracle-task", action="append", default=[], help="only this task or chapter"
    )
    for name, option in SETTINGS.items():
        group.addoption(f"--oracle-{name}", **option)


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
        reports = [check(c, options.oracle_task, **settings) for c in options.candidate]
    except ValueError as error:
        raise pytest.UsageError(error) from None
    items: list[pytest.Item | pytest.Collector] = [
        VerdictItem.from_parent(
            collector,
            name=verdict.task,
            nodeid=f"{printable(report.candidate)}::{verdict.task}",
            path=Path(report.candidate).absolute(),
            verdict=verdict,
        )
        for report in reports
        for verdict in report.tests
    ]
    return pytest.CollectReport(collector.nodeid, "passed", None, items)
