"""Keep a candidate in a process of its own, and start a new one when that is lost."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import asdict
from typing import IO, Any, cast

import psutil

from mlbasics.oracle import worker
from mlbasics.oracle.recognition import Finding
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.task import Arguments
from mlbasics.oracle.worker import Reply

START_SECONDS = 60
IMPORT_PATIENCE = 3
"""How many times longer than a call a statement may take on import."""
GLANCE = 0.1
"""The seconds between two looks at a candidate's memory."""
MARK = "MLBASICS_CANDIDATE"
"""A variable that a candidate's processes inherit, so that orphans too are known."""

# plt.show() must not wait for a window to be closed, nor print(Γ) fail on Windows.
ENVIRONMENT = {"MPLBACKEND": "Agg", "PYTHONIOENCODING": "utf-8"}
# The cases are small, and the other cores have other candidates.
ENVIRONMENT |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Process:
    """One run of the worker script, with whatever processes it starts.

    Args:
        arguments: The script's arguments.
        memory: The gigabytes that these processes may hold together.
        cancelled: Once this is set, `receive` raises `CancelledError`.
    """

    def __init__(
        self, arguments: list[str], memory: float, cancelled: threading.Event
    ) -> None:
        self._memory, self._cancelled = memory, cancelled
        self._mark, self._older = uuid.uuid4().hex, set(psutil.pids())
        # In a group of its own, Ctrl-C does not reach it and pass for its crash.
        self._process = psutil.Popen(
            [sys.executable, "-B", "-P", worker.__file__, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | ENVIRONMENT | {MARK: self._mark},
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._next_glance = time.monotonic() + GLANCE
        # A thread reads, since Windows cannot wait on a pipe for a limited time.
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        with cast(IO[bytes], self._process.stdout) as replies:
            for reply in replies:
                self._replies.put(reply)
        self._replies.put(b"")

    def send(self, request: Any) -> None:
        """Send a request. `receive` tells of a dead process."""
        with contextlib.suppress(OSError):
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()

    def receive(self, timeout: float) -> Reply:
        """Return the next reply; if there is none, end the process and say why.

        Each module that starts to load restarts the clock, so that a large library on
        a busy machine is not taken for an endless loop.
        """
        deadline, fault = time.monotonic() + timeout, ""
        while not fault:
            if self._cancelled.is_set():
                raise CancelledError
            try:
                reply: Reply = json.loads(self._replies.get(timeout=GLANCE))
                if "loading" in reply:
                    deadline = time.monotonic() + timeout
                elif not self._is_too_large():
                    return reply
            except queue.Empty:
                if time.monotonic() > deadline:
                    fault = f"did not finish in {timeout:g} s; look for an endless loop"
                    fault += " (the limit is --timeout)"
            except ValueError:
                fault = "ended or crashed Python"
            if self._is_too_large():
                fault = f"took more than {self._memory:g} GB of memory; look for an "
                fault += "array that is too large (the limit is --memory)"
        self.close()
        if fault.startswith("ended"):
            fault += f" (status {self._process.returncode})"
        return {"fault": fault, "fatal": True}

    def _is_too_large(self) -> bool:
        if time.monotonic() < self._next_glance:
            return False
        held = 0
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                held += process.memory_info().rss
        if held > self._memory * 2**30:
            return True
        self._next_glance = time.monotonic() + GLANCE
        return False

    def _family(self) -> list[psutil.Process]:
        """Return the worker and each newer process that bears its mark."""
        family: list[psutil.Process] = [self._process]
        pids = set(psutil.pids())
        self._older &= pids  # a number that has come free may be given out again
        for pid in pids - self._older - {self._process.pid}:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                if process.environ().get(MARK) == self._mark:
                    family.append(process)
        return family

    def close(self) -> None:
        """End the worker and all that it started."""
        family = self._family()
        with contextlib.suppress(psutil.Error):
            family += self._process.children(recursive=True)
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._requests.close()


class Program:
    """A candidate that is a file, a notebook, a student's folder or a module.

    Args:
        candidate: Its path or name.
        names: The functions to load.
        settings: The limits on time and memory.
        cancelled: Another thread sets this to stop the work.

    Attributes:
        defined: The names of its functions and classes.
        parameters: The names of the arguments of each function that was loaded.
        imports: The modules that its files import, anywhere.
        fault: What went wrong on import.
    """

    def __init__(
        self,
        candidate: str,
        names: Sequence[str],
        settings: Settings,
        cancelled: threading.Event | None = None,
    ) -> None:
        self._candidate, self._names, self.settings = candidate, names, settings
        self._cancelled = cancelled or threading.Event()
        self._stop = sys.maxsize
        self._process: Process | None = None
        self.defined: list[str] = []
        self.parameters: dict[str, list[str]] = {}
        self.imports: set[str] = set()
        self.fault = ""

    def __enter__(self) -> "Program":
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            if not self._start() and self._stop < sys.maxsize:
                self._start()
            on_failure.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        if self._process is not None:
            self._process.close()

    def _start(self) -> bool:
        """Start a process and import the candidate; tell whether the process lives."""
        arguments = [self._candidate, str(self._stop), ",".join(self._names)]
        self._process = Process(arguments, self.settings.memory, self._cancelled)
        reply, line = self._receive(START_SECONDS), 0
        while "line" in reply:
            line = reply["line"]
            reply = self._receive(IMPORT_PATIENCE * self.settings.timeout)
        if reply.get("fatal") and line:
            reply["fault"] += f" (line {line})"
            self._stop = line
        self.defined = reply.get("defined", self.defined)
        self.parameters = reply.get("parameters", {})
        self.imports.update(reply.get("imports", []))
        if reply["fault"] and not self.fault:
            self.fault = f"The import {reply['fault']}"
        return self._process is not None

    def _receive(self, timeout: float) -> Reply:
        reply = cast(Process, self._process).receive(timeout)
        if reply.get("fatal"):
            self._process = None
        return reply

    def _ask(self, request: Any, count: int, timeout: float) -> list[Reply]:
        """Return `count` replies, or those up to the one that lost the process."""
        if self._process is None and not self._start():
            return [{"fault": "could not be imported a second time", "fatal": True}]
        cast(Process, self._process).send(request)
        replies: list[Reply] = []
        while self._process is not None and len(replies) < count:
            replies.append(self._receive(timeout))
        return replies

    def call(
        self, name: str, calls: list[Arguments], forbidden: Sequence[str]
    ) -> list[Reply]:
        """Call one of the functions on each set of arguments."""
        return self._ask([name, calls, forbidden], len(calls), self.settings.timeout)

    def recognise(self, only: str, hint: str) -> list[Finding]:
        """Find out what the classes and functions are, and judge them."""
        request = {"only": only, "hint": hint, "settings": asdict(self.settings)}
        [reply] = self._ask(request, 1, IMPORT_PATIENCE * self.settings.timeout)
        if "findings" in reply:
            return [Finding(**finding) for finding in reply["findings"]]
        message = f"The code {reply['fault']}."
        return [Finding(only or "candidate", "unknown", message=message)]
