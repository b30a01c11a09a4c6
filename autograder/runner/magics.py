"""What `get_ipython()` gives a submission: the magics that can change what code does."""

from __future__ import annotations

import os
import re
import runpy
import shlex
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from autograder.runner.silent import Nothing, star_of
from autograder.source.dialects import WRAPPERS

# These only show, time or configure things; or they were dealt with when the file was read.
HARMLESS = {*WRAPPERS, "writefile", "file", "timeit", "matplotlib", "config", "precision", "xmode"}
HARMLESS |= {"load_ext", "reload_ext", "autoreload", "pwd", "ls", "cat", "who", "whos", "pdb"}
HARMLESS |= {"html", "HTML", "markdown", "latex", "javascript", "js", "svg", "history"}
VARIABLE = re.compile(r"\$(\w+)|\{(\w+)\}")


class Shell(Nothing):
    def __init__(
        self, names: dict[str, Any], note: Callable[[str], None], run_file: Callable[..., bool]
    ) -> None:
        self.user_ns, self._note, self._run_file = names, note, run_file

    def system(self, command: str) -> list[str]:
        self._note("Shell commands are not run while grading.")
        return []

    getoutput = system

    def magic(self, line: str) -> None:
        name, _, rest = line.lstrip("%").partition(" ")
        self.run_line_magic(name, rest)

    def run_cell_magic(self, name: str, line: str = "", cell: str = "") -> None:
        if name not in HARMLESS:
            self._note(f"`%{name}` is not run while grading.")

    def run_line_magic(self, name: str, line: str = "") -> None:
        line = VARIABLE.sub(
            lambda found: str(self.user_ns.get(found[1] or found[2], found[0])), line
        )
        if name == "run":
            self._run(shlex.split(line.replace("\\", "/"), comments=True))
        elif name == "pylab":
            self.user_ns.update(star_of("pylab"))
        elif name == "cd":
            os.chdir(line.removeprefix("-q ").strip("'\" "))
        elif name in ("env", "set_env") and (setting := re.match(r"(\w+)\s*[= ]\s*(.*)", line)):
            os.environ[setting[1]] = setting[2]
        elif name == "aimport":
            exec(f"import {line}", self.user_ns)
        else:
            self.run_cell_magic(name)

    def _run(self, words: list[str]) -> None:
        path = next(word for word in words if not word.startswith("-"))
        path = path if os.path.isfile(path) else f"{path.replace('.', '/')}.py"
        sys.path.append(os.path.dirname(os.path.abspath(path)))
        if "-i" in words or path.endswith(".ipynb"):
            names = self.user_ns
        else:
            names = vars(ModuleType("__main__")) | {"__file__": os.path.abspath(path)}
        if not self._run_file(path, names, None if names is self.user_ns else self.user_ns):
            names = runpy.run_path(path, names, "__main__")
        self.user_ns.update({key: names[key] for key in names if not key.startswith("__")})
