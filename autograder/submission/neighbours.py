"""The other files that a piece of work uses, and where each must lie for it to be found."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import PurePosixPath

from autograder.model.errors import Refused
from autograder.submission.files import MB, read
from autograder.submission.reading import Code, code_of
from autograder.submission.upload import Upload

MAX_HELPERS, MAX_FILES, MAX_SIZE = 200, 1000, 80 * MB
PLAIN_PATH = re.compile(r"\w[\w ./()-]*\.\w+")


class Neighbours:
    """`packages` are the names that no uploaded file can take over."""

    def __init__(self, upload: Upload, main: Code, packages: list[str]) -> None:
        self.upload, self.main, self.home = upload, main, main.name.parent
        self._reserved = {*packages, "shared", "autograder"}
        # By its place, each file that the code names. One that is spelled in another case, or was
        # uploaded in another folder, gets a second place, where the code looks for it.
        self.named: dict[PurePosixPath, PurePosixPath] = {}
        self.helpers: dict[PurePosixPath, Code] = {}
        self.modules: set[str] = set()
        waiting = [main]
        while waiting and len(self.helpers) < MAX_HELPERS:
            code = waiting.pop()
            for path, module in sorted(set(self._wanted(code))):
                waiting += self._add(path, module, code.name.parent)

    def _wanted(self, code: Code) -> Iterator[tuple[str, str]]:
        """Each path that the code may open, with the module that it would be."""
        for statement in code.statements:
            dynamic = {"import_module", "__import__"} & (statement.words | statement.reads)
            words = {word for text in statement.strings for word in (text, *text.split()[:3])}
            modules = statement.imports
            if dynamic or "*" in statement.binds:  # any of its strings may name a module
                modules = modules | words
            for name in modules:
                parts = name.split(".")
                if re.fullmatch(r"\w+(\.\w+)*", name) and parts[0] not in self._reserved:
                    for end in range(1, len(parts) + 1):
                        path, module = "/".join(parts[:end]), ".".join(parts[:end])
                        yield from ((path + last, module) for last in (".py", "/__init__.py"))
            for path in (str(PurePosixPath(word.replace("\\", "/"))) for word in words):
                if PLAIN_PATH.fullmatch(path) and ".." not in path:
                    yield path, ""

    def _add(self, path: str, module: str, folder: PurePosixPath) -> list[Code]:
        """The helper at this path, if it is a new one."""
        place, is_code = self.home / path, path.lower().endswith((".py", ".ipynb"))
        if path in self.main.written:
            code = code_of(place, self.main.label, self.main.written[path]) if is_code else None
        elif (name := self._nearest(path, module, folder)) and name != self.main.name:
            self.named[name] = name
            if name != folder / path:
                self.named.setdefault(place, name)
            code = self.upload.code(name) if is_code else None
        else:
            return []
        self.modules.add(module)
        if not code or code.name in self.helpers:
            return []
        self.helpers[code.name] = code
        return [code]

    def _nearest(self, path: str, module: str, folder: PurePosixPath) -> PurePosixPath | None:
        # A helper may be imported by its path in the handout, and then uploaded without it.
        ending = path.split("/", 2)[-1] if module.startswith("assignments.") else path
        self.upload.look_beside(ending)
        ending = f"/{ending.lower()}"
        found = [name for name in self.upload.files if f"/{name}".lower().endswith(ending)]
        if module.split(".")[0] in sys.stdlib_module_names:
            found = [name for name in found if name == folder / path]

        def distance(name: PurePosixPath) -> tuple[bool, bool, int]:
            return name != folder / path, not name.is_relative_to(self.home), len(name.parts)

        return min(found, key=distance, default=None)

    def others(self) -> tuple[list[PurePosixPath], list[PurePosixPath]]:
        """The files that the code does not name, though it may make up their names as it runs:
        those that there is room for, and those that there is not."""
        files = self.upload.files
        room = MAX_SIZE - sum(files[name].size for name in {*self.named.values()} - {*self.helpers})
        if room < 0:
            raise Refused(f"The data files that the code names exceed {MAX_SIZE // MB} MB.")
        taken = {*self._reserved, *sys.stdlib_module_names}
        kept, left = list[PurePosixPath](), list[PurePosixPath]()
        unnamed = files.keys() - {self.main.name, *self.named}
        for name in sorted(unnamed, key=lambda name: (files[name].size, name)):
            module = name.parent.name if name.stem == "__init__" else name.stem
            if name.suffix != ".ipynb" and not (name.suffix == ".py" and module in taken):
                room -= files[name].size
                (kept if room >= 0 and len(kept) < MAX_FILES else left).append(name)
        return kept, left

    def contents(self, whole: bool) -> dict[PurePosixPath, bytes]:
        """By its place, each file that the code names or, if `whole`, that it may reach."""
        places = {name: name for name in (self.others()[0] if whole else ())} | self.named
        return {place: read(self.upload.files, name) for place, name in places.items()}
