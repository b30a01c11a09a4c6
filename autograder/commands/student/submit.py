"""`rlgrade submit`: pack just the files that the work needs, and grade the pack."""

from __future__ import annotations

import zipfile
from argparse import Namespace
from pathlib import Path

from autograder.commands.student.job import Job
from autograder.model.course import Course
from autograder.model.errors import Problem, Refused
from autograder.pipeline import submission_in
from autograder.report import terminal, text
from autograder.submission.files import read
from autograder.submission.plan import Submission


def contents(submission: Submission) -> dict[str, bytes]:
    """The main file under its proper name, with helpers and data where it will look for them."""
    main, files = submission.main.name, submission.upload.files
    suffix = ".ipynb" if ".ipynb" in main.name.lower() else ".py"
    places = {submission.homework.module + suffix: main, **submission.data}
    for module, code in submission.helpers.items():
        if module not in submission.main.source.written:
            ending = "/__init__.py" if code.name.name == "__init__.py" else ".py"
            places[module.replace(".", "/") + ending] = code.name
    return {place: read(files, name) for place, name in places.items()}


def main(arguments: Namespace) -> int:
    course = Course.find()
    job = Job(course, arguments)
    for homework in job.homeworks:
        try:
            files = contents(submission_in(job.upload(), homework)[0])
        except Refused as refusal:
            raise Problem(f"Nothing was packed for {homework.name}. {refusal}") from None
        pack: Path = arguments.out / f"{homework.name}-submission.zip"
        pack.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(pack, "w", zipfile.ZIP_DEFLATED) as archive:
            for place, data in files.items():
                archive.writestr(place, data)
        packed = Job(course, Namespace(path=pack, homework=homework.name, trust=arguments.trust))
        (result,) = packed.grade()
        unfinished = [one.name for one in result.exercises if not one.passed or one.unanswered]
        lines = [text.report(result), "", f"Packed {', '.join(files)}."]
        if unfinished:
            lines.append(f"Not finished yet: {', '.join(unfinished)}. You may still hand it in.")
        terminal.show("\n".join([*lines, f"Next: upload {pack} to Gradescope.", ""]))
    return 0
