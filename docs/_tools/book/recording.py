"""Record how a page's code calls the formulas, and which files it reads."""

import contextlib
import copy
import functools
import inspect
import io
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from contextvars import ContextVar
from pathlib import Path
from types import FrameType
from typing import TypeAlias

import cloudpickle

Call: TypeAlias = bytes
"""The positional and the named arguments, pickled with any code that they hold."""

_ATTEMPTS = 5
_opened: set[object] = set()


@sys.addaudithook
def _note_file(event: str, details: tuple[object, ...]) -> None:
    if event == "open":
        _opened.add(details[0])


class Recorder:
    """Keep the first call of each of some functions, given by their dotted paths."""

    def __init__(self, paths: Collection[str]) -> None:
        self.calls: dict[str, Call] = {}
        self.attempts = Counter(dict.fromkeys(paths, _ATTEMPTS))
        self.names = {path.rpartition(".")[2] for path in paths}
        _opened.clear()

    def files_under(self, folder: Path) -> list[str]:
        """Return the data in `folder` that has been opened, by relative path."""
        files = {file for name in _opened if (file := Path(str(name))).suffix != ".pyc"}
        return sorted(
            file.relative_to(folder).as_posix()
            for file in files
            if file.is_relative_to(folder)
            and file.is_file()
            and not file.is_relative_to(folder / "_tools")
        )

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        previous = sys.gettrace()
        sys.settrace(self._called)
        try:
            yield
        finally:
            sys.settrace(previous)

    def _called(self, frame: FrameType, event: str, _: object) -> None:
        if frame.f_code.co_name not in self.names:
            return
        path = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"
        if self.attempts[path]:
            self.attempts[path] -= 1
            # Some arguments cannot be pickled; a later call's may.
            with contextlib.suppress(Exception):
                self.calls[path] = _pickled(frame)
                self.attempts[path] = 0


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: object) -> object:
        # A cache holds a lock, or is pickled as a name in the library.
        if isinstance(value, functools.cached_property):
            return type(value), (value.func,), {"attrname": value.attrname}
        if hasattr(type(value), "cache_info"):
            return copy.copy, (value.__wrapped__,)
        if isinstance(value, ContextVar):  # as in a function under `np.errstate`
            return ContextVar, (value.name,)
        return super().reducer_override(value)


def _pickled(frame: FrameType) -> Call:
    names, rest, keywords, values = inspect.getargvalues(frame)
    count = frame.f_code.co_argcount
    positional = [*(values[name] for name in names[:count]), *values.get(rest, ())]
    named = {name: values[name] for name in names[count:]} | values.get(keywords, {})
    # A loss or a kernel among the arguments must travel without the library.
    homes = [sys.modules[name] for name in ("mlbasics", "page")]
    for home in homes:
        cloudpickle.register_pickle_by_value(home)
    try:
        _Pickler(stream := io.BytesIO()).dump((positional, named))
        return stream.getvalue()
    finally:
        for home in homes:
            cloudpickle.unregister_pickle_by_value(home)
