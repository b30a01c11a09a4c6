"""Try the checks of one exercise on programs whose grade is known."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from autograder.commands.staff.audit_tasks import task_faults
from autograder.commands.staff.pool import oracle_of
from autograder.judge.exact import is_right
from autograder.judge.exam import Exam
from autograder.model.calls import Call, Reply
from autograder.model.cases import Case
from autograder.model.errors import Problem
from autograder.model.evidence import Trial
from autograder.model.homework import RANDOM, Check, Exercise, Homework, Task
from autograder.model.results import FAIL, ExerciseResult
from autograder.model.seeds import generator
from autograder.pipeline import grade_here
from autograder.reference.live.oracle import LiveOracle
from autograder.reference.live.program import Program
from autograder.reference.oracle import REFERENCE, Oracle
from autograder.runner.calling import InProcess
from autograder.scoring.score import PLAYS
from autograder.values.results import Steps, plain

DRAWS, MOST_UNDECIDED = 20, 0.1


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
        self.has_played = False

    def run(self, name: str, n_parts: int, call: Call, seconds: float) -> Reply:
        reply = self.reference.run(name, n_parts, call)
        self.has_played |= bool(reply.events)
        if not n_parts:
            nothing = Steps([None] * len(call.methods)) if call.methods else 0
            return reply._replace(parts=[plain(nothing if self.zeros else None)])
        tables = [arg for arg in call.args if isinstance(arg, np.ndarray) and not self.zeros]
        same = [
            next((t for t in tables[i:] if t.shape == p.shape), 0 * p)
            for i, p in enumerate(reply.parts)
        ]
        return reply._replace(parts=same)


def unreplayable(oracle: LiveOracle, exercise: Exercise) -> list[str]:
    """The checks that often make a case on which replay could not refute a wrong result.

    While grading, such a case is drawn again, which helps only if they are rare.
    """
    faults, rng = [], generator("replayable")
    reference, n_parts = oracle.program(exercise), exercise.n_parts

    def undecided(check: Check) -> list[bool]:
        verdicts = []
        for case in oracle.cases(exercise, check, rng):
            seed = int(rng.integers(10**6))
            right = reference.run(exercise.name, n_parts, case.call.reseeded(seed))
            wrong = right._replace(
                parts=[part * 1.5 + 0.37 for part in right.parts] if n_parts else [plain("wrong")]
            )
            verdicts.append(is_right(exercise, oracle, Trial(check, case, wrong, seed)) is None)
        return verdicts

    for check in exercise.checks:
        if check.kind == RANDOM and any(undecided(check)):
            once = check._replace(rounds=1)
            draws = zip_longest(*(undecided(once) for _ in range(DRAWS)), fillvalue=False)
            if max(map(sum, draws)) > MOST_UNDECIDED * DRAWS:
                faults.append(
                    f"the check {check.name} has too many paths for replay, so it cannot tell "
                    "right code from wrong. Give it fewer steps, or fewer draws that nobody sees"
                )
    return faults


def examine(
    oracle: Oracle,
    homework: Homework,
    exercise: Exercise,
    runner: InProcess,
    seed: object,
    quick: bool = False,
) -> ExerciseResult:
    exam = Exam(homework, exercise, runner, oracle, f"audit {seed}")
    return grade_here(exam, quick=quick)


def audit(root: Path, homework: str, name: str, seeds: range, key: Path | None = None) -> Audit:
    """With `key`, the grading is a handout's."""
    live = SameCases(oracle_of(root, homework).homework)
    exercise = live.homework.exercises[name]
    if isinstance(exercise, Task):  # its judge needs no key, so a handout's is the same
        return Audit(faults=[] if key else list(task_faults(live, exercise, seeds)))
    oracle: Oracle = live
    if key:
        from autograder.reference.frozen import FrozenOracle

        oracle = FrozenOracle(live.homework, key)
    found = Audit()

    def grade(runner: InProcess, seed: int, quick: bool = False) -> ExerciseResult:
        result = examine(oracle, live.homework, exercise, runner, seed, quick)
        if result.grader_fault:
            found.faults.append(f"on seed {seed}: {result.grader_fault}")
        return result

    if not key and (faults := unreplayable(live, exercise)):
        return Audit(faults=faults)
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
            lazy = Lazy(live.program(exercise, REFERENCE), zeros)
            result = grade(lazy, seed, quick=True)
            if result.score > (round(PLAYS * result.worth, 6) if lazy.has_played else 0):
                found.faults.append(f"returning {what} earns {result.score:g} on seed {seed}")
        for form, hint in live.hints(exercise).items():
            program = live.program(exercise, form)
            if error := program.error():
                raise Problem(f"The mistake {form!r} of {name} is not valid Python: {error}")
            result = grade(program, seed, quick=True)
            caught = any(check.status == FAIL for check in result.checks)
            found.tried += 1
            found.caught += caught
            found.named += result.names == [hint.name]
            if not caught:
                found.faults.append(f"{form!r} is not caught on seed {seed}")
            elif not result.names:
                found.unnamed.append(form)
            elif result.names != [hint.name]:
                found.faults.append(f"{form!r} is named {result.names} on seed {seed}")
    return found
