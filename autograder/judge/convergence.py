"""Do runs fall where the reference's runs fall? docs/grading.md gives the argument."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from math import comb, exp, lgamma
from pathlib import Path
from typing import Any

from autograder.model.course import Problem
from autograder.model.homework import Check, Exercise, Homework
from autograder.model.results import Runs

REFERENCE_RUNS, RANK = 199, 10  # the band runs from the 10th smallest to the 10th largest
PASS_AT, FAIL_AT = 3, 11  # runs inside the band, runs outside it


def risk() -> float:
    """The chance that correct code fails one check, averaged over calibrations."""

    def log_beta(a: int, b: int) -> float:
        return lgamma(a) + lgamma(b) - lgamma(a + b)

    # The band misses a share of runs that is Beta(2 * RANK, REFERENCE_RUNS + 1 - 2 * RANK).
    a, b = 2 * RANK, REFERENCE_RUNS + 1 - 2 * RANK
    return sum(
        comb(FAIL_AT - 1 + inside, inside) * exp(log_beta(a + FAIL_AT, b + inside) - log_beta(a, b))
        for inside in range(PASS_AT)
    )


def bands_file(homework: Homework) -> Path:
    return homework.folder / "bands.json"


@cache
def _read(path: Path, modified: int) -> dict[str, Any]:
    bands: dict[str, Any] = json.loads(path.read_bytes())
    return bands


def read_bands(homework: Homework) -> dict[str, Any]:
    path = bands_file(homework)
    return _read(path, path.stat().st_mtime_ns) if path.exists() else {}


def band_name(exercise: Exercise, check: Check) -> str:
    return f"{exercise.name}.{check.name}"


def sample(homework: Homework, exercise: Exercise, check: Check, run: Callable[[], float]) -> Runs:
    """Run until enough runs are inside the band, or too many outside."""
    band = read_bands(homework).get(band_name(exercise, check))
    if band is None:
        raise Problem(f"{band_name(exercise, check)} is not calibrated. Run: rlgrade generate")
    low = band["low"] - exercise.tolerance * (1 + abs(band["low"]))
    high = band["high"] + exercise.tolerance * (1 + abs(band["high"]))
    runs = Runs(check.measure, [], low, high, check.truth)
    while inside(runs) < PASS_AT and len(runs.values) - inside(runs) < FAIL_AT:
        runs.values.append(run())
    return runs


def inside(runs: Runs) -> int:
    return sum(runs.low <= value <= runs.high for value in runs.values)


def describe(runs: Runs) -> str:
    truth = "" if runs.truth is None else f"\ntrue value  {runs.truth:.4g}"
    return (
        f"{runs.measure}\n"
        f"reference   {runs.low:.4g} to {runs.high:.4g} in 9 runs of 10\n"
        f"yours       {', '.join(f'{value:.4g}' for value in runs.values)}{truth}\n\n"
        "Short cases pass, so look for something that shows only over a long run."
    )
