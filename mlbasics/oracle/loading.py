"""Import people's code without running its script.

A module starts empty. Asking it for a name runs the statements that the name needs:
its definition, and the imports, constants and tables that this uses in turn.
"""

import __future__

import ast
import builtins
import importlib.util
import linecache
import re
import symtable
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from . import sources

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
PLOTTING = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh"}
PLOTTING |= {"altair", "graphviz", "mglearn", "IPython"}
ANYTHING = "*"
"""Stands for the names that `import *`, `globals()` or a new `sys.path` may bring."""


class Statement(NamedTuple):
    """A top-level statement, with the global names that it needs and affects."""

    node: ast.stmt
    reads: set[str]
    binds: set[str]
    changes: set[str]


def _mutated(node: ast.AST) -> set[str]:
    """Return each `a` of `a[i] = …`, `a.b = …`, `a.update(…)` and `global a`."""
    names = set()
    for part in ast.walk(node):
        match part:
            case ast.Global(declared):
                names.update(declared)
            case ast.Call(ast.Name("globals" | "exec")) | ast.alias("*"):
                names.add(ANYTHING)
            case ast.Attribute(ast.Name("sys"), "path" | "setrecursionlimit"):
                names.add(ANYTHING)
            case (
                ast.Subscript(root, ctx=ast.Store())
                | ast.Attribute(root, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(root)))
                | ast.Call(ast.Name("setattr"), [root, *_])
            ):
                while isinstance(root, ast.Subscript | ast.Attribute):
                    root = root.value
                names.add(getattr(root, "id", ""))
    return names


def _globals(table: symtable.SymbolTable) -> set[str]:
    used = {s.get_name() for s in table.get_symbols() if s.is_global()}
    return used.union(*map(_globals, table.get_children()))


def analyse(nodes: list[ast.stmt]) -> Iterator[Statement]:
    """Find what each statement of a module reads, binds and changes."""
    functions = {n.name: n for n in nodes if isinstance(n, ast.FunctionDef)}
    imports = (n for node in nodes for n in ast.walk(node) if isinstance(n, ast.Import))
    modules = {(a.asname or a.name).split(".")[0] for n in imports for a in n.names}
    for node in nodes:
        if isinstance(node, ast.If) and "__main__" in ast.unparse(node.test):
            # The imports of the guarded script serve the functions above it too.
            yield from analyse([n for n in node.body if "Import" in type(n).__name__])
            continue
        try:
            table = symtable.symtable(ast.unparse(node), "", "exec")
        except SyntaxError:
            continue
        top = table.get_symbols()
        reads = _globals(table)
        binds = {s.get_name() for s in top if s.is_assigned() or s.is_imported()}
        changes = set()
        if isinstance(node, DEFINITIONS):
            called = [getattr(d, "func", d) for d in node.decorator_list]
        else:
            changes = _mutated(node) - modules
            bare = [n.value for n in ast.walk(node) if isinstance(n, ast.Expr)]
            called = [call.func for call in bare if isinstance(call, ast.Call)]
            calls = (n.func for n in ast.walk(node) if isinstance(n, ast.Call))
            binds -= {getattr(f, "id", "") for f in calls} & {  # knn = knn(X, y)
                n.name for n in nodes if isinstance(n, DEFINITIONS)
            }
        for function in filter(None, (functions.get(ast.unparse(f)) for f in called)):
            mutated = _mutated(function) - modules
            own = {n.id for n in ast.walk(function) if isinstance(n, ast.Name)}
            own -= _globals(symtable.symtable(ast.unparse(function), "", "exec"))
            changes |= mutated - own
            if mutated & {argument.arg for argument in function.args.args}:
                changes |= reads - modules - functions.keys()
        yield Statement(node, reads, binds, changes)


class Script(ModuleType):
    """A module that runs only the statements that are needed, when they are."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":  # `from script import *`
            provide(self, set(self.__importer__.wanted))
        elif not name.startswith("__"):
            provide(self, [name])
        if name in vars(self):
            return vars(self)[name]
        if name in vars(self).get("__failures__", ()):
            raise self.__failures__[name]
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def provide(script: Script, names: Iterable[str]) -> None:
    """Run, in their order, the statements that these names need and that have not run.

    A statement that fails is passed over; `__failures__` keeps its error by name.
    """
    waiting: list[Statement] = vars(script).get("__waiting__", [])
    needed = {*names, ANYTHING}
    while True:
        due = [s for s in waiting if needed & (s.binds | s.changes)]
        if (more := needed.union(*(s.reads for s in due))) == needed:
            break
        needed = more
    waiting[:] = [s for s in waiting if s not in due]
    script.__importer__.wanted |= needed.union(*(s.reads for s in waiting))
    flags = __future__.annotations.compiler_flag
    for node, _, binds, changes in due:
        if not script.__importer__.permit(script, node.lineno):
            continue
        try:
            code = compile(ast.Module([node], []), str(script.__file__), "exec", flags)
            exec(code, vars(script))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            script.__failures__.update(
                dict.fromkeys(binds | changes & {ANYTHING}, error)
            )


def definitions(script: Script) -> list[str]:
    """Return the names of the script's own functions and classes, running nothing."""
    return [*dict.fromkeys(n.name for n in script.__nodes__ if type(n) in DEFINITIONS)]


class Dummy(ModuleType):
    """A plotting library, or anything in one. It takes every call and draws nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> Any:
        return self

    __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *_: Any) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        return iter([self, self])  # figure, axes = plt.subplots()

    def __mro_entries__(self, _: Any) -> tuple[()]:
        return ()


class Plotting(MetaPathFinder, Loader):
    """Imports plotting libraries as dummies, installed or not."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        drawn = name.partition(".")[0] in PLOTTING
        return ModuleSpec(name, self, is_package=True) if drawn else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return Dummy(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


class Importer(MetaPathFinder, Loader):
    """Imports the modules beside a candidate, as `Script`s.

    Args:
        permit: Is told of each statement by its script and line, and may forbid it.
    """

    def __init__(self, permit: Callable[[Script, int], bool]) -> None:
        self.permit = permit
        self.folders: list[str] = []
        self.wanted: set[str] = set()
        """Every name that a script may need: what `import *` must bring."""
        self.own: list[str] = []
        """One person's folders. In the others, no file hides an installed module."""
        sys.meta_path[:0] = [Plotting(), self]

    def find_spec(
        self, name: str, path: Sequence[str] | None, *_: Any
    ) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if path is not None and not isinstance(sys.modules.get(top), Script):
            return None
        installed = not path and (
            name in sys.stdlib_module_names or PathFinder.find_spec(name)
        )
        spec = PathFinder.find_spec(
            name, path or (self.own if installed else self.folders)
        )
        if not spec or (installed and not spec.origin):
            return None
        if not spec.origin:  # a package without __init__.py
            spec.submodule_search_locations = [*(spec.submodule_search_locations or ())]
        if not spec.origin or sources.is_source(Path(spec.origin)):
            spec.loader = self
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return Script(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        file = vars(module).get("__file__")
        text = sources.read(Path(file)) if file else ""
        lines = [line + "\n" for line in text.split("\n")]
        linecache.cache[str(file)] = len(text), None, lines, str(file)
        nodes, error = sources.parse(text, str(file))
        vars(module).update(
            __importer__=self,
            __builtins__=builtins,
            __nodes__=nodes,
            __waiting__=list(analyse(nodes)),
            __failures__={},
            __error__=error,
        )

    def open(self, candidate: str) -> list[ModuleType]:
        """Return the modules of a file, a folder, or a name such as `course.week`."""
        path = Path(candidate).resolve()
        if (path / "__init__.py").is_file():
            return [self._open_file(path / "__init__.py"), *self._open_folder(path)]
        if path.is_dir():
            return self._open_folder(path)
        if path.is_file():
            return [self._open_file(path)]
        if sources.is_source(path) or not candidate.replace(".", "_").isidentifier():
            return []
        self.folders.append(str(Path.cwd()))
        return [importlib.import_module(candidate)]

    def _open_folder(self, folder: Path) -> list[ModuleType]:
        files = sources.files(folder)
        self.own += dict.fromkeys(str(file.parent) for file in files)
        return [self._open_file(file) for file in files]

    def _open_file(self, file: Path) -> ModuleType:
        root = file.parent
        dots = re.findall(r"(?m)^from (\.+)", sources.read(file))
        for _ in max(dots, default=""):  # a relative import needs no __init__.py
            root = root.parent
        while (root / "__init__.py").is_file() and root.name.isidentifier():
            root = root.parent
        # A project's modules import each other from its top, some folders up.
        for folder in dict.fromkeys([file.parent, root, *root.parents[:2]]):
            if str(folder) not in self.folders:
                self.folders.append(str(folder))
        package = file.parent.relative_to(root).parts
        name = ".".join([*package, f"candidate_{len(sys.modules)}"])
        spec = ModuleSpec(name, self, origin=str(file))
        spec.has_location = True
        script = sys.modules[name] = importlib.util.module_from_spec(spec)
        self.exec_module(script)
        return script
