import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads(
    (Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8")
)
COLAB = {"sys_platform": "linux", "platform_machine": "x86_64"}
APPLE = {"sys_platform": "darwin", "platform_machine": "arm64"}


@pytest.mark.parametrize(
    ("machine", "name", "version", "kept"),
    [
        (COLAB, "matplotlib", "3.10.0", True),
        (COLAB, "numpy", "2.0.2", True),
        (APPLE, "numpy", "2.3.3", False),
        (APPLE, "numpy", "2.3.4", True),
    ],
)
def test_which_installed_packages_pip_keeps(machine, name, version, kept):
    needs = map(Requirement, PROJECT["project"]["dependencies"])
    needs = [r for r in needs if not r.marker or r.marker.evaluate(machine)]
    assert all(version in r.specifier for r in needs if r.name == name) == kept
