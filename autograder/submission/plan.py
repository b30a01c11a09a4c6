"""One piece of work: which code each exercise rests on, and the plan by which it is loaded."""

from __future__ import annotations

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from autograder.model.homework import QUESTIONS, Homework
from autograder.source.dependencies import classes_for_worker, file_of
from autograder.source.starter import bare
from autograder.source.statements import Statement, closure
from autograder.source.syntax import Unit
from autograder.submission.neighbours import Neighbours
from autograder.submission.reading import Code
from autograder.submission.upload import Upload


class Shape(NamedTuple):
    """Hashes of the code behind an exercise, and of the other files that it might read."""

    code: str = ""
    files: str = ""


class Submission:
    def __init__(self, upload: Upload, main: Code, homework: Homework) -> None:
        self.upload, self.main, self.homework = upload, main, homework
        self.neighbours = Neighbours(upload, main, homework.packages)
        self.codes = [main, *self.neighbours.helpers.values()]
        self.units = {filename(unit): unit for code in self.codes for unit in code.units}

    def place_of(self, name: PurePosixPath) -> str:
        """Its path in the worker's folder. A dot in a folder's name would foil relative imports."""
        inside = next(folder for folder in self.main.name.parents if name.is_relative_to(folder))
        top = PurePosixPath(".work", str(inside).replace(".", "_"))
        return str(top / name.relative_to(inside))

    @cached_property
    def files(self) -> dict[str, bytes]:
        """What the worker's folder holds, by path."""
        files = {self.main.name: b""} | self.neighbours.contents(whole=True)
        for path, cells in self.main.written.items():
            if not (PurePosixPath(path).is_absolute() or re.search(r"\.\.|[:\\]", path)):
                text = "\n".join(cell.lstrip("\n") for _, cell in cells)
                files[self.main.name.parent / path] = text.encode(errors="replace")
        folder = {f"assignments/{self.homework.name}/.here": b""}  # a notebook looks for that
        return {self.place_of(name): data for name, data in files.items()} | folder

    def plan(self) -> dict[str, Any]:
        """What the loader needs, as plain data."""
        codes = {code.name: code for code in self.codes}
        named = self.neighbours.named.items()  # a helper may be looked for under a second path
        codes |= {at: codes[name] for at, name in named if name in codes and at not in codes}
        behind = {one for name in self.homework.exercises for one in self.behind(name)}
        statements = [one for code in self.codes for one in code.statements]
        is_script = self.main.units[:1] and self.main.units[0].label == self.main.label
        own_names = {self.main.name.stem, self.homework.module} - self.neighbours.modules
        return {
            "main": self.place_of(self.main.name),
            # What it is called, and what its helpers may import it as.
            "name": self.homework.module if is_script else "__main__",
            "aliases": sorted(own_names) if is_script else ["__main__"],
            "units": {
                self.place_of(place): [(filename(one), one.text, one.inside) for one in code.units]
                for place, code in codes.items()
            },
            "keys": {self.place_of(place): str(code.name) for place, code in codes.items()},
            "exercises": [*self.homework.exercises, QUESTIONS],
            "used": sorted({name for one in behind for name in one.words | one.reads}),
            "broken": {
                broken.name: f"{unit.place(broken.line)}\n{broken.message}"
                for code in self.codes
                for unit in code.units
                for broken in unit.broken
                if not any(broken.name in one.binds and not one.is_stub for one in statements)
            },
            "packages": self.homework.packages,
        }

    @cached_property
    def _statements(self) -> list[list[Statement]]:
        """Of each file, but for stubs and results that would replace a function that is written."""
        kept: list[list[Statement]] = []
        for code in self.codes:
            functions = [one for one in code.statements if one.is_definition and not one.is_stub]
            written = {name for one in functions for name in one.binds}
            kept.append([one for one in code.statements if not _replaces(one, written)])
        return kept

    def behind(self, exercise: str) -> list[Statement]:
        """The statements, in any of the files, on which one exercise rests."""
        main, *helpers = self._statements
        found = closure(main, [exercise, "*"])
        for statements in helpers:
            words = {exercise}.union(*(statement.words | statement.reads for statement in found))
            found += closure(statements, words)
        return found

    def code_behind(self, exercise: str) -> list[Statement]:
        """The same, without the imports, which every exercise shares."""
        return [one for one in self.behind(exercise) if not one.is_import]

    def names_used(self, exercise: str) -> set[str]:
        """Its own name, and each global name that the code behind it reads."""
        return {exercise}.union(*(statement.reads for statement in self.behind(exercise)))

    def definition(self, exercise: str) -> Statement | None:
        makers = [one for one in self._statements[0] if exercise in one.binds]
        return max(reversed(makers), key=lambda s: (not s.is_stub, s.is_definition), default=None)

    @property
    def is_blank(self) -> bool:
        """Could nothing in it give an answer to a question? Then it need not be run to ask."""
        alone = len(self.codes) == 1 and not any(s.imports_own_star for s in self.main.statements)
        return alone and all(
            one.is_stub or (QUESTIONS not in one.binds | one.reads | one.changes and not one.calls)
            for one in self.main.statements
        )

    def is_untouched(self, exercise: str) -> bool:
        """Is it still as it was handed out, or empty, with no broken attempt beside it?"""
        last = self.definition(exercise)
        broken = [one.name for unit in self.main.units for one in unit.broken]
        star = any(statement.imports_own_star for statement in self.main.statements)
        given = self.homework.exercises[exercise].starter
        as_given = last and given and bare(last.node) == bare(ast.parse(given).body[0])
        return bool((last and last.is_stub) or as_given) and exercise not in broken and not star

    def fingerprint(self, exercise: str) -> str:
        """A hash of the text behind one exercise, by which an edit is noticed."""
        texts = [statement.text for statement in self.behind(exercise)]
        used = self.names_used(exercise)
        texts += [
            broken.message
            for unit in self.units.values()
            for broken in unit.broken
            if broken.name in used or not broken.name
        ]
        return hashlib.sha256(repr([text.strip() for text in texts]).encode()).hexdigest()

    def shape(self, exercise: str) -> Shape:
        """It stays the same when comments, layout or names change."""
        nodes = [
            repr(node.value) if isinstance(node, ast.Constant) else type(node).__name__
            for statement in self.code_behind(exercise)
            if not statement.is_stub
            for node in _without_docstrings(statement.node)
        ]
        read = {self.place_of(code.name) for code in self.codes}
        data = [data for place, data in self.files.items() if place not in read]
        texts = repr(nodes).encode(errors="replace"), b"".join(data)
        return Shape(*(hashlib.sha256(text).hexdigest() for text in texts))

    def constant_seeding(self, exercise: str) -> tuple[Unit, int] | None:
        """Where the exercise's code seeds a generator with a constant, if it does."""
        statements = (one for code in self.codes for one in code.statements)
        constants = {name for one in statements if one.is_constant for name in one.binds}
        for statement in self.behind(exercise):
            # The grader passes nothing for a parameter that the student has added.
            extra = _with_whole_defaults(statement.node) if exercise in statement.binds else set()
            for line, seed in statement.seedings:
                match seed:
                    case ast.Constant(int()):
                        return statement.unit, line
                    case ast.Name(name) if name in constants & statement.reads | extra:
                        return statement.unit, line
        return None


def _replaces(statement: Statement, functions: set[str]) -> bool:
    """Does it give a function's name to a stub, a constant or that function's own result?"""
    names = statement.binds & functions
    is_result = not statement.is_definition and bool(names & statement.calls)
    return bool(names) and (statement.is_stub or statement.is_constant or is_result)


def _with_whole_defaults(node: ast.stmt) -> set[str]:
    """The parameters of a function whose defaults are whole numbers."""
    if not isinstance(node, ast.FunctionDef):
        return set()
    parameters = [*node.args.args, *node.args.kwonlyargs]
    defaults = [*node.args.defaults, *node.args.kw_defaults]
    pairs = zip(reversed(parameters), reversed(defaults), strict=False)
    return {one.arg for one, default in pairs if type(getattr(default, "value", None)) is int}


def _without_docstrings(root: ast.AST) -> Iterator[ast.AST]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            yield node
            waiting += ast.iter_child_nodes(node)


def filename(unit: Unit) -> str:
    """What tracebacks call a unit: in ASCII, which is all that a dying process can print."""
    label = unit.label.encode("ascii", "backslashreplace").decode()
    return re.sub(r'["\x00-\x1f]', "?", label)[-400:]


def course_modules(homework: Homework) -> dict[str, str]:
    """The homework's own classes, such as its worlds, by their file's path in the course."""
    modules = {}
    for module, statements in classes_for_worker(homework.root, homework.public_modules).items():
        file = file_of(homework.root, module)
        assert file
        modules[file.relative_to(homework.root).as_posix()] = "\n".join(s.text for s in statements)
    return modules
