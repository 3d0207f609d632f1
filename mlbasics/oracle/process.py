"""Keep a candidate in a process of its own, and start a new one when that is lost."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
from typing import IO, cast

from mlbasics.oracle import worker
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.task import Arguments, Task
from mlbasics.oracle.trial import Ask
from mlbasics.oracle.worker import Reply

START_SECONDS = 60
IMPORT_PATIENCE = 3
"""How many times longer than a call a statement may take on import."""

# plt.show() must not wait for a window to be closed, nor print(Γ) fail on Windows.
ENVIRONMENT = {"MPLBACKEND": "Agg", "PYTHONIOENCODING": "utf-8"}


class Process:
    """One run of the worker script."""

    def __init__(self, candidate: str, stop: int) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-P", worker.__file__, candidate, str(stop)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | ENVIRONMENT,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # A thread reads, since Windows cannot wait on a pipe for a limited time.
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        with cast(IO[bytes], self._process.stdout) as replies:
            for reply in replies:
                self._replies.put(reply)
        self._replies.put(b"")

    def send(self, name: str, calls: list[Arguments]) -> None:
        """Ask for some calls of one function. `receive` tells of a dead process."""
        with contextlib.suppress(OSError):
            self._requests.write(json.dumps([name, calls]).encode() + b"\n")
            self._requests.flush()

    def receive(self, timeout: float) -> Reply:
        """Return the next reply; if there is none, end the process and say why.

        Each module that starts to load restarts the clock, so that a large library on
        a busy machine is not taken for an endless loop.
        """
        try:
            while "loading" in (reply := json.loads(self._replies.get(True, timeout))):
                pass
            return cast(Reply, reply)
        except queue.Empty:
            self.close()
            fault = f"did not finish in {timeout:g} s; look for an endless loop"
            fault += ", or raise --timeout"
        except ValueError:
            self.close()
            fault = f"ended or crashed Python (status {self._process.returncode})"
        return {"fault": fault, "fatal": True}

    def close(self) -> None:
        """End the process."""
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._requests.close()


class Program:
    """A candidate that is a Python file or module.

    Attributes:
        defined: The names of its functions and classes.
        fault: What went wrong on import. The statements above that point have run.
    """

    def __init__(self, candidate: str, settings: Settings) -> None:
        self._candidate, self.settings = candidate, settings
        self._stop = sys.maxsize
        self._process: Process | None = None
        self.defined: list[str] = []
        self.fault = ""
        if not self._start() and self._stop < sys.maxsize:
            self._start()

    def _start(self) -> bool:
        """Start a process and import the candidate; tell whether the process lives."""
        self._process = process = Process(self._candidate, self._stop)
        reply, line = process.receive(START_SECONDS), 0
        while "line" in reply:
            line = reply["line"]
            reply = process.receive(IMPORT_PATIENCE * self.settings.timeout)
        if reply.get("fatal"):
            self._process = None
            if line:
                reply["fault"] += f" (line {line})"
                self._stop = line
        self.defined = reply.get("defined", [])
        if reply["fault"] and not self.fault:
            self.fault = f"The import {reply['fault']}"
        return self._process is not None

    def asker(self, task: Task) -> Ask:
        """Return the way to put this task's cases to the candidate."""
        return lambda case: self._call(task.name, task.calls(case))

    def _call(self, name: str, calls: list[Arguments]) -> list[Reply]:
        """Return a reply to each call, or up to the one that lost the process."""
        if self._process is None:
            self._start()
        if self._process is None or name not in self.defined:
            return [{"fault": "could not be imported a second time", "fatal": True}]
        self._process.send(name, calls)
        replies = []
        for _ in calls:
            replies.append(self._process.receive(self.settings.timeout))
            if replies[-1].get("fatal"):
                self._process = None
                break
        return replies

    def close(self) -> None:
        """End the candidate's process."""
        if self._process is not None:
            self._process.close()
