"""Put one exercise through its checks, and gather the evidence."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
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
from autograder.model.cases import Case
from autograder.model.evidence import Evidence, Finding, Trial
from autograder.model.homework import CONVERGENCE, COUNTS, RANDOM, Check, Exercise, Homework
from autograder.model.results import FAIL, PASS
from autograder.model.seeds import generator
from autograder.reference.oracle import REFERENCE, Oracle
from autograder.runner.proxy import Failed, Proxy
from autograder.submission.plan import Shape

T = TypeVar("T")
Drawn = dict[object, list[Case]]
MAX_ACCIDENTS = 2  # hangs and crashes in one exercise, after which nothing more is asked of it
FRESH_ROUNDS, MEMORISED_AT = 6, 4  # rounds of fresh cases, and how many of them must fail


class Exam:
    """All that it takes to test one exercise: its code, its oracle and the seeds of its cases.

    `seed` makes the cases that set the score, and is the same for everyone. `shape` differs from
    one program to the next, and makes those that catch memorised answers. `common` keeps the
    former from one submission to the next, so that a class's cases are made and answered once.
    """

    def __init__(
        self,
        homework: Homework,
        exercise: Exercise,
        runner: Runner,
        oracle: Oracle,
        seed: str,
        shape: Shape = Shape(),  # noqa: B008
        common: Drawn | None = None,
    ) -> None:
        self.homework, self.exercise, self.runner = homework, exercise, runner
        self.oracle, self.seed, self.shape = oracle, seed, shape
        self.fresh = f"{seed} fresh {' '.join(shape)}"
        self._cases: Drawn = {}
        self._common = {} if common is None else common
        self.tally = exact.Tally()
        self.target = REFERENCE  # the program that the code is held to
        self._accidents = 0
        self._answered = self._failed = self._timed_out = False

    def on(self, runner: Runner) -> Exam:
        """The same exam for other code. Sharing the cases saves finding their answers again."""
        exam = Exam(self.homework, self.exercise, runner, self.oracle, self.seed, self.shape)
        exam._cases, exam._common, exam.tally = self._cases, self._common, self.tally
        exam.target = self.target
        return exam

    def against(self, program: str) -> Exam:
        """An exam that code passes by behaving like a known mistake. It is never for points."""
        exam = self.on(self.runner)
        exam.target = program
        return exam

    @property
    def given_up(self) -> bool:
        return self._accidents >= MAX_ACCIDENTS

    def sit(self, skip: Collection[str] = ()) -> Evidence:
        """Run every check but those of the kinds in `skip`. Slow ones need the first to pass."""
        self.runner.begin(self.homework.seconds_per_exercise)
        findings: list[Finding] = []
        for check in self.exercise.in_order():
            slow = check.kind in (COUNTS, CONVERGENCE)
            waits = slow and bool(findings) and findings[0].status != PASS
            runs = not (waits or self.given_up or (check.kind in skip and findings))
            findings.append(self.run(check) if runs else Finding(check))
            self._failed |= findings[-1].status == FAIL
        return Evidence(
            tuple(findings), self._answered, self._accidents, self._timed_out, self.runner.printed()
        )

    def run(self, check: Check, draw: int = 0, hasty: bool = False) -> Finding:
        """One check. Each `draw` has other cases. If `hasty`, it stops once it has failed."""
        if check.kind in (COUNTS, CONVERGENCE):
            return self._statistical(check, draw, hasty)

        def cases(rng: np.random.Generator) -> list[Case]:
            return self.oracle.cases(self.exercise, check, rng)

        finding = self._exact(check, cases, (self.seed, draw), hasty)
        if finding.status == PASS and check.kind == RANDOM and self.oracle.live:
            return self._on_fresh_cases(check) or finding
        return finding

    def _exact(
        self,
        check: Check,
        make: Callable[[np.random.Generator], list[Case]],
        seed: tuple[str, int],
        hasty: bool,
    ) -> Finding:
        def cases(again: int) -> list[Case]:
            key = seed, self.exercise.name, check.name, again
            if key not in self._cases:
                made = self._cases[key] = self._common.get(key) or make(generator(*key))
                # The oracle keeps an answer for each recording, so a world's would pile up.
                if seed[0] == self.seed and all(case.call.env is None for case in made):
                    self._common[key] = made
            return self._cases[key]

        rng = generator(seed, self.exercise.name, check.name)
        return exact.judge(check, self.is_right, cases, rng, self.ask, hasty)

    def _on_fresh_cases(self, check: Check) -> Finding | None:
        """A failure, if fresh cases nearly always fail. A rare bug must not move the score."""
        failures, once = [], check._replace(repeats=1)
        apart = self.on(self.runner)  # so that an accident here leaves no other check waiting
        for number in range(FRESH_ROUNDS):
            make = partial(self.oracle.short_cases, self.exercise, check)
            finding = apart._exact(once, make, (self.fresh, number), hasty=True)
            if finding.status == FAIL:
                failures.append(finding)
            if not failures or apart.given_up:
                break
        if len(failures) < MEMORISED_AT:
            return None
        return failures[0]._replace(check=check, memorised=True)

    def _statistical(self, check: Check, draw: int, hasty: bool) -> Finding:
        rng, calls = generator(self.seed, draw, self.exercise.name, check.name), list[Call]()

        def counted(code: Proxy) -> Finding:
            return counts.judge(self.homework, check, check.function(code, rng), hasty)

        def one_run() -> float:
            return self._guarded(lambda code: float(check.function(code, rng)), calls)

        try:
            if check.kind == COUNTS:
                finding = self._guarded(counted, calls)
            else:
                finding = convergence.judge(self.homework, self.exercise, check, one_run)
        except Failed as failed:
            finding = Finding(check, FAIL, fault=failed.fault)
        return finding._replace(first_call=next(iter(calls), None))

    def ask(self, call: Call, long: bool = False) -> Reply:
        limit = self.homework.seconds_per_run if long else self.homework.seconds_per_case
        reply = self.runner.run(self.exercise.name, self.exercise.n_parts, call, limit)
        if reply.fault_kind in ACCIDENTS:
            # Only code that has been right so far gets a second chance to hang.
            again = self._answered and not self._failed and reply.fault_kind != OUT_OF_TIME
            self._accidents += 1 if again else MAX_ACCIDENTS
            self._timed_out |= reply.fault_kind != CRASH
        self._answered |= not reply.fault
        return reply

    def is_right(self, trial: Trial) -> bool | None:
        if self.target != REFERENCE:
            return self.could_reply(self.target, trial) is not False
        return exact.is_right(self.exercise, self.oracle, trial)

    def could_reply(self, program: str, trial: Trial) -> bool | None:
        return exact.could_reply(self.exercise, self.oracle, program, trial, self.tally)

    def _guarded(self, use: Callable[[Proxy], T], calls: list[Call]) -> T:
        """Run a check's own code on the student's results, whose shapes it takes on trust."""
        shapes: list[Any] = []

        def ask(call: Call) -> Reply:
            if not calls:  # only the first is kept
                calls.append(call)
            reply = self.ask(call, long=True)
            shapes[:] = [part.shape for part in reply.parts]
            return reply

        try:
            with np.errstate(all="ignore"):
                return use(Proxy(ask))
        except (LookupError, ValueError, TypeError, AttributeError):
            if not shapes:
                raise
            message = f"On a larger input, it returned something of the wrong form: {shapes}."
            raise Failed(Fault(BAD_RESULT, message)) from None
