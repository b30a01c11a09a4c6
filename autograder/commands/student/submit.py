"""`rlgrade submit`: pack the files that the work needs, and grade the pack as the server will."""

from __future__ import annotations

import io
import zipfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from autograder.commands.student.job import Job
from autograder.model.course import CLEAN_SHARED, KEY, Course
from autograder.model.errors import Problem, Refused
from autograder.model.results import HomeworkResult
from autograder.model.saving import save
from autograder.pipeline import grade
from autograder.report import terminal, text
from autograder.runner.policy import within_walls
from autograder.runner.remote import Sandbox
from autograder.submission.files import read
from autograder.submission.plan import Submission
from autograder.submission.upload import Upload

CHANGED = (
    "You have changed {}. The server has shared/ as it was handed out, and so had this grading. "
    "Move what you added to a file of your own, beside your work."
)


def contents(submission: Submission, whole: bool) -> dict[str, bytes]:
    """The main file under its proper name, with the files that it names or, if `whole`, all."""
    main, homework = submission.main.name, submission.homework
    files = submission.neighbours.contents(whole)
    if main not in submission.upload.files:  # a notebook's %%writefile makes it
        main = next(n for n in submission.upload.files if submission.main.label.endswith(str(n)))
    proper = main.with_name(
        homework.module + (".ipynb" if ".ipynb" in main.name.lower() else ".py")
    )
    packed = {main if proper in files else proper: read(submission.upload.files, main)}
    packed |= {name: data for name, data in files.items() if name.name != KEY}
    top = next(folder for folder in main.parents if all(n.is_relative_to(folder) for n in packed))
    return {str(PurePosixPath(name).relative_to(top)): data for name, data in packed.items()}


@contextmanager
def _server_folder(course: Course) -> Iterator[tuple[Path, list[str]]]:
    """A folder with a clean `shared/`, and the files in which this course's own differs."""
    if not CLEAN_SHARED.exists():
        yield course.root, []
        return
    with TemporaryDirectory(prefix="rlgrade-") as folder, zipfile.ZipFile(CLEAN_SHARED) as clean:
        clean.extractall(folder)

        def code(root: Path) -> dict[str, list[bytes]]:
            paths = (root / "shared").rglob("*.py")
            return {path.relative_to(root).as_posix(): path.read_bytes().split() for path in paths}

        theirs = code(Path(folder))
        yield Path(folder), [n for n, words in code(course.root).items() if words != theirs.get(n)]


def _graded(
    job: Job, submission: Submission, files: dict[str, bytes], pack: Path
) -> HomeworkResult:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for place, content in files.items():
            archive.writestr(place, content)
    save(pack, data.getvalue())
    with _server_folder(job.course) as (root, changed):

        def work(sandbox: Sandbox) -> HomeworkResult:
            sandbox = sandbox._replace(course_root=root, like_the_server=sandbox.secrets is None)
            return grade(job.course, submission.homework, partial(Upload, pack), sandbox)

        result = within_walls(job.course, job.path, job.trust, work)
    result.notes += [CHANGED.format(", ".join(changed))] if changed else []
    return result


def _coding(result: HomeworkResult) -> tuple[float, int]:
    """The points and then, since optional tasks have none, how much passes."""
    shown = [one for one in result.exercises if not one.hidden]
    return sum(one.score for one in shown), sum(one.passed for one in shown)


def main(arguments: Namespace) -> int:
    job = Job(Course.find(), arguments)
    for homework in job.homeworks:
        pack: Path = arguments.out / f"{homework.name}-submission.zip"
        try:
            submission, notes = job.submission(homework)
            files = contents(submission, whole=False)
            result = _graded(job, submission, files, pack)
            # The code may reach a file by a name that it makes up as it runs.
            lacks = any(one.started and not (one.passed or one.hidden) for one in result.exercises)
            if lacks and (every := contents(submission, whole=True)) != files:
                with TemporaryDirectory(prefix="rlgrade-") as folder:
                    other = _graded(job, submission, every, Path(folder, pack.name))
                if _coding(other) > _coding(result):
                    files, result = every, _graded(job, submission, every, pack)
        except Refused as refusal:
            raise Problem(f"Nothing was packed for {homework.name}. {refusal}") from None
        required = [one for one in result.exercises if not one.optional]
        unfinished = [one.name for one in required if not one.passed or one.unanswered]
        lines = [text.report(result), "", f"Packed {', '.join(files)}."]
        lines += [f"Warning: {note.replace('Not graded', 'Not packed')}" for note in notes]
        if unfinished:
            lines.append(f"Not finished yet: {', '.join(unfinished)}. You may still hand it in.")
        terminal.show(text.clean("\n".join([*lines, f"Next: upload {pack} to Gradescope.", ""])))
    return 0
