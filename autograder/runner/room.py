"""The scratch folder in which a submission runs, with copies of its files."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder.runner.loader import Loader, Names


def lay_out(files: dict[str, bytes], room: Path) -> None:
    for place, data in files.items():
        try:
            (room / place).parent.mkdir(parents=True, exist_ok=True)
            (room / place).write_bytes(data)
        except (OSError, ValueError) as error:  # some names that an archive can hold, no disk can
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
                raise


@contextmanager
def loaded_here(plan: dict[str, Any], files: dict[str, bytes]) -> Iterator[Names]:
    """In this process, with no limits or confinement: for debuggers, and for trusted code."""
    with TemporaryDirectory(prefix="rlgrade-", ignore_cleanup_errors=True) as folder:
        lay_out(files, Path(folder))
        loader = Loader(plan, Path(folder).resolve())
        try:
            yield loader.load()
        finally:
            loader.unload()
