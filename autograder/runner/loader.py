"""Run a submission's files as Python would, but so that no statement can spoil the rest.

Every top-level statement is run, in order. One that fails costs only itself, one that takes long is
stopped, and finished work that one replaces is put back. Each such event is noted.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import copy
import linecache
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.model.calls import NOT_STARTED
from autograder.runner.calling import fault_of, refusing
from autograder.runner.imports import Imports
from autograder.runner.magics import Shell
from autograder.runner.output import compiled, showing
from autograder.runner.silent import Nothing
from autograder.runner.timer import Stopped, Timer
from autograder.source.statements import Statement, needed_for, statements_of
from autograder.source.syntax import Unit

Names = dict[str, Any]
MISSING, LARGE = object(), 20 * 2**20
STOPPED = "It ran too long for grading, and was stopped."
KEPT = "This replaces your `{}`, so the earlier one was kept."


class Loader:
    """`room` holds the files. `announce(step, seconds)` comes before each statement, so that
    whoever is watching can name one that ends the process, and put it in the plan's "skip"."""

    def __init__(
        self, plan: dict[str, Any], room: Path, announce: Callable[[str, float], None] | None = None
    ) -> None:
        self.plan, self.room, self.announce = plan, room, announce
        self.spaces: dict[str, list[Names]] = defaultdict(list)  # where each file's names live
        self.problems: list[tuple[str, int, str]] = []  # file, line, message
        self.stopped: list[str] = []
        self._at = "", 0
        self._stubs: list[object] = []
        self._timer, self._undo = Timer(), ExitStack()
        self._imports = Imports(plan["packages"], room)

    def load(self) -> Names:
        path, plan = self.room / self.plan["main"], self.plan
        folders = [folder for folder in path.parents if folder.is_relative_to(self.room / ".work")]
        main, upload = ModuleType(plan["name"]), ModuleType("_upload")
        upload.__path__ = [str(folders[-1])]  # the whole upload as a package, for relative imports
        main.__package__ = ".".join(["_upload", *path.parent.relative_to(folders[-1]).parts])
        main.__file__, plain = str(path), SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            if not self.run_file(loader.path, vars(module)):
                plain(loader, module)

        self._undo.callback(self._forget, dict(sys.modules), os.getcwd())
        self._set(SourceFileLoader, "exec_module", exec_module)
        self._set(sys, "meta_path", [self._imports, *sys.meta_path])
        self._set(sys, "path", [str(self.room), *map(str, folders), *sys.path])
        self._set(sys, "argv", [str(path)])
        sys.modules.update({"_upload": upload, **dict.fromkeys(plan["aliases"], main)})
        os.chdir(path.parent)
        hook, sys.breakpointhook = sys.breakpointhook, Nothing()
        with self._timer:
            for module in plan.get("course", ()):
                import_module(module)
            self.run_file(path, vars(main))
        sys.breakpointhook = hook
        return vars(main)

    def _set(self, owner: object, name: str, value: object) -> None:
        self._undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    def _forget(self, before: Names, folder: str) -> None:
        os.chdir(folder)
        for name, module in list(sys.modules.items()):
            if name.startswith("_upload") or str(self.room) in str(getattr(module, "__file__", "")):
                del sys.modules[name]
        sys.modules.update(before)

    def unload(self) -> None:
        self._undo.close()

    def note(self, message: str) -> None:
        """Record a problem with the top-level statement that is running."""
        if self._timer.running:
            self.problems.append((*self._at, message))

    def run_file(self, path: str | Path, names: Names, also_in: Names | None = None) -> bool:
        """False if it is no file of the plan. `also_in` is where `%run` will copy its names."""
        place = Path(os.path.abspath(path)).as_posix().removeprefix(f"{self.room.as_posix()}/")
        if place not in self.plan["units"]:
            return False
        self.spaces[self.plan["keys"].get(place)] += [names, *filter(None, [also_in])]
        shell = Shell(names, self.note, self.run_file)
        extras = {"display": Nothing(), "get_ipython": lambda: shell, "__showing__": showing}
        names["__builtins__"] = vars(builtins) | extras | {"__import__": self._imports.quietly}
        cells = self.plan["units"][place]
        units = [Unit(label, text, ast.parse(text), [], at) for label, text, at in cells]
        for unit in units:  # for `inspect.getsource`
            linecache.cache[unit.label] = 0, None, unit.text.splitlines(True), unit.label
        self._run(statements_of(units), names, is_main=place == self.plan["main"])
        return True

    def _run(self, statements: list[Statement], names: Names, is_main: bool) -> None:
        exercises = set(self.plan["exercises"])
        roots = exercises | {"*"} if is_main else {*exercises, *self.plan["used"], "*"}
        needed = needed_for(statements, roots, exercises)
        wanted = roots.union(*(one.reads for one in needed))
        called = exercises.union(*(one.calls_later for one in needed if one.is_definition))
        unreadable = {name: refusing(text) for name, text in self.plan["broken"].items() if name}
        names.update(unreadable)
        # For each name that the exercises need: the value to keep, and where a worse one came in.
        best = {name: names.get(name, getattr(builtins, name, MISSING)) for name in wanted}
        seen, replaced = dict(best), dict[str, tuple[str, int]]()
        for one in statements:
            self._step(one.unit.label, one.node, names, one in needed or one.is_import)
            if one.binds & wanted - names.keys() and not one.is_definition:
                self._rescue(one, names, wanted)
            if one.is_stub:
                self._stubs += [names.get(name) for name in one.binds & exercises]
            for name in wanted:
                value = names.get(name, getattr(builtins, name, MISSING))
                if value is not seen[name]:
                    seen[name] = value
                    if self._is_worse(value, best[name], name in called):
                        replaced[name] = one.unit.label, one.node.lineno
                    else:
                        best[name] = value
                        replaced.pop(name, None)
        for name, place in replaced.items():
            names[name] = best[name]
            if name not in unreadable:
                self.problems.append((*place, KEPT.format(name)))
        for name in names.keys() - wanted:  # what an experiment left must not fill the memory
            if type(names[name]).__name__ == "ndarray" and names[name].nbytes > LARGE:
                del names[name]

    def _is_worse(self, new: object, old: object, is_called: bool) -> bool:
        """Does a stub replace finished work, or some other value a module or a needed function?"""
        if old is MISSING or any(old is stub for stub in self._stubs):
            return False
        if isinstance(old, ModuleType):
            return not isinstance(new, ModuleType | Nothing | None)
        lost = is_called and callable(old) and (isinstance(new, Nothing) or not callable(new))
        return lost or any(new is stub for stub in self._stubs)

    def _rescue(self, statement: Statement, names: Names, wanted: set[str]) -> None:
        """A block stopped early, or was passed over, before it made a name that is needed."""
        for node in _inside(statement.node):
            (inner,) = statements_of([statement.unit._replace(tree=ast.Module([node], []))])
            if inner.binds & wanted - names.keys():
                self._step(statement.unit.label, node, names, needed=True)

    def _step(self, file: str, node: ast.stmt, names: Names, needed: bool) -> None:
        step, outer = f"{file}\n{node.lineno}\n{node.col_offset}", self._at
        if step in self.plan.get("skip", ()) or (self.plan.get("only needed") and not needed):
            return
        self._at, seconds = (file, node.lineno), self._timer.allowance(needed)
        if self.announce and self._timer.running:
            self.announce(step, seconds)
        for part in _one_import_at_a_time(node):
            try:
                with self._timer.limit(seconds, needed):
                    _execute(part, file, names)
            except Stopped:
                self.note(STOPPED)
                self.stopped.append(step)
            except MemoryError:
                raise  # what filled the memory is still there, so start afresh without it
            except SystemExit:
                self.note("It ends the program here. Grading went on with the next statement.")
            except BaseException as error:
                if (fault := fault_of(error)).kind != NOT_STARTED:
                    self.note(fault.message)
        self._at = outer


def _execute(node: ast.stmt, file: str, names: Names) -> None:
    try:
        exec(compiled(ast.Module([node], []), file), names)
    except Exception:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AnnAssign):
            raise
        # A name that is missing only from an annotation must not cost the function.
        exec(compiled(ast.Module([node], []), file, __future__.annotations.compiler_flag), names)


def _inside(node: ast.stmt) -> Iterator[ast.stmt]:
    """The simple statements and the definitions within an `if`, a `try` or a `with`."""
    if isinstance(node, ast.If | ast.Try | ast.With):
        for inner in node.body:
            yield from _inside(inner) if isinstance(inner, ast.If | ast.Try) else [inner]


def _one_import_at_a_time(node: ast.stmt) -> Iterator[ast.stmt]:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        yield node
        return
    for alias in node.names:
        single = copy.copy(node)
        single.names = [alias]
        yield single
