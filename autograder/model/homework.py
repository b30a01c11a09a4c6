"""What an author declares in `checks.py`: a homework, its exercises, tasks and questions."""

from __future__ import annotations

import copy
import inspect
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from autograder.model.packages import FOR_STUDENTS

F = TypeVar("F", bound=Callable[..., Any])

BY_HAND, RANDOM, COUNTS, CONVERGENCE = "by hand", "random", "counts", "convergence"
JUDGED = "judged"  # the kind of a task's one check
QUESTIONS = "ANSWERS"  # the name under which the multiple-choice questions are answered
ONE_OPTION, ALL_OPTIONS, NUMBER, WRITTEN = "one option", "all options", "number", "written"


class Check(NamedTuple):
    """One narrow test. The first line of its function's docstring is the line in the report."""

    kind: str
    function: Callable[..., Any]
    weight: float = 1
    rounds: int = 1
    repeats: int = 1
    view: Callable[..., Any] | None = None
    measure: str = ""
    truth: float | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def claim(self) -> str:
        return inspect.cleandoc(self.function.__doc__ or self.name).splitlines()[0]


class Exercise:
    """A function or a class for students to write. Its methods are decorators that add checks.

    The first `random` check is the core: it must tell this algorithm from its siblings, because
    every check of another kind earns its points only once the core passes. Without any, the core
    is the first check of counts or of convergence.
    """

    def __init__(
        self,
        origin: Homework,
        name: str,
        points: float,
        returns: str,
        tolerance: float,
        building_block: bool,
    ) -> None:
        self.origin = origin  # the homework that it was written for
        self.building_block = building_block
        self.example_makers: list[Check] = []
        self.name, self.points, self.tolerance = name, points, tolerance
        self.returns = [one.strip() for one in (returns or "the result").split(",")]
        self.checks: list[Check] = []
        # The oracle completes these, from the solution.
        self.plain = not returns  # its result is one Python value, and not tables of numbers
        self.is_class = False
        self.starter = ""  # its stub, if that is more than an empty function

    @property
    def optional(self) -> bool:
        """Is it checked, though it carries no points? Only a task can be."""
        return False

    @property
    def n_parts(self) -> int:
        """How many tables it returns; 0 for a plain value."""
        return 0 if self.plain else len(self.returns)

    def random(
        self,
        weight: float = 1,
        *,
        rounds: int = 6,
        repeats: int = 1,
        view: Callable[..., Any] | None = None,
    ) -> Callable[[F], F]:
        """`function(rng)` returns or yields calls, which the reference judges.

        It is asked `rounds` times, and each call is made `repeats` times with another `rng`.
        With a second parameter it gets the solution, and may give a `Case` with its own answer.
        With `view`, results are compared as `view(*returned)`. Use it to hide unseen draws that
        are too many to follow: the view must then be the same however they fall.
        """
        return self._add(RANDOM, weight=weight, rounds=rounds, repeats=repeats, view=view)

    def examples(self, function: F) -> F:
        """`function(rng)` is as for `random`, and makes a case small enough for paper.

        Such cases carry no points: they are shown to students, and guide the search for a repair.
        Only an exercise whose random cases cannot be cut down needs them.
        """
        self.example_makers.append(Check(RANDOM, function, weight=0, rounds=16))
        return function

    def by_hand(self, weight: float = 1) -> Callable[[F], F]:
        """`function()` returns or yields a `Case` for each answer worked on paper."""
        return self._add(BY_HAND, weight=weight)

    def counts(self, weight: float = 1) -> Callable[[F], F]:
        """`function(exercise, rng)` calls the exercise and yields `Count`s of what it did."""
        return self._add(COUNTS, weight=weight)

    def converges(
        self, measure: str, weight: float = 1, *, truth: float | None = None
    ) -> Callable[[F], F]:
        """`function(exercise, rng)` makes one run and returns the number called `measure`."""
        return self._add(CONVERGENCE, weight=weight, measure=measure, truth=truth)

    def _add(self, kind: str, **options: Any) -> Callable[[F], F]:
        if callable(options["weight"]):
            raise TypeError("This decorator needs its parentheses, as in @exercise.random().")

        def add(function: F) -> F:
            if any(check.name == function.__name__ for check in self.checks):
                raise ValueError(f"{self.name} has two checks called {function.__name__}.")
            self.checks.append(Check(kind, function, **options))
            return function

        return add

    @property
    def core(self) -> Check:
        return self.in_order()[0]

    def in_order(self) -> list[Check]:
        """The core first and the slowest last."""
        kinds = [RANDOM, BY_HAND, COUNTS, CONVERGENCE]
        checks = sorted(self.checks, key=lambda check: kinds.index(check.kind))
        core = next((check for check in checks if check.kind != BY_HAND), None)
        return sorted(checks, key=lambda check: check is not core)


class Task(Exercise):
    """A function whose answers are judged by a property, so that every valid one passes.

    It has no checks but its judge, and earns all its points or none.
    """

    def __init__(
        self,
        origin: Homework,
        name: str,
        points: float,
        judge: Callable[..., Any],
        to_reach: float | None,
    ) -> None:
        super().__init__(origin, name, points, returns="", tolerance=0, building_block=False)
        self.judge, self.to_reach = Check(JUDGED, judge), to_reach

    @property
    def optional(self) -> bool:
        return not self.points

    @property
    def core(self) -> Check:
        return self.judge


class Question(NamedTuple):
    name: str
    text: str
    options: dict[str, str]
    points: float
    kind: str = ONE_OPTION
    tolerance: float = 0


class Homework:
    """Exercises, tasks among them, and questions. With a `total`, points are scaled to make it."""

    def __init__(
        self,
        module: str,
        title: str,
        *,
        total: float | None = None,
        seconds_per_case: float = 2,
        seconds_per_run: float = 6,
        seconds_per_exercise: float = 12,
        slip_credit: float = 0.75,
        packages: Sequence[str] = FOR_STUDENTS,
        memory_mb: int = 560,  # with the grader's own, inside Gradescope's 768 MB
    ) -> None:
        self.folder = Path(sys._getframe(1).f_code.co_filename).resolve().parent
        self.module, self.title, self._total, self.packages = module, title, total, list(packages)
        self.memory_mb = memory_mb
        self.seconds_per_case, self.seconds_per_run = seconds_per_case, seconds_per_run
        self.seconds_per_exercise, self.slip_credit = seconds_per_exercise, slip_credit
        self.exercises: dict[str, Exercise] = {}
        self.left_out: list[str] = []
        self.questions: list[Question] = []

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def root(self) -> Path:
        """The course's folder."""
        return self.folder.parents[1]

    @property
    def solution_file(self) -> Path:
        return self.root / "solutions" / self.name / f"{self.module}.py"

    @property
    def origins(self) -> list[Homework]:
        """The other homeworks from which it includes exercises."""
        origins = dict.fromkeys(one.origin for one in self.exercises.values())
        return [one for one in origins if one is not self]

    @property
    def required(self) -> dict[str, Exercise]:
        """The exercises and tasks that carry points."""
        return {name: one for name, one in self.exercises.items() if not one.optional}

    @property
    def public_modules(self) -> list[str]:
        owners = [self, *self.origins]
        return [
            f"assignments.{one.name}.{name}" for one in owners for name in ("checks", "figures")
        ]

    def exercise(
        self,
        name: str,
        *,
        points: float,
        returns: str = "",
        tolerance: float = 1e-5,
        building_block: bool = False,
    ) -> Exercise:
        """Declare an exercise, unless it has 0 points. `returns` names its tables: "P, R".

        Without `returns`, or if the solution returns anything else, its result is a plain value.
        Where a `building_block` is wrong, the grader answers other exercises' calls to it.
        """
        exercise = Exercise(self, name, points, returns, tolerance, building_block)
        return self._add(exercise, left_out=not points)

    def task(
        self,
        name: str,
        judge: Callable[..., Any],
        *,
        points: float | None = None,
        to_reach: float | None = None,
    ) -> Exercise:
        """Declare a task. Without `points` it is optional, and with 0 it is left out.

        `judge(solve, rng)` calls the student's function as `solve`, and raises `Miss` at an answer
        that will not do. With `to_reach`, it returns a score from 0 to 1 for each of some
        independent worlds, whose mean must be at least that, and goes on the leaderboard.
        """
        if not callable(judge) or not (to_reach is None or 0 < to_reach < 1):
            raise ValueError(f"{name} needs a function to judge it, and any to_reach in (0, 1).")
        return self._add(Task(self, name, points or 0, judge, to_reach), left_out=points == 0)

    def include(self, exercise: Exercise, *, points: float | None = None) -> Exercise:
        """Take over another homework's exercise, with its checks, lesson, mistakes and figures."""
        if not isinstance(exercise, Exercise):
            raise TypeError("include() takes an exercise that is imported from another checks.py.")
        own = copy.copy(exercise)
        own.checks = list(own.checks)
        if points is not None:
            own.points = points
        self.seconds_per_exercise = max(self.seconds_per_exercise, own.origin.seconds_per_exercise)
        self.packages = list(dict.fromkeys([*self.packages, *own.origin.packages]))
        return self._add(own, left_out=points == 0 or not (own.points or own.optional))

    def _add(self, exercise: Exercise, left_out: bool) -> Exercise:
        if exercise.name in self.exercises or exercise.points < 0:
            raise ValueError(f"Declare {exercise.name} once, with 0 points or more.")
        if left_out:
            self.left_out.append(exercise.name)
        else:
            # Tasks come last, since they build on the exercises and must not use up their time.
            every = [*self.exercises.values(), exercise]
            every.sort(key=lambda one: (isinstance(one, Task), one.optional))
            self.exercises = {one.name: one for one in every}
        return exercise

    def question(
        self, name: str, text: str, *, points: float = 2, select_all: bool = False, **options: str
    ) -> None:
        """Declare a multiple-choice question; its options are given as `a="...", b="..."`.

        If its answer lists several letters, any one is right or, with `select_all`, all together.
        """
        self._ask(Question(name, text, options, points, ALL_OPTIONS if select_all else ONE_OPTION))

    def number(self, name: str, text: str, *, tolerance: float, points: float = 2) -> None:
        """Declare a question whose answer is a number, which may be off by `tolerance`."""
        self._ask(Question(name, text, {}, points, NUMBER, tolerance))

    def written(self, name: str, text: str, *, points: float = 2) -> None:
        """Declare a question that is answered in words, for staff to mark."""
        self._ask(Question(name, text, {}, points, WRITTEN))

    def _ask(self, question: Question) -> None:
        if question.points:
            self.questions.append(question)

    @property
    def _points(self) -> float:
        everything: list[Exercise | Question] = [*self.exercises.values(), *self.questions]
        return sum(item.points for item in everything)

    @property
    def total(self) -> float:
        return self._points if self._total is None else self._total

    def worth(self, item: Exercise | Question) -> float:
        return item.points if self._total is None else self._total * item.points / self._points

    def count_of(self, kind: str) -> int:
        return sum(check.kind == kind for one in self.exercises.values() for check in one.checks)
