"""Faulty versions of the sample submissions: how many lose points, and what are they told?"""

from __future__ import annotations

import shutil
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder.course import Course
from autograder.grading import Options, grade
from autograder.results import ExerciseResult
from autograder.sandbox.worker import Sandbox
from autograder.staff.pool import each, oracle_of
from autograder.submission.find import Upload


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


def main() -> None:
    course = Course.find()
    faults = import_module("tests.submissions.faults").FAULTS
    results = each(graded, [(course.root, fault) for fault in faults], "faults")
    for fault, result in zip(faults, results, strict=True):
        print(
            fault.style,
            fault.exercise,
            "|",
            fault.kind,
            "|",
            "MISSED" if result.passed else result.mistake or "?",
            f"{result.score / result.worth:.1f}",
            result.grader_fault[-300:],
        )
