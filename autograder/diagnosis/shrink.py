"""Cut a failing call down to the least that still fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from autograder.judge.exam import Exam
from autograder.model.calls import Call
from autograder.model.cases import Case
from autograder.model.evidence import Trial
from autograder.reference.oracle import REFERENCE
from autograder.values.adapter import literal, rounded
from autograder.values.calls import replacing, smaller_calls

MAX_CALLS = 120


def shrink(exam: Exam, trial: Trial, shows: Callable[[Trial], bool] = lambda trial: True) -> Trial:
    """The least, with the roundest numbers, that is still wrong and `shows` what it should.

    Only a live oracle can judge a new call, and a written answer belongs to its own call.
    """
    kind = trial.reply.fault_kind
    if not exam.oracle.live or trial.case.answers:
        return trial
    calls = 0

    def first_wrong(options: Iterable[Call]) -> Trial | None:
        nonlocal calls
        for call in options:
            case = Case(call)
            # Acting code may need the right luck to go wrong again.
            for luck in range(1 if call.env is None else 3):
                calls += 1
                if calls > MAX_CALLS or exam.given_up:
                    return None
                other = trial._replace(case=case, seed=trial.seed + luck)
                other = other._replace(reply=exam.ask(other.call))
                if other.reply.fault_kind == kind and _surely_wrong(exam, other) and shows(other):
                    return other
        return None

    while smaller := first_wrong(smaller_calls(trial.case.call)):
        trial = smaller
    calls = 0
    for value in trial.case.call.arguments:
        if literal(simpler := rounded(value)) != literal(value):
            trial = first_wrong([replacing(trial.case.call, value, simpler)]) or trial
    return trial


def _surely_wrong(exam: Exam, trial: Trial) -> bool:
    """Wrong, on a call that the reference itself can answer."""
    try:
        first = next(iter(exam.oracle.paths(exam.exercise, REFERENCE, trial)))
    except Exception:  # cutting it down made a call that the exercise is not meant for
        return False
    answerable = not first.fault or trial.case.call.env is not None
    return answerable and exam.is_right(trial) is False
