"""Decide which statements of a submission to run, and which of its other files it needs.

Definitions and whatever the exercises rest on are needed. Experiments and plots are never run.
Anything else is run briefly, in case it sets something up in a way that cannot be seen here.
"""

from __future__ import annotations

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any

from autograder.model.errors import Refused
from autograder.model.homework import Homework
from autograder.model.packages import DISPLAY
from autograder.source.dependencies import classes_for_worker, file_of
from autograder.source.statements import Statement, closure, statements_of
from autograder.source.syntax import Unit
from autograder.submission import files as listing
from autograder.submission.find import CODE, Code, Upload
from autograder.submission.reading import Source

INTERACTIVE = {"input", "exit", "quit", "get_ipython", "display", "breakpoint", "help"}
MAX_HELPERS, MAX_DATA = 200, 80 * listing.MB


class Submission:
    """The main file, the helper modules that it imports and the data files that it names."""

    def __init__(self, upload: Upload, main: Code, homework: Homework) -> None:
        self.upload, self.main, self.homework = upload, main, homework
        self.helpers: dict[str, Code] = {}
        self._gather()
        self.data = self._named_files()
        self.units = {filename(u): u for code in self.codes for u in code.source.units}

    @property
    def codes(self) -> list[Code]:
        return [self.main, *self.helpers.values()]

    def _gather(self) -> None:
        waiting = [("", self.main)]
        while waiting and len(self.helpers) < MAX_HELPERS:
            importer, code = waiting.pop()
            package = importer if code.name.stem == "__init__" else importer.rpartition(".")[0]
            wanted = {name for statement in code.statements for name in statement.imports}
            wanted |= {f"{package}.{name}" for name in wanted if package}
            if any({"import_module", "__import__"} & (s.words | s.reads) for s in code.statements):
                wanted |= {text for statement in code.statements for text in statement.strings}
            parents = {
                name.rsplit(".", cut)[0] for name in wanted for cut in range(name.count(".") + 1)
            }
            for module in sorted(parents - self.helpers.keys()):
                if helper := self._resolve(module):
                    self.helpers[module] = helper
                    waiting.append((module, helper))

    def _resolve(self, module: str) -> Code | None:
        top = module.split(".")[0]
        if top in sys.stdlib_module_names or top in (
            *self.homework.packages,
            "shared",
            "autograder",
        ):
            return None  # so an uploaded numpy.py changes nothing
        if not re.fullmatch(r"\w+(\.\w+)*", module):
            return None
        if unit := self.main.source.written.get(module):
            source = Source([unit], {})
            return Code(
                PurePosixPath(f"{module}.py"), unit.label, source, statements_of(source.units)
            )
        path = module.replace(".", "/")
        endings = [f"{path}.py", f"{path}/__init__.py"]
        if top == "assignments":  # imported by its path in the handout, then uploaded without it
            endings.append(f"{module.split('.')[-1]}.py")
        name = self._nearest(endings)
        return self.upload.code(name) if name and name != self.main.name else None

    def _nearest(self, endings: Iterable[str]) -> PurePosixPath | None:
        found = []
        for ending in endings:
            self.upload.look_beside(ending)
            found += [
                name
                for name in self.upload.files
                if f"/{name}".lower().endswith(f"/{ending}".lower())
            ]
        home = self.main.name.parent
        return min(
            found, key=lambda name: (not name.is_relative_to(home), len(name.parts)), default=None
        )

    def _named_files(self) -> dict[str, PurePosixPath]:
        """Data files, by the path at which the code expects each beside itself."""
        strings = {text for code in self.codes for one in code.statements for text in one.strings}
        data = {}
        for text in sorted(strings):
            path = PurePosixPath(text)
            plain = re.fullmatch(r"\w[\w ./()-]*\.\w+", str(path)) and ".." not in path.parts
            if plain and not CODE.search(text) and (name := self._nearest([str(path)])):
                home = self.main.name.parent
                data[str(name.relative_to(home) if name.is_relative_to(home) else path)] = name
        if sum(self.upload.files[name].size for name in data.values()) > MAX_DATA:
            raise Refused(f"The data files that the code names exceed {MAX_DATA >> 20} MB.")
        return data

    def plan(self) -> dict[str, Any]:
        """What the loader needs, as plain data. The main module is called ""."""
        exercises = {*self.homework.exercises}
        mentioned = {word for code in self.codes for one in code.statements for word in one.words}
        if "*" in mentioned:
            mentioned |= {
                name for code in self.codes for one in code.statements for name in one.reads
            }
        modules = {"": _module_plan(self.main, {*exercises, "ANSWERS"}, exercises)}
        for name, code in self.helpers.items():
            modules[name] = _module_plan(code, mentioned | exercises, exercises)
        return {
            "modules": modules,
            "packages": self.homework.packages,
            "name": self.homework.module,
        }

    def behind(self, exercise: str) -> list[Statement]:
        """The statements, in any of the files, on which one exercise rests."""
        found = closure(self.main.statements, [exercise, "*"])
        for code in self.helpers.values():
            words = {exercise}.union(*(statement.words | statement.reads for statement in found))
            found += closure(code.statements, words)
        return found

    def definition(self, exercise: str) -> Statement | None:
        makers = [one for one in self.main.statements if exercise in one.binds]
        return makers[-1] if makers else None

    def is_untouched(self, exercise: str) -> bool:
        """Is its last definition an empty stub, with no broken attempt beside it?"""
        last = self.definition(exercise)
        broken = [one.name for unit in self.main.source.units for one in unit.broken]
        star = any(statement.imports_own_star for statement in self.main.statements)
        return bool(last and last.is_stub) and exercise not in broken and not star

    def fingerprint(self, exercise: str) -> str:
        """A hash of the text behind one exercise, by which an edit is noticed."""
        texts = [statement.text for statement in self.behind(exercise)]
        used = {exercise}.union(*(statement.reads for statement in self.behind(exercise)))
        texts += [
            broken.message
            for unit in self.units.values()
            for broken in unit.broken
            if broken.name in used or not broken.name
        ]
        return hashlib.sha256(repr([text.strip() for text in texts]).encode()).hexdigest()

    def shape(self, exercise: str) -> str:
        """A hash of the code behind one exercise, whatever its comments, layout and names."""
        nodes = [
            repr(node.value) if isinstance(node, ast.Constant) else type(node).__name__
            for statement in self.behind(exercise)
            if not statement.is_import and not statement.is_stub
            for node in _without_docstrings(statement.node)
        ]
        data = [listing.read(self.upload.files, name) for name in self.data.values()]
        return hashlib.sha256(b"".join([repr(nodes).encode(errors="replace"), *data])).hexdigest()

    def constant_seeding(self, exercise: str) -> tuple[Unit, int] | None:
        """Where the exercise's code seeds a generator with a constant, if it does."""
        constants = {
            name
            for code in self.codes
            for statement in code.statements
            if isinstance(getattr(statement.node, "value", None), ast.Constant)
            for name in statement.binds
        }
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


def _with_whole_defaults(node: ast.stmt) -> set[str]:
    """The parameters of a function whose defaults are whole numbers."""
    if not isinstance(node, ast.FunctionDef):
        return set()
    given = node.args
    pairs = zip(
        reversed([*given.args, *given.kwonlyargs]),
        reversed([*given.defaults, *given.kw_defaults]),
        strict=False,
    )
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
    return re.sub(r'["\x00-\x1f]', "?", unit.label.encode("ascii", "backslashreplace").decode())[
        -400:
    ]


def _module_plan(code: Code, roots: set[str], exercises: set[str]) -> dict[str, Any]:
    # `f = f(...)` in an experiment would replace the function by its result.
    statements = [
        s for s in code.statements if s.is_definition or not s.binds & s.calls & exercises
    ]
    needed = set(closure(statements, roots))
    showy = exercises | INTERACTIVE
    for statement in statements:
        if any(map(DISPLAY.match, statement.imports)):
            showy |= statement.binds
    # Whatever calls an exercise or plots, however indirectly, is as showy as they are.
    leads_to = [
        (s.binds, s.reads & s.calls_later if s.is_definition else s.reads) for s in statements
    ]
    while more := {name for binds, used in leads_to if used & showy for name in binds} - showy:
        showy |= more
    run = [s for s in statements if s in needed or s.is_definition or not s.calls & showy]
    used = set(closure(statements, [n for s in run if not s.is_definition for n in s.reads]))
    run = [
        one
        for one in run
        if one in needed
        or one in used
        or not (one.is_import and all(map(DISPLAY.match, one.imports)))
    ]
    working = {name for one in statements if not one.is_stub for name in one.binds}
    units = code.source.units
    numbers = {id(unit): number for number, unit in enumerate(units)}
    return {
        "file": code.name.name,
        "units": [(filename(unit), unit.text) for unit in units],
        "steps": [
            (numbers[id(one.unit)], one.index, one in needed or one.is_definition or one.is_import)
            for one in run
        ],
        "broken": {
            broken.name: f"{unit.place(broken.line)}\n{broken.message}"
            for unit in units
            for broken in unit.broken
            if broken.name and broken.name not in working
        },
    }


def course_modules(homework: Homework) -> dict[str, Any]:
    """The homework's own classes, such as its worlds, as further modules of a plan."""
    modules = {}
    for module, statements in classes_for_worker(homework.root, homework.name).items():
        file = file_of(homework.root, module)
        assert file
        modules[module] = {
            "file": file.name,
            "units": [(module, statement.text) for statement in statements],
            "steps": [(number, 0, True) for number in range(len(statements))],
            "broken": {},
        }
    return modules
