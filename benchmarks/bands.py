"""How often `figures` says that a curve leaves its band: for right code, and for faulty code."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from autograder.commands.staff.pool import each
from autograder.model.course import Course
from autograder.model.figures import figures_of
from autograder.pipeline import submissions_in
from autograder.report.lines import Line, lines_of
from autograder.runner.remote import RemoteRunner, Sandbox
from autograder.submission.upload import Upload
from benchmarks.repair import read
from tests.submissions.faults import FAULTS

EVERY = 3  # of the faulty programs, since each takes seconds


class Sample(NamedTuple):
    homework: str
    style: str  # the folder that it is in, or that has the rest of its files
    faulty: str = ""  # the exercise
    source: str = ""


def samples(course: Course) -> Iterator[Sample]:
    folder = course.root / "tests" / "submissions"
    for homework in course.homeworks():
        for path in sorted(folder.glob(f"*/{homework.module}.py")):
            yield Sample(homework.name, path.parent.name)
    for fault in FAULTS[::EVERY]:
        source = (folder / fault.style / fault.file).read_text("utf-8")
        name = course.homeworks(having=[fault.exercise])[0].name
        yield Sample(name, fault.style, fault.exercise, source.replace(fault.old, fault.new))
    for one in [one for one in read(folder / "second_half.txt") if one.bugs][::EVERY]:
        yield Sample(course.homeworks(having=[one.exercise])[0].name, "", one.exercise, one.source)


def drawn(root: Path, sample: Sample) -> list[Line]:
    """Its curves with all their runs; if it is faulty, only those that the fault can reach."""
    homework = Course(root).homeworks(sample.homework)[0]
    lines = [
        line
        for figure in figures_of(homework).values()
        for line in lines_of(homework, figure)
        if not sample.faulty or sample.faulty in [one.name for one in line.curve.exercises]
    ]
    with TemporaryDirectory() as folder:
        if sample.style:
            shutil.copytree(root / "tests/submissions" / sample.style, folder, dirs_exist_ok=True)
        if sample.source:
            Path(folder, f"{homework.module}.py").write_text(sample.source, "utf-8")
        submission = submissions_in(Upload(Path(folder)), homework)[0][0]
        with RemoteRunner(submission, Sandbox(root)) as worker:
            for line in lines:
                for number in range(line.figure.runs):
                    line.add_run(homework, worker, number)
    return [line for line in lines if not line.skipped]


def strays(root: Path, sample: Sample) -> dict[str, bool]:
    return {f"{line.figure.name}, {line.curve.label}": line.strays for line in drawn(root, sample)}


def tally(found: list[tuple[Sample, dict[str, bool]]]) -> None:
    right = [
        (f"{sample.style}: {curve}", flag)
        for sample, curves in found
        for curve, flag in curves.items()
        if not sample.faulty
    ]
    alarms = [curve for curve, flag in right if flag]
    print(f"right code: {len(alarms)} of {len(right)} curves", *alarms, sep="\n  ")
    faulty = [any(curves.values()) for sample, curves in found if sample.faulty and curves]
    print(f"faulty code: {sum(faulty)} of the {len(faulty)} programs that draw a curve")


def main() -> None:
    course = Course.find()
    chosen = list(samples(course))
    found = each(strays, [(course.root, sample) for sample in chosen], "bands")
    tally(list(zip(chosen, found, strict=True)))
