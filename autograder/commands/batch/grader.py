"""What a process of the pool does with one submission."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, NoReturn

from autograder.commands.batch.download import Members, open_download, upload_of
from autograder.commands.batch.outcome import Outcome, outcome_of, ungraded
from autograder.commands.batch.resume import submission_key
from autograder.model.course import Course
from autograder.model.errors import MachineFault, Problem, Refused
from autograder.model.homework import Homework
from autograder.pipeline import grade, oracle_for, submissions_in
from autograder.reference.oracle import Oracle
from autograder.runner.remote import Sandbox
from autograder.submission.identify import homeworks_in
from autograder.submission.upload import Upload

UNCHANGED = Outcome("unchanged")
_download = cache(open_download)


class Task(NamedTuple):
    label: str
    members: Members
    known_key: str  # of the result that an earlier run left


@cache
def _loaded(root: Path, name: str) -> tuple[Course, Homework, Oracle]:
    course = Course(root)
    (homework,) = course.homeworks(name)
    return course, homework, oracle_for(course, homework)


def grade_one(
    path: Path, scratch: Path, name: str, sandbox: Sandbox, course_key: str, task: Task
) -> Outcome:
    course, homework, oracle = _loaded(sandbox.course_root, name)

    def outcome(open_upload: Callable[[], Upload], key: str) -> Outcome:
        # No seed is given, so the cases are the ones that Gradescope drew for this code.
        return outcome_of(grade(course, homework, open_upload, sandbox, oracle=oracle), key)

    try:
        with upload_of(_download(path), task.members, scratch) as upload:
            key = submission_key(course_key, upload.files)
            return UNCHANGED if key == task.known_key else outcome(lambda: upload, key)
    except Refused as error:
        refusal = error
    except Problem:
        raise
    except (MachineFault, OSError, zipfile.BadZipFile, zlib.error) as error:
        return ungraded(f"A file could not be read or written: {error}")
    except Exception as error:
        return ungraded(f"The grader failed: {error!r}")

    def refuse() -> NoReturn:
        raise refusal

    return outcome(refuse, "")


def started_in(path: Path, scratch: Path, root: Path, members: Members) -> list[str]:
    """The homeworks that a submission has, but for those that it holds only as stubs."""
    found, homeworks = [], Course(root).homeworks()
    # Whatever is wrong with it is reported when it is graded.
    with suppress(Exception), upload_of(_download(path), members, scratch) as upload:
        for homework in homeworks_in(upload, homeworks):
            with suppress(Refused):
                work = submissions_in(upload, homework)[0][0]
                if any(work.definition(e) and not work.is_untouched(e) for e in homework.exercises):
                    found.append(homework.name)
    return found
