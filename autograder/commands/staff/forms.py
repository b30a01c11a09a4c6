"""Notice a known mistake that has silently stopped applying.

An exercise gets only the forms that its code has, so a reworded solution could lose some unseen.
`rlgrade generate` therefore records which ones matched.
"""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from autograder.model.course import Course
from autograder.model.mistakes import Edit
from autograder.model.seeds import fingerprint
from autograder.reference.live.oracle import LiveOracle

RECORD = "matched_forms.txt"  # in solutions/


class Form(NamedTuple):
    homework: str
    exercise: str
    mistake: str
    edit: Edit
    matches: bool

    @property
    def hash(self) -> str:
        return fingerprint(self.edit)[:8]

    @property
    def line(self) -> str:
        return f"{self.homework} {self.exercise} {self.hash} {self.mistake}"


def _declared(oracle: LiveOracle) -> list[str]:
    return [*oracle.homework.exercises, *oracle.homework.left_out]


def _forms(oracle: LiveOracle) -> Iterator[Form]:
    for name, exercise in oracle.homework.exercises.items():
        for mistake in oracle.mistakes(exercise):
            for edit in mistake.forms:
                matches = oracle.reference(name).edited(edit) is not None
                yield Form(oracle.homework.name, name, mistake.name, edit, matches)


def _recorded(course: Course) -> list[str]:
    path = course.solutions / RECORD
    return path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []


def record(course: Course, oracles: list[LiveOracle]) -> str:
    """The record, with these homeworks brought up to date. Left-out exercises keep their lines."""
    fresh = {
        (oracle.homework.name, name) for oracle in oracles for name in oracle.homework.exercises
    }
    kept = [line for line in _recorded(course) if line and tuple(line.split()[:2]) not in fresh]
    new = [form.line for oracle in oracles for form in _forms(oracle) if form.matches]
    return "".join(f"{line}\n" for line in sorted({*kept, *new}))


def faults(course: Course, oracle: LiveOracle) -> list[str]:
    found = list(_unknown_keys(oracle))
    recorded, forms = _recorded(course), list(_forms(oracle))
    missing = [form for form in forms if not form.matches]
    found += [
        f"a form of {form.mistake!r} no longer matches the solution of {form.exercise}: "
        f"{form.edit}. Mend it or, if it no longer applies there, delete the line "
        f'"{form.line}" from solutions/{RECORD}'
        for form in missing
        if form.line in recorded
    ]
    used = {form.hash for form in forms if form.matches}
    used |= {word for line in recorded for word in line.split()[2:3]}
    unused = {form.hash: form for form in missing if form.hash not in used}
    if unused:  # they may be meant for another homework, even one that an upgrade left as it was
        others = [LiveOracle(one) for one in course.homeworks() if one.solution_file.exists()]
        solutions = [other.reference(name) for other in others for name in other.homework.exercises]
        unused = {
            key: form
            for key, form in unused.items()
            if all(solution.edited(form.edit) is None for solution in solutions)
        }
    return found + [
        f"a form of {form.mistake!r} matches no solution: {form.edit}" for form in unused.values()
    ]


def _unknown_keys(oracle: LiveOracle) -> Iterator[str]:
    for table in ("MISTAKES", "VARIANTS"):
        for key in getattr(oracle.catalogue, table, {}):
            if key not in _declared(oracle):
                near = ", ".join(get_close_matches(key, _declared(oracle)) or _declared(oracle))
                yield f"{table} has the key {key!r}, which names no exercise. Choose from: {near}"
