"""What is kept of a grading: little enough to hold for a class of thousands."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autograder.model.results import HomeworkResult

GRADED = "graded"
REFUSED = "refused"  # the upload is at fault, and scores 0 as it does on Gradescope
UNGRADED = "not graded"  # the student may not be at fault, so there is no score


class Outcome(NamedTuple):
    status: str
    total: float | None = None
    scores: Mapping[str, float] = {}
    notes: Sequence[str] = ()
    mistakes: Sequence[tuple[str, str, str]] = ()  # the exercise, the mistake and its hint
    file: str = ""
    key: str = ""  # of all that it depends on. Without one, it is never used again.


def ungraded(cause: str) -> Outcome:
    return Outcome(UNGRADED, notes=[cause])


def outcome_of(result: HomeworkResult, key: str) -> Outcome:
    scores, mistakes, notes = {}, [], [result.problem] if result.problem else []
    for one in result.exercises:
        if one.grader_fault:
            notes.append(f"The grader failed on {one.name}: {one.grader_fault.splitlines()[-1]}")
            continue
        scores[one.name] = round(one.score, 4)
        if not one.blames:  # or one bug counts again in all that call it
            mistakes += [(one.name, mistake.name, mistake.text) for mistake in one.mistakes]
        if one.timed_out:
            notes.append(f"{one.name} ran out of time.")
    notes = [note[:400] for note in (*notes, *result.notes)]
    if len(scores) < len(result.exercises):
        return Outcome(UNGRADED, None, scores, notes, file=result.file)
    status = REFUSED if result.problem else GRADED
    return Outcome(status, result.score, scores, notes, mistakes, result.file, key)
