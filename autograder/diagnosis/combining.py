"""Explain code by two or three known mistakes together."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from autograder.diagnosis.closeness import is_telling
from autograder.diagnosis.naming import Names, can_be_named, fits, named
from autograder.judge.exam import Exam
from autograder.model.evidence import Evidence, Trial
from autograder.reference.oracle import AND
from autograder.values.adapter import size
from autograder.values.calls import SHORT

MOST, STARTS = 3, 3  # mistakes in one explanation, and explanations that are built on
MOST_SUSPECTS = 14  # if more fit the short cases, those cases say too little
REPLAYED = 80_000  # steps of replay, after which no more combinations are made


class Combiner:
    """`small` are the code's replies to small cases, in which one bug often shows alone."""

    def __init__(self, exam: Exam, evidence: Evidence, small: Sequence[Trial]) -> None:
        self.exam, self.evidence = exam, evidence
        self._limit = 0
        self.hints = exam.oracle.hints(exam.exercise)
        usable = exam.oracle.live and can_be_named(evidence)
        firsts = [one for finding in evidence.findings for one in finding.trials[:3]]
        firsts += [finding.wrong for finding in evidence.failed if finding.wrong]
        trials = [one for one in (*small, *firsts) if usable and size(one.case.call) <= SHORT]
        verdicts = [exam.is_right(trial) is not False for trial in trials]
        self.right = [trial for trial, right in zip(trials, verdicts, strict=True) if right]
        self.wrong = [trial for trial, right in zip(trials, verdicts, strict=True) if not right]
        # A mistake is no suspect if it spoils many cases that the code gets right.
        self.singles = [program for program in self.hints if self.wrong and self._harmless(program)]

    def _harmless(self, program: str) -> bool:
        spoiled = (one for one in self.right if self.exam.could_reply(program, one) is False)
        return not any(number >= max(len(self.right) // 4, 1) for number, _ in enumerate(spoiled))

    def _unexplained(self, program: str) -> list[Trial]:
        return [trial for trial in self.wrong if self.exam.could_reply(program, trial) is False]

    def likeliest(self) -> str | None:
        """The known mistake that reproduces the most wrong results, if that is several."""
        wrong = [trial for trial in self.wrong if is_telling(self.exam, trial)]
        explained = {
            program: sum(bool(self.exam.could_reply(program, trial)) for trial in wrong)
            for program in self.singles
            if not self.hints[program].other_algorithm
        }
        best = max(explained, key=explained.__getitem__, default=None)
        return best if best and explained[best] >= 2 else None

    def _with(self, program: str, other: str) -> str | None:
        if self.exam.tally.steps > self._limit:
            return None
        if self.hints[other] in [self.hints[member] for member in program.split(AND)]:
            return None
        return self.exam.oracle.combined(self.exam.exercise, program, other)

    def step_by_step(self) -> Names:
        """Start from a mistake that explains some failures, and add what explains the rest."""
        programs, self._limit = self.singles, self.exam.tally.steps + REPLAYED
        for _ in range(MOST - 1):
            programs = programs if programs is self.singles else programs[:MOST_SUSPECTS]
            left = {program: self._unexplained(program) for program in programs}
            useful = [program for program in programs if len(left[program]) < len(self.wrong)]
            programs = []
            for program in sorted(useful, key=lambda one: len(left[one]))[:STARTS]:
                # If all short cases fit, the other mistake shows only in long ones or in counts.
                for other in self.singles:
                    both = self._with(program, other)
                    if both and both not in programs and fits(self.exam, both, left[program][:1]):
                        programs.append(both)
            if (names := self._named(programs)).needed:
                return names
        return Names()

    def every_pair(self) -> Names:
        """For two mistakes that never show alone. This is slower."""
        self._limit = self.exam.tally.steps + REPLAYED
        pairs = filter(None, (self._with(*pair) for pair in combinations(self.singles, 2)))
        return self._named([pair for pair in pairs if fits(self.exam, pair, self.wrong[-1:])])

    def _named(self, programs: list[str]) -> Names:
        short = [*self.wrong[::-1], *self.right]
        programs = [program for program in programs if fits(self.exam, program, short)]
        if not 0 < len(programs) <= MOST_SUSPECTS:
            return Names()
        # Of three mistakes, one may make no difference, so try each two of them first.
        pairs = {
            self.exam.oracle.combined(self.exam.exercise, *pair)
            for program in programs
            if program.count(AND) > 1
            for pair in combinations(program.split(AND), 2)
        }
        fewer = [pair for pair in sorted(filter(None, pairs)) if fits(self.exam, pair, short)]
        names = named(self.exam, self.evidence, fewer, wary=True) if fewer else Names()
        return names if names.needed else named(self.exam, self.evidence, programs, wary=True)
