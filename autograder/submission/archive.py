"""Read a zip's entries without unpacking it, and without trusting it."""

from __future__ import annotations

import io
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from autograder.model.errors import Refused

DAMAGE = (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError)  # what reading raises


class Entry(NamedTuple):
    name: PurePosixPath
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    @property
    def size(self) -> int:
        return self.info.file_size

    @property
    def is_folder(self) -> bool:
        return self.info.filename.endswith(("/", "\\"))

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.info.external_attr >> 16)

    @property
    def escapes(self) -> bool:
        return self.name.is_absolute() or ".." in self.name.parts or ":" in str(self.name)[:2]

    def open(self) -> IO[bytes]:
        return self.archive.open(self.info)

    def read(self) -> bytes:
        with self.open() as entry:
            return entry.read(self.size + 1)  # bounded, whatever the entry really unpacks to


def entries(source: Path | bytes, label: str) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    except (*DAMAGE, ValueError) as error:
        raise Refused(f"{label} is not a readable zip file: {error}") from None
    return [
        Entry(PurePosixPath(info.filename.replace("\\", "/")), archive, info)
        for info in archive.infolist()
    ]
