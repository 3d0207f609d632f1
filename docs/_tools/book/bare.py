"""A script: call the code of each equation where mlbasics cannot be imported."""

import collections
import contextlib
import functools
import inspect
import itertools
import pickle
import sys
import traceback
import warnings
from types import ModuleType


def replay(card: ModuleType, name: str, call: bytes) -> None:
    """Repeat a recorded call on the card's own function or method."""
    positional, named = pickle.loads(call)
    function = functools.reduce(getattr, name.split("."), card)
    if inspect.ismethod(function):  # a class method is given its class anew
        positional = positional[1:]
    result = getattr(function, "fget", function)(*positional, **named)
    if inspect.isgenerator(result):
        collections.deque(itertools.islice(result, 3))


def fault(source: str, calls: dict[str, list[bytes]]) -> str:
    """Say why the code does not run, if it does not."""
    card = sys.modules["card"] = ModuleType("card")
    try:
        exec(source, vars(card))
        for name, (*others, last) in calls.items():
            # A page may call a function to show how it fails, so one success is enough.
            for call in others:
                with contextlib.suppress(Exception):
                    replay(card, name, call)
                    break
            else:
                replay(card, name, last)
    except Exception as error:
        return traceback.format_exception_only(error)[-1].strip()
    return ""


if __name__ == "__main__":
    sys.modules["mlbasics"] = None
    warnings.simplefilter("ignore")
    trials = pickle.load(sys.stdin.buffer)
    with contextlib.redirect_stdout(sys.stderr):
        faults = {number: fault(*trial) for number, trial in trials.items()}
    pickle.dump({n: text for n, text in faults.items() if text}, sys.stdout.buffer)
