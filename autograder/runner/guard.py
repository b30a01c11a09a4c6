"""In an unconfined worker: keep experiments from doing harm, and warn of what the server refuses.

It guards against slips, and is no defence against an attack.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from autograder.model.course import PACKAGE

PROGRAMS = {"subprocess.Popen", "os.system", "os.fork", "socket.connect"}
CHANGES = {"os.remove", "os.rename", "os.truncate", "shutil.rmtree"}
WATCHED = {"open", *PROGRAMS, *CHANGES}
SYSTEM = ["/proc", "/sys", "/etc", "/usr", "/dev", sys.prefix, sys.base_prefix]


class Guard:
    """An audit hook. An experiment that is stopped halfway must not spoil its saved results."""

    def __init__(self, room: Path, like_the_server: bool) -> None:
        self.like_the_server, self.is_loading = like_the_server, True
        self._own = (os.path.realpath(room), os.path.realpath(os.devnull))
        libraries = [*SYSTEM, str(PACKAGE), *sys.modules["shared"].__path__]
        self._readable = (*self._own, *map(os.path.realpath, libraries))

    def __call__(self, event: str, given: tuple[Any, ...]) -> None:
        if event not in WATCHED or not (self.is_loading or self.like_the_server):
            return
        if event in PROGRAMS:
            raise PermissionError("While grading, code can start no program and use no network.")
        writes = event in CHANGES or given[2] & (os.O_WRONLY | os.O_RDWR)
        for path in given[:2] if event == "os.rename" else given[:1]:
            if isinstance(path, str | os.PathLike) and "__pycache__" not in str(path):
                real = os.path.realpath(path)
                if writes and not real.startswith(self._own):
                    raise PermissionError(f"While grading, code cannot change {path}.")
                if self.like_the_server and not real.startswith(self._readable):
                    raise PermissionError(f"{path} is not among your files, so not on the server.")
