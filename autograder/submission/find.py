"""Find the file that a student worked on, among whatever else was uploaded."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.model.errors import Refused
from autograder.model.homework import Homework
from autograder.source.statements import Statement, closure, statements_of
from autograder.submission import files as listing
from autograder.submission.files import Files
from autograder.submission.reading import Source, decode, read_source, source_of_cells

CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)
NEVER_WORK = re.compile(r"(checks|cases|figures|mistakes|conftest|test_.*|.*_test)\.py$")
MAX_CANDIDATES = 20


class NotFound(Refused):
    """Nothing in the upload looks like this homework."""


class Code(NamedTuple):
    """One file of code, read."""

    name: PurePosixPath
    label: str
    source: Source
    statements: list[Statement]


class Upload:
    """A file, folder or zip. `shown` is how reports spell its path.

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
        elif path.suffix.lower() == ".zip":
            self.files = listing.in_zip(path, path.name)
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
        source = source_of_cells(labelled)
        upload._code[name] = Code(name, str(name), source, statements_of(source.units))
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
                source = read_source(name, label, listing.read(self.files, name))
                self._code[name] = Code(name, label, source, statements_of(source.units))
            except (RecursionError, SyntaxError):
                raise Refused(f"{label} is nested too deeply to be read.") from None
        return self._code[name]


class Candidate(NamedTuple):
    code: Code
    work: dict[str, ast.AST | None]  # the exercises that are more than stubs; None if broken
    defined: int
    named: bool


def find(upload: Upload, homework: Homework) -> tuple[Code, list[str]]:
    """The file to grade, and notes on the choice."""
    candidates, trouble = _candidates(upload, homework)
    for _ in range(2):
        zips = [name for name in upload.files if name.suffix.lower() == ".zip"]
        if zips and not any(candidate.work for candidate in candidates):
            upload.files = listing.with_zips_opened(upload.files)
            candidates, trouble = _candidates(upload, homework)
    worked = [candidate for candidate in candidates if candidate.work]
    if trouble and not worked:
        raise trouble[0]
    if not candidates:
        seen = ", ".join(map(str, list(upload.files)[:8])) or "no files at all"
        raise NotFound(
            f"No file defines the exercises of {homework.name}. Expected {homework.module}.py or "
            f"{homework.module}.ipynb, and found {seen}."
        )
    best = _best(worked or candidates)
    notes = [f"{error} It was left out." for error in trouble]
    passed_over = [one.code.label for one in worked if one is not best and not _covers(best, one)]
    if passed_over:
        notes.append(f"Not graded, though it has work in it: {', '.join(passed_over[:5])}")
    return best.code, notes


def _candidates(upload: Upload, homework: Homework) -> tuple[list[Candidate], list[Refused]]:
    names = {*homework.exercises}
    mention = re.compile(rf"\b({'|'.join(names)})\b")
    candidates, trouble = [], []
    for name in [upload.only] if upload.only else list(upload.files):
        # A browser's or a learning platform's copy, such as "name (1)" or "name-2", keeps its name.
        stem = re.sub(r"( ?\(\d+\)|-\d+)*$", "", CODE.sub("", name.name)).lower()
        named = stem in (homework.module.lower(), homework.name.lower())
        if not upload.only and (not CODE.search(name.name) or NEVER_WORK.match(name.name)):
            continue
        try:
            if named or upload.only or mention.search(_peek(upload, name)):
                candidate = _weigh(upload.code(name), names, named)
                if candidate.defined or named:
                    candidates.append(candidate)
        except Refused as error:
            trouble.append(error)
        if len(candidates) > MAX_CANDIDATES:
            raise Refused(
                f"More than {MAX_CANDIDATES} files define these exercises. Send only one."
            )
    if any(candidate.named for candidate in candidates):
        # Another homework's file may have a helper that shares an exercise's name.
        candidates = [
            one
            for one in candidates
            if one.named
            or 3 * one.defined > min(len(names), sum(s.is_definition for s in one.code.statements))
        ]
    imported = {
        module.split(".")[-1].lower()
        for candidate in candidates
        for statement in candidate.code.statements
        for module in statement.imports
        if candidate.work and module != candidate.code.name.stem
    }
    mains = [
        one
        for one in candidates
        if (one.named and one.work) or _module_name(one.code.name) not in imported
    ]
    return mains or candidates, trouble


def _module_name(name: PurePosixPath) -> str:
    return (name.parent.name if name.stem == "__init__" else name.stem).lower()


def _peek(upload: Upload, name: PurePosixPath) -> str:
    return decode(listing.read(upload.files, name)).replace("\0", "").replace("\\n", " ")


def _weigh(code: Code, exercises: set[str], named: bool) -> Candidate:
    last: dict[str, Statement] = {}
    for statement in code.statements:
        star = named and statement.imports_own_star
        for name in exercises - last.keys() if star else statement.binds & {*exercises, "ANSWERS"}:
            # A script that only imports the exercises, to try them out, is not the work.
            if named or not statement.is_import:
                last[name] = statement
    work: dict[str, ast.AST | None] = {
        name: one.node for name, one in last.items() if not one.is_stub
    }
    for unit in code.source.units:
        work |= {one.name: None for one in unit.broken if one.name in exercises - work.keys()}
    return Candidate(code, work, len(exercises & {*last, *work}), named)


def _covers(one: Candidate, other: Candidate) -> bool:
    """Is all of the other's work in this one too, helpers included?"""
    mine = {ast.dump(statement.node) for statement in one.code.statements}
    theirs = closure(other.code.statements, other.work)
    return other.work.keys() <= one.work.keys() and all(
        ast.dump(statement.node) in mine
        for statement in theirs
        if not (statement.is_import or statement.is_stub)
    )


def _best(candidates: list[Candidate]) -> Candidate:
    def rank(one: Candidate) -> tuple[bool, bool, int]:
        """Own code before code that is only imported, then the proper name, then the top folder."""
        only_imports = all(isinstance(node, ast.ImportFrom) for node in one.work.values())
        return only_imports, not one.named, len(one.code.name.parts)

    ordered = sorted(candidates, key=lambda one: (rank(one), one.code.name.suffix != ".py"))
    first = [one for one in ordered if rank(one) == rank(ordered[0])]
    for rivals in (ordered, first):
        for one in rivals:
            if all(one is other or _covers(one, other) for other in rivals):
                return one
    most = max(first, key=lambda one: len(one.work))
    if all(one is most or 2 * len(one.work) < len(most.work) for one in first):
        return most  # the others were started and given up
    raise Refused(
        "These files hold different work, so it is unclear which to grade: "
        f"{', '.join(one.code.label for one in first)}. Keep one and remove the rest, "
        f"or name it, as in: make grade SUBMISSION={first[0].code.label}"
    )
