"""Diagnose a submission's failing exercises so that each bug is charged once.

An exercise that rests on code whose bug another has paid for is judged again, with that code
repaired. If that code is a `building_block`, the grader may answer ("lend") the calls to it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from autograder.diagnosis.diagnose import diagnose
from autograder.diagnosis.explain import explain
from autograder.diagnosis.repair.bench import Bench, Key, key_of, listing_of
from autograder.diagnosis.repair.listing import Lines, Listing
from autograder.diagnosis.repair.typos import mended_submissions
from autograder.diagnosis.spots import MOST
from autograder.judge.exam import Exam
from autograder.model.diagnosis import Diagnosis, Spot
from autograder.model.evidence import Evidence
from autograder.model.results import PASS, ExerciseResult
from autograder.reference.oracle import Oracle
from autograder.runner.calling import OTHER_SIGNATURE
from autograder.runner.remote import RemoteRunner
from autograder.submission.plan import Submission, filename

if TYPE_CHECKING:
    from autograder.reference.live.oracle import LiveOracle


class Sitting(NamedTuple):
    """One version of an exercise's code, and what the checks saw of it."""

    exam: Exam
    evidence: Evidence
    listing: Listing

    @property
    def merit(self) -> tuple[int, bool]:
        return sum(one.status == PASS for one in self.evidence.findings), self.evidence.answered


class Workshop:
    """`result_of` grades another exercise, and `seconds_left` is the CPU time that remains."""

    def __init__(
        self,
        submission: Submission,
        runner: RemoteRunner,
        oracle: Oracle,
        result_of: Callable[[str], ExerciseResult],
        seconds_left: Callable[[], float],
    ) -> None:
        self.original = self.submission = submission  # the latter has its typos mended
        self.runner, self.oracle = runner, oracle
        self.result_of, self.seconds_left = result_of, seconds_left
        self._namesakes: set[str] = set()  # helpers of the student's own under an exercise's name
        self._repairs: dict[str, dict[Key, Lines]] = {}

    def diagnose(
        self, exam: Exam, evidence: Evidence, verdict: Callable[[Evidence], None]
    ) -> tuple[Evidence, Diagnosis]:
        """The evidence that counts, and its diagnosis. `verdict` is told before any search."""
        name = exam.exercise.name
        fault = evidence.trials[0].reply.fault if evidence.trials else evidence.failed[0].fault
        if fault and fault.message.startswith(OTHER_SIGNATURE):
            self._namesakes.add(name)
        called, failing = self._related(name)
        bench = Bench(self.runner, exam.exercise, self.seconds_left)
        try:
            if self.seconds_left() <= 0:
                return evidence, diagnose(exam, evidence, self.original)[0]
            own = Sitting(exam, evidence, listing_of(self.original, name, {}, ()))
            mended = {k: v for other in failing for k, v in self._repairs.get(other, {}).items()}
            unmended = [
                other for other in called if other in failing and other not in self._repairs
            ]
            lent = self._lend(unmended)
            sitting = self._again(own, bench, listing_of(self.submission, name, mended, lent))
            helped = [other for other in failing if other in lent or other in self._repairs]
            excused = tuple(helped) if sitting is not own else ()
            if not sitting.evidence.failed:
                return sitting.evidence, Diagnosis(excused=excused)
            verdict(sitting.evidence)
            suspects = {other: failing[other] for other in unmended if other not in excused}
            readable, typo = sitting, None
            if not suspects:
                readable, typo = self._read(sitting, bench, mended, lent)
            if readable.evidence.failed:
                sound = [other for other in called if other not in suspects]
                found = self._search(readable, bench, mended, sound, suspects)
            else:
                self._repairs[name] = mended
                found = Diagnosis(explained=True, repaired=True)
            if typo:
                found = self._with_typo(found, typo, sitting)
            return sitting.evidence, found._replace(excused=excused)
        finally:
            bench.load(())
            self.runner.lender = None

    def _related(self, name: str) -> tuple[list[str], dict[str, ExerciseResult]]:
        """The exercises that it calls; and which fail, of those and of earlier ones that have a
        helper in common with it."""

        def code(exercise: str) -> set[object]:
            return set(self.submission.code_behind(exercise))

        names, own = list(self.submission.homework.exercises), code(name)
        used = self.submission.names_used(name)
        called = [other for other in names if other in used and other != name]
        earlier = [other for other in names[: names.index(name)] if own & code(other)]
        results = {other: self.result_of(other) for other in (*called, *earlier)}
        failing = {other: result for other, result in results.items() if not result.passed}
        return (
            [other for other in called if other not in self._namesakes],
            {other: result for other, result in failing.items() if other not in self._namesakes},
        )

    def _lend(self, unmended: list[str]) -> list[str]:
        exercises = self.submission.homework.exercises
        names = [name for name in unmended if self.oracle.live and exercises[name].building_block]
        names = [name for name in names if not exercises[name].plain]  # only numbers are lent
        if names:
            from autograder.reference.live.lending import Lender

            lender = Lender(cast("LiveOracle", self.oracle), names)

            def in_time(request: Any) -> Any:
                return lender(request) if self.seconds_left() > 0 else [None, "the time is up"]

            self.runner.lender = in_time
        return names

    def _again(self, before: Sitting, bench: Bench, listing: Listing) -> Sitting:
        """Judge other code, unless that does worse: one caller's repair may not suit another."""
        if [part.lines for part in listing] == [part.lines for part in before.listing]:
            return before
        loaded = bench.listing
        bench.load(listing)
        exam = before.exam.on(bench)
        after = Sitting(exam, exam.sit(), listing)
        if after.merit >= before.merit:
            return after
        bench.load(loaded)
        return before

    def _read(
        self, sitting: Sitting, bench: Bench, mended: dict[Key, Lines], lent: list[str]
    ) -> tuple[Sitting, Spot | None]:
        """If it has a syntax error, the correction of it that passes the most checks."""
        name, best, typo = sitting.exam.exercise.name, sitting, None
        for submission, spot in list(mended_submissions(self.submission, name)):
            if best.evidence.failed:
                other = self._again(sitting, bench, listing_of(submission, name, mended, lent))
                if other is not sitting and (typo is None or other.merit > best.merit):
                    best, typo, self.submission = other, spot, submission
        if typo:
            bench.load(best.listing)
        return best, typo

    def _with_typo(self, found: Diagnosis, typo: Spot, sitting: Sitting) -> Diagnosis:
        """The student is shown the syntax error, for the code that was run is not yet theirs."""
        others = [spot for spot in found.spots if spot.place != typo.place]
        return found._replace(
            spots=(typo, *others)[:MOST],
            minor_bugs=found.minor_bugs + 1,
            detail=explain(sitting.exam, sitting.evidence.failed[0], self.original),
            printed=None,
        )

    def _search(
        self,
        sitting: Sitting,
        bench: Bench,
        mended: dict[Key, Lines],
        sound: list[str],
        suspects: dict[str, ExerciseResult],
    ) -> Diagnosis:
        exam, evidence, listing = sitting
        # The bug is not in another exercise that passes, and an unwritten one cannot be edited.
        listing = tuple(p._replace(editable=False) if p.binds & {*sound} else p for p in listing)
        if not all(other.started for other in suspects.values()):
            listing = ()
        found, repaired = diagnose(exam, evidence, self.submission, bench, listing)
        if repaired:
            pairs = zip(listing, repaired, strict=True)
            changed = {key_of(new): new.lines for old, new in pairs if old.lines != new.lines}
            self._repairs[exam.exercise.name] = mended | changed
        if blames := _cause_among(suspects, evidence, found, self.submission):
            by_names = found.explained and not found.spots and bool(found.mistakes)
            same = set(found.mistakes) <= set(suspects[blames].mistakes)
            return found._replace(blames=blames, inherited=by_names and same)
        if suspects and not repaired:
            # A broken exercise beneath it can make right code look like a known mistake.
            return found._replace(suspects=tuple(suspects), mistakes=())
        return found


def _cause_among(
    failing: Mapping[str, ExerciseResult],
    evidence: Evidence,
    found: Diagnosis,
    submission: Submission,
) -> str:
    """Which of the failing exercises that it calls is the cause of this failure, if any is."""
    fault = evidence.failed[0].first_fault
    for name, other in failing.items():
        definition = submission.definition(name)
        if definition is None:  # it is missing, or Python cannot read it
            if fault and not found.explained:
                return name
            continue
        lines = range(definition.node.lineno, (definition.node.end_lineno or 0) + 1)
        file, places = filename(definition.unit), set(map(definition.unit.place, lines))
        stopped_there = fault and any(f == file and n in lines for f, n, _ in fault.frames)
        same_mistake = set(found.mistakes) & set(other.mistakes) and not found.spots
        if stopped_there or same_mistake or any(spot.place in places for spot in found.spots):
            return name
    return ""
