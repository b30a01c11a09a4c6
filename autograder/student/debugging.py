"""The same checks as pytest tests, without a worker: for `-k`, `--pdb` and an editor's debugger."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.course import Course
from autograder.exam import Exam
from autograder.execute import InProcess
from autograder.grading import grade_exercise, oracle_for, submission_in
from autograder.homework import Check, Exercise, Homework
from autograder.oracle.base import Oracle
from autograder.report import text
from autograder.results import FAIL, SERVER, WAIT, ExerciseResult
from autograder.sandbox.loader import Loader
from autograder.submission.files import Refused
from autograder.submission.find import Upload
from autograder.submission.plan import Submission


class Loaded:
    """A homework's code in this process. Each exercise is graded once, by its first test."""

    def __init__(self, course: Course, homework: Homework) -> None:
        path = Path(os.environ.get("SUBMISSION") or course.assignments).resolve()
        # Absolute paths, which are what a debugger's breakpoints go by.
        upload = Upload(path, shown=str(path if path.is_dir() else path.parent))
        self.submission: Submission = submission_in(upload, homework)[0]
        self.oracle: Oracle = oracle_for(course, homework)
        plan = self.submission.plan()
        for module in plan["modules"].values():
            module["units"] = [
                (self.submission.units[file].label, code) for file, code in module["units"]
            ]
        self.submission.units = {unit.label: unit for unit in self.submission.units.values()}
        self.loader = Loader(plan, Path(self.submission.main.label).parent)
        self.names = self.loader.load()
        self.results: dict[str, ExerciseResult] = {}

    def exam(self, exercise: Exercise, catch: bool) -> Exam:
        runner = InProcess(self.names, catch)
        return Exam(
            self.submission.homework, exercise, runner, self.oracle, self.submission.fingerprint()
        )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    checks = [
        pytest.param(homework, exercise, check, id=f"{exercise.name}-{check.name}")
        for homework in Course.find().homeworks()
        for exercise in homework.exercises.values()
        for check in exercise.in_order()
    ]
    metafunc.parametrize("homework, exercise, check", checks)


@pytest.fixture(scope="session")
def code() -> Iterator[dict[str, Loaded]]:
    loaded: dict[str, Loaded] = {}
    yield loaded
    for one in loaded.values():
        one.loader.unload()


def test_check(
    code: dict[str, Loaded], homework: Homework, exercise: Exercise, check: Check
) -> None:
    __tracebackhide__ = True
    if homework.name not in code:
        try:
            code[homework.name] = Loaded(Course.find(), homework)
        except Refused as refusal:
            pytest.fail(str(refusal), pytrace=False)
    loaded = code[homework.name]
    if exercise.name not in loaded.results:
        loaded.results[exercise.name] = grade_exercise(
            loaded.exam(exercise, catch=True), loaded.submission
        )
    result = loaded.results[exercise.name]
    outcome = next(one for one in result.checks if one.name == check.name)
    if not result.started:
        pytest.fail("not started", pytrace=False)
    if result.grader_fault:
        pytest.fail(f"{text.GRADER_FAULT}\n{result.grader_fault}", pytrace=False)
    if outcome.status in (WAIT, SERVER):
        pytest.skip("waits on an earlier check" if outcome.status == WAIT else "only on Gradescope")
    if outcome.status == FAIL:
        # Once more with nothing caught, so that an error reaches pytest with its own frames.
        loaded.exam(exercise, catch=False).run(check, replace(outcome))
        pytest.fail(f"{outcome.claim}\n\n{text.body(result)}", pytrace=False)
