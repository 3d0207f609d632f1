"""Put the tasks to candidates, and turn to recognition for code that has none."""

import difflib
import inspect
import io
import os
import tempfile
import threading
import warnings
from collections.abc import (
    Collection,
    Generator,
    Iterable,
    Sequence,
)
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from mlbasics.oracle import forbidding, sources, submissions
from mlbasics.oracle.cases import cases
from mlbasics.oracle.course import Course, load_course
from mlbasics.oracle.exchange import AnswerFile
from mlbasics.oracle.judge import judge
from mlbasics.oracle.recognition import Finding, parse_hint, recognise
from mlbasics.oracle.recognition.finding import UNKNOWN
from mlbasics.oracle.report import Report
from mlbasics.oracle.settings import Settings
from mlbasics.oracle.task import Arguments, Case, Task
from mlbasics.oracle.tasks import TASKS, select
from mlbasics.oracle.verdict import FAILED, NOT_ATTEMPTED, Verdict, printable
from mlbasics.oracle.worker import Reply, describe, reply_to

if TYPE_CHECKING:
    from mlbasics.oracle.process import Program

Code: TypeAlias = "Program | AtHand"
MOST_AT_ONCE = 12
"""More candidates would only wait for the one process that judges their answers."""
NOTHING_FOUND = (
    "No task was attempted. Define a function under a task's name, or fill in one of "
    "those that `mlbasics check --template` prints."
)
HAND_OUT = (
    "This is a teacher's hand-out: run it, and it checks itself. To mark it, add "
    "--tasks with the teacher's file."
)


class AtHand:
    """A candidate that is some objects of this process; compare `Program`."""

    def __init__(self, objects: dict[str, Any], settings: Settings) -> None:
        self._objects, self.settings = objects, settings
        self.defined, self.fault = list(objects), ""
        self.parameters: dict[str, list[str]] = {}
        for name, thing in objects.items():
            with suppress(TypeError, ValueError):
                self.parameters[name] = [*inspect.signature(thing).parameters]

    def call(
        self, name: str, calls: list[Arguments], forbidden: Sequence[str]
    ) -> list[Reply]:
        function = forbidding.guarded(self._objects[name], forbidden)
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            return [reply_to(function, call) for call in calls]

    def recognise(self, only: str, hint: str) -> list[Finding]:
        return recognise(self._objects[only], hint, self.settings)


class Checker:
    """What is asked of each candidate. The arguments are those of `check`.

    Attributes:
        tasks: The chosen tasks.
        settings: The seed, the level and the limits.
        course: The teacher's file, if there is one.
        forbidden: The libraries that it forbids.
    """

    def __init__(
        self,
        tasks: Iterable[str | Task] = (),
        course: str | os.PathLike[str] | Course | None = None,
        taken_for: str = "",
        **settings: Any,
    ) -> None:
        if not (course is None or isinstance(course, Course)):
            course = load_course(Path(course))
        chosen = [tasks] if isinstance(tasks, str | Task) else list(tasks)
        self._known = dict(course.tasks if course else TASKS)
        self._known |= {task.name: task for task in chosen if isinstance(task, Task)}
        names = [task.name if isinstance(task, Task) else task for task in chosen]
        self.tasks, self.course = select(names, among=self._known), course
        self.settings, self._seed_is_set = Settings(**settings), "seed" in settings
        self.forbidden = _forbidden(course) if course else []
        self._is_set, self._hint = bool(chosen or course), taken_for
        if taken_for:
            parse_hint(taken_for)

    def check_all(self, candidates: Sequence[str]) -> Generator[Report, None, None]:
        """Check candidates side by side, and yield the reports as they are ready."""
        from concurrent import futures

        if len(candidates) == 1:
            yield self.check(candidates[0])
            return
        for task in self.tasks if self._is_set else ():  # once, not in each thread
            cases(task, self.settings.seed, self.settings.traps)
        cores = getattr(os, "sched_getaffinity", lambda _: range(os.cpu_count() or 1))
        # With two to a core, an endless loop holds up only half of one.
        pool = futures.ThreadPoolExecutor(min(2 * len(cores(0)), MOST_AT_ONCE))
        cancelled = threading.Event()

        def check_one(name: str) -> Report:
            try:
                return self.check(name, cancelled)
            except Exception as error:  # one submission must not cost the others' marks
                fault = printable(f"Mark this by hand: the check {describe(error)}")
                return self._unmarked(name, fault)

        try:
            waiting = {pool.submit(check_one, name) for name in candidates}
            while waiting:  # Windows notices Ctrl-C only between waits
                ready, waiting = futures.wait(waiting, 0.2, futures.FIRST_COMPLETED)
                yield from (future.result() for future in ready)
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)

    def check(self, candidate: Any, cancelled: threading.Event | None = None) -> Report:
        """Check one candidate of any kind."""
        if not isinstance(candidate, str | os.PathLike):
            name = name_of(candidate)
            return self.examine(name, AtHand({name: candidate}, self.settings), name)
        name = str(candidate)
        file, only = submissions.split(name)
        if file.lower().endswith(".json"):
            answers = AnswerFile(file, self.settings, self._seed_is_set)
            return self.examine(name, answers, only)
        path = Path(file)
        if path.is_dir() and sources.files(path):
            return self._check_folder(name, path, only, cancelled)
        if not (path.is_dir() or submissions.archives(path)):
            return self._check_code(name, file, only, cancelled)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as unpacked:
            for archive in submissions.archives(path):
                submissions.unpack(archive, Path(unpacked))
            if sources.files(Path(unpacked)):
                return self._check_folder(name, Path(unpacked), only, cancelled)
        return self._unmarked(name, "It holds no .py file or notebook.")

    def _unmarked(self, name: str, fault: str) -> Report:
        blanks, homework = self._blanks(self.tasks, []), bool(self.course)
        return Report(name, blanks, self.settings, fault, homework=homework)

    def _check_folder(
        self, name: str, folder: Path, only: str, cancelled: threading.Event | None
    ) -> Report:
        """Check a student's folder. Of several versions of a task, the best counts."""
        report = self._check_code(name, str(folder), only, cancelled)
        files = submissions.versions(folder, [task.name for task in self.tasks])
        if report.findings or not files:
            return report
        each = [self._check_code(name, str(file), only, cancelled) for file in files]
        rivals = zip(*(r.verdicts for r in [report, *each]), strict=True)
        best = [max(verdicts, key=lambda v: v.points) for verdicts in rivals]
        found = ", ".join(file.relative_to(folder).as_posix() for file in files)
        note = printable(f"Several versions ({found}): each task's best one counts.")
        return replace(report, verdicts=best, note=note)

    def _check_code(
        self, name: str, file: str, only: str, cancelled: threading.Event | None
    ) -> Report:
        from mlbasics.oracle.process import Program  # a browser has no processes

        names = [only] if only else [task.name for task in self.tasks]
        with Program(file, names, self.settings, cancelled) as program:
            is_told = self._is_set or only or self._hint
            if forbidding.SELF_CHECK in program.imports and not is_told:
                return self._unmarked(name, HAND_OUT)
            report = self.examine(name, program, only)
        flagged = forbidding.among(program.imports, self.forbidden)
        flagged.update(report.forbidden_imports)
        return replace(report, forbidden_imports=sorted(flagged))

    def examine(self, name: str, code: "Code | AnswerFile", only: str = "") -> Report:
        """Judge the tasks that the code has or, failing those, whatever it has.

        `only` names the one function or class to look at. If one task is chosen, it
        stands for that task's function.
        """
        tasks = [task for task in self.tasks if task.name == only] or self.tasks
        blanks = self._blanks(tasks, code.defined)
        verdicts, used = list(blanks), set()
        for i, task in enumerate(() if self._hint else tasks):
            function = only if only and len(tasks) == 1 else task.name
            if function in code.defined and only in ("", function):
                try:
                    verdicts[i] = self.judge(task, code, function)
                except forbidding.ForbiddenError as error:
                    used.add(str(error))
                    message = f"{task.name} calls {error}, which this work forbids"
                    verdicts[i] = replace(verdicts[i], status=FAILED, message=message)
        findings = []
        if not isinstance(code, AnswerFile):
            findings = self._findings(code, only, tasks, verdicts)
        if findings:
            verdicts = blanks
        fault = printable(code.fault)
        if not fault and verdicts == blanks and not (findings and code.defined):
            fault = "No task was attempted." if self.course else NOTHING_FOUND
            if only and only not in code.defined:
                fault = f"It defines no function or class {printable(only)}."
        homework = self.course is not None
        return Report(
            name, verdicts, code.settings, fault, findings, sorted(used), homework
        )

    def _blanks(self, tasks: list[Task], defined: list[str]) -> list[Verdict]:
        hints = _hints(defined, self._known)
        return [
            Verdict(t.name, NOT_ATTEMPTED, hints.get(t.name, ""), max_points=t.points)
            for t in tasks
        ]

    def judge(self, task: Task, code: "Code | AnswerFile", function: str) -> Verdict:
        """Put the task to one of the candidate's functions."""
        if isinstance(code, AnswerFile):
            return judge(task, code.asker(task), code.settings, False)

        def ask(case: Case) -> list[Reply]:
            replies = code.call(function, task.calls(case), self.forbidden)
            for fault in (reply.get("fault", "") for reply in replies):
                if fault.startswith("raised ForbiddenError: "):
                    raise forbidding.ForbiddenError(fault.split()[2])
            return replies

        return judge(task, ask, self.settings)

    def _findings(
        self, code: Code, only: str, tasks: list[Task], verdicts: list[Verdict]
    ) -> list[Finding]:
        """Recognise the code, unless it was written to the tasks or is meant to be."""
        if code.fault and not code.defined:
            return []
        if self._hint:
            return code.recognise(only, self._hint)
        if self._is_set:
            return []
        # Real code may have a `sgd` or `margins` of its own, with other arguments.
        pairs = [
            (verdict, [*task.parameters], code.parameters[task.name])
            for task, verdict in zip(tasks, verdicts, strict=True)
            if task.name in code.parameters
        ]
        if any(verdict.passed or due == found for verdict, due, found in pairs):
            return []
        findings = code.recognise(only, "")
        may_be_task = any(len(due) == len(found) for _, due, found in pairs)
        unsettled = all(finding.verdict == UNKNOWN for finding in findings)
        return [] if may_be_task and unsettled else findings


def name_of(thing: Any) -> str:
    """Return the name of a function or a class, or that of an instance's class."""
    return str(getattr(thing, "__name__", type(thing).__name__))


def _forbidden(course: Course) -> list[str]:
    names = course.names.get("FORBIDDEN", ())
    names = list(names) if isinstance(names, list | tuple | set) else [names]
    for name in names:
        if not (isinstance(name, str) and all(map(str.isidentifier, name.split(".")))):
            raise ValueError(
                f'FORBIDDEN takes names as they are imported, such as ["sklearn", '
                f'"scipy.spatial"], not {name!r}.'
            )
    return names


def _hints(defined: Collection[str], known: Collection[str]) -> dict[str, str]:
    """Point each task to a name that is nearly its own, and is nearer to no other."""
    hints: dict[str, str] = {}
    for name in (name for name in defined if name not in known):
        words = set(name.lower().split("_"))
        alike = [
            other
            for other in known
            if words == set(other.split("_")) or other.startswith(f"{name.lower()}_")
        ]
        meant = alike or difflib.get_close_matches(name.lower(), known, cutoff=0.75)
        if meant and meant[0] not in defined:
            hint = f"Found {printable(name)}; did you mean {meant[0]}?"
            hints.setdefault(meant[0], hint)
    return hints
