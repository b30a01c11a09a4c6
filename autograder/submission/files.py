"""List the files of an upload, be it a file, a folder or an archive, within stated limits."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.model.errors import MachineFault, Refused
from autograder.submission import archive

MB = 2**20
MAX_FILES, MAX_FILE_SIZE, MAX_TOTAL_SIZE = 5000, 80 * MB, 500 * MB
JUNK = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}


class File(NamedTuple):
    size: int
    fetch: Callable[[], bytes]
    path: Path | None = None  # where it lies, unless it is inside an archive


Files = dict[PurePosixPath, File]


def read(files: Files, name: PurePosixPath) -> bytes:
    if files[name].size > MAX_FILE_SIZE:
        raise Refused(
            f"{name} is {files[name].size // MB} MB; the limit for one file is "
            f"{MAX_FILE_SIZE // MB} MB. If it is a notebook, clear its outputs."
        )
    try:
        return files[name].fetch()
    except archive.DAMAGE as error:
        if getattr(error, "errno", None) in (errno.EIO, errno.ENOSPC, errno.EMFILE, errno.ENOMEM):
            raise MachineFault(f"{name} could not be read: {error}") from None
        raise Refused(f"{name} cannot be read: {error}") from None


def is_junk(name: str) -> bool:
    return name in JUNK or name.startswith(".")


def _is_ours(folder: str, entries: Collection[str]) -> bool:
    """Is this a Python environment, or our own code from the handout?"""
    return (
        "pyvenv.cfg" in entries
        or "conda-meta" in entries
        or (folder == "shared" and "step_sizes.py" in entries)
        or (folder == "autograder" and "authoring.py" in entries)
    )


def in_folder(root: Path, avoid: Collection[Path] = ()) -> Files:
    files: Files = {}
    root = root.resolve()
    for folder, folders, names in os.walk(root):
        here = Path(folder)
        if here != root and (here in avoid or _is_ours(here.name, [*folders, *names])):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not is_junk(name))
        for path in (here / name for name in [*folders, *sorted(names)] if not is_junk(name)):
            name = PurePosixPath(path.relative_to(root).as_posix())
            if path.is_symlink():
                target = Path(os.path.realpath(path))
                if not target.is_relative_to(root) or any(map(target.is_relative_to, avoid)):
                    raise Refused(f"{name} is a link that leaves the submission's folder.")
            if path.is_file():
                files[name] = on_disk(path)
        _check_count(files)
    return _checked(files)


def on_disk(path: Path) -> File:
    return File(path.stat().st_size, path.read_bytes, path)


def in_archive(source: Path | bytes, label: str) -> Files:
    """Nothing is unpacked to disk: an entry is read only if it is needed."""
    entries = {entry.name: entry for entry in archive.entries(source, label)}
    contents: dict[PurePosixPath, set[str]] = {}
    for name, entry in entries.items():
        if entry.escapes:
            raise Refused(f"The entry {name} of {label} leaves its folder.")
        contents.setdefault(name.parent, set()).add(name.name)
    ours = {one for one, names in contents.items() if one.name and _is_ours(one.name, names)}
    files: Files = {}
    for name, entry in entries.items():
        if entry.is_folder or any(map(is_junk, name.parts)) or ours.intersection(name.parents):
            continue
        if entry.is_link:
            raise Refused(f"The entry {name} of {label} is a link. Pack the file itself.")
        files[name] = File(entry.size, entry.read)
        _check_count(files)
    return _checked(files)


def with_archives_opened(files: Files) -> Files:
    opened = dict(files)
    for name in files:
        if archive.is_archive(name.name):
            del opened[name]
            inner = in_archive(files[name].path or read(files, name), str(name))
            opened |= {name / entry: file for entry, file in inner.items()}
            _check_count(_checked(opened))
    return opened


def _check_count(files: Files) -> None:
    if len(files) > MAX_FILES:
        raise Refused(f"The submission has more than {MAX_FILES:,} files. Send only your own work.")


def _checked(files: Files) -> Files:
    if sum(file.size for file in files.values()) > MAX_TOTAL_SIZE:
        raise Refused(
            f"The submission unpacks to more than {MAX_TOTAL_SIZE // MB} MB. Send only your own "
            "work."
        )
    return files
