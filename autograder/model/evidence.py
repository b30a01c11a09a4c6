"""What the checks saw. It is complete when the judge returns it, and nothing changes it."""

from __future__ import annotations

from typing import NamedTuple

from autograder.model.calls import Call, Fault, Reply, Table
from autograder.model.cases import Case
from autograder.model.counts import Count
from autograder.model.homework import Check
from autograder.model.results import FAIL, WAIT, Runs
from autograder.model.seeds import fingerprint


class Trial(NamedTuple):
    """One call and its reply. A case may be tried with several seeds."""

    check: Check
    case: Case
    reply: Reply
    seed: int = 0

    @property
    def call(self) -> Call:
        return self.case.call.reseeded(self.seed)


class Finding(NamedTuple):
    """The outcome of one check. `WAIT` means that it was not run, or could not decide."""

    check: Check
    status: str = WAIT
    trials: tuple[Trial, ...] = ()
    wrong: Trial | None = None  # the first wrong one of those trials
    fault: Fault | None = None  # what ended a counts or convergence check
    counts: tuple[Count, ...] | None = None
    runs: Runs | None = None
    undecided: bool = False
    first_call: Call | None = None  # of a counts or convergence check
    memorised: bool = False  # it passed its usual cases, and then failed fresh ones

    @property
    def first_fault(self) -> Fault | None:
        """The fault with which it failed, whatever the kind of check."""
        return self.wrong.reply.fault if self.wrong else self.fault


class Evidence(NamedTuple):
    findings: tuple[Finding, ...]  # one for each check, in the order of `Exercise.in_order`
    answered: bool = False  # some call returned a result
    accidents: int = 0
    timed_out: bool = False
    printed: str = ""

    @property
    def trials(self) -> list[Trial]:
        return [trial for finding in self.findings for trial in finding.trials]

    @property
    def failed(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.status == FAIL]

    @property
    def behaviour(self) -> str:
        """A hash of how it fails. Everyone gets the same cases, so one bug gives one hash.

        Results in an environment depend on the code's draws, so there only the verdicts count.
        """
        if not self.failed:
            return ""
        replies = [trial.reply for trial in self.failed[0].trials[:8] if not trial.reply.events]
        results = [
            reply.fault.message[:40] if reply.fault else [_rounded(part) for part in reply.parts]
            for reply in replies
        ]
        return fingerprint([one.status for one in self.findings], results)


def _rounded(part: Table) -> object:
    return [f"{one + 0:.4g}" if type(one) is float else one for one in part.ravel()[:50].tolist()]
