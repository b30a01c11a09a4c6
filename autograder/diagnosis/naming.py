"""Name the known mistake, if there is exactly one, that explains everything the code did."""

from __future__ import annotations

from contextlib import suppress
from math import log

from autograder.judge.exact import Trial, could_reply
from autograder.judge.exam import MAX_ACCIDENTS, Exam, generator, size
from autograder.model.calls import TIMEOUT, UNREADABLE
from autograder.model.counts import alike, worst
from autograder.model.homework import COUNTS, RANDOM
from autograder.model.results import CheckResult
from autograder.reference.oracle import REFERENCE, Hint, TooManyPaths

QUICK_LOOK, MORE_ROUNDS = 10, 3
DECISIVE = log(1e6)


def diagnose(exam: Exam) -> Hint | None:
    """A wrong diagnosis is worse than none, so every reply counts: right ones as well."""
    wrong = [failure for failure in exam.failures.values() if isinstance(failure, Trial)]
    faults = {trial.reply.fault.kind for trial in exam.trials if trial.reply.fault}
    if faults.intersection(UNREADABLE) - {TIMEOUT} or (TIMEOUT in faults and not exam.answered):
        return None
    if not wrong and not any(map(worst, exam.counted.values())):
        return None
    hints = exam.oracle.hints(exam.exercise)
    wrong.sort(key=lambda trial: size(trial.case))
    # The cheapest evidence goes first.
    suspects = [program for program in hints if _fits(exam, program, exam.trials[:QUICK_LOOK])]
    suspects = [program for program in suspects if _explains(exam, program, wrong)]
    suspects = [program for program in suspects if _counts_fit(exam, program)]
    suspects = [program for program in suspects if _fits(exam, program, exam.trials[QUICK_LOOK:])]

    def undecided() -> bool:
        return len({hints[program] for program in suspects}) > 1

    if undecided():
        _count(exam)
        suspects = [program for program in suspects if _counts_fit(exam, program)]
    # The reference is a rival too, as far as the core goes, if the core passed.
    rivals = [*suspects, REFERENCE] if exam.exercise.core.name not in exam.failures else suspects
    if suspects and len(rivals) > 1:
        luck = {program: _luck(exam, program) for program in rivals}
        suspects = [one for one in suspects if luck[one] < min(luck.values()) + DECISIVE]
    for attempt in range(MORE_ROUNDS):
        if undecided():
            known = len(exam.trials)
            _gather_more(exam, attempt)
            suspects = [one for one in suspects if _fits(exam, one, exam.trials[known:])]
    return hints[suspects[0]] if suspects and not undecided() else None


def _explains(exam: Exam, program: str, wrong: list[Trial]) -> bool:
    """It reproduces a failure, and contradicts none."""
    verdicts = []
    for trial in wrong:
        verdicts.append(could_reply(exam.exercise, exam.oracle, program, trial))
        if verdicts[-1] is False:
            return False
    return not wrong or True in verdicts


def _fits(exam: Exam, program: str, trials: list[Trial]) -> bool:
    return all(could_reply(exam.exercise, exam.oracle, program, one) is not False for one in trials)


def _counts_fit(exam: Exam, program: str) -> bool:
    for check, ours in exam.counted.items():
        theirs = exam.oracle.counts(exam.exercise, program, check)
        if theirs is None or not alike(ours, theirs):
            return False
    return True


def _luck(exam: Exam, program: str) -> float:
    """The log of how many results the program could have given on the core's recordings.

    Of two programs that both fit, the one with far more freedom fits only by luck.
    """
    luck = 0.0
    for check, case, reply in exam.trials:
        if check is exam.exercise.core and reply.events:
            with suppress(TooManyPaths):
                paths = exam.oracle.paths(exam.exercise, program, case, reply.events)
                results = {
                    b"".join(part.round(8).tobytes() for part in path.parts)
                    for path in paths
                    if path.events == reply.events
                }
                luck += log(len(results) or 1)
    return luck


def _count(exam: Exam) -> None:
    """Run the counts checks that were left waiting: they earn nothing, but they are evidence."""
    for check in exam.exercise.checks:
        if check.kind == COUNTS and check not in exam.counted and not exam.accidents:
            exam.run(check, CheckResult(check.name, check.claim, 0))


def _gather_more(exam: Exam, attempt: int) -> None:
    for check in exam.exercise.checks:
        if check.kind == RANDOM and exam.accidents < MAX_ACCIDENTS:
            exam.try_cases(check, generator(exam.seed, exam.exercise.name, check.name, attempt))
