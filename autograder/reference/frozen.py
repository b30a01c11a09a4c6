"""The oracle of a handout: an answer key of numbers, frozen from the live oracle at release.

The key is a zip of JSON files. For each exercise it has the cases of each check, the hints, and
for each program every path through every case. A program's file is read only when asked about.
"""

from __future__ import annotations

import io
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from autograder.model.calls import Call, Events, Fault, Reply
from autograder.model.cases import Case
from autograder.model.counts import Count
from autograder.model.course import KEY, Problem
from autograder.model.homework import BY_HAND, COUNTS, RANDOM, Check, Exercise, Homework
from autograder.reference.oracle import REFERENCE, Hint, TooManyPaths
from autograder.values import codec

if TYPE_CHECKING:
    from autograder.reference.live.oracle import LiveOracle


class FrozenOracle:
    live = False

    def __init__(self, homework: Homework, key: Path | None = None) -> None:
        key = key or homework.folder / KEY
        if not key.exists():
            raise Problem(f"{key} is missing. Unzip the handout again, and copy your work over.")
        self._zip = zipfile.ZipFile(io.BytesIO(key.read_bytes()))
        self._files: dict[str, Any] = {}

    def _read(self, exercise: Exercise, name: str) -> Any:
        path = f"{exercise.name}/{name}.json"
        if path not in self._files:
            self._files[path] = codec.loads(self._zip.read(path))
        return self._files[path]

    def _program(self, exercise: Exercise, program: str) -> Any:
        return self._read(exercise, str([REFERENCE, *self.hints(exercise)].index(program)))

    def cases(self, exercise: Exercise, check: Check, rng: np.random.Generator) -> list[Case]:
        return [
            Case(Call(tuple(args), kwargs), answers, slack, key)
            for key, args, kwargs, answers, slack in self._read(exercise, "cases")[check.name]
        ]

    def paths(self, exercise: Exercise, program: str, case: Case, events: Events) -> list[Reply]:
        paths = self._program(exercise, program)["paths"].get(case.key)
        if paths is None:
            raise TooManyPaths
        played = list(events)
        return [
            Reply([np.array(part) for part in parts], tuple(path), fault and Fault(fault, ""))
            for path, parts, fault in [one for one in paths if one[0] == played] or paths
        ]

    def hints(self, exercise: Exercise) -> dict[str, Hint]:
        return {program: Hint(*hint) for program, hint in self._read(exercise, "hints").items()}

    def counts(self, exercise: Exercise, program: str, check: Check) -> list[Count] | None:
        counts = self._program(exercise, program)["counts"][check.name]
        return counts and [Count("", *numbers) for numbers in counts]

    def answer(self, question: str) -> None:
        return None


def freeze(oracle: LiveOracle, exercise: Exercise, rng: np.random.Generator) -> dict[str, str]:
    """The key's files for one exercise. A case whose paths are too many to list is left out."""
    from autograder.reference.live import replay

    def every_path(program: str, case: Case) -> list[Any] | None:
        code = oracle.program(exercise, program)
        try:
            rows = [
                (path.events, [_short(part) for part in path.parts], path.fault and path.fault.kind)
                for path in replay.paths(code, len(exercise.returns), case.call, None)
            ]
        except TooManyPaths:
            return None
        return list({repr(row): row for row in rows}.values())

    cases: dict[str, list[Case]] = {}
    right = {}
    for check in exercise.checks:
        if check.kind in (RANDOM, BY_HAND):
            cases[check.name] = []
            for number, case in enumerate(oracle.cases(exercise, check, rng)):
                case.key = f"{check.name} {number}"
                right[case.key] = every_path(REFERENCE, case)
                if right[case.key] or case.answers:
                    cases[check.name].append(case)
    kept = [case for group in cases.values() for case in group]
    hints = oracle.hints(exercise)
    files: dict[str, Any] = {
        "hints": hints,
        "cases": {
            name: [(c.key, c.call.args, c.call.kwargs, c.answers, c.slack) for c in group]
            for name, group in cases.items()
        },
        "0": {"paths": {case.key: right[case.key] for case in kept}},
    }
    for number, program in enumerate(hints, 1):
        counted = {
            check.name: oracle.counts(exercise, program, check)
            for check in exercise.checks
            if check.kind == COUNTS
        }
        files[str(number)] = {
            "paths": {case.key: every_path(program, case) for case in kept},
            "counts": {
                name: found and [one[1:] for one in found] for name, found in counted.items()
            },
        }
    return {f"{exercise.name}/{name}.json": codec.dumps(data) for name, data in files.items()}


def _short(part: Any) -> Any:
    """Ten decimals are far inside every tolerance, and they halve the key."""
    return np.where(np.abs(part) < 1e6, np.round(part, 10), part).tolist()
