"""Judge one reply: against a written answer, or against what a program could have returned."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autograder.model.calls import ARITHMETIC, TIMEOUT, Reply
from autograder.model.cases import Case, agree, wrong_entries
from autograder.model.homework import Check, Exercise
from autograder.reference.oracle import REFERENCE, Oracle, TooManyPaths
from shared import Table


class Trial(NamedTuple):
    """One piece of evidence about the code under test."""

    check: Check
    case: Case
    reply: Reply


def is_right(exercise: Exercise, oracle: Oracle, trial: Trial) -> bool:
    _, case, reply = trial
    if reply.fault:
        return False
    if case.answers:
        return any(agree(reply.parts, one, exercise.tolerance, case.slack) for one in case.answers)
    verdict = could_reply(exercise, oracle, REFERENCE, trial)
    # Without an environment only ties make so many paths, and then the case proves nothing.
    return case.call.env is None if verdict is None else verdict


def could_reply(exercise: Exercise, oracle: Oracle, program: str, trial: Trial) -> bool | None:
    """Could `program`, with some luck, have given this very reply? None if that is not known."""
    check, case, reply = trial
    try:
        return any(
            path.events == reply.events
            and _same(exercise, check, case, reply, path, program != REFERENCE)
            for path in oracle.paths(exercise, program, case, reply.events)
        )
    except TooManyPaths:
        return None


def _same(
    exercise: Exercise, check: Check, case: Case, reply: Reply, path: Reply, loosely: bool
) -> bool:
    if loosely and _blew_up(path) and _blew_up(reply):
        return True
    if reply.fault or path.fault:
        return bool(reply.fault and path.fault and reply.fault.kind == path.fault.kind)
    if [part.shape for part in reply.parts] != [part.shape for part in path.parts]:
        return False
    ours, theirs = list(reply.parts), list(path.parts)
    answer = case.answers[0] if case.answers else []
    for index, right in enumerate(answer):
        if right.dtype == bool:
            # Programs break ties differently, so actions are compared only by being right or
            # not; and not at all once the values that they follow from are wrong.
            values = [(path.parts[i], one) for i, one in enumerate(answer) if i != index]
            fair = all(agree([got], [one], exercise.tolerance, case.slack) for got, one in values)
            for parts in (ours, theirs):
                parts[index] = np.where(wrong_entries(parts[index], right, 0) & fair, np.nan, 0)
    # Two programs that are each within the slack of an answer may be twice that apart.
    return agree(seen(check, ours), seen(check, theirs), exercise.tolerance, 2 * case.slack)


def _blew_up(reply: Reply) -> bool:
    """One mistake, such as a singular system, may raise, hang or give nonsense."""
    if reply.fault:
        return reply.fault.kind in (ARITHMETIC, TIMEOUT)
    return not all((np.abs(part) < 1e15).all() for part in reply.parts)


def seen(check: Check, parts: Sequence[Table]) -> Sequence[Table]:
    return [np.asarray(check.view(*parts))] if check.view else parts
