"""The one record of a grading, from which every report is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.model.diagnosis import Spot
from autograder.model.mistakes import Hint

PASS, FAIL, WAIT = "pass", "FAIL", "wait"
SERVER = "later"  # only Gradescope can grade it


class Play(NamedTuple):
    """What code did in a world during one call: enough to play it again, for a learning curve."""

    world: str  # as it was sent to the code
    seed: int
    events: tuple[int, ...]


class Runs(NamedTuple):
    """The runs of a convergence check, beside the range that the reference keeps to."""

    measure: str
    values: list[float]
    low: float
    high: float
    truth: float | None
    plays: Sequence[Play] = ()


@dataclass
class CheckResult:
    name: str
    claim: str
    worth: float
    status: str = WAIT
    detail: str = ""
    runs: Runs | None = None


@dataclass
class ExerciseResult:
    name: str
    checks: list[CheckResult]
    where: str = ""
    started: bool = True
    mistakes: Sequence[Hint] = ()
    spots: Sequence[Spot] = ()
    repaired: bool = False  # edits at those spots make every check pass
    unanswered: str = ""  # of the questions: a line for each that has no valid answer
    suspects: Sequence[str] = ()  # other failing exercises that it calls, which may be the cause
    blames: str = ""  # another exercise whose failure is the cause of this one's
    excused: Sequence[str] = ()  # failing exercises whose bugs were put right for this one
    score: float = 0
    basis: str = ""  # how the score came about, unless every check simply passes
    printed: str = ""
    timed_out: bool = False
    hidden: bool = False  # shown only after the due date
    grader_fault: str = ""
    answers: dict[str, str] = field(default_factory=dict)  # of the questions: what was given
    behaviour: str = ""  # of a failure: equal for programs that go wrong alike
    optional: bool = False  # a task that is checked, and carries no points
    reached: float | None = None  # by a task that has a score to beat

    @property
    def worth(self) -> float:
        return round(sum(check.worth for check in self.checks if check.status != SERVER), 6)

    @property
    def names(self) -> list[str]:
        return [mistake.name for mistake in self.mistakes]

    @property
    def lines(self) -> list[int]:
        return list(dict.fromkeys(spot.line for spot in self.spots))

    @property
    def passed(self) -> bool:
        return all(check.status in (PASS, SERVER) for check in self.checks)


@dataclass
class HomeworkResult:
    name: str
    title: str
    file: str = ""  # the file that was graded
    problem: str = ""  # why none was
    notes: list[str] = field(default_factory=list)
    exercises: list[ExerciseResult] = field(default_factory=list)
    frozen: bool = False  # graded from a handout's answer key
    whole: bool = True  # or only some of its exercises
    seconds: float = 0.0
    stamp: dict[str, str] = field(default_factory=dict)  # see stamps.py
    code: dict[str, str] = field(default_factory=dict)  # by label, each file or cell that was read

    @property
    def score(self) -> float:
        return round(sum(exercise.score for exercise in self.exercises), 4)

    @property
    def worth(self) -> float:
        return round(sum(exercise.worth for exercise in self.exercises), 4)

    @property
    def is_graded(self) -> bool:
        """False if a fault of ours, or of the machine, has left any of it without a score."""
        return not any(exercise.grader_fault for exercise in self.exercises)


def without_answers(result: HomeworkResult) -> HomeworkResult:
    """For a student's eyes: of the hidden questions, only their total."""
    exercises = list(result.exercises)
    for index, one in enumerate(exercises):
        if one.hidden and one.checks and not result.frozen:
            claim = "Which answers are right is left out. For staff, --answers shows it."
            whole = CheckResult(one.name, claim, one.worth, PASS if one.passed else FAIL)
            exercises[index] = replace(one, checks=[whole])
    return replace(result, exercises=exercises)
