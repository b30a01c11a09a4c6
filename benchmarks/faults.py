"""Faulty versions of the sample submissions: how many lose points, and what are they told?"""

from __future__ import annotations

import re
import shutil
from collections import Counter
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder.commands.staff.pool import each, oracle_of
from autograder.model.course import Course
from autograder.model.results import ExerciseResult
from autograder.pipeline import Options, grade
from autograder.runner.remote import Sandbox
from autograder.submission.upload import Upload
from benchmarks.same_bug import SAME_BUG


def graded(root: Path, fault: Any) -> ExerciseResult:
    course = Course(root)
    homework = next(one for one in course.homeworks() if fault.exercise in one.exercises)
    with TemporaryDirectory() as folder:
        shutil.copytree(root / "tests" / "submissions" / fault.style, folder, dirs_exist_ok=True)
        path = Path(folder, fault.file)
        path.write_text(path.read_text("utf-8").replace(fault.old, fault.new), "utf-8")
        options, oracle = Options([fault.exercise], seed=0), oracle_of(root, homework.name)
        return grade(
            course, homework, partial(Upload, Path(folder)), Sandbox(root), options, oracle
        ).exercises[0]


def _names_it(fault: Any, name: str) -> bool:
    return bool(
        re.fullmatch(SAME_BUG.get(fault.kind, re.escape(fault.kind.removeprefix("other: "))), name)
    )


def main() -> None:
    root = Course.find().root
    for collection in ("faults", "more_faults"):
        faults = import_module(f"tests.submissions.{collection}").FAULTS
        results = each(graded, [(root, fault) for fault in faults], collection)
        tally = Counter[str]()
        for fault, result in zip(faults, results, strict=True):
            # A bug in a shared helper may be charged to another exercise, and named there.
            elsewhere = result.passed and bool(result.basis)
            listed = not (elsewhere or fault.kind.startswith("other: "))
            right = [name for name in result.names if _names_it(fault, name)]
            marks = {
                "not caught": not result.basis,
                "not named": listed and not result.passed and not result.names,
                "wrongly named": len(right) < len(result.names),
            }
            tally.update(caught=bool(result.basis), listed=listed, named=listed and bool(right))
            tally.update(hints=len(result.names), wrong=len(result.names) - len(right))
            for mark in (mark for mark, applies in marks.items() if applies):
                print(f"{mark}: {fault.style} {fault.exercise}, {fault.kind} {result.names}")
        print(
            f"{collection}: {tally['caught']} of {len(faults)} are caught; {tally['named']} of "
            f"{tally['listed']} of a catalogued kind are named; {tally['wrong']} of "
            f"{tally['hints']} hints are wrong"
        )
