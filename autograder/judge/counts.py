"""Can chance explain how often things happened? docs/grading.md gives the argument."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import log, sqrt

from autograder.model.counts import FOR_COUNTS, RISK, Count
from autograder.model.evidence import Finding
from autograder.model.homework import COUNTS, Check, Homework
from autograder.model.results import FAIL, PASS


def risk(homework: Homework) -> float:
    """The chance that correct code fails one check. Many checks share out the budget."""
    return min(RISK, FOR_COUNTS / max(homework.count_of(COUNTS), 1))


def judge(homework: Homework, check: Check, made: Iterable[Count], hasty: bool = False) -> Finding:
    """If it is `hasty`, it stops at a count that is far beyond chance however many follow."""
    counts, own = [], risk(homework)
    for one in made:
        counts.append(one._replace(risk=own))
        if hasty and one.evidence() > log(1e3 / own):
            break
    return Finding(check, FAIL if worst(counts) else PASS, counts=tuple(counts))


def worst(counts: Sequence[Count]) -> Count | None:
    """The first count that chance cannot explain, if any. The counts share their risk evenly."""
    return next((one for one in counts if one.evidence() >= log(len(counts) / one.risk)), None)


def alike(ours: Sequence[Count], theirs: Sequence[Count]) -> bool:
    """Could one program have made both? Used only to name a mistake, never to take points."""
    pairs = list(zip(ours, theirs, strict=False))
    rates = [(one, other) for one, other in pairs if min(one.tries, other.tries) >= 30]
    for one, other in rates:
        pooled = (one.hits + other.hits + 1) / (one.tries + other.tries + 2)
        error = sqrt(pooled * (1 - pooled) * (1 / one.tries + 1 / other.tries))
        if abs(one.hits / one.tries - other.hits / other.tries) > 5 * error:
            return False
    # Where the rates are off, stretches repeat by chance; where they are right, only by a fault.
    if rates and worst([one for one, _ in rates]):
        return True
    return all(one.hits == other.hits for one, other in pairs if one.tries == other.tries == 1)
