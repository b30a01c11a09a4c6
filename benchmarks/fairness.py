"""Does a correct submission ever lose a point? Each sample is graded on 200 seeds."""

from __future__ import annotations

import warnings
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from autograder.commands.staff.audit import examine
from autograder.commands.staff.pool import each, oracle_of
from autograder.model.course import Course
from autograder.pipeline import submissions_in
from autograder.runner.calling import InProcess
from autograder.runner.output import HeadAndTail
from autograder.runner.room import loaded_here
from autograder.submission.upload import Upload

SEEDS, AT_A_TIME = 200, 25


def _losses(root: Path, sample: Path, name: str, first: int) -> list[str]:
    oracle = oracle_of(root, name)
    homework, output = oracle.homework, HeadAndTail()
    work = submissions_in(Upload(sample), homework)[0][0]
    with (
        redirect_stdout(output),
        redirect_stderr(output),
        warnings.catch_warnings(),
        loaded_here(work.plan(), work.files) as names,
    ):
        runner = InProcess(names)
        results = [
            (seed, examine(oracle, homework, exercise, runner, f"{sample.name} {seed}"))
            for seed in range(first, first + AT_A_TIME)
            for exercise in homework.required.values()
        ]
    return [
        f"{sample.name} {result.name}, seed {seed}: "
        f"{[check.detail for check in result.checks if check.detail]}"
        for seed, result in results
        if not result.passed
    ]


def main() -> None:
    course = Course.find()
    for sample in sorted({path.parent for path in course.root.glob("tests/submissions/*/*.py")}):
        written = [one for one in course.homeworks() if (sample / f"{one.module}.py").exists()]
        tasks = [
            (course.root, sample, homework.name, first)
            for homework in written
            for first in range(0, SEEDS, AT_A_TIME)
        ]
        losses = [loss for found in each(_losses, tasks, sample.name) for loss in found]
        exercises = sum(len(homework.required) for homework in written)
        print(
            *losses,
            f"{sample.name}: {len(losses)} of {exercises * SEEDS} gradings lost points",
            sep="\n",
            flush=True,
        )
