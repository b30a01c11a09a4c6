"""What is kept of a grading: little enough to hold for a class of thousands."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autograder.model.results import FAIL, HomeworkResult

GRADED = "graded"
REFUSED = "refused"  # nothing in the upload could be read, so it is for a person to decide
TO_MARK = "to mark"  # it has written answers that staff have not marked yet
UNGRADED = "not graded"  # the student may not be at fault, so there is no score


class Outcome(NamedTuple):
    status: str
    total: float | None = None
    scores: Mapping[str, float] = {}
    notes: Sequence[str] = ()
    mistakes: Sequence[tuple[str, str, str]] = ()  # the exercise, the mistake and its hint
    file: str = ""
    key: str = ""  # of all that it depends on. Without one, it is never used again.
    stamp: Mapping[str, str] = {}
    unnamed: Sequence[tuple[str, str, str]] = ()  # the exercise, its behaviour, and words for it
    answers: Mapping[str, str] = {}
    files: str = ""  # a hash of the upload alone
    earlier: float | None = None  # the total that these same files had before a regrade
    reasons: Sequence[str] = ()  # for each adjustment. It is made anew on each run
    tasks: Sequence[tuple[str, bool, float | None]] = ()  # each one begun: passed? and its score


def ungraded(cause: str) -> Outcome:
    return Outcome(UNGRADED, notes=[cause])


def outcome_of(result: HomeworkResult, key: str) -> Outcome:
    unnamed, answers = [], dict[str, str]()
    scores, mistakes, notes = {}, [], [result.problem] if result.problem else []
    required = [one for one in result.exercises if not one.optional]
    tasks = [
        (one.name, one.passed, one.reached)
        for one in result.exercises
        if one.started and (one.optional or one.reached is not None)
    ]
    for one in required:
        if one.grader_fault:
            notes.append(f"The grader failed on {one.name}: {one.grader_fault.splitlines()[-1]}")
            continue
        scores[one.name] = round(one.score, 4)
        if not one.blames:  # or one bug counts again in all that call it
            mistakes += [(one.name, mistake.name, mistake.text) for mistake in one.mistakes]
        if one.behaviour and not (one.mistakes or one.blames):
            claim = next(check.claim for check in one.checks if check.status == FAIL)
            words = " ".join([f"Fails: {claim}", *(spot.idea for spot in one.spots)])
            unnamed.append((one.name, one.behaviour, words))
        answers |= one.answers
        if one.timed_out:
            notes.append(f"{one.name} ran out of time.")
    notes = [note[:400] for note in (*notes, *result.notes)]
    if len(scores) < len(required):
        return Outcome(UNGRADED, None, scores, notes, file=result.file)
    if result.problem:
        return Outcome(REFUSED, None, {}, notes, key=key, stamp=result.stamp)
    graded = Outcome(GRADED, result.score, scores, notes, mistakes, result.file, key)
    return graded._replace(stamp=result.stamp, unnamed=unnamed, answers=answers, tasks=tasks)
