"""Remake the book's runs of the rotation experiment, and note the CPU time of each.

python -m tests.benchmarks.rotations_runs [NAME ...]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.__main__ import machine

RESULTS = Path(__file__).parents[2] / "docs" / "rotations" / "results"
RUNS = {"paper": "", "chosen": "--rotation chosen --thinned --restarts 2"}


def cpu_of_children():
    times = os.times()
    return times.children_user + times.children_system


def remake(name):
    command, folder = ["mlbasics", "rotations", *RUNS[name].split()], RESULTS / name
    with tempfile.TemporaryDirectory() as out:
        before = cpu_of_children()
        subprocess.run([sys.executable, "-m", *command, "--out", out], check=True)
        seconds = round(cpu_of_children() - before)
        folder.mkdir(exist_ok=True)
        shutil.copyfile(Path(out, "results.json"), folder / "results.json")
    run = {"command": " ".join(command), "cpu_seconds": seconds, "machine": machine()}
    (folder / "run.json").write_text(json.dumps(run, indent=2) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(RUNS))
    for name in parser.parse_args().names or RUNS:
        remake(name)
