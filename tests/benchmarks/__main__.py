"""Time mlbasics and its peers in one run: `python -m tests.benchmarks --help`."""

import argparse
import json
import os
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from tests.benchmarks import boosting, linear, neighbours, product
from tests.benchmarks.measuring import measure
from tests.benchmarks.samples import Samples


def machine():
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ["numpy", "scikit-learn", "xgboost-cpu", "lightgbm", "faiss-cpu"]
    return {
        "processor": cpu[1] if cpu else platform.machine(),
        "cores": os.cpu_count(),
        "python": platform.python_version(),
        **{name: version(name) for name in packages},
    }


def describe(row):
    ours, peer = row["ours"], row["peer"]
    line = f"{row['work']:32} {row['data']:34} {_cell(ours)}"
    if peer:
        goal = f" (goal {row['goal']:g})" if row["goal"] else ""
        ratio = peer["seconds"] / ours["seconds"]
        line += f" | {ratio:8.2f}×{goal} {peer['name']}: {_cell(peer)}"
    return line


def _cell(result):
    quality = " ".join(f"{k} {v:.4g}" for k, v in result["quality"].items())
    return f"{result['seconds']:8.4f} s {result['megabytes']:5.0f} MB {quality}"


def main():
    parser = argparse.ArgumentParser(description="Time mlbasics and its peers (Linux).")
    parser.add_argument("--data", type=Path, help="a folder of real tables to add")
    parser.add_argument("--only", default="", help="a pattern for 'work: data'")
    parser.add_argument(
        "--threads", type=int, default=os.cpu_count(), help="for each contender"
    )
    parser.add_argument("--scale", type=float, default=1, help="times the usual rows")
    parser.add_argument("--no-peers", action="store_true", help="time mlbasics alone")
    parser.add_argument("--out", type=Path, help="a JSON file for the results")
    options = parser.parse_args()

    # Each contender runs in a fork, and OpenMP's threads do not survive one.
    threadpool_limits(1)
    samples, rows = Samples(options.data, options.scale), []
    for module in (neighbours, linear, boosting, product):
        for case in module.cases(samples, options.threads):
            if re.search(options.only, f"{case.work}: {case.data}"):
                for row in measure(case, options.threads, not options.no_peers):
                    print(describe(row), flush=True)
                    rows.append(row)
    if not rows:
        sys.exit(f"No benchmark matches {options.only!r}.")
    if options.out:
        head = machine() | {k: vars(options)[k] for k in ("threads", "scale", "only")}
        lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
        text = f'{{"machine": {json.dumps(head)}, "rows": [\n{lines}\n]}}\n'
        options.out.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
