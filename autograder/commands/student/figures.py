"""`rlgrade figures`."""

from __future__ import annotations

from argparse import Namespace
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from autograder.commands.student.job import Job
from autograder.model.course import Course
from autograder.model.errors import Problem, Refused
from autograder.model.figures import Figure, figures_of
from autograder.report import terminal, text
from autograder.report.lines import Line, departures, lines_of, omissions
from autograder.runner.process import cores
from autograder.runner.remote import RemoteRunner, Sandbox
from autograder.submission.plan import Submission


def measure(submission: Submission, figures: list[Figure], sandbox: Sandbox) -> list[list[Line]]:
    """The lines of each figure, with their runs made by one worker on each core."""
    groups = [lines_of(submission.homework, figure) for figure in figures]
    lines = [line for group in groups for line in group]
    for line in lines:
        if idle := [e.name for e in line.curve.exercises if submission.is_untouched(e.name)]:
            line.skipped = f"{idle[0]} is not started."
    # Curves take turns, so that one which hangs does not hold every core at once.
    runs = [(line, number) for line in lines for number in range(line.figure.runs)]
    waiting = deque(sorted(runs, key=lambda run: run[1] / run[0].figure.runs))

    def work(advance: Callable[[str], None]) -> None:
        with RemoteRunner(submission, sandbox) as worker, suppress(IndexError):  # none is left
            while True:
                line, number = waiting.popleft()
                advance(submission.homework.name)
                line.add_run(submission.homework, worker, number)

    with terminal.progress(len(waiting)) as advance, ThreadPoolExecutor(cores()) as threads:
        try:
            for future in [threads.submit(work, advance) for _ in range(cores())]:
                future.result()
        finally:
            waiting.clear()  # so that Ctrl-C waits only for the runs in hand
    return groups


def _write(lines: list[Line], folder: Path) -> str:
    name = lines[0].figure.name
    if all(line.skipped for line in lines):
        head = f"skip   {name}"
    else:
        from autograder.report.figures import png

        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.png").write_bytes(png(lines))
        head = f"wrote  {folder / name}.png"
    return "\n       ".join([head, *omissions(lines), *departures(lines)])


def main(arguments: Namespace) -> int:
    course = Course.find()
    job, only = Job(course, arguments), arguments.only
    known = [name for homework in job.homeworks for name in figures_of(homework)]
    if not known:
        print("This homework has no figures.")
    elif unknown := [name for name in only if name not in known]:
        raise Problem(f"No figure is called {unknown[0]!r}. Choose from: {', '.join(known)}")
    status = 0
    for homework in job.homeworks:
        figures = [one for name, one in figures_of(homework).items() if not only or name in only]
        if not figures:
            continue
        try:
            submission = job.submission(homework)[0]
            print(text.clean(f"{homework.name}, from {submission.main.label}"), flush=True)
            for lines in job.confined(partial(measure, submission, figures)):
                print(text.clean(_write(lines, arguments.out)), flush=True)
        except Refused as refusal:
            print(text.clean(f"{homework.name}: {refusal}"))
            status = 1
    return status
