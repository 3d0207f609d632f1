"""The `mlbasics` program: choose a command, and turn a refusal into one line."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

COMMANDS = {
    "compare": "compare kNN, a linear classifier and boosting on a table",
    "rotations": "run Kitov's experiment on boosting with random rotations",
    "check": "check your own implementation of the formulas",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="mlbasics", description="Classical machine learning from its formulas."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    try:
        for name, summary in COMMANDS.items():
            options = commands.add_parser(name, help=summary, description=summary)
            # Loading only the chosen command keeps the start quick.
            if name in arguments[:1]:
                command = import_module(f"mlbasics.commands.{name}")
                command.add_arguments(options)
        chosen = parser.parse_args(arguments)
        return int(command.run(chosen))
    except (ValueError, OSError) as error:
        print(f"mlbasics: {error}", file=sys.stderr)
    except MemoryError:
        print("mlbasics: out of memory; try fewer rows or columns.", file=sys.stderr)
    except KeyboardInterrupt:
        print("mlbasics: interrupted.", file=sys.stderr)
        return 130
    return 2
