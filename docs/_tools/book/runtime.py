"""What a page needs to run Python: Pyodide, NumPy, an editor, and the library itself.

None of it is committed. npm and pip fetch the packages once, into the user's cache.
"""

import functools
import hashlib
import io
import posixpath
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from platformdirs import user_cache_path

CHECKOUT = Path(__file__).parents[3]
COURSE = CHECKOUT / "docs/examples/course.py"
FOLDER = "assets/packages"

_NPM = ["npm", "pack", "--fetch-retries=0", "--fetch-timeout=60000"]
_PIP = [sys.executable, "-m", "pip", "download", "--retries=0", "--only-binary=:all:"]
_PIP += ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
# Each package as its file, the command that fetches it, and the file's SHA-256.
_PYODIDE = (
    "pyodide-314.0.8.tgz",
    [*_NPM, "pyodide@314.0.8"],
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
_NUMPY = (
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    [*_PIP, "numpy==2.6.0"],
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
_EDITOR = (
    "prism-code-editor-5.4.0.tgz",
    [*_NPM, "prism-code-editor@5.4.0"],
    "b735273a0e5aeed63492d0e2a18d75e7e72ccbb960e25b55d75fc4be3eddffa2",
)
_PYODIDE_FILES = [
    "package.json",
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]
_EDITOR_FILES = [
    "LICENSE",
    "dist/layout.css",
    "dist/index.js",
    "dist/extensions/commands/index.js",
    "dist/languages/python.js",
    "dist/prism/languages/python.js",
]


@functools.cache
def packages() -> tuple[dict[str, bytes], str]:
    """Return the packages' files by path under `FOLDER`, or none and the cause."""
    try:
        files = _unpack("pyodide", _fetch(*_PYODIDE), _PYODIDE_FILES)
        files |= _unpack("editor", _fetch(*_EDITOR), _EDITOR_FILES)
        return files | {_NUMPY[0]: _fetch(*_NUMPY)}, ""
    except OSError as error:
        return {}, str(error)


def wheel() -> tuple[str, bytes]:
    """Return the name and the content of the library's wheel."""
    with tempfile.TemporaryDirectory() as folder:
        (file,) = WheelBuilder(str(CHECKOUT)).build(
            directory=folder, versions=["standard"]
        )
        return Path(file).name, Path(file).read_bytes()


def browser_package() -> bytes:
    """Return the package `browser`, and the projects' tasks, as a zip file."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(Path(__file__).parents[1].glob("browser/*.py")):
            archive.write(file, f"browser/{file.name}")
        archive.write(COURSE, COURSE.name)
    return stream.getvalue()


def _fetch(name: str, command: list[str], digest: str) -> bytes:
    cached = user_cache_path("mlbasics", ensure_exists=True) / name
    if not cached.exists():
        if not (program := shutil.which(command[0])):
            raise OSError(f"{command[0]} is not installed")
        with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
            done = subprocess.run(
                [program, *command[1:]], cwd=folder, capture_output=True
            )
            if done.returncode:
                raise OSError(f"{command[-1]} could not be fetched")
            Path(folder, name).replace(cached)
    content = cached.read_bytes()
    if hashlib.sha256(content).hexdigest() != digest:
        cached.unlink()
        raise OSError(f"{name} does not have its pinned checksum")
    return content


def _unpack(folder: str, package: bytes, names: list[str]) -> dict[str, bytes]:
    """Return the named files of an npm package, and the modules that they import."""
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        held = {m.name: archive.extractfile(m).read() for m in archive if m.isfile()}
    files, wanted = {}, set(names)
    while missing := wanted - files.keys():
        for name in missing:
            files[name] = held[f"package/{name}"]
            for other in re.findall(rb'^import .*"(\..+\.js)";$', files[name], re.M):
                wanted.add(posixpath.normpath(f"{name}/../{other.decode()}"))
    return {f"{folder}/{name}": content for name, content in files.items()}
