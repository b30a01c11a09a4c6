"""What a command was asked to work on: which path, which homework, which exercises."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Collection
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TypeVar

from autograder.judge.questions import QUESTIONS
from autograder.model.course import Course, Problem
from autograder.model.homework import Homework
from autograder.model.results import HomeworkResult
from autograder.pipeline import Options, grade, submission_in
from autograder.report import terminal
from autograder.runner.policy import within_walls
from autograder.runner.process import Process
from autograder.runner.remote import Sandbox
from autograder.submission.files import Refused
from autograder.submission.find import NotFound, Upload

T = TypeVar("T")


def narrowed(homeworks: list[Homework], only: Collection[str]) -> list[Homework]:
    """The homeworks that have any of these exercises."""
    known = [name for homework in homeworks for name in homework.exercises]
    if unknown := [name for name in only if name not in (*known, QUESTIONS)]:
        near = ", ".join(get_close_matches(unknown[0], known) or known)
        raise Problem(f"No exercise is called {unknown[0]!r}. Choose from: {near}")
    return [one for one in homeworks if not only or {*only} & {*one.exercises, QUESTIONS}]


class Job:
    def __init__(self, course: Course, arguments: Namespace, only: Collection[str] = ()) -> None:
        self.course, self.only, self.trust = course, only, arguments.trust
        self.path: Path = (arguments.path or course.assignments).expanduser()
        if not self.path.exists():
            raise Problem(f"{self.path} does not exist.")
        self.upload = cache(self._open)
        self.homeworks = narrowed(course.homeworks(arguments.homework or self._obvious()), only)
        if len(self.homeworks) > 1:
            self.homeworks = self._present() or self.homeworks

    def _obvious(self) -> str | None:
        """The homework that is plainly meant, so that the others need not be loaded."""
        meant = []
        for name in self.course.names():
            checks = (self.course.assignments / name / "checks.py").read_text(encoding="utf-8")
            by_exercise = all(f'"{exercise}"' in checks for exercise in self.only)
            by_file = self.path.is_file() and name.endswith(f"_{self.path.stem}")
            meant += [name] * (by_exercise if self.only else by_file)
        return meant[0] if len(meant) == 1 else None

    def _open(self) -> Upload:
        # What holds solutions is never the work, nor a file for the work to import or open.
        private = [
            self.course.root / name for name in ("solutions", "tests", "dist")
        ] * self.course.has_solutions
        inside = self.path.resolve()
        avoid = [one for one in private if not inside.is_relative_to(one)]
        return Upload(self.path, avoid, neighbours=not self.course.has_solutions)

    def _present(self) -> list[Homework]:
        """The homeworks that the upload has. A helper that shares an exercise's name is not one."""
        shares = {}
        for homework in self.homeworks:
            try:
                main = submission_in(self.upload(), homework)[0].main
            except NotFound:
                continue
            except Refused:
                shares[homework] = "", 1.0
                continue
            defined = {name for statement in main.statements for name in statement.binds}
            share = len(defined & homework.exercises.keys()) / len(homework.exercises)
            shares[homework] = (
                main.label,
                1.0 if homework.module in main.name.name.lower() else share,
            )
        return [
            homework
            for homework, (file, share) in shares.items()
            if share > 1 / 3
            or share == max(other for same, other in shares.values() if same == file)
        ]

    def confined(self, work: Callable[[Sandbox], T]) -> T:
        return within_walls(self.course, self.path, self.trust, work)

    def grade(self, seed: int | None = None, spare: Process | None = None) -> list[HomeworkResult]:
        spares = [spare]

        def work(sandbox: Sandbox) -> list[HomeworkResult]:
            total = len(self.only) or sum(len(homework.exercises) for homework in self.homeworks)
            with terminal.progress(total) as advance:
                return [
                    grade(
                        self.course,
                        homework,
                        self.upload,
                        sandbox,
                        Options(self.only, seed, advance, spares.pop() if spares else None),
                    )
                    for homework in self.homeworks
                ]

        return self.confined(work)
