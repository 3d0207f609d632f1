"""The process in which a candidate's code runs: `worker.py CANDIDATE STOP NAMES`.

It reads requests and writes replies as lines of JSON. It is run as a script and does
not import mlbasics for the fixed tasks, so that it starts quickly.
"""

import contextlib
import functools
import importlib
import inspect
import json
import linecache
import os
import queue
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.random  # now, before a student's own random.py can get in its way

if TYPE_CHECKING or __name__ != "__main__":
    from mlbasics.oracle import forbidding, loading, sources
else:  # the same modules, without the package around them
    sys.modules["_oracle"] = ModuleType("_oracle")
    sys.modules["_oracle"].__path__ = [str(Path(__file__).parent)]
    loading = importlib.import_module("_oracle.loading")
    forbidding = importlib.import_module("_oracle.forbidding")
    sources = loading.sources

Reply = dict[str, Any]
MOST_NUMBERS = 100_000


def reply_to(function: Callable[..., Any], arguments: dict[str, Any]) -> Reply:
    """Call `function` on fresh arrays; reply with its `value` or with a `fault`."""
    given = {k: np.array(v) if isinstance(v, list) else v for k, v in arguments.items()}
    try:
        value = plain(function(*given.values()))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        stub = isinstance(error, NotImplementedError)
        return {"fault": describe(error), "stub": stub, "refused": refused(error)}
    for name, original in arguments.items():
        if isinstance(original, list) and repr(given[name].tolist()) != repr(
            np.array(original).tolist()
        ):
            return {"fault": f"changed its argument {name}; work on {name}.copy()"}
    return {"value": value}


def plain(value: Any) -> Any:
    """Turn arrays and their kin into lists of floats, and anything else into text."""
    if value is None:
        return None
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    array = np.asarray(value)
    if array.size > MOST_NUMBERS:
        return f"<an array of shape {array.shape}>"
    if array.dtype.kind in "biuf":
        return array.astype(np.float64).tolist()
    if array.ndim:
        return plain(array.tolist())
    if isinstance(value, Number) and array.dtype.kind != "c":
        return array.astype(np.float64).tolist()
    return f"<{type(value).__name__}>"


def describe(error: BaseException) -> str:
    """Put an exception in one line, with the last line of the user's that it passed."""
    text = " ".join(str(error).split())[:300]
    text = f"raised {type(error).__name__}: {text}".removesuffix(": ")
    if isinstance(error, SystemExit):
        text = f"called exit({error.code!r})"
    elif isinstance(error, EOFError):
        text += "; a check has no keyboard input"
    elif isinstance(error, SyntaxError) and error.filename and error.lineno:
        where = _quote(error.filename, error.lineno)
        return f"raised SyntaxError: {error.msg} ({Path(error.filename).name}, {where})"
    for frame, line in reversed([*traceback.walk_tb(error.__traceback__)]):
        if is_library(file := frame.f_code.co_filename):
            continue
        failures = frame.f_globals.get("__failures__", {})
        if isinstance(error, NameError):  # the line that defines the name has failed
            cause = failures.get(error.name) or failures.get(loading.ANYTHING)
            if cause and cause is not error:
                return f"needs {error.name}, whose definition {describe(cause)}"
        return f"{text} ({_quote(file, line)})"
    return text


def refused(error: BaseException) -> bool:
    """Tell whether the user's own `raise` or `assert` declined the input."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    file = frame.f_code.co_filename
    words = re.search(r"(^|:)\s*(raise|assert)\b", linecache.getline(file, line))
    return bool(words) and not is_library(file)


@functools.cache
def is_library(file: str) -> bool:
    """Tell the files of Python, its packages and the oracle from the user's."""
    libraries = Path(os.__file__).parent, Path(np.__file__).parents[1]
    folders = *libraries, Path(__file__).parent
    return (
        file.startswith(("<frozen", "<string"))
        or file.endswith(".pyx")
        or any(map(Path(file).is_relative_to, folders))
    )


def _quote(file: str, line: int) -> str:
    where = sources.place(linecache.getlines(file), line)
    return f"{where}: {linecache.getline(file, line).strip()[:100]}"


def load(
    candidate: str, stop: int, names: list[str], send: Callable[[Reply], None]
) -> tuple[list[ModuleType], dict[str, Any]]:
    """Return the candidate's modules, and its functions that have these `names`.

    Each statement is announced. If one of them hangs or crashes, the next process can
    then `stop` short of its line.
    """
    modules: list[ModuleType] = []
    functions: dict[str, Any] = {}
    defined: list[str] = []
    errors: list[BaseException] = []
    ready = False

    def permit(script: ModuleType, line: int) -> bool:
        if script in modules and line < stop and not ready:
            send({"line": line})
        return line < stop or script not in modules

    send({"line": 0})
    sys.argv = [candidate]
    try:
        modules += loading.Importer(permit).open(candidate)
    except Exception as error:
        errors.append(error)
    for module in modules:
        if isinstance(module, loading.Script):
            defined += loading.definitions(module)
            loading.provide(module, names)
        for name in names:
            try:
                function = getattr(module, name, None)
            except BaseException as error:
                errors.append(error)
                continue
            if callable(function) and (name not in functions or _stub(functions[name])):
                functions[name] = function
        errors += filter(None, [vars(module).get("__error__")])
        if not functions:
            errors += filter(None, [vars(module).get("__failures__", {}).get("*")])
    fault = describe(errors[0]) if errors else None
    if not (modules or errors):
        fault = "failed: there is no such file or module"
    parameters = {name: _parameters(function) for name, function in functions.items()}
    unasked = [name for name in defined if name not in names]
    defined, ready = [*dict.fromkeys([*functions, *unasked])], True
    nodes = [node for module in modules for node in vars(module).get("__nodes__", [])]
    found = {"parameters": parameters, "imports": [*forbidding.imports(nodes)]}
    send({"defined": defined, "fault": fault} | found)
    return modules, functions


def _stub(function: Any) -> bool:
    """Tell a hand-out's blank function, which may lie beside the solution."""
    code = getattr(function, "__code__", None)
    return code is not None and code.co_names == ("NotImplementedError",)


def _parameters(function: Any) -> list[str]:
    with contextlib.suppress(TypeError, ValueError):
        return [*inspect.signature(function).parameters]
    return []


def listen(requests: Iterable[bytes], inbox: queue.SimpleQueue[bytes]) -> None:
    """Pass the requests on, and end the process when the checker has gone."""
    for request in requests:
        inbox.put(request)
    if sys.platform != "win32" and os.getpgid(0) == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def serve(candidate: str, stop: int, names: list[str]) -> None:
    """Load the candidate, then answer requests for ever."""
    # The pipes move to private descriptors, out of the reach of print() and input().
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(requests, inbox), daemon=True).start()

    def send(reply: Reply) -> None:
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()

    imported: set[str] = set()

    def announce(event: str, details: tuple[Any, ...]) -> None:
        if event == "import" and details[0] not in imported:
            imported.add(details[0])
            send({"loading": details[0]})

    sys.addaudithook(announce)
    modules, functions = load(candidate, stop, names, send)
    while True:
        request = json.loads(inbox.get())
        if isinstance(request, dict):
            recognition = importlib.import_module("mlbasics.oracle.recognition")
            send({"findings": recognition.answer(modules, send, **request)})
        else:
            name, calls, forbidden = request
            for arguments in calls:
                function = forbidding.guarded(functions[name], forbidden)
                send(reply_to(function, arguments))


if __name__ == "__main__":
    serve(
        sys.argv[1], int(sys.argv[2]), ",".join(sys.argv[3:]).replace(",", " ").split()
    )
