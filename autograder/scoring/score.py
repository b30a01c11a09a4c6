"""The one place that decides an exercise's points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from autograder.model.diagnosis import Diagnosis
from autograder.model.evidence import Evidence
from autograder.model.homework import RANDOM, Exercise, Homework
from autograder.model.results import FAIL, PASS, SERVER, WAIT, CheckResult


class Score(NamedTuple):
    checks: list[CheckResult]
    points: float
    basis: str = ""


def blank_checks(homework: Homework, exercise: Exercise) -> list[CheckResult]:
    share = homework.worth(exercise) / sum(check.weight for check in exercise.checks)
    return [
        CheckResult(check.name, check.claim, share * check.weight) for check in exercise.in_order()
    ]


def points_passed(checks: Sequence[CheckResult]) -> float:
    return round(sum(check.worth for check in checks if check.status == PASS), 6)


def score(homework: Homework, exercise: Exercise, evidence: Evidence, found: Diagnosis) -> Score:
    checks, core = blank_checks(homework, exercise), evidence.findings[0]
    for result, finding in zip(checks, evidence.findings, strict=True):
        # Hand cases are public, so they prove nothing alone; and one bug gives one message.
        unproven = finding.check.kind != RANDOM and core.status != PASS
        repeats = finding is not core and finding.status == core.status == FAIL
        result.status = WAIT if unproven or repeats else finding.status
        result.runs = finding.runs
    points = points_passed(checks)
    least = homework.slip_credit * sum(check.worth for check in checks if check.status != SERVER)
    # Only results show that the rest of the algorithm is there.
    if found.mistake and not found.mistake.other_algorithm and evidence.answered and least > points:
        return Score(checks, round(least, 6), "Partial credit: everything fits that one slip.")
    return Score(checks, points)
