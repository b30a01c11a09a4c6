"""What a notebook's cells call, to check and plot the code as it now stands in the kernel."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from autograder.judge.exam import Exam
from autograder.model.course import Course
from autograder.model.errors import Problem
from autograder.model.figures import figures_of
from autograder.model.results import ExerciseResult, HomeworkResult
from autograder.pipeline import Options, grade, grade_here, grade_questions, oracle_for
from autograder.report import text
from autograder.report.lines import lines_of, omissions
from autograder.runner.calling import InProcess
from autograder.runner.output import HeadAndTail
from autograder.runner.remote import Sandbox
from autograder.submission.upload import Upload

FEWER = 5  # a notebook's figure makes a fifth of the runs, to take seconds on one core


@contextmanager
def _apart() -> Iterator[HeadAndTail]:
    """Calls reseed the global generators and may print at every step. The kernel sees neither."""
    numpy_state, state, output = np.random.get_state(), random.getstate(), HeadAndTail()
    try:
        with redirect_stdout(output), np.printoptions(), output.buffer:
            yield output
    finally:
        np.random.set_state(numpy_state)
        random.setstate(state)


class Grader:
    """`names` is the notebook's `globals()`, so it always sees the latest definitions."""

    def __init__(self, homework: str, names: Mapping[str, Any]) -> None:
        self.course = course = Course.find()
        self.homework = course.homeworks(homework)[0]
        self.oracle, self.runner = oracle_for(course, self.homework), InProcess(names)

    def check(self, exercise: str | Callable[..., Any] | None = None) -> None:
        """Report on one exercise, given as its name or its function, or on everything."""
        homework = self.homework
        if exercise is None:
            result = HomeworkResult(
                homework.name, homework.title, "this notebook", frozen=not self.oracle.live
            )
            result.exercises = self._grade(list(homework.exercises))
            if homework.questions:
                answers = self.runner.answers()
                result.exercises.append(grade_questions(homework, answers, self.oracle))
            print(text.report(result))
        else:
            (one,) = self._grade([getattr(exercise, "__name__", str(exercise))])
            print(f"{one.name}  {text.points(one.score, one.worth)}\n{text.body(one)}")

    def _grade(self, names: list[str]) -> list[ExerciseResult]:
        results = {name: self._grade_here(name) for name in names}
        failing = [name for name, result in results.items() if result.started and not result.passed]
        for closer in self._from_history(failing):
            # The cells may not tell the whole story. If they pass for no reason, trust the kernel.
            if closer.started and closer.basis and not closer.grader_fault:
                results[closer.name] = closer
        return list(results.values())

    def _from_history(self, names: list[str]) -> list[ExerciseResult]:
        """Grade the cells that have been run, in a worker: edited code must not run in here."""
        history = self.runner.names.get("_ih")  # where IPython keeps them
        if not names or not history:
            return []
        upload = partial(Upload.of_cells, history[1:], Path.cwd())
        sandbox, options = Sandbox(self.course.root), Options(names)
        return grade(self.course, self.homework, upload, sandbox, options, self.oracle).exercises

    def _grade_here(self, name: str) -> ExerciseResult:
        exercise = _chosen(self.homework.exercises, name, "exercise")
        with _apart() as output:
            exam = Exam(self.homework, exercise, self.runner, self.oracle, self.course.secret())
            result = grade_here(exam)
        result.printed = output.take()
        return result

    def plot(self, name: str, runs: int | None = None) -> None:
        """Show one of the homework's figures. More runs take longer and narrow the bands."""
        from IPython.display import display

        from autograder.report.figures import png

        figure = _chosen(figures_of(self.homework), name, "figure")
        lines = lines_of(self.homework, figure)
        with _apart():
            for line in lines:
                for number in range(max(runs or figure.runs // FEWER, 1)):
                    line.add_run(self.homework, self.runner, number)
        if not all(line.skipped for line in lines):
            image = {"image/png": png(lines, dpi=90), "text/plain": figure.title}
            display(image, raw=True)  # type: ignore[no-untyped-call]
        for omission in omissions(lines):
            print(text.clean(omission))


def _chosen(known: Mapping[str, Any], name: str, kind: str) -> Any:
    if name not in known:
        raise Problem(f"No {kind} is called {name!r}. Choose from: {', '.join(known)}")
    return known[name]
