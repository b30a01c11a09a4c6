"""Judge replies: against written answers, or against what a program could have returned."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from autograder.model.calls import ARITHMETIC, CONCLUSIVE, TIMEOUT, Call, Reply, Table
from autograder.model.cases import Case
from autograder.model.evidence import Finding, Trial
from autograder.model.homework import Check, Exercise
from autograder.model.results import FAIL, PASS, SERVER, WAIT
from autograder.reference.oracle import REFERENCE, Oracle, TooManyPaths
from autograder.values.adapter import size
from autograder.values.results import is_plain, plain, value_of
from autograder.values.tables import agree, wrong_entries

MAX_DRAWS = 9  # of one case, while replay cannot tell whether the reply to it is right


def judge(
    check: Check,
    is_right: Callable[[Trial], bool | None],
    draw: Callable[[int], Sequence[Case]],
    rng: np.random.Generator,
    ask: Callable[[Call], Reply],
    hasty: bool = False,
) -> Finding:
    """Unless it is `hasty`, it goes on after a wrong case, which helps to tell mistakes apart."""
    cases = dict(enumerate(draw(0)))
    if not cases:
        return Finding(check, SERVER)
    trials: list[Trial] = []
    wrong = None
    for again in range(1, MAX_DRAWS + 1):
        undecided = set()
        for number, case in sorted(cases.items(), key=lambda item: size(item[1].call)):
            for seed in rng.integers(10**6, size=check.repeats).tolist():
                trial = Trial(check, case, ask(case.call.reseeded(seed)), seed)
                trials.append(trial)
                verdict = wrong is None and is_right(trial)
                if verdict is None:
                    undecided.add(number)
                elif not verdict:
                    wrong = wrong or trial
                if (wrong and hasty) or trial.reply.fault_kind in CONCLUSIVE:
                    return Finding(check, FAIL, tuple(trials), wrong)
        if wrong or not undecided:
            return Finding(check, FAIL if wrong else PASS, tuple(trials), wrong)
        others = draw(again) or list(cases.values())
        cases = {number: others[number % len(others)] for number in undecided}
    return Finding(check, WAIT, tuple(trials), undecided=True)


def is_right(exercise: Exercise, oracle: Oracle, trial: Trial) -> bool | None:
    """None if there are too many paths to tell, which is no verdict either way."""
    case, reply = trial.case, trial.reply
    if reply.fault or is_refused(exercise, trial):
        return False
    if case.answers:
        return any(agree(reply.parts, one, exercise.tolerance, case.slack) for one in case.answers)
    return could_reply(exercise, oracle, REFERENCE, trial)


def is_refused(exercise: Exercise, trial: Trial) -> bool:
    """Is the reply the result that the case's `unless` rules out?"""
    unless = trial.case.unless
    return unless is not None and agree(trial.reply.parts, unless, exercise.tolerance, 0)


class Tally:
    """Counts the work of replay, so that a search can be bounded without a clock."""

    steps = 0


def could_reply(
    exercise: Exercise, oracle: Oracle, program: str, trial: Trial, tally: Tally | None = None
) -> bool | None:
    """Could `program`, with some luck, have given this very reply? None if that is not known."""
    check, case, reply, _ = trial

    def same(one: Reply, path: Reply) -> bool:
        loosely = program != REFERENCE
        return one.events == path.events and _same(exercise, check, case, one, path, loosely)

    others = []
    try:
        for path in oracle.paths(exercise, program, trial):
            if tally:
                tally.steps += 2 + len(path.events)
            if same(reply, path):
                return True
            others.append(path)
    except TooManyPaths:
        # If the check's `view` makes all the paths so far look alike, take the rest to be so too.
        if not (check.view and others and all(same(others[0], path) for path in others)):
            return None
    return False


def _same(
    exercise: Exercise, check: Check, case: Case, reply: Reply, path: Reply, loosely: bool
) -> bool:
    if loosely and _blew_up(path) and _blew_up(reply):
        return True
    if reply.fault or path.fault:
        return bool(reply.fault and path.fault and reply.fault.kind == path.fault.kind)
    if [part.shape for part in reply.parts] != [part.shape for part in path.parts]:
        return False
    if case.unless is not None:
        refused = {is_refused(exercise, Trial(check, case, one)) for one in (reply, path)}
        if len(refused) > 1:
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
    return not all(is_plain(part) or (np.abs(part) < 1e15).all() for part in reply.parts)


def seen(check: Check, parts: Sequence[Table]) -> Sequence[Table]:
    if check.view and is_plain(parts[0]):
        try:
            return [plain(check.view(value_of(parts[0])))]
        except (TypeError, ValueError, LookupError, AttributeError):  # it has the wrong form
            return parts
    return [np.asarray(check.view(*parts))] if check.view else parts
