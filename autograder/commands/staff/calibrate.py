"""Find the band of each convergence check from runs of the reference, and know when it is stale."""

from __future__ import annotations

import hashlib
import inspect
import json
import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from autograder.commands.staff.pool import each, oracle_of
from autograder.judge import convergence
from autograder.judge.exam import generator
from autograder.model.course import Course
from autograder.model.homework import CONVERGENCE, Check, Exercise, Homework
from autograder.model.saving import save
from autograder.reference.live.oracle import LiveOracle
from autograder.reference.live.program import definitions, reachable

IMPORT = re.compile(r"from ((?:shared|assignments)[\w.]*) import (\([^)]*\)|.*)")


@cache
def _module(name: str) -> tuple[str, dict[str, str]]:
    text = inspect.getsource(import_module(name))
    return text, definitions(text)


def behind(function: Callable[..., Any]) -> list[str]:
    """The text of a function, and of the helpers, constants and worlds that it rests on."""
    texts: dict[str, None] = {}

    def visit(module: str, names: Iterable[str]) -> None:
        source, defined = _module(module)
        wanted = " ".join(names)
        # A check's own weight and claim are in its decorator and docstring, which are left out.
        used = [
            defined[name]
            for name in reachable(defined, wanted)
            if ".exercise(" not in defined[name]
        ]
        fresh = [text for text in used if text not in texts]
        texts.update(dict.fromkeys(fresh))
        words = set(re.findall(r"\w+", " ".join([wanted, *fresh])))
        for origin, imported in IMPORT.findall(source):
            if found := sorted(words & set(re.findall(r"\w+", imported)) - defined.keys()):
                visit(origin, found)

    visit(function.__module__, [function.__qualname__.split(".")[0]])
    return list(texts)


def fingerprint(*texts: object) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]


def _fingerprint(oracle: LiveOracle, exercise: Exercise, check: Check) -> str:
    programs = [program.source for program in oracle.variants(exercise)]
    rule = convergence.REFERENCE_RUNS, convergence.RANK
    return fingerprint(programs, behind(check.function), _module("shared.draws")[1], rule)


def stale(oracle: LiveOracle) -> list[tuple[Exercise, Check]]:
    bands = convergence.read_bands(oracle.homework)
    return [
        (exercise, check)
        for exercise, check in _checks(oracle.homework)
        if bands.get(convergence.band_name(exercise, check), {}).get("of")
        != _fingerprint(oracle, exercise, check)
    ]


def _checks(homework: Homework) -> list[tuple[Exercise, Check]]:
    return [
        (e, check)
        for e in homework.exercises.values()
        for check in e.checks
        if check.kind == CONVERGENCE
    ]


def _band(root: Path, homework: str, name: str, check_name: str) -> dict[str, Any]:
    """One band that spans those of the reference and of each correct variant."""
    oracle = oracle_of(root, homework)
    exercise = oracle.homework.exercises[name]
    check = next(check for check in exercise.checks if check.name == check_name)
    of = _fingerprint(oracle, exercise, check)
    edges = []
    for number, program in enumerate(oracle.variants(exercise)):
        proxy, rng = oracle.proxy(exercise, program), generator(of, number)
        runs = sorted(float(check.function(proxy, rng)) for _ in range(convergence.REFERENCE_RUNS))
        edges += [runs[convergence.RANK - 1], runs[-convergence.RANK]]
    return {"low": min(edges), "high": max(edges), "of": of}


def calibrate(course: Course, oracles: list[LiveOracle]) -> list[Path]:
    """Bring every band up to date. Returns the files that changed."""
    due = [
        (oracle.homework.name, e.name, check.name)
        for oracle in oracles
        for e, check in stale(oracle)
    ]
    found = dict(
        zip(due, each(_band, [(course.root, *one) for one in due], "calibrating"), strict=True)
    )
    changed = []
    for homework in (oracle.homework for oracle in oracles):
        old = convergence.read_bands(homework)
        new = {
            (name := convergence.band_name(e, check)): found.get(
                (homework.name, e.name, check.name)
            )
            or old[name]
            for e, check in _checks(homework)
        }
        if new != old:
            changed.append(convergence.bands_file(homework))
            save(changed[-1], json.dumps(new, indent=1) + "\n")
    return changed
