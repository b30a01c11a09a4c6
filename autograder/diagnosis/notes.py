"""What went wrong outside the exercises, where it may matter."""

from __future__ import annotations

import re
from collections.abc import Iterable

from autograder.model.results import HomeworkResult
from autograder.submission.find import commented_out
from autograder.submission.plan import Submission

RESEEDS = (
    "{} seeds a generator with a constant, so the same numbers come again and again. Draw from "
    "`rng` as it is given."
)
MOST = 12
CHANGED_SHARED = ". The server has shared/ as it was handed out, so put helpers in your own files."
COMMENTED = (
    "`{}` is commented out. Colab's download as .py does that to a cell that starts with a magic "
    "such as %%time. Upload the .ipynb instead."
)


def notes_on(
    submission: Submission, problems: Iterable[tuple[str, int, str]], result: HomeworkResult
) -> list[str]:
    """`problems` are what befell top-level statements: each one's file, line and message."""
    told = "".join(check.detail for exercise in result.exercises for check in exercise.checks)
    notes = [
        f"This was left out, since Python cannot read it: {unit.place(broken.line)}\n"
        f"{broken.message}"
        for unit in submission.units.values()
        for broken in unit.broken
        if broken.message not in told
    ]
    hidden = dict.fromkeys(commented_out(submission.main))
    defined = submission.main.defined
    notes += [COMMENTED.format(name) for name in hidden if name not in defined]
    places: dict[str, list[str]] = {}
    for file, line, message in problems:
        if unit := submission.units.get(file):
            hint = CHANGED_SHARED if re.search(r"(from|named) 'shared\b", message) else ""
            without_path = re.sub(r" \((/|\w:).*\)$", "", message)
            places.setdefault(without_path + hint, []).append(unit.place(line))
    notes += [f"{_some(found)}: {message}" for message, found in places.items()]
    if left := submission.neighbours.others()[1]:
        files = _some(list(map(str, left)))
        notes.append(f"There was no room for these files while grading: {files}")
    if any(one.seedings for code in submission.codes for one in code.statements):
        harmless = [one.name for one in result.exercises if one.passed and not one.hidden]
        found = filter(None, map(submission.constant_seeding, harmless))
        seeded = dict.fromkeys(unit.place(line) for unit, line in found)
        notes += [f"{RESEEDS.format(place)} It costs nothing here." for place in seeded]
    if len(notes) > MOST:
        notes[MOST:] = [f"And {len(notes) - MOST} more."]
    return notes


def _some(items: list[str]) -> str:
    return "; ".join(items[:3]) + (f" and {len(items) - 3} more" if len(items) > 3 else "")
