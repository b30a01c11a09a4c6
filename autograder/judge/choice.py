"""Of several files that could be the work, find the one with the best code."""

from __future__ import annotations

import copy
from collections.abc import Sequence

from autograder.judge.exam import Exam
from autograder.judge.tasks import judge_task
from autograder.model.homework import Task
from autograder.model.results import PASS
from autograder.reference.oracle import Oracle
from autograder.runner.remote import RemoteRunner, Sandbox
from autograder.submission.plan import Submission

MOST_FILES = 4
SECONDS_FOR_EXERCISE, SECONDS_FOR_FILE = 3, 8  # of CPU time. What is not tried counts as faulty
FOR_FAULTY = 0.5  # about the share of its points that a faulty exercise will get


def best_of(files: Sequence[Submission], sandbox: Sandbox, oracle: Oracle, seed: str) -> Submission:
    """The first among equals. The questions play no part, or the choice would give them away."""
    if len(files) == 1:
        return files[0]
    return max(files[:MOST_FILES], key=lambda one: _merit(one, sandbox, oracle, seed))


def _merit(submission: Submission, sandbox: Sandbox, oracle: Oracle, seed: str) -> float:
    homework, merit = copy.copy(submission.homework), 0.0
    homework.seconds_per_exercise = SECONDS_FOR_EXERCISE
    with RemoteRunner(submission, sandbox) as runner:
        for name, exercise in homework.required.items():
            if submission.is_untouched(name):
                continue
            if runner.spent > SECONDS_FOR_FILE:
                merit += FOR_FAULTY * exercise.points
                continue
            exam = Exam(homework, exercise, runner, oracle, seed, submission.shape(name))
            if isinstance(exercise, Task):
                if judge_task(exam, exercise, SECONDS_FOR_EXERCISE).passed:
                    merit += exercise.points
                continue
            evidence = exam.sit()
            passed = sum(one.status == PASS for one in evidence.findings) / len(evidence.findings)
            # Code that runs, or is there at all, will earn something once its bug is found.
            is_there = evidence.answered or submission.definition(name) is not None
            faulty = FOR_FAULTY * (0.8 + 0.4 * passed) if is_there else 0
            merit += exercise.points * (faulty if evidence.failed else 1)
    return merit
