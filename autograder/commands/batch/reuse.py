"""After a check is corrected, grade only the exercises that it can bear on."""

from __future__ import annotations

import ast
import base64
import pickle
import sys
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import Any

from autograder.model.course import PACKAGE, Course
from autograder.model.homework import CONVERGENCE, COUNTS, Exercise, Homework
from autograder.model.results import ExerciseResult, HomeworkResult
from autograder.model.seeds import fingerprint
from autograder.reference.bands import FOR_CHECKS, FOR_FIGURES, read_bands
from autograder.reference.stamps import RECORD
from autograder.source.dependencies import files_behind, read, text_of
from autograder.source.statements import Statement
from autograder.submission.plan import Submission

Keys = Mapping[str, str]  # by exercise, a hash of all in the course that its result rests on
NOT_GRADED_BY = {RECORD, FOR_CHECKS, FOR_FIGURES, "README.md", "generated.json", "page.json"}


def keys_of(course: Course, homework: Homework, confined: bool) -> Keys:
    """Whatever is not plainly about some exercises alone counts for all of them."""
    modules = files_behind(course.root, [f"assignments.{homework.name}.checks"])
    statements = [(name, one) for name in sorted(modules) for one in read(text_of(modules[name]))]
    used = {word for _, one in statements for word in one.reads | one.words}
    libraries = sys.version, version("numpy"), version("gymnasium")
    counts = homework.count_of(COUNTS), homework.count_of(CONVERGENCE)  # these share out the risk
    settings = confined, course.secret(), libraries, counts, list(homework.exercises)
    common = fingerprint(settings, list(_contents(course)))
    keys = {}
    for name, exercise in homework.exercises.items():
        own = [
            ast.dump(statement.node)
            for module, statement in statements
            if name in (_owners(homework, module, statement, used) or [name])
        ]
        bands = [b for b in read_bands(homework, FOR_CHECKS).items() if b[0].startswith(f"{name}.")]
        keys[name] = fingerprint(common, own, bands, homework.worth(exercise))
    return keys


def _contents(course: Course) -> Iterator[tuple[tuple[str, ...], bytes]]:
    """The grader, the worlds, the solutions, and any data that a check may open."""
    for folder in (PACKAGE, course.root / "shared", course.solutions, course.assignments):
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            is_code = folder == course.assignments and path.suffix in (".py", ".ipynb")
            hidden = any(part.startswith((".", "__py")) for part in parts)
            if path.is_file() and not (is_code or hidden or path.name in NOT_GRADED_BY):
                yield parts, path.read_bytes()


def _owners(homework: Homework, module: str, statement: Statement, used: set[str]) -> list[str]:
    """The exercises that a statement declares or checks. Empty if it may bear on any."""
    match statement.node:
        case ast.Assign(value=ast.Call(ast.Attribute(attr="exercise"), [ast.Constant(str(name))])):
            return [name]
        case ast.FunctionDef(name) if name not in used:
            exercises = homework.exercises.values()
            return [one.name for one in exercises if (module, name) in _functions(one)]
    return []


def _functions(exercise: Exercise) -> list[tuple[str, str]]:
    checks = [*exercise.checks, *exercise.example_makers]
    return [(check.function.__module__, check.function.__qualname__) for check in checks]


def _sealed(result: ExerciseResult, key: str) -> list[str]:
    text = base64.b64encode(pickle.dumps(result)).decode()
    return [fingerprint(key, text), text]


def to_keep(result: HomeworkResult, keys: Keys, files: str) -> dict[str, Any]:
    return {
        fingerprint(keys[one.name], files, result.file): _sealed(one, keys[one.name])
        for one in result.exercises
        if one.name in keys and not one.grader_fault
    }


def still_good(
    kept: Mapping[str, list[str]], keys: Keys, files: str, submission: Submission
) -> dict[str, ExerciseResult]:
    """A bug is charged once, so what lost points goes along with any exercise that shares code."""
    good = {}
    for name, key in keys.items():
        seal, text = kept.get(fingerprint(key, files, submission.main.label), ["", ""])
        # Unpickling can run code. Only one who has the course's secret can make the seal.
        if seal == fingerprint(key, text):
            good[name] = pickle.loads(base64.b64decode(text))

    def code(name: str) -> set[object]:
        return {*submission.code_behind(name), *(submission.names_used(name) & keys.keys())}

    faulty = [name for name, one in good.items() if not one.passed or one.basis]
    while touched := [
        name
        for name in faulty
        if name in good and any(code(name) & code(other) for other in keys.keys() - good.keys())
    ]:
        good = {name: one for name, one in good.items() if name not in touched}
    return good
