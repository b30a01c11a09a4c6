"""Put one exercise through its checks, and gather the evidence."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import numpy as np

from autograder.judge import convergence, counts, exact
from autograder.model.calls import (
    ACCIDENTS,
    BAD_RESULT,
    CRASH,
    OUT_OF_TIME,
    Call,
    Fault,
    Reply,
    Runner,
)
from autograder.model.evidence import Evidence, Finding, Trial
from autograder.model.homework import CONVERGENCE, COUNTS, Check, Exercise, Homework
from autograder.model.results import FAIL, PASS
from autograder.model.seeds import generator
from autograder.reference.oracle import Oracle
from autograder.runner.proxy import Failed, Proxy

T = TypeVar("T")
MAX_ACCIDENTS = 2  # hangs and crashes in one exercise, after which nothing more is asked of it


class Exam:
    """The means of questioning one exercise: its code, its oracle and the seed of its cases."""

    def __init__(
        self, homework: Homework, exercise: Exercise, runner: Runner, oracle: Oracle, seed: str
    ) -> None:
        self.homework, self.exercise, self.runner = homework, exercise, runner
        self.oracle, self.seed = oracle, seed
        self._accidents = 0
        self._answered = self._failed = self._timed_out = False

    @property
    def given_up(self) -> bool:
        return self._accidents >= MAX_ACCIDENTS

    def sit(self, skip: Collection[str] = ()) -> Evidence:
        """Run every check but those of the kinds in `skip`. Slow ones wait for the core."""
        self.runner.begin(self.homework.seconds_per_exercise)
        findings: list[Finding] = []
        for check in self.exercise.in_order():
            waits = check.kind in (COUNTS, CONVERGENCE) and findings[0].status != PASS
            runs = not (waits or self.given_up or check.kind in skip)
            findings.append(self.run(check) if runs else Finding(check))
            self._failed |= findings[-1].status == FAIL
        return Evidence(
            tuple(findings), self._answered, self._accidents, self._timed_out, self.runner.printed()
        )

    def run(self, check: Check, *draw: object) -> Finding:
        """One check. Each different `draw` gives it other cases."""
        rng = generator(self.seed, self.exercise.name, check.name, *draw)
        try:
            if check.kind == COUNTS:
                return counts.judge(check, self._guarded(lambda f: list(check.function(f, rng))))
            if check.kind == CONVERGENCE:
                return convergence.judge(
                    self.homework,
                    self.exercise,
                    check,
                    lambda: self._guarded(lambda f: float(check.function(f, rng))),
                )
        except Failed as failed:
            return Finding(check, FAIL, fault=failed.fault)
        return exact.judge(self.exercise, check, self.oracle, rng, self.ask)

    def ask(self, call: Call, long: bool = False) -> Reply:
        limit = self.homework.seconds_per_run if long else self.homework.seconds_per_case
        reply = self.runner.run(self.exercise.name, len(self.exercise.returns), call, limit)
        if reply.fault and reply.fault.kind in ACCIDENTS:
            # Only code that has been right so far gets a second chance to hang.
            again = self._answered and not self._failed and reply.fault.kind != OUT_OF_TIME
            self._accidents += 1 if again else MAX_ACCIDENTS
            self._timed_out |= reply.fault.kind != CRASH
        self._answered |= not reply.fault
        return reply

    def is_right(self, trial: Trial) -> bool | None:
        return exact.is_right(self.exercise, self.oracle, trial)

    def could_reply(self, program: str, trial: Trial) -> bool | None:
        return exact.could_reply(self.exercise, self.oracle, program, trial)

    def _guarded(self, use: Callable[[Proxy], T]) -> T:
        """Run a check's own code on the student's results, whose shapes it takes on trust."""
        shapes: list[Any] = []

        def ask(call: Call) -> Reply:
            reply = self.ask(call, long=True)
            shapes[:] = [part.shape for part in reply.parts]
            return reply

        try:
            with np.errstate(all="ignore"):
                return use(Proxy(ask))
        except (IndexError, ValueError, TypeError):
            if not shapes:
                raise
            message = f"On a larger input, it returned something of the wrong form: {shapes}."
            raise Failed(Fault(BAD_RESULT, message)) from None
