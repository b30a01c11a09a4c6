"""Cut a failing call down to the least that still fails."""

from __future__ import annotations

from collections.abc import Iterator

from autograder.judge.exam import Exam
from autograder.model.calls import Reply
from autograder.model.cases import Case
from autograder.model.evidence import Trial
from autograder.reference.oracle import REFERENCE
from autograder.values.calls import smaller_calls

MAX_CALLS = 120


def shrink(exam: Exam, trial: Trial) -> Trial:
    """Only a live oracle can judge a new call, and a written answer belongs to its own call."""
    kind = _kind(trial.reply)
    if not exam.oracle.live or trial.case.answers:
        return trial
    calls, shrunk = 0, True
    while shrunk:
        shrunk = False
        for smaller in _attempts(trial):
            calls += 1
            if calls > MAX_CALLS or exam.given_up:
                return trial
            smaller = smaller._replace(reply=exam.ask(smaller.call))
            if _kind(smaller.reply) == kind and _surely_wrong(exam, smaller):
                trial, shrunk = smaller, True
                break
    return trial


def _kind(reply: Reply) -> str:
    return reply.fault.kind if reply.fault else ""


def _surely_wrong(exam: Exam, trial: Trial) -> bool:
    """Wrong, on a call that the reference itself can answer."""
    try:
        first = next(iter(exam.oracle.paths(exam.exercise, REFERENCE, trial)))
    except Exception:  # cutting it down made a call that the exercise is not meant for
        return False
    answerable = not first.fault or trial.case.call.env is not None
    return answerable and exam.is_right(trial) is False


def _attempts(trial: Trial) -> Iterator[Trial]:
    for call in smaller_calls(trial.case.call):
        case = Case(call)
        # Acting code may need the right luck to go wrong again.
        for luck in range(1 if call.env is None else 3):
            yield trial._replace(case=case, seed=trial.seed + luck)
