"""Run one way of calling the user's code, in silence and for a limited time."""

import contextlib
import functools
import io
import random
import re
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from mlbasics.core.arrays import Floats
from mlbasics.oracle.recognition.calls import Form, Plan, alias
from mlbasics.oracle.recognition.code import Code
from mlbasics.oracle.task import Arguments
from mlbasics.oracle.worker import Reply, describe, is_library, refused

IMPORTS = {
    "pd.DataFrame": "import pandas as pd",
    "=sklearn.": "import sklearn.tree",
}
LABELS: list[tuple[Any, ...]] = [(0, 1, 2), (-1, 1), (1, 2, 3), ("a", "b", "c")]
NO_CLASS = -1.0


class OutOfTime(BaseException):
    """Ends a call. It is no `Exception`, so that the user's code does not catch it."""


@dataclass(frozen=True)
class Call:
    """A whole way to call the code, and to read what it returns.

    Attributes:
        labels: What stands for the classes 0, 1, 2. It is empty for regression.
        single: What to loop over, if the code takes one query at a time.
        features: A number of features on which it runs.
        pick: The indices of the answer within what is returned.
        reading: Whether the answer has `labels`, `scores` or `columns` of them.
        inner: The local variable with the answer, if that is only printed or scored.
    """

    plan: Plan
    form: Form
    labels: tuple[Any, ...]
    single: str
    features: int
    pick: tuple[int | str, ...] = ()
    reading: str = "labels"
    inner: str = ""

    @property
    def lines(self) -> list[str]:
        """The statements that take the data and the settings, and give `answer`."""
        *before, last = self.plan.lines
        body = " ".join([*self.plan.lines, self.form.text])
        lines = [line for word, line in IMPORTS.items() if word in body]
        lines += ["C = len(np.unique(y))"] * bool(re.search(r"[=(]C\b", body))
        lines += self.form.text.splitlines()
        if re.search(r"[=(] ?n\b(?!=)|[*,] n\b(?!=)", body):
            ones = " + 1" * ("insert" in self.form.text)
            lines.insert(0, f"n = X.shape[1]{ones}")
        last += "".join(f"[{i!r}]" for i in self.pick)
        if "X.T" in self.form.text:
            last = last.replace("U @", "U.T @")
            last = last.replace("np.resize(y, len(U))", "np.resize(y, U[:1].shape)")
        if self.single:
            if before and "=U" in before[-1] and before[-1].startswith("learnt = "):
                last = last.replace("=learnt", "=" + before.pop()[len("learnt = ") :])
            rows = (
                "_, u in U.iterrows()"
                if "pd." in self.form.text
                else f"u in {self.single}"
            )
            last = f"[{re.sub(r'=U(?=[,)])', '=u', last)} for {rows}]"
        outer = [f"{name} = {text}" for name, text in self.plan.outer if name != text]
        return [*lines, *outer, *before, f"answer = {last}"]

    def read(self, answer: Any, count: int) -> Floats:
        """Return each query's value, its class, or its probability of class 1."""
        if isinstance(answer, dict):
            answer = answer.values()
        if not hasattr(answer, "shape"):  # a leaf may give each class's count
            answer = [max(a, key=a.get) if isinstance(a, dict) else a for a in answer]  # type: ignore[arg-type]
        values = np.asarray(answer)
        if self.reading == "columns":
            values = (
                values.astype(float).squeeze() if count > 1 else values.reshape(1, -1)
            )
            values = values if len(values) == count else values.T
            if values.shape[1] > len(self.labels):
                raise ValueError("these are not the classes' scores")
            if values.shape[1] == 2 and np.allclose(values.sum(axis=1), 1):
                return np.asarray(values[:, 1]).reshape(count)
            return np.asarray(values.argmax(axis=1), float).reshape(count)
        values = values.reshape(count)
        if not self.labels:
            return values.astype(float)
        if self.reading == "scores":
            return np.asarray((1 + np.tanh(values.astype(float) / 2)) / 2)
        if self.reading == "probabilities":
            return np.asarray(values.astype(float).clip(0, 1))
        texts = [str(label) for label in self.labels]
        return np.array(
            [
                self.labels.index(v)
                if v in self.labels
                else texts.index(v)
                if v in texts
                else NO_CLASS
                for v in values.tolist()
            ],
            float,
        )


class Runner:
    """Runs calls of one piece of code.

    Attributes:
        names: The variables of the last run, such as `fitted` and `answer`.
        inner: The local variables of the user's function that returned last.
        line: The last line that was begun.
        warned: The warnings of the last run.
    """

    def __init__(self, code: Code, beat: Callable[[], None]) -> None:
        self.code, self._beat = code, beat
        self.names: dict[str, Any] = {}
        self.inner: dict[str, Any] = {}
        self.warned = self.line = ""

    def run(
        self, call: Call, arguments: Arguments, seconds: float, seed: int = 0
    ) -> Any:
        """Return what the code returns, or raise what it raises."""
        y = arguments["y"]
        data = {
            "X": np.array(arguments["X"], float),
            "y": np.array([call.labels[int(c)] for c in y] if call.labels else y),
            "U": np.array(arguments.get("U", arguments["X"]), float),
        }
        home = self.code.names
        self.names = {alias(name): value for name, value in home.items()}
        self.names |= (
            {alias(self.code.name): self.code.thing, "np": np, "targets": y}
            | arguments
            | data
        )
        kept = {name: home[name] for name, _ in call.plan.outer if name in home}
        self.line, self.inner = "", {}
        with _quiet(seed) as caught:
            try:
                for self.line in call.lines:
                    home |= {
                        n: self.names[n] for n, _ in call.plan.outer if n in self.names
                    }
                    limit = None if "import " in self.line else seconds
                    with _limit(limit, self._beat, self.inner):
                        exec(self.line, self.names)
            finally:
                for name, _ in call.plan.outer:
                    home.pop(name, None)
                home |= kept
                self.warned = " ".join(str(warning.message) for warning in caught)
        return self.inner[call.inner] if call.inner else self.names["answer"]

    def ask(
        self, call: Call, arguments: Arguments, seconds: float, seed: int = 0
    ) -> Reply:
        """Reply as the worker does for a fixed task."""
        try:
            answer = self.run(call, arguments, seconds, seed)
        except OutOfTime:
            return {"fault": f"did not finish in {seconds:g} s", "fatal": True}
        except (Exception, SystemExit) as error:
            return {"fault": describe(error), "refused": refused(error)}
        try:
            values = call.read(answer, len(arguments.get("U") or arguments["X"]))
        except Exception:
            return {"fault": f"returned {answer!r:.80}", "refused": True}
        return {"value": values.tolist(), "warned": self.warned}


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """Return a folder to work in, since some code saves or clears its pictures."""
    return tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


@contextlib.contextmanager
def _quiet(seed: int) -> Iterator[list[warnings.WarningMessage]]:
    """Hide what is printed, note the warnings, and lend seeded global generators."""
    states: Any = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    with (
        contextlib.chdir(_scratch().name),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
        warnings.catch_warnings(record=True, action="default") as caught,
    ):
        try:
            yield caught
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])  # noqa: NPY002


@contextlib.contextmanager
def _limit(
    seconds: float | None, beat: Callable[[], None], inner: dict[str, Any]
) -> Iterator[None]:
    """Count lines to watch the clock: a notebook has no process or thread to spare."""
    deadline, lines = time.process_time() + (seconds or 0), 0

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        if event == "return" and frame.f_back and frame.f_back.f_back is outside:
            inner.clear()
            inner.update(frame.f_locals)
        lines += 1
        if not lines % 512:
            beat()
            if time.process_time() > deadline:
                raise OutOfTime
        return on_line

    def on_call(frame: FrameType, *_: Any) -> Any:
        return None if is_library(frame.f_code.co_filename) else on_line

    beat()
    outside = sys._getframe(2)  # which runs the line, which calls the user's function
    before = sys.gettrace()
    sys.settrace(on_call if seconds else before)
    try:
        yield
    finally:
        sys.settrace(before)
