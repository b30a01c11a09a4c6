"""Measure the reference for each figure, and know when that is stale. A handout has only these."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np

from autograder.commands.staff.calibrate import behind, fingerprint
from autograder.commands.staff.pool import each, oracle_of
from autograder.model.course import Course
from autograder.model.figures import Figure, figures_of
from autograder.model.saving import save
from autograder.reference.live.oracle import LiveOracle
from autograder.report.lines import REFERENCE_FACTOR, bands_file, read_bands, run_once
from shared import argmax, draw


def _fingerprint(oracle: LiveOracle, figure: Figure) -> str:
    """Of all that the numbers rest on. Titles, colours and drawing are free to change."""
    curves = [
        (
            curve.label,
            curve.options,
            behind(curve.measure),
            [program.source for one in curve.exercises for program in oracle.variants(one)],
        )
        for curve in figure.curves
    ]
    return fingerprint(curves, behind(draw), behind(argmax), REFERENCE_FACTOR * figure.runs)


def stale(oracle: LiveOracle) -> list[str]:
    """The names of the figures whose bands are missing or out of date."""
    bands = read_bands(oracle.homework)
    return [
        name
        for name, figure in figures_of(oracle.homework).items()
        if bands.get(name, {}).get("of") != _fingerprint(oracle, figure)
    ]


def _band(root: Path, homework: str, name: str, label: str) -> list[Any]:
    """The mean and the standard deviation of runs that the correct variants make in turn."""
    oracle = oracle_of(root, homework)
    figure = figures_of(oracle.homework)[name]
    curve = next(curve for curve in figure.curves if curve.label == label)
    variants = [[oracle.proxy(e, one) for one in oracle.variants(e)] for e in curve.exercises]
    runs = np.array(
        [
            run_once(figure, curve, [ways[number % len(ways)] for ways in variants], number)[0]
            for number in range(REFERENCE_FACTOR * figure.runs)
        ]
    )
    short = np.vectorize(lambda number: float(f"{number:.4g}"))
    return [short(runs.mean(axis=0)).tolist(), short(runs.std(axis=0, ddof=1).round(10)).tolist()]


def refresh(course: Course, oracles: list[LiveOracle]) -> list[Path]:
    """Bring every figure's bands up to date. Returns the files that changed."""
    due = [
        (course.root, oracle.homework.name, name, curve.label)
        for oracle in oracles
        for name in stale(oracle)
        for curve in figures_of(oracle.homework)[name].curves
    ]
    found: dict[tuple[str, str], dict[str, Any]] = {}
    for (_, homework, name, label), band in zip(due, each(_band, due, "figures"), strict=True):
        found.setdefault((homework, name), {})[label] = band
    changed = []
    for oracle in oracles:
        old = read_bands(oracle.homework)
        new = {
            name: {"of": _fingerprint(oracle, figure), "curves": curves}
            if (curves := found.get((oracle.homework.name, name)))
            else old[name]
            for name, figure in figures_of(oracle.homework).items()
        }
        if new != old:
            changed.append(bands_file(oracle.homework))
            rows = ",\n".join(f' "{name}": {json.dumps(entry)}' for name, entry in new.items())
            save(changed[-1], f"{{\n{rows}\n}}\n")
    return changed
