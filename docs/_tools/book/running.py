"""Run each page's code from top to bottom, and put the results in its text."""

import contextlib
import io
import multiprocessing
import os
import re
import shlex
import site
import subprocess
import sys
import tempfile
import textwrap
import traceback
import warnings
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from threadpoolctl import threadpool_limits

from book.figures import Figures
from book.markup import block, fence, outside_fences, shown, table
from book.recording import Call, Recorder

_VALUE = re.compile(r"\{\{ (?P<value>[^\n]+?) \}\}")
_FIELD = re.compile(r"""^(.+?)(?::([^:()\[\]{}'"]*))?$""")
_LIVE = outside_fences(
    r"^(?P<slashes>/{3,}) (?P<kind>figure|slider)(?: start=(?P<start>\d+))?"
    r"(?P<alt>[^\n]*)\n(?P<caption>(?s:.*?))^(?P=slashes)$|" + _VALUE.pattern
)
PROGRAMS = {"python": [], "mlbasics": ["-m", "mlbasics"], "pytest": ["-m", "pytest"]}


@dataclass
class Result:
    """A page after its code has run.

    `text` has the code's output and the figures. `source` has only the values of the
    double braces: its blocks are as they were written. `files` are those that the code
    read under docs/.
    """

    text: str
    source: str = ""
    images: dict[str, bytes] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    calls: dict[str, Call] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)


_finished: dict[tuple[str, str, float], Result] = {}


def run_pages(
    root: Path, texts: dict[str, str], formulas: Collection[str]
) -> dict[str, Result]:
    """Run the pages side by side. `mkdocs serve` reruns only those that changed."""
    library = max(file.stat().st_mtime for file in root.glob("mlbasics/**/*.py"))
    with ProcessPoolExecutor(
        max_workers=min(os.cpu_count() or 1, 8),
        mp_context=multiprocessing.get_context("spawn"),
        initializer=site.addsitedir,
        initargs=(str(Path(__file__).parents[1]),),
    ) as pool:
        jobs = {
            path: pool.submit(run_page, root / "docs", path, text, formulas)
            for path, text in texts.items()
            if _LIVE.search(text) and (path, text, library) not in _finished
        }
        for path, job in jobs.items():
            _finished[path, texts[path], library] = job.result()
    return {
        path: _finished.get((path, text, library), Result(text, text))
        for path, text in texts.items()
    }


def run_page(
    docs: Path, path: str, text: str, formulas: Collection[str] = ()
) -> Result:
    """Run one page, then its visible code alone; stop at the first fault.

    The calls of `formulas`, which are dotted paths, are recorded on the way.
    """
    recorder, stage = Recorder(formulas), ""
    try:
        with _workplace(path) as figures:
            page = _Page(docs / path, figures, recorder)
            page.names.update(table=table, DOCS=docs)
            expanded = _LIVE.sub(page.expand, text)
            figures.check_all_placed()
        source = _LIVE.sub(lambda match: page.sources.pop(0), text)
        result = Result(expanded, source, figures.images, calls=recorder.calls)
        result.files = recorder.files_under(docs)
        stage = "the visible code, run alone, fails at "
        with _workplace(path) as figures:
            page = _Page(docs / path, figures, recorder)
            for match in _visible_code(text):
                page.expand(match)
    except (Exception, SystemExit) as error:
        fault = f"{stage}line {page.line}: {_explain(error)}"
        text = f"# {path}\n\n{fence(fault, 'text')}"
        return Result(text, faults=[fault], calls=recorder.calls)
    return result


@contextlib.contextmanager
def _workplace(path: str) -> Iterator[Figures]:
    """Work in an empty folder, on one thread, with warnings as errors."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        warnings.catch_warnings(),
        threadpool_limits(1),
        Figures(path) as figures,
    ):
        warnings.simplefilter("error", UserWarning)
        warnings.simplefilter("error", RuntimeWarning)
        yield figures


def _visible_code(text: str) -> list[re.Match[str]]:
    """Return the blocks that a reader sees, up to the last that is Python to run."""
    blocks = [
        m for m in _LIVE.finditer(text) if m["info"] and m["info"] != "python hide"
    ]
    while blocks and blocks[-1]["info"] not in ("python run", "python fold"):
        blocks.pop()
    return blocks


class _Page:
    def __init__(self, file: Path, figures: Figures, recorder: Recorder) -> None:
        self.file, self.figures, self.recorder, self.line = file, figures, recorder, 1
        self.sources: list[str] = []
        # A real module, so that a page can define dataclasses and pickle its models.
        sys.modules["page"] = ModuleType("page")
        self.names = vars(sys.modules["page"])

    def expand(self, match: re.Match[str]) -> str:
        self.line = match.string.count("\n", 0, match.start()) + 1
        if match["ticks"]:
            self.sources.append(match[0])
            code = textwrap.dedent(match["code"])
            parts = self._fence(match["info"].split(), code)
            if parts is None:
                return match[0]
            return textwrap.indent("\n\n".join(parts), match["indent"])
        if match["kind"]:
            alt = _VALUE.sub(self._value, match["alt"]).strip(" |")
            caption = _VALUE.sub(self._value, match["caption"]).strip()
            figure = self.figures.place(match["kind"], alt, caption, match["start"])
            self.sources.append(f"**Figure {self.figures.count}.** {caption}")
            return figure
        self.sources.append(self._value(match))
        return self.sources[-1]

    def _value(self, match: re.Match[str]) -> str:
        expression, spec = _FIELD.findall(match["value"])[0]
        return shown(eval(expression, self.names), spec)

    def _fence(self, info: list[str], code: str) -> list[str] | None:
        """Return what takes the place of a fenced block, or None if it is not run."""
        match info:
            case ["python", "run"]:
                return [fence(code), *self._execute(code)]
            case ["python", "fold"]:
                folded = block("details | Code\n    type: code", fence(code))
                return [folded, *self._execute(code)]
            case ["python", "hide"]:
                return self._execute(code)
            case [language, option] if option.startswith("file="):
                name = option.removeprefix("file=")
                Path(name).write_text(code, encoding="utf-8")
                return [fence(code, f'{language} title="{name}"')]
            case ["console", "run" | "fails" as mode]:
                lines = code.strip().splitlines()
                session = [_command(line, fails=mode == "fails") for line in lines]
                return [fence("\n".join(session), "console")]
            case [_, option, *_] if "=" not in option and "{" not in info[0]:
                raise ValueError(f"A block cannot be marked {' '.join(info)!r}.")
        return None

    def _execute(self, code: str) -> list[str]:
        # The blank lines make a traceback give the line of the Markdown file.
        program = compile("\n" * self.line + code, self.file, "exec")
        with (
            contextlib.redirect_stdout(io.StringIO()) as printed,
            self.recorder.listening(),
        ):
            exec(program, self.names)
        output = printed.getvalue()
        return [fence(output, "{ .text .output .no-copy }")] if output.strip() else []


def _command(line: str, fails: bool) -> str:
    """Run a line such as `$ mlbasics check mine.py`; return it with its output."""
    program, *arguments = shlex.split(line.removeprefix("$ "))
    if program not in PROGRAMS:
        raise ValueError(f"A page may run {list(PROGRAMS)}, not {program!r}.")
    done = subprocess.run(
        [sys.executable, *PROGRAMS[program], *arguments],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONUTF8": "1", "COLUMNS": "88"},
    )
    if bool(done.returncode) != fails:
        raise RuntimeError(
            f"`{line}` ended with status {done.returncode}:\n{done.stdout}{done.stderr}"
        )
    return f"{line}\n{done.stdout}{done.stderr if fails else ''}".rstrip()


def _explain(error: BaseException) -> str:
    """Return the traceback without the frames of the build's own code."""
    trace = traceback.TracebackException.from_exception(error)
    tools = str(Path(__file__).parent)
    trace.stack[:] = [f for f in trace.stack if not f.filename.startswith(tools)]
    return "".join(trace.format()).strip()
