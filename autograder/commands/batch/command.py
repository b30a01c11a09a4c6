"""`rlgrade batch`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.commands.batch import grader, pool, sheets
from autograder.commands.batch.download import open_download
from autograder.commands.batch.outcome import UNGRADED, Outcome, ungraded
from autograder.commands.batch.resume import Journal, course_key
from autograder.commands.batch.roster import CANVAS, Entry, read_roster
from autograder.commands.batch.summary import changed, summary_html
from autograder.model.course import Course
from autograder.model.errors import Problem
from autograder.model.saving import save
from autograder.report import terminal
from autograder.runner.policy import within_walls
from autograder.runner.remote import Sandbox

SAMPLE = 12  # how many submissions are read to tell which homework this is
DIED = "The grader's process died or hung on this submission."
NEW_SECRET = (
    "This course had no solutions/course.secret, so one was made just now. Its random cases are "
    "not those that Gradescope drew, and scores may differ. To regrade, replace it with the "
    "solutions/course.secret in the autograder zip that you uploaded, and run this again."
)


def main(arguments: Namespace) -> int:
    course, path, csv = Course.find(), arguments.path.expanduser(), arguments.csv.expanduser()
    if not course.has_solutions:
        raise Problem("Grading a class needs the staff's course folder, with its solutions.")
    if not path.exists():
        raise Problem(f"{path} does not exist.")
    html = arguments.html.expanduser() if arguments.html else csv.parent / f"{csv.stem}.html"
    details, resume = (csv.parent / (csv.stem + end) for end in (".details.csv", ".resume.jsonl"))
    outputs = [csv, html, details, resume]
    _check(outputs, path)
    modules = [name.split("_", 1)[-1] for name in course.names()]
    kind, entries = read_roster(open_download(path), modules)
    if not entries:
        raise Problem(f"{path} holds no submissions.")

    with TemporaryDirectory(prefix="rlgrade-class-") as folder:
        scratch = Path(folder)
        (homework,) = course.homeworks(arguments.homework or _infer(course, path, scratch, entries))
        warning = "" if course.secret_file.exists() else NEW_SECRET
        if warning:
            print(f"Warning: {warning}", file=sys.stderr)
        journal = Journal(resume)

        def work(sandbox: Sandbox) -> int:
            if sandbox.secrets is not None:
                sandbox = sandbox._replace(secrets=[*sandbox.secrets, scratch, *outputs])
            key = course_key(course, homework.name, sandbox.secrets is not None)
            job = partial(grader.grade_one, path, scratch, homework.name, sandbox, key)
            return _grade_all(job, entries, journal)

        reused = within_walls(course, path, arguments.trust, work)

    graded = [(entry, journal.outcomes[entry.label]) for entry in entries]
    statuses = Counter(outcome.status for _, outcome in graded)
    counts = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
    print(f"{homework.name}: {counts}." + f" {reused} kept from an earlier run." * bool(reused))
    if differ := sum(changed(*pair) for pair in graded):
        print(f"Scores that differ from Gradescope's: {differ}.")
    save(details if kind == CANVAS else csv, sheets.full_sheet(kind, homework, graded))
    if kind == CANVAS:
        save(csv, sheets.canvas_sheet(homework, graded))
    save(html, summary_html(homework, graded, warning))
    print(f"Grades:  {csv}" + f" (for Canvas)\nDetails: {details}" * (kind == CANVAS))
    print(f"Summary: {html}")
    if statuses[UNGRADED]:
        print("Those not graded have an empty score. The summary gives each cause.")
    return int(statuses[UNGRADED] > 0)


def _check(outputs: list[Path], path: Path) -> None:
    for output in outputs:
        if output.resolve().is_relative_to(path.resolve()):
            raise Problem(
                f"{output} would be written over or among the submissions. Put it elsewhere."
            )
        if output.is_dir():
            raise Problem(f"{output} is a folder. Name a file.")
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise Problem("The grades and the summary need files of their own: see --csv and --html.")


def _infer(course: Course, path: Path, scratch: Path, entries: list[Entry]) -> str:
    if len(course.names()) == 1:
        return course.names()[0]
    sample = [entry.members for entry in entries[:: 1 + len(entries) // SAMPLE]]
    job = partial(grader.started_in, path, scratch, course.root)
    ballots = [names for _, names in pool.each(job, sample) if names]
    votes = Counter(name for names in ballots for name in names)
    winners = [name for name in votes if 2 * votes[name] > len(ballots)]
    if len(winners) != 1:
        choices = ", ".join(sorted(winners or votes) or course.names())
        raise Problem(
            f"It is unclear which homework this is. Add --homework with one of: {choices}"
        )
    return winners[0]


def _grade_all(
    job: Callable[[grader.Task], Outcome], entries: list[Entry], journal: Journal
) -> int:
    """Leave every entry's result in the journal, and return how many were there already."""
    tasks, reused = [], 0
    for entry in entries:
        if entry.problem:
            journal.add(entry.label, ungraded(entry.problem))
        else:
            tasks.append(grader.Task(entry.label, entry.members, journal.key(entry.label)))
    with terminal.progress(len(tasks)) as advance, closing(pool.each(job, tasks)) as finished:
        for task, outcome in finished:
            if outcome == grader.UNCHANGED:
                reused += 1
            else:
                journal.add(task.label, outcome or ungraded(DIED))
            advance("submissions")
    return reused
