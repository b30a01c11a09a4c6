"""Where no repair is found, pick the edits that are at a bug all the same."""

from __future__ import annotations

from collections.abc import Sequence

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

    def right(trials: Sequence[Trial]) -> set[int]:
        return {number for number, one in enumerate(trials) if exam.is_right(one)}

    def is_needed(edit: Edit, edits: Sequence[Edit], after: set[int]) -> bool:
        before = right(replies([one for one in edits if one is not edit]))
        return len(after - before) >= LEAST_GAIN + 5 * len(before - after)

    nearest = sorted(attempts, key=lambda one: FOR_KNOWN * one.known - one.fitness)
    for edits in [one.edits for one in nearest[:MOST_TRIED]]:
        while edits and bench.seconds_left() > 0:
            after = right(trials := replies(edits))
            needed = tuple(edit for edit in edits if is_needed(edit, edits, after))
            if needed == edits:
                return edits, trials
            edits = needed
    return None
