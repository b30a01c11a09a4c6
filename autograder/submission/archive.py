"""Read the entries of a zip or a tar without unpacking it, and without trusting it."""

from __future__ import annotations

import io
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from autograder.model.errors import Refused

DAMAGE = (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError)  # what reading raises
TARS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
# A tar has no index, so listing it reads all of it, junk included.
MAX_TAR_SIZE, MAX_TAR_ENTRIES = 2**30, 100_000


class Entry(NamedTuple):
    name: PurePosixPath
    size: int
    is_folder: bool
    is_link: bool
    open: Callable[[], IO[bytes]]

    @property
    def escapes(self) -> bool:
        return self.name.is_absolute() or ".." in self.name.parts or ":" in str(self.name)[:2]

    def read(self) -> bytes:
        with self.open() as entry:
            return entry.read(self.size + 1)  # bounded, whatever the entry really unpacks to


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *TARS))


def entries(source: Path | bytes, label: str) -> list[Entry]:
    if label.lower().endswith(TARS):
        return list(_in_tar(source, label))
    try:
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    except (*DAMAGE, ValueError) as error:
        raise Refused(f"{label} is not a readable zip file: {error}") from None
    return [
        Entry(
            PurePosixPath(info.filename.replace("\\", "/")),
            info.file_size,
            info.filename.endswith(("/", "\\")),
            stat.S_ISLNK(info.external_attr >> 16),
            partial(archive.open, info),
        )
        for info in archive.infolist()
    ]


def _in_tar(source: Path | bytes, label: str) -> Iterator[Entry]:
    import lzma
    import tarfile

    try:
        data = source.read_bytes() if isinstance(source, Path) else source
        archive = tarfile.open(fileobj=io.BytesIO(data))  # noqa: SIM115
        for number, info in enumerate(archive):
            if number > MAX_TAR_ENTRIES or info.offset_data + info.size > MAX_TAR_SIZE:
                raise Refused(f"{label} unpacks to too much. Send only your own work.")
            reader = cast(Callable[[], IO[bytes]], partial(archive.extractfile, info))
            special = not (info.isfile() or info.isdir())
            yield Entry(PurePosixPath(info.name), info.size, info.isdir(), special, reader)
    except (*DAMAGE, ValueError, tarfile.TarError, lzma.LZMAError) as error:
        raise Refused(f"{label} is not a readable tar file: {error}") from None
