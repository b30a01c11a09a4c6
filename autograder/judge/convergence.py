"""Do runs fall where the reference's runs fall? docs/grading.md gives the argument."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from math import comb, exp, lgamma

from autograder.model.counts import FOR_CONVERGENCE
from autograder.model.errors import Problem
from autograder.model.evidence import Finding
from autograder.model.homework import CONVERGENCE, Check, Exercise, Homework
from autograder.model.results import FAIL, PASS, Runs
from autograder.reference.bands import FOR_CHECKS, read_bands
from autograder.runner.proxy import keeping_plays

REFERENCE_RUNS, RANK = 199, 10  # the band runs from the 10th smallest to the 10th largest
PASS_AT, FAIL_AT = 3, 11  # runs inside the band, runs outside it


def runs_to_fail(homework: Homework) -> int:
    """More than usual if the homework has so many checks that they would go over the budget."""
    share = FOR_CONVERGENCE / max(homework.count_of(CONVERGENCE), 1)
    return next(runs for runs in count(FAIL_AT) if risk(runs) <= share)


def risk(fail_at: int = FAIL_AT) -> float:
    """The chance that correct code fails one check, averaged over calibrations."""

    def log_beta(a: int, b: int) -> float:
        return lgamma(a) + lgamma(b) - lgamma(a + b)

    # The band misses a share of runs that is Beta(2 * RANK, REFERENCE_RUNS + 1 - 2 * RANK).
    a, b = 2 * RANK, REFERENCE_RUNS + 1 - 2 * RANK
    return sum(
        comb(fail_at - 1 + inside, inside) * exp(log_beta(a + fail_at, b + inside) - log_beta(a, b))
        for inside in range(PASS_AT)
    )


def band_name(exercise: Exercise, check: Check) -> str:
    return f"{exercise.name}.{check.name}"


def judge(
    homework: Homework, exercise: Exercise, check: Check, run: Callable[[], float]
) -> Finding:
    """Run until enough runs are inside the band, or too many outside."""
    band = read_bands(homework, FOR_CHECKS).get(band_name(exercise, check))
    if band is None:
        raise Problem(f"{band_name(exercise, check)} is not calibrated. Run: rlgrade generate")
    low = band["low"] - exercise.tolerance * (1 + abs(band["low"]))
    high = band["high"] + exercise.tolerance * (1 + abs(band["high"]))
    fail_at = runs_to_fail(homework)
    with keeping_plays() as plays:
        runs = Runs(check.measure, [], low, high, check.truth, plays)
        while inside(runs) < PASS_AT and len(runs.values) - inside(runs) < fail_at:
            runs.values.append(run())
    return Finding(check, PASS if inside(runs) >= PASS_AT else FAIL, runs=runs)


def inside(runs: Runs) -> int:
    return sum(runs.low <= value <= runs.high for value in runs.values)
