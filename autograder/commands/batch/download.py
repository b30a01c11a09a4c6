"""A class's folder or zip, from which one student's files are taken at a time."""

from __future__ import annotations

import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from autograder.model.errors import Problem, Refused
from autograder.submission import archive
from autograder.submission.files import MAX_TOTAL_SIZE, MB, is_junk
from autograder.submission.upload import Upload

# Files and folders of the download, by the student's names for them.
Members = Mapping[str, PurePosixPath]


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.escaping: list[str] = []

    def children(self, folder: PurePosixPath) -> dict[str, bool]:
        """Each name in a folder, and whether it is a folder too."""
        paths = sorted((self.path / folder).iterdir())
        return {
            one.name: one.is_dir() and not one.is_symlink()
            for one in paths
            if not is_junk(one.name)
        }

    def open(self, name: PurePosixPath) -> IO[bytes]:
        return (self.path / name).open("rb")

    def gather(self, members: Members, room: Path) -> Path:
        """Links are copied as links, for `Upload` to refuse those that leave."""
        for name, member in members.items():
            source = self.path / member
            if source.is_symlink() or not source.is_dir():
                shutil.copyfile(source, room / (name or member.name), follow_symlinks=False)
            elif len(members) == 1:
                return source
            else:
                shutil.copytree(source, room / name, symlinks=True, dirs_exist_ok=True)
        return room


class Zip:
    def __init__(self, path: Path) -> None:
        try:
            entries = archive.entries(path, path.name)
        except Refused:
            raise Problem(f"{path} is neither a folder nor a readable zip file.") from None
        self.escaping: list[str] = []  # entries that lie in nobody's folder
        self._files: dict[PurePosixPath, archive.Entry] = {}
        self._folders: dict[PurePosixPath, dict[str, bool]] = defaultdict(dict)
        for entry in entries:
            name = entry.name
            if name.is_absolute() or name.parts[:1] == ("..",):
                self.escaping.append(str(name))
            elif name.parts and (entry.escapes or not any(map(is_junk, name.parts))):
                for folder in name.parents[:-1]:
                    self._folders[folder.parent][folder.name] = True
                self._folders[name.parent].setdefault(name.name, entry.is_folder)
                if not entry.is_folder:
                    self._files[name] = entry

    def children(self, folder: PurePosixPath) -> dict[str, bool]:
        return dict(sorted(self._folders[folder].items()))

    def open(self, name: PurePosixPath) -> IO[bytes]:
        return self._files[name].open()

    def _under(self, name: PurePosixPath) -> Iterator[PurePosixPath]:
        if name in self._files:
            yield name
        for child in self._folders.get(name, ()):
            yield from self._under(name / child)

    def gather(self, members: Members, room: Path) -> Path:
        places = {
            name / file.relative_to(member): file
            for name, member in members.items()
            for file in self._under(member)
        }
        if sum(self._files[file].size for file in places.values()) > MAX_TOTAL_SIZE:
            raise Refused(f"The submission unpacks to more than {MAX_TOTAL_SIZE // MB} MB.")
        for place, file in places.items():
            target = room / (place if place.name else file.name)
            if self._files[file].escapes or not target.resolve().is_relative_to(room):
                raise Refused(f"The entry {file} leaves its folder.")
            if self._files[file].is_link:
                raise Refused(f"The entry {file} is a link.")
            target.parent.mkdir(parents=True, exist_ok=True)
            with self.open(file) as packed, target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        return room


Download = Folder | Zip


def open_download(path: Path) -> Download:
    return Folder(path) if path.is_dir() else Zip(path)


@contextmanager
def upload_of(download: Download, members: Members, scratch: Path) -> Iterator[Upload]:
    """Always a folder of the student's own: a file graded in place could import its neighbours."""
    with TemporaryDirectory(dir=scratch) as room:
        yield Upload(download.gather(members, Path(room).resolve()), shown="")
