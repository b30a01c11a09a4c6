"""An upload: its files, and the code in them, read when it is first asked for."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from autograder.model.errors import Refused
from autograder.submission import files as listing
from autograder.submission.archive import is_archive
from autograder.submission.files import Files
from autograder.submission.reading import Code, code_of, read_code


class Upload:
    """A file, folder or archive. `shown` is how reports spell its path.

    A file that is named alone is the whole upload, since what lies beside it may be anybody's.
    Give `neighbours` only where the code is the user's own.
    """

    def __init__(
        self,
        path: Path,
        avoid: Collection[Path] = (),
        shown: str | None = None,
        neighbours: bool = False,
    ) -> None:
        self.path, self._neighbours = path, neighbours
        self.only: PurePosixPath | None = None
        self._code: dict[PurePosixPath, Code] = {}
        self._shown = "" if shown is None else shown
        if path.is_dir():
            self.files: Files = listing.in_folder(path, avoid)
        elif is_archive(path.name):
            self.files = listing.in_archive(path, path.name)
        else:
            self.only = PurePosixPath(path.name)
            self.files = {self.only: listing.on_disk(path)}
        if shown is None:
            near = path.absolute().is_relative_to(Path.cwd())
            place = Path(os.path.relpath(path)) if near else path
            self._shown = (place.parent if self.only else place).as_posix()

    @classmethod
    def of_cells(cls, cells: Sequence[str], folder: Path) -> Upload:
        """The cells that a kernel has run, in order, with their neighbours in `folder`."""
        name = PurePosixPath("this notebook")
        upload = cls(Path(__file__), shown="", neighbours=True)
        upload.path, upload.only, upload.files = folder / name, name, {}
        labelled = [(f"{name}, cell [{number}]", code) for number, code in enumerate(cells, 1)]
        upload._code[name] = code_of(name, str(name), labelled)
        return upload

    def look_beside(self, name: str) -> None:
        """Add a neighbour that a file named alone asks for, if it may have neighbours."""
        if not (self.only and self._neighbours):
            return
        path = self.path.parent / name
        inside = Path(os.path.realpath(path)).is_relative_to(self.path.parent.resolve())
        if inside and os.path.isfile(path):
            self.files[PurePosixPath(name)] = listing.on_disk(path)

    def code(self, name: PurePosixPath) -> Code:
        if name not in self._code:
            label = str(self._shown / name)
            try:
                self._code[name] = read_code(name, label, listing.read(self.files, name))
            except (RecursionError, SyntaxError):
                raise Refused(f"{label} is nested too deeply to be read.") from None
        return self._code[name]
