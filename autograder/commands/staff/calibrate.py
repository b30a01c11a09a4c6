"""Measure the reference for each convergence check and figure, and know when that is stale."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from autograder.commands.staff.pool import each, oracle_of
from autograder.judge import convergence
from autograder.model.figures import figures_of
from autograder.model.homework import CONVERGENCE, Exercise
from autograder.model.seeds import fingerprint, generator
from autograder.reference.bands import FOR_CHECKS, FOR_FIGURES, read_bands, write_bands
from autograder.reference.live.oracle import LiveOracle
from autograder.report.lines import REFERENCE_FACTOR, run_once
from autograder.source.dependencies import statements_behind
from autograder.source.fragments import leaves


class Band(NamedTuple):
    """A band that a homework needs."""

    file: str
    name: str
    of: str  # a hash of all that its numbers rest on


def code_behind(
    oracle: LiveOracle, exercises: Sequence[Exercise], function: Callable[..., Any]
) -> list[list[str]]:
    """The code of one measurement. Layout, points, limits and a check's weight are left out."""
    texts = [program.source for one in exercises for program in oracle.variants(one)]
    wanted = [(oracle.solution.__name__, one.name) for one in exercises]
    wanted.append((function.__module__, function.__qualname__.split(".")[0]))
    for module, statements in statements_behind(oracle.homework.root, wanted).items():
        if module == oracle.solution.__name__:  # its code is among the variants
            continue
        for statement in statements:
            is_declaration = re.search(r"\.exercise\(|= Homework\(", statement.text)
            if not (statement.is_import or is_declaration):
                first = statement.node.lineno - 1  # below any decorators
                lines = statement.unit.text.split("\n")[first : statement.node.end_lineno]
                texts.append("\n".join(lines))
    return list(map(leaves, texts))


def needed(oracle: LiveOracle) -> Iterator[Band]:
    rule = convergence.REFERENCE_RUNS, convergence.RANK
    for exercise in oracle.homework.exercises.values():
        for check in exercise.checks:
            if check.kind == CONVERGENCE:
                of = fingerprint(code_behind(oracle, [exercise], check.function), rule)
                yield Band(FOR_CHECKS, convergence.band_name(exercise, check), of)
    for name, figure in figures_of(oracle.homework).items():
        curves = [
            (curve.label, curve.options, code_behind(oracle, curve.exercises, curve.measure))
            for curve in figure.curves
        ]
        yield Band(FOR_FIGURES, name, fingerprint(curves, REFERENCE_FACTOR * figure.runs))


def stale(oracle: LiveOracle) -> list[Band]:
    return [
        band
        for band in needed(oracle)
        if read_bands(oracle.homework, band.file).get(band.name, {}).get("of") != band.of
    ]


def _measure(root: Path, homework: str, band: Band) -> dict[str, Any]:
    measure = _check_band if band.file == FOR_CHECKS else _figure_band
    return measure(oracle_of(root, homework), band) | {"of": band.of}


def _check_band(oracle: LiveOracle, band: Band) -> dict[str, Any]:
    """One band that spans those of the reference and of each correct variant."""
    name, check_name = band.name.split(".")
    exercise = oracle.homework.exercises[name]
    check = next(check for check in exercise.checks if check.name == check_name)
    edges = []
    for number, program in enumerate(oracle.variants(exercise)):
        proxy, rng = oracle.proxy(exercise, program), generator(band.of, number)
        runs = sorted(float(check.function(proxy, rng)) for _ in range(convergence.REFERENCE_RUNS))
        edges += [runs[convergence.RANK - 1], runs[-convergence.RANK]]
    return {"low": min(edges), "high": max(edges)}


def _figure_band(oracle: LiveOracle, band: Band) -> dict[str, Any]:
    """For each curve, the mean and standard deviation of runs that the variants make in turn."""
    figure, curves = figures_of(oracle.homework)[band.name], {}
    short = np.vectorize(lambda number: float(f"{number:.4g}"))
    for curve in figure.curves:
        variants = [[oracle.proxy(e, one) for one in oracle.variants(e)] for e in curve.exercises]
        runs = np.array(
            [
                run_once(figure, curve, [ways[number % len(ways)] for ways in variants], number)[0]
                for number in range(REFERENCE_FACTOR * figure.runs)
            ]
        )
        mean, spread = runs.mean(axis=0), runs.std(axis=0, ddof=1).round(10)
        curves[curve.label] = [short(mean).tolist(), short(spread).tolist()]
    return {"curves": curves}


def calibrate(oracles: Sequence[LiveOracle]) -> list[Path]:
    """Bring every band up to date. Returns the files that changed."""
    due = [(o.homework.root, o.homework.name, band) for o in oracles for band in stale(o)]
    found = dict(zip(due, each(_measure, due, "calibrating"), strict=True))
    changed = []
    for oracle in oracles:
        homework, bands = oracle.homework, list(needed(oracle))
        for file in (FOR_CHECKS, FOR_FIGURES):
            old = read_bands(homework, file)
            new = {
                band.name: found.get((homework.root, homework.name, band)) or old[band.name]
                for band in bands
                if band.file == file
            }
            if new != old:
                write_bands(homework, file, new)
                changed.append(homework.folder / file)
    return changed
