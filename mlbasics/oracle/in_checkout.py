"""Give pytest the option `--candidate` in a checkout of mlbasics, and nowhere else.

Given `--candidate /elsewhere/mine.py`, pytest takes the file for a test path and never
reads the checkout's settings, so only an entry point can add the option in time. This
file is installed outside the package, so that other projects' runs do not load NumPy.
"""

from pathlib import Path

import pytest


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    """Load the oracle's plugin if pytest was started in a checkout."""
    folders = [Path.cwd(), *Path.cwd().parents]
    if any((folder / "mlbasics/oracle/plugin.py").is_file() for folder in folders):
        pluginmanager.import_plugin("mlbasics.oracle.plugin")
