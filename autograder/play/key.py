"""A handout's answer key, with the right tables at the moments that are played back."""

from __future__ import annotations

from collections import ChainMap
from typing import Any

from autograder.model.homework import Exercise
from autograder.reference.frozen import FrozenOracle
from autograder.reference.oracle import REFERENCE

MOMENTS = "moments"  # a file of its own in the key, so that grading need not read it


class KeyWithMoments(FrozenOracle):
    def _program(self, exercise: Exercise, program: str) -> Any:
        found = super()._program(exercise, program)
        if program != REFERENCE or f"{exercise.name}/{MOMENTS}.json" not in self._zip.namelist():
            return found
        return found | {"paths": ChainMap(found["paths"], self._read(exercise, MOMENTS))}
