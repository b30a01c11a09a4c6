"""Find the files that a student may have worked on, among whatever else was uploaded."""

from __future__ import annotations

import ast
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.model.errors import Refused
from autograder.model.homework import QUESTIONS, Homework
from autograder.source.statements import closure
from autograder.submission import files as listing
from autograder.submission.archive import is_archive
from autograder.submission.reading import Code, code_of, decode, without_outputs
from autograder.submission.upload import Upload

CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)
COURSE_FILES = ("checks.py", "cases.py", "figures.py", "mistakes.py", "page.py", "tasks.py")
COMMENTED_CELL = re.compile(r"(?m)^# %%\w.*(?:\n#.*)+")
MAX_CANDIDATES = 20


class NotFound(Refused):
    """Nothing in the upload looks like this homework."""


class Candidate(NamedTuple):
    code: Code
    work: set[str]  # the exercises that are more than stubs, and the answers if there are any
    defined: int  # how many of the exercises it has, stubs included
    named: bool  # the file is named after the homework


def find(upload: Upload, homework: Homework) -> tuple[list[Code], list[str]]:
    """The files that hold different work, the likeliest first; and notes on those not read."""
    candidates, trouble = _candidates(upload, homework)
    for _ in range(2):  # an archive, and one inside that
        packed = any(is_archive(name.name) for name in upload.files)
        if packed and not any(candidate.work for candidate in candidates):
            upload.files = listing.with_archives_opened(upload.files)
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
    distinct: list[Candidate] = []
    for one in sorted(worked or candidates, key=_rank):
        if not any(_covers(other, one) for other in distinct):
            distinct.append(one)
    return [one.code for one in distinct], [f"{error} It was left out." for error in trouble]


def _rank(one: Candidate) -> tuple[int, bool, int, int]:
    """The most work; then the proper name, the top folder, and the original before a copy."""
    name = one.code.name
    return -len(one.work), not one.named, len(name.parts), len(name.name)


def _candidates(upload: Upload, homework: Homework) -> tuple[list[Candidate], list[Refused]]:
    mention = re.compile(rf"(\b|\\n)({'|'.join(homework.exercises)})\b")
    candidates, trouble = [], []
    names = [upload.only] if upload.only else [n for n in upload.files if CODE.search(n.name)]
    for name in names:
        try:
            if upload.only or _is_named(name, homework) or mention.search(_peek(upload, name)):
                code = upload.code(name)
                written = [
                    code_of(name.parent / file, code.label, cells)
                    for file, cells in code.written.items()
                    if CODE.search(file)
                ]
                weighed = [_weigh(one, homework) for one in (code, *written)]
                candidates += [one for one in weighed if one.defined or one.named]
        except Refused as error:
            trouble.append(error)
        if len(candidates) > MAX_CANDIDATES:
            raise Refused(f"More than {MAX_CANDIDATES} files define these exercises. Send one.")
    if any(candidate.named for candidate in candidates):
        # Another homework's file may have a helper that shares an exercise's name.
        candidates = [one for one in candidates if one.named or _is_mostly(one, homework)]
    return candidates, trouble


def _is_mostly(one: Candidate, homework: Homework) -> bool:
    """Are its exercises over a third of the homework's, or of its own functions?"""
    functions = sum(statement.is_definition for statement in one.code.statements)
    return 3 * one.defined > min(len(homework.required), functions)


def _is_named(name: PurePosixPath, homework: Homework) -> bool:
    """A browser's or a learning platform's copy, such as "name (1)" or "name-2", keeps its name."""
    stem = re.sub(r"( ?\(\d+\)|-\d+)*$", "", CODE.sub("", name.name)).lower()
    return stem in (homework.module.lower(), homework.name.lower())


def _peek(upload: Upload, name: PurePosixPath) -> str:
    """The text of a file, unparsed. Empty for one of the course's own."""
    text = decode(without_outputs(listing.read(upload.files, name))).replace("\0", "")
    if name.name in COURSE_FILES and re.search(r"\b(autograder|assignments|solutions)\.", text):
        return ""
    return text


def _weigh(code: Code, homework: Homework) -> Candidate:
    exercises, named = set(homework.exercises), _is_named(code.name, homework)
    defined, work = set(commented_out(code)) & exercises, set[str]()
    for statement in code.statements:
        names = exercises if named and statement.imports_own_star else statement.binds
        # A script that only imports the exercises, to try them out, is not the work.
        if named or not statement.is_import:
            defined |= names & exercises
            if not statement.is_stub:
                work |= names & {*exercises, QUESTIONS}
    work |= {one.name for unit in code.units for one in unit.broken} & exercises
    return Candidate(code, work, len(defined | work & exercises), named)


def commented_out(code: Code) -> list[str]:
    """The functions in cells that Colab's export to `.py` has turned into comments."""
    cells = (one for unit in code.units for one in COMMENTED_CELL.findall(unit.text))
    return [name for cell in cells for name in re.findall(r"# def (\w+)", cell)]


def _covers(one: Candidate, other: Candidate) -> bool:
    """Is all of the other's work in this one too, helpers included?"""
    mine = {ast.dump(statement.node) for statement in one.code.statements}
    theirs = closure(other.code.statements, {*other.work, "*"} if other.work else ())
    return other.work <= one.work and all(
        ast.dump(statement.node) in mine for statement in theirs if not statement.is_stub
    )
