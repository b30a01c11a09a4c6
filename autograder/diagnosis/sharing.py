"""Charge a bug once: where an exercise rests on code whose bug another exercise has paid for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from autograder.diagnosis.repair.bench import Key, key_of
from autograder.diagnosis.repair.listing import Lines, Listing
from autograder.model.diagnosis import Diagnosis
from autograder.model.evidence import Evidence
from autograder.model.results import PASS, ExerciseResult
from autograder.submission.plan import Submission, filename


class Debts(NamedTuple):
    """The other exercises that share code with one."""

    called: list[str]
    earlier: list[str]  # those before it in the homework with which it has a helper in common


def debts_of(submission: Submission, name: str) -> Debts:
    def functions(exercise: str) -> set[object]:
        return {one for one in submission.behind(exercise) if not one.is_import}

    names, own = list(submission.homework.exercises), functions(name)
    used = {read for statement in submission.behind(name) for read in statement.reads}
    called = [other for other in names if other in used and other != name]
    earlier = [other for other in names[: names.index(name)] if own & functions(other)]
    return Debts(called, [other for other in earlier if other not in called])


def mended_by(before: Listing, after: Listing) -> dict[Key, Lines]:
    return {key_of(new): new.lines for old, new in zip(before, after, strict=False) if old != new}


def is_no_worse(helped: Evidence, alone: Evidence) -> bool:
    """A helper that was put right for one caller, or a borrowed one, may not suit another."""

    def merit(evidence: Evidence) -> tuple[int, bool]:
        return sum(finding.status == PASS for finding in evidence.findings), evidence.answered

    return merit(helped) >= merit(alone)


def cause_among(
    failing: Mapping[str, ExerciseResult],
    evidence: Evidence,
    found: Diagnosis,
    submission: Submission,
) -> str:
    """Which of the failing exercises that it calls is the cause of this failure, if any is."""
    first = evidence.failed[0]
    fault = first.wrong.reply.fault if first.wrong else first.fault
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
