"""What a submission's `import` gives it: the same wherever it is graded. It is no defence."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from autograder.model.packages import ALSO_IMPORTABLE, DISPLAY
from autograder.runner.silent import Nothing, star_of
from autograder.values.adapter import Adapter, register

PLOTS = "shared", ("plots",)


class Imports:
    def __init__(self, packages: list[str], room: Path) -> None:
        self.packages, self.room = packages, str(room)
        self._allowed = {*sys.stdlib_module_names, *packages, *ALSO_IMPORTABLE, "matplotlib"}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """As a finder: refuse what the server lacks, though this machine may have it."""
        if path or name in self._allowed:
            return
        frame = sys._getframe(1)
        machinery = "importlib", __name__
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(machinery):
            frame = frame.f_back
        has_our_import = frame.f_builtins.get("__import__") == self.quietly
        if not (has_our_import or self.room in frame.f_code.co_filename):
            return  # a library is importing it, and not the student
        folders = [one for one in sys.path if self.room in os.path.abspath(one)]
        if not PathFinder.find_spec(name, folders):
            raise ModuleNotFoundError(
                f"`{name}` is not on the grading server, nor among your files. The server has "
                f"Python's own modules, {', '.join(self.packages)} and shared.",
                name=name,
            )

    def quietly(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """As `__import__`, with stand-ins for what only shows things."""
        if level:
            # A lone file may have been part of a package whose other files lie beside it.
            level = level if globals.get("__package__") else 0
            if not level and not name:
                return SimpleNamespace(**{item: import_module(item) for item in fromlist})
        elif DISPLAY.match(name if fromlist else name.split(".")[0]) or (name, fromlist) == PLOTS:
            module = Nothing()
            module.get_ipython = sys._getframe(1).f_builtins["get_ipython"]  # type: ignore[attr-defined]
            vars(module).update(Adapter=Adapter, register=register)  # for a course's own kinds
            return SimpleNamespace(**star_of(name)) if fromlist == ("*",) else module
        elif name.startswith("tqdm"):
            _plain_bars()
        return __import__(name, globals, locals, fromlist, level)


def _plain_bars() -> None:
    """A notebook's progress bars need widgets. Plain ones take the same calls."""
    tqdm = import_module("tqdm")
    bars = dict.fromkeys(["tqdm", "tqdm_notebook"], tqdm.tqdm)
    bars |= dict.fromkeys(["trange", "tnrange"], tqdm.trange)
    for part in ("notebook", "autonotebook", "gui"):
        if f"tqdm.{part}" not in sys.modules:
            module = sys.modules[f"tqdm.{part}"] = ModuleType(f"tqdm.{part}")
            vars(module).update(bars, __all__=list(bars))
            setattr(tqdm, part, module)
