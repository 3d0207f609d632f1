"""The process in which a candidate's code runs: `python worker.py CANDIDATE STOP`.

It reads requests and writes replies as lines of JSON. It is run as a script and imports
nothing from mlbasics, so that it starts quickly.
"""

import __future__

import ast
import contextlib
import importlib.machinery
import importlib.util
import json
import os
import queue
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np
import numpy.random  # now, before a random.py beside the candidate can get in its way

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
        home = getattr(function, "__globals__", {}).get("__file__")
        stub = isinstance(error, NotImplementedError)
        return {"fault": describe(error, home), "stub": stub}
    for name, original in arguments.items():
        if isinstance(original, list) and given[name].tolist() != original:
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


def describe(error: BaseException, home: str | None) -> str:
    """Put an exception in one line, with the last line of `home` that it passed."""
    text = " ".join(str(error).split())[:300]
    text = f"raised {type(error).__name__}: {text}".removesuffix(": ")
    if isinstance(error, SystemExit):
        text = f"called exit({error.code!r})"
    elif isinstance(error, EOFError):
        text += "; a check has no keyboard input"
    elif isinstance(error, SyntaxError) and error.text:
        return f"{text.removesuffix(')')}: {error.text.strip()[:100]})"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename == home:
            return f"{text} (line {frame.lineno}: {(frame.line or '')[:100]})"
    return text


def locate(candidate: str) -> importlib.machinery.ModuleSpec | None:
    """Find a file, a package's folder, or a module as `python -m` would."""
    path = Path(candidate).resolve()
    file = path / "__init__.py" if path.is_dir() else path
    if file.is_file():
        sys.path.insert(0, str(path.parent))
        name = "candidate" if path.stem in sys.modules else path.stem.replace(".", "_")
        loader = importlib.machinery.SourceFileLoader(name, str(file))
        spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    else:
        sys.path.insert(0, str(Path.cwd()))
        parts = candidate.split(".")
        named = all(map(str.isidentifier, parts)) and parts[-1] != "py"
        spec = importlib.util.find_spec(candidate) if named else None
    return spec if spec and spec.has_location else None


def statements(source: bytes, file: str) -> Iterator[ast.stmt]:
    """Yield the statements; a syntax error is raised after those that precede it."""
    try:
        yield from ast.parse(source, file).body
    except SyntaxError as error:
        lines = source.splitlines(keepends=True)[: error.lineno or 0]
        starts = [i for i, line in enumerate(lines) if re.match(rb"[^\s#]", line)]
        with contextlib.suppress(SyntaxError):
            yield from statements(b"".join(lines[: max(starts, default=0)]), file)
        raise


def load(candidate: str, stop: int, send: Callable[[Reply], None]) -> dict[str, Any]:
    """Run the candidate's statements above line `stop`, announcing each.

    If one of them hangs or crashes, the next process can then stop short of it.
    """
    names: dict[str, Any] = {}
    fault = file = None
    send({"line": 0})
    try:
        if not (spec := locate(candidate)):
            send({"defined": [], "fault": "failed: there is no such file or module"})
            return names
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        names, file = vars(module), str(spec.origin)
        sys.argv, flags = [file], 0
        for statement in statements(Path(file).read_bytes(), file):
            if statement.lineno >= stop:
                break
            send({"line": statement.lineno})
            code = compile(ast.Module([statement], []), file, "exec", flags)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, names)
    except BaseException as error:
        fault = describe(error, file)
    defined = [name for name, value in names.items() if callable(value)]
    send({"defined": defined, "fault": fault})
    return names


def listen(requests: Iterable[bytes], inbox: queue.SimpleQueue[bytes]) -> None:
    """Pass the requests on, and end the process when the checker has gone."""
    for request in requests:
        inbox.put(request)
    os._exit(0)


def serve(candidate: str, stop: int) -> None:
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

    modules: set[str] = set()

    def announce(event: str, details: tuple[Any, ...]) -> None:
        if event == "import" and details[0] not in modules:
            modules.add(details[0])
            send({"loading": details[0]})

    sys.addaudithook(announce)
    names = load(candidate, stop, send)
    while True:
        name, calls = json.loads(inbox.get())
        for arguments in calls:
            send(reply_to(names[name], arguments))


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))
