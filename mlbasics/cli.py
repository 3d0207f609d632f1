"""The `mlbasics` program: choose a command, and turn a refusal into one line."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from typing import Any, TextIO, cast

COMMANDS = {
    "compare": "compare kNN, a linear classifier and boosting on a table",
    "rotations": "run Kitov's experiment on boosting with random rotations",
    "check": "check your own implementation of the formulas",
}


class _Stream:
    """Output that cannot stop the work: neither a closed pipe nor a letter does."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            if error.errno not in (
                errno.EPIPE,
                errno.EINVAL,
            ):  # the second is Windows's
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    out, err = (cast(TextIO, _Stream(stream)) for stream in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        return _run(sys.argv[1:] if arguments is None else arguments)


def _run(arguments: Sequence[str]) -> int:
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
