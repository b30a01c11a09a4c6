"""Run a submission's planned statements one by one, so that a failure costs only that statement."""

from __future__ import annotations
import __future__

import ast
import builtins
import copy
import sys
import time
from collections.abc import Callable, Collection, Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.model.packages import ALSO_IMPORTABLE
from autograder.runner.calling import fault_of, refusing

SECONDS_FOR_EXTRAS = 1.5  # for all the statements that no exercise is seen to need


class Loader:
    """Loads the main module, and serves the helper modules to `import`.

    `announce(step, needed)` is called before each statement, so that whoever is watching can
    name one that never ends, and put it in `skip` the next time.
    """

    def __init__(
        self,
        plan: dict[str, Any],
        folder: Path,
        skip: Collection[str] = (),
        announce: Callable[[str, bool], None] = lambda step, needed: None,
    ) -> None:
        self.modules: dict[str, Any] = plan["modules"]
        self.name, self.folder, self.skip, self.announce = plan["name"], folder, skip, announce
        self.packages = {name[:i] for name in self.modules for i, c in enumerate(name) if c == "."}
        self.offered = plan["packages"]
        self.allowed = {
            *sys.stdlib_module_names,
            *self.offered,
            *ALSO_IMPORTABLE,
            self.name,
            *self.modules,
            *self.packages,
        }
        self.problems: list[tuple[str, int, str]] = []  # file, line, message
        self.slow: list[str] = []
        self._spent = 0.0

    def load(self) -> dict[str, Any]:
        sys.meta_path.insert(0, self)
        main = sys.modules[self.name] = ModuleType(self.name)
        self._run(self.modules[""], main)
        for name in filter(None, self.modules):
            import_module(name)
        return vars(main)

    def unload(self) -> None:
        sys.meta_path.remove(self)
        for name in (self.name, *self.modules, *self.packages):
            sys.modules.pop(name, None)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.modules and name not in self.packages:
            return None
        loader: Any = self
        package = name in self.packages or self.modules[name]["file"] == "__init__.py"
        return ModuleSpec(name, loader, is_package=package)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self.modules:
            self._run(self.modules[module.__name__], module)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """`import`, as on the server. It is there to warn early; it is not a wall."""
        if level and not globals.get("__package__"):
            if not name:
                return type("Folder", (), {item: import_module(item) for item in fromlist})
            level = 0
        top = name.split(".")[0]
        if not level and top not in self.allowed and globals and "__rlgrade__" in globals:
            raise ModuleNotFoundError(
                f"`{top}` is not on the grading server, nor among your files. The server has "
                f"Python's own modules, {', '.join(self.offered)} and shared."
            )
        return __import__(name, globals, locals, fromlist, level)

    def _run(self, plan: dict[str, Any], module: ModuleType) -> None:
        names = vars(module)
        names["__builtins__"] = vars(builtins) | {"__import__": self._import}
        names["__file__"], names["__rlgrade__"] = str(self.folder / plan["file"]), True
        if plan["file"].lower().endswith(".ipynb"):
            names["__name__"] = "__main__"
        trees = [ast.parse(text) for _, text in plan["units"]]
        stand_ins = {name: refusing(message) for name, message in plan["broken"].items()}
        names.update(stand_ins)
        for unit, index, needed in plan["steps"]:
            file, node = plan["units"][unit][0], trees[unit].body[index]
            step = f"{file}\n{node.lineno}\n{node.col_offset}"
            if step in self.skip:
                continue
            if not needed and self._spent > SECONDS_FOR_EXTRAS:
                self.slow.append(step)
                continue
            self.announce(step, needed)
            started = time.process_time()
            self._execute(file, node, names)
            if not needed:
                self._spent += (seconds := time.process_time() - started)
                if seconds > 0.2:
                    self.slow.append(step)
        names.update(stand_ins)

    def _execute(self, file: str, node: ast.stmt, names: dict[str, Any]) -> None:
        # Annotations are never evaluated: a missing import for one must not cost the function.
        flags = __future__.annotations.compiler_flag
        for part in _one_import_at_a_time(node):
            try:
                exec(compile(ast.Module([part], []), file, "exec", flags, dont_inherit=True), names)
            except MemoryError:
                raise  # what filled the memory is still there, so start afresh without it
            except BaseException as error:
                self.problems.append((file, node.lineno, fault_of(error).message))


def _one_import_at_a_time(node: ast.stmt) -> Iterator[ast.stmt]:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        yield node
        return
    for alias in node.names:
        single = copy.copy(node)
        single.names = [alias]
        yield single
