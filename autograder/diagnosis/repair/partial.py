"""Where no repair is found, pick the edits that are at a bug all the same."""

from __future__ import annotations

from collections.abc import Sequence

from autograder.diagnosis.acting import is_mended
from autograder.diagnosis.repair.bench import MODEST, Bench
from autograder.diagnosis.repair.listing import Edit, Listing, applied
from autograder.diagnosis.repair.search import FOR_KNOWN, Attempt
from autograder.judge.exam import Exam
from autograder.model.evidence import Trial
from autograder.values.adapter import size
from autograder.values.calls import SHORT

MOST_CASES, LEAST_GAIN, MOST_TRIED = 80, 5, 2


def surely_useful(
    exam: Exam, bench: Bench, listing: Listing, attempts: Sequence[Attempt], pool: Sequence[Trial]
) -> tuple[tuple[Edit, ...], list[Trial]] | None:
    """Edits that each put many cases right and next to none wrong, and the replies after them.

    The search chose them on a few cases, so they are judged here on many more.
    """
    cases = list({one.case: one for one in pool if size(one.case.call) <= SHORT}.values())
    cases = cases[:: len(cases) // MOST_CASES + 1]

    def replies(edits: Sequence[Edit]) -> list[Trial]:
        if not (edited := applied(listing, edits)):
            return []
        bench.load(edited)
        return [one._replace(reply=bench.once(one.call, MODEST)[0]) for one in cases]

    def is_needed(edit: Edit, edits: Sequence[Edit], after: Sequence[Trial]) -> bool:
        pairs = list(zip(replies([one for one in edits if one is not edit]), after, strict=False))
        lost = sum(bool(exam.is_right(old) and not exam.is_right(new)) for old, new in pairs)
        return sum(is_mended(exam, *pair) for pair in pairs) >= LEAST_GAIN + 5 * lost

    nearest = sorted(attempts, key=lambda one: FOR_KNOWN * one.known - one.fitness)
    for edits in [one.edits for one in nearest[:MOST_TRIED]]:
        while edits and bench.seconds_left() > 0:
            trials = replies(edits)
            needed = tuple(edit for edit in edits if is_needed(edit, edits, trials))
            if needed == edits:
                return edits, trials
            edits = needed
    return None
