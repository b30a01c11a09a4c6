"""Try the checks of one exercise on programs whose grade is known."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from autograder.commands.staff.pool import oracle_of
from autograder.judge.exam import Exam
from autograder.model.calls import Call, Reply
from autograder.model.cases import Case
from autograder.model.course import Problem
from autograder.model.homework import CONVERGENCE, Check, Exercise, Homework
from autograder.model.results import FAIL, ExerciseResult
from autograder.pipeline import grade_exercise
from autograder.reference.live.oracle import LiveOracle
from autograder.reference.live.program import Program
from autograder.reference.oracle import REFERENCE, Oracle
from autograder.runner.calling import InProcess

MOST_FOR_ANOTHER_ALGORITHM = 0.4


@dataclass
class Audit:
    tried: int = 0
    caught: int = 0
    named: int = 0
    faults: list[str] = field(default_factory=list)
    unnamed: list[str] = field(default_factory=list)


class SameCases(LiveOracle):
    """Gives every program on one seed the same case objects, so that answers are found once."""

    def __init__(self, homework: Homework) -> None:
        super().__init__(homework)
        self.made: dict[Any, list[Case]] = {}

    def cases(self, exercise: Exercise, check: Check, rng: np.random.Generator) -> list[Case]:
        key = exercise.name, check.name, repr(rng.bit_generator.state)
        if key not in self.made:
            self.made[key] = super().cases(exercise, check, rng.spawn(1)[0])
        return self.made[key]


class Lazy(InProcess):
    """Does no work: returns zeros, or else its input tables, in the shape of the right answer."""

    def __init__(self, reference: Program, zeros: bool) -> None:
        super().__init__({})
        self.reference, self.zeros = reference, zeros

    def run(self, name: str, n_parts: int, call: Call, seconds: float) -> Reply:
        reply = self.reference.run(name, n_parts, call)
        tables = [arg for arg in call.args if isinstance(arg, np.ndarray) and not self.zeros]
        same = [
            next((t for t in tables[i:] if t.shape == p.shape), 0 * p)
            for i, p in enumerate(reply.parts)
        ]
        return reply._replace(parts=same)


def examine(
    oracle: Oracle,
    homework: Homework,
    exercise: Exercise,
    runner: InProcess,
    seed: object,
    quick: bool = False,
) -> ExerciseResult:
    exam = Exam(homework, exercise, runner, oracle, f"audit {seed}")
    return grade_exercise(exam, skip=(CONVERGENCE,) if quick else (), explained=not quick)


def audit(root: Path, homework: str, name: str, seeds: range, key: Path | None = None) -> Audit:
    """With `key`, the grading is a handout's."""
    live = SameCases(oracle_of(root, homework).homework)
    exercise = live.homework.exercises[name]
    oracle: Oracle = live
    if key:
        from autograder.reference.frozen import FrozenOracle

        oracle = FrozenOracle(live.homework, key)
    found = Audit()

    def grade(runner: InProcess, seed: int, quick: bool = False) -> ExerciseResult:
        result = examine(oracle, live.homework, exercise, runner, seed, quick)
        if result.grader_fault:
            found.faults.append(f"the grader failed on seed {seed}:\n{result.grader_fault}")
        return result

    for seed in seeds:
        live.made.clear()
        for program in live.variants(exercise):
            result = grade(program, seed)
            found.faults += [
                f"a correct program fails {check.name} on seed {seed}:\n{check.detail}"
                for check in result.checks
                if check.status == FAIL
            ]
        for zeros, what in ((True, "zeros"), (False, "the unchanged input")):
            if score := grade(Lazy(live.program(exercise, REFERENCE), zeros), seed, True).score:
                found.faults.append(f"returning {what} earns {score:g} on seed {seed}")
        for form, hint in live.hints(exercise).items():
            program = live.program(exercise, form)
            if error := program.error():
                raise Problem(f"The mistake {form!r} of {name} is not valid Python: {error}")
            result = grade(program, seed, quick=True)
            caught = any(check.status == FAIL for check in result.checks)
            found.tried += 1
            found.caught += caught
            found.named += result.mistake == hint.name
            if not caught:
                found.faults.append(f"{form!r} is not caught on seed {seed}")
            elif not result.mistake:
                found.unnamed.append(form)
            elif result.mistake != hint.name:
                found.faults.append(f"{form!r} is named {result.mistake!r} on seed {seed}")
            if not hint.slip and result.score > MOST_FOR_ANOTHER_ALGORITHM * result.worth:
                found.faults.append(
                    f"{form!r} keeps {result.score:g} of {result.worth:g} on seed {seed}"
                )
    return found
