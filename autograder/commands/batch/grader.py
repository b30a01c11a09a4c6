"""What a process of the pool does with one submission."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from autograder.commands.batch import reuse
from autograder.commands.batch.download import Members, open_download, upload_of
from autograder.commands.batch.features import describe
from autograder.commands.batch.outcome import Outcome, outcome_of, ungraded
from autograder.commands.batch.outputs import Outputs
from autograder.commands.batch.resume import submission_key
from autograder.judge.exam import Drawn
from autograder.model.course import Course
from autograder.model.errors import MachineFault, Problem, Refused
from autograder.model.homework import Homework
from autograder.model.results import without_answers
from autograder.model.seeds import fingerprint
from autograder.pipeline import Options, grade, oracle_for, submissions_in
from autograder.reference.oracle import Oracle
from autograder.report.html import results_html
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
def _loaded(root: Path, name: str) -> tuple[Course, Homework, Oracle, Drawn]:
    course = Course(root)
    (homework,) = course.homeworks(name)
    return course, homework, oracle_for(course, homework), {}


class Work(NamedTuple):
    """What is the same for every submission of one run."""

    path: Path
    scratch: Path
    homework: str
    sandbox: Sandbox
    keys: reuse.Keys
    outputs: Outputs
    answers: bool  # whether reports show them


def grade_one(work: Work, task: Task) -> Outcome:
    course, homework, oracle, cases = _loaded(work.sandbox.course_root, work.homework)

    def outcome(open_upload: Callable[[], Upload], key: str, files: str = "") -> Outcome:
        kept = work.outputs.kept(task.label).get("results", {}) if task.known_key else {}
        options = Options(known=partial(reuse.still_good, kept, work.keys, files), cases=cases)
        # No seed is given, so the cases are the ones that Gradescope drew for this code.
        result = grade(course, homework, open_upload, work.sandbox, options, oracle)
        page = results_html([result if work.answers else without_answers(result)], final=True)
        found = submissions_in(open_upload(), homework)[0] if result.file else []
        code = [describe(one) for one in found if one.main.label == result.file]
        results = reuse.to_keep(result, work.keys, files)
        work.outputs.keep(task.label, {"page": page, "results": results, **next(iter(code), {})})
        return outcome_of(result, key)

    try:
        with upload_of(_download(work.path), task.members, work.scratch) as upload:
            files = submission_key(upload.files)
            key = fingerprint(work.keys, work.answers, files)
            if key == task.known_key and work.outputs.has(task.label):
                return UNCHANGED
            return outcome(lambda: upload, key, files)._replace(files=files)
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


def describe_earlier(work: Work, task: Task) -> bool:
    """Read a submission of an earlier term, to compare with. None of it is run."""
    homework = _loaded(work.sandbox.course_root, work.homework)[1]
    with suppress(Refused), upload_of(_download(work.path), task.members, work.scratch) as upload:
        work.outputs.keep(task.label, describe(submissions_in(upload, homework)[0][0]))
        return True
    return False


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
