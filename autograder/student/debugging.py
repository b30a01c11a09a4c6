"""The same checks as pytest tests, without a worker: for `-k`, `--pdb` and an editor's debugger."""

from __future__ import annotations

import os
import pdb
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any

import pytest

from autograder.diagnosis.explain import explain
from autograder.diagnosis.shrink import shrink
from autograder.judge.exam import Exam
from autograder.model.course import Course
from autograder.model.errors import Refused
from autograder.model.homework import Check, Exercise, Homework
from autograder.model.results import FAIL, SERVER, WAIT, ExerciseResult
from autograder.pipeline import grade_here, oracle_for, submissions_in
from autograder.reference.oracle import Oracle
from autograder.report import text
from autograder.runner.calling import InProcess, execute, look_up
from autograder.runner.room import loaded_here
from autograder.submission.plan import Submission
from autograder.submission.upload import Upload

START = Path.cwd()  # loading moves to a folder of its own


class Loaded:
    """A homework's code in this process. Each exercise is graded once, by its first test."""

    def __init__(self, course: Course, homework: Homework, stack: ExitStack) -> None:
        path = (START / (os.environ.get("SUBMISSION") or course.assignments)).resolve()
        # Absolute paths, which are what a debugger's breakpoints go by.
        upload = Upload(path, shown=str(path if path.is_dir() else path.parent), neighbours=True)
        self.submission: Submission = submissions_in(upload, homework)[0][0]
        self.oracle: Oracle = oracle_for(course, homework)
        plan = self.submission.plan()
        for units in plan["units"].values():
            units[:] = [(self.submission.units[file].label, *rest) for file, *rest in units]
        self.submission.units = {unit.label: unit for unit in self.submission.units.values()}
        self.names = stack.enter_context(loaded_here(plan, self.submission.files))
        self.graded: dict[str, tuple[Exam, ExerciseResult]] = {}

    def grade(self, exercise: Exercise) -> tuple[Exam, ExerciseResult]:
        if exercise.name not in self.graded:
            work = self.submission
            exam = Exam(work.homework, exercise, InProcess(self.names), self.oracle, "pytest")
            self.graded[exercise.name] = exam, grade_here(exam, work)
        return self.graded[exercise.name]


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    checks = [
        pytest.param(homework, exercise, check, id=f"{exercise.name}-{check.name}")
        for homework in Course.find().homeworks()
        for exercise in homework.exercises.values()
        for check in exercise.in_order()
    ]
    metafunc.parametrize("homework, exercise, check", checks)


@pytest.fixture(scope="session")
def code() -> Iterator[Callable[[Homework], Loaded]]:
    with ExitStack() as stack:
        yield cache(partial(Loaded, Course.find(), stack=stack))


def test_check(
    code: Callable[[Homework], Loaded],
    homework: Homework,
    exercise: Exercise,
    check: Check,
    request: pytest.FixtureRequest,
) -> None:
    __tracebackhide__ = True
    try:
        loaded = code(homework)
    except Refused as refusal:
        pytest.fail(str(refusal), pytrace=False)
    exam, result = loaded.grade(exercise)
    outcome = next(one for one in result.checks if one.name == check.name)
    if not result.started:
        pytest.fail("not started", pytrace=False)
    if result.grader_fault:
        pytest.fail(f"{text.GRADER_FAULT}\n{result.grader_fault}", pytrace=False)
    if outcome.status in (WAIT, SERVER):
        pytest.skip("waits on an earlier check" if outcome.status == WAIT else "only on Gradescope")
    if outcome.status == FAIL:
        finding = exam.run(check)  # the same cases again
        if finding.wrong:
            finding = finding._replace(wrong=(wrong := shrink(exam, finding.wrong)))
            function = look_up(loaded.names, exercise.name)
            if request.config.getoption("usepdb") and not wrong.reply.fault:
                function = _stepping_into(function, request.config)
            # Once more with nothing caught, so that an error reaches pytest with its own frames.
            execute(function, exercise.n_parts, wrong.call, catch=False)
        detail = explain(exam, finding, loaded.submission) or outcome.detail
        pytest.fail(f"{outcome.claim}\n\n{detail}\n\n{text.advice(result)}".strip(), pytrace=False)


def _stepping_into(function: Callable[..., Any], config: pytest.Config) -> Callable[..., Any]:
    """A wrong value leaves no frames to look at afterwards, so --pdb starts at the call."""
    if capture := config.pluginmanager.getplugin("capturemanager"):
        capture.suspend(in_=True)
    return partial(pdb.runcall, function)
