"""What a result rests on, by which a regrade knows whether it can repeat an earlier one."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import datetime, timezone
from functools import cache

from autograder import __version__
from autograder.model.course import Course
from autograder.model.homework import Homework
from autograder.model.saving import save
from autograder.model.seeds import fingerprint
from autograder.reference.bands import FOR_CHECKS
from autograder.source.dependencies import files_behind

RECORD = "released.json"  # in solutions/: the stamp of each homework when it was last released
CHANGES = {
    "secret": "another secret. Copy solutions/course.secret from the Gradescope zip",
    "checks": "other checks or solutions",
    "version": "another version of rlgrade",
}
NEW_SECRET = (
    "This course had no solutions/course.secret, so one was made just now. To repeat grades that "
    "were given before, replace it with the one in your Gradescope zip."
)


@cache
def _checks(homework: Homework) -> str:
    checks = files_behind(homework.root, [f"assignments.{homework.name}.checks"]).values()
    solutions = homework.solution_file, homework.solution_file.with_name("mistakes.py")
    paths = [*sorted(checks), homework.folder / FOR_CHECKS, *solutions]
    return fingerprint(*(path.read_bytes().split() for path in paths if path.exists()))[:12]


def stamp_of(homework: Homework, secret: str) -> dict[str, str]:
    return {
        "version": __version__,
        "checks": _checks(homework),
        "secret": fingerprint("stamp", secret)[:12],
        "date": datetime.now(timezone.utc).isoformat(timespec="seconds"),
    }


def cannot_repeat(now: Mapping[str, str], before: Mapping[str, str], when: str) -> str:
    """Why grades may differ from those under the stamp `before`. Empty if no cause is known."""
    changes = [words for key, words in CHANGES.items() if before.get(key, now[key]) != now[key]]
    if not changes:
        return ""
    return f"This may not repeat the grades of {when}, which had {'; '.join(changes[::-1])}."


def _released(course: Course) -> dict[str, dict[str, str]]:
    path = course.solutions / RECORD
    return dict(json.loads(path.read_bytes())) if course.has_solutions and path.exists() else {}


def record_release(course: Course, homework: Homework) -> None:
    stamps = _released(course) | {homework.name: stamp_of(homework, course.secret())}
    save(course.solutions / RECORD, json.dumps(stamps, indent=1) + "\n")


def warning_for(course: Course, homework: Homework) -> str:
    """Before grading: why the grades may differ from those that were given. Makes the secret."""
    is_new = course.has_solutions and not course.secret_file.exists()
    before, secret = _released(course).get(homework.name), course.secret()
    if before and not is_new:
        return cannot_repeat(stamp_of(homework, secret), before, f"the released {homework.name}")
    return NEW_SECRET if is_new else ""
