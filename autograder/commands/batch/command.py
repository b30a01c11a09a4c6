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

from autograder.commands.batch import grader, pool
from autograder.commands.batch.download import open_download
from autograder.commands.batch.gradebook import Gradebook
from autograder.commands.batch.outcome import Outcome, ungraded
from autograder.commands.batch.outputs import Outputs
from autograder.commands.batch.publish import Class, publish
from autograder.commands.batch.resume import Journal
from autograder.commands.batch.reuse import keys_of
from autograder.commands.batch.roster import Entry, read_roster
from autograder.model.course import Course
from autograder.model.errors import Problem
from autograder.model.homework import Homework
from autograder.reference.stamps import NEW_SECRET, cannot_repeat, stamp_of, warning_for
from autograder.report import terminal
from autograder.runner.policy import within_walls
from autograder.runner.remote import Sandbox
from autograder.scoring.policy import POLICY, read_policy

SAMPLE = 12  # how many submissions are read to tell which homework this is
DIED = "The grader's process died or hung on this submission."


def main(arguments: Namespace) -> int:
    course, path = Course.find(), arguments.path.expanduser()
    if not course.has_solutions:
        raise Problem("Grading a class needs the staff's course folder, with its solutions.")
    inputs = [one.expanduser() for one in (path, arguments.gradebook, *arguments.earlier) if one]
    if missing := [one for one in inputs if not one.exists()]:
        raise Problem(f"{missing[0]} does not exist.")
    outputs = Outputs(arguments.csv.expanduser(), arguments.html and arguments.html.expanduser())
    outputs.check(inputs)
    book = Gradebook(arguments.gradebook.expanduser()) if arguments.gradebook else None
    modules = [name.split("_", 1)[-1] for name in course.names()]
    kind, entries = read_roster(open_download(path), modules, book.ids if book else ())
    if not entries:
        raise Problem(f"{path} holds no submissions.")

    with TemporaryDirectory(prefix="rlgrade-class-") as folder:
        scratch = Path(folder)
        (homework,) = course.homeworks(arguments.homework or _infer(course, path, scratch, entries))
        policy = read_policy(course.root, homework)
        if policy.late_percent_per_day and not policy.due:
            raise Problem(
                f"A download has no due date. Give `due` under [{homework.name}] in {POLICY}."
            )
        if book:
            book.choose_column(homework, arguments.column)
            book.match(kind, entries)
        warnings = _warnings(course, homework, entries)
        for warning in warnings:
            print(f"Warning: {warning}", file=sys.stderr)
        journal, earlier = Journal(outputs.resume), list[str]()

        def run(sandbox: Sandbox) -> int:
            if sandbox.secrets is not None:
                private = [*inputs, *outputs.files, outputs.cache, outputs.reports, outputs.pairs]
                sandbox = sandbox._replace(secrets=[*sandbox.secrets, scratch, *private])
            keys = keys_of(course, homework, sandbox.secrets is not None)
            work = grader.Work(
                path, scratch, homework.name, sandbox, keys, outputs, arguments.answers
            )
            reused = _grade_all(partial(grader.grade_one, work), entries, journal)
            for other in arguments.earlier:
                earlier.extend(_read_earlier(work._replace(path=other.expanduser()), modules))
            return reused

        reused = within_walls(course, path, arguments.trust, run)

    raw = [(entry, journal.outcomes[entry.label]) for entry in entries]
    return publish(Class(kind, homework, policy, raw, book, earlier, warnings, reused), outputs)


def _warnings(course: Course, homework: Homework, entries: list[Entry]) -> list[str]:
    own, now = warning_for(course, homework), stamp_of(homework, course.secret())
    theirs = [cannot_repeat(now, entry.stamp, "Gradescope") for entry in entries]
    is_known = any(entry.stamp for entry in entries)
    if is_known and own != NEW_SECRET:  # the download's own stamps tell more than our record
        own = ""
    return [warning for warning in dict.fromkeys([own, *theirs]) if warning]


def _read_earlier(work: grader.Work, modules: list[str]) -> list[str]:
    """The labels of those that could be read."""
    tasks = [
        grader.Task(f"{entry.people[0].name} ({work.path.name}/{entry.label})", entry.members, "")
        for entry in read_roster(open_download(work.path), modules)[1]
        if not entry.problem
    ]
    results = pool.each(partial(grader.describe_earlier, work), tasks)
    return sorted(task.label for task, read in results if read)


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
