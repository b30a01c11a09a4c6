"""Put one exercise through its checks."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from autograder.judge import convergence
from autograder.judge.exact import Trial, is_right
from autograder.model.calls import (
    ACCIDENTS,
    BAD_RESULT,
    CRASH,
    OUT_OF_TIME,
    UNREADABLE,
    Call,
    Fault,
    Reply,
    Runner,
)
from autograder.model.cases import Case, reseeded
from autograder.model.counts import Count, worst
from autograder.model.homework import CONVERGENCE, COUNTS, RANDOM, Check, Exercise, Homework
from autograder.model.results import FAIL, PASS, SERVER, WAIT, CheckResult
from autograder.reference.oracle import Oracle
from autograder.runner.proxy import Failed, Proxy

T = TypeVar("T")
MAX_ACCIDENTS = 2  # hangs and crashes in one exercise, after which its other checks wait


def generator(*keys: object) -> np.random.Generator:
    """A stream of its own for each list of keys, so that no check's cases depend on another's."""
    return np.random.default_rng(
        int.from_bytes(hashlib.sha256(repr(keys).encode()).digest(), "big")
    )


class Exam:
    """The checks of one exercise, and the evidence that they gather."""

    def __init__(
        self, homework: Homework, exercise: Exercise, runner: Runner, oracle: Oracle, seed: str
    ) -> None:
        self.homework, self.exercise, self.runner = homework, exercise, runner
        self.oracle, self.seed = oracle, seed
        self.trials: list[Trial] = []
        self.counted: dict[Check, list[Count]] = {}
        self.failures: dict[str, Trial | Fault] = {}  # by check; the rest describe themselves
        self.accidents = 0
        self.answered = self.timed_out = False

    def ask(self, call: Call, long: bool = False) -> Reply:
        limit = self.homework.seconds_per_run if long else self.homework.seconds_per_case
        reply = self.runner.run(self.exercise.name, len(self.exercise.returns), call, limit)
        if reply.fault and reply.fault.kind in ACCIDENTS:
            # Only code that has been right so far gets a second chance to hang.
            again = self.answered and not self.failures and reply.fault.kind != OUT_OF_TIME
            self.accidents += 1 if again else MAX_ACCIDENTS
            self.timed_out |= reply.fault.kind != CRASH
        self.answered |= not reply.fault
        return reply

    def sit(self, skip: tuple[str, ...] = ()) -> list[CheckResult]:
        """Run every check but those of the kinds in `skip`."""
        self.runner.begin(self.homework.seconds_per_exercise)
        results = blank_checks(self.homework, self.exercise)
        for check, result in zip(self.exercise.in_order(), results, strict=True):
            waits = check.kind != RANDOM and results[0].status != PASS
            if self.accidents >= MAX_ACCIDENTS or check.kind in skip:
                continue
            if not (waits and check.kind in (COUNTS, CONVERGENCE)):
                self.run(check, result)
            # Hand cases are public, so they prove nothing alone; and one bug gives one message.
            if waits or (
                result.status == FAIL and result is not results[0] and results[0].status == FAIL
            ):
                result.status = WAIT
        return results

    def run(self, check: Check, result: CheckResult) -> None:
        rng = generator(self.seed, self.exercise.name, check.name)
        try:
            if check.kind == COUNTS:
                self.counted[check] = self._guarded(lambda f: list(check.function(f, rng)))
                odd = worst(self.counted[check])
                result.status, result.detail = (FAIL, odd.describe()) if odd else (PASS, "")
            elif check.kind == CONVERGENCE:
                result.runs = convergence.sample(
                    self.homework,
                    self.exercise,
                    check,
                    lambda: self._guarded(lambda f: float(check.function(f, rng))),
                )
                passed = convergence.inside(result.runs) >= convergence.PASS_AT
                result.status = PASS if passed else FAIL
                result.detail = "" if passed else convergence.describe(result.runs)
            else:
                result.status = self.try_cases(check, rng)
        except Failed as failed:
            result.status, self.failures[check.name] = FAIL, failed.fault

    def try_cases(self, check: Check, rng: np.random.Generator) -> str:
        """Every case is tried, even after a wrong one: more evidence parts more mistakes."""
        cases = self.oracle.cases(self.exercise, check, rng)
        wrong = False
        for case in sorted(cases, key=size):
            for seed in rng.integers(10**6, size=check.repeats).tolist():
                case.call = reseeded(case.call, seed)
                trial = Trial(check, case, self.ask(case.call))
                self.trials.append(trial)
                if not wrong and not is_right(self.exercise, self.oracle, trial):
                    wrong = True
                    # A copy, or later repeats would change the seed in the call that is shown.
                    self.failures.setdefault(check.name, trial._replace(case=replace(case)))
                if trial.reply.fault and trial.reply.fault.kind in UNREADABLE:
                    return FAIL
        return FAIL if wrong else PASS if cases else SERVER

    def _guarded(self, use: Callable[[Proxy], T]) -> T:
        """Run a check's own code on the student's results, whose shapes it takes on trust."""
        shapes: list[Any] = []

        def ask(call: Call) -> Reply:
            reply = self.ask(call, long=True)
            shapes[:] = [part.shape for part in reply.parts]
            return reply

        try:
            with np.errstate(all="ignore"):
                return use(Proxy(self.exercise, ask))
        except (IndexError, ValueError, TypeError):
            if not shapes:
                raise
            message = f"On a larger input, it returned something of the wrong form: {shapes}."
            raise Failed(Fault(BAD_RESULT, message)) from None


def blank_checks(homework: Homework, exercise: Exercise) -> list[CheckResult]:
    share = homework.worth(exercise) / sum(check.weight for check in exercise.checks)
    return [
        CheckResult(check.name, check.claim, share * check.weight) for check in exercise.in_order()
    ]


def size(case: Case) -> int:
    """Roughly how much there is to read in a case."""

    def of(value: Any) -> int:
        if isinstance(value, np.ndarray):
            return value.size
        if isinstance(value, list):
            return sum(len(item) if isinstance(item, list) else 1 for item in value) * 5
        return sum(5 * len(rewards) for _, rewards, _ in getattr(value, "episodes", ()))

    return sum(map(of, case.call.args))
