"""Try a task's judge on the model solution, and on answers that took no thought."""

from __future__ import annotations

from collections.abc import Iterator
from math import log
from typing import Any

import numpy as np

from autograder.diagnosis.tasks import explain_task
from autograder.judge.exam import Exam
from autograder.judge.tasks import PUBLIC, Verdict, attempt
from autograder.model.calls import Call, Reply
from autograder.model.counts import FOR_CONVERGENCE, FOR_COUNTS
from autograder.model.homework import Homework, Task
from autograder.reference.live.oracle import LiveOracle
from autograder.runner.calling import InProcess
from autograder.values.results import plain

FOR_SCORES = 0.8 * (1e-6 - FOR_COUNTS - FOR_CONVERGENCE)  # of the homework's error budget
MOST_RUNS = 40
DRAWS = 10  # of a task's inputs, for each seed of the audit
JUNK: list[Any] = [None, 0, "text", [], [0, 0], [[1], []], float("nan"), {"a": 1}]


class Stubborn(InProcess):
    """Gives one reply to every call. If none is given, that is the solution's first."""

    def __init__(self, names: dict[str, Any], reply: Reply | None = None) -> None:
        super().__init__(names)
        self.reply = reply

    def run(self, name: str, n_parts: int, call: Call, seconds: float) -> Reply:
        self.reply = self.reply or super().run(name, n_parts, call, seconds)
        return self.reply


def score_tasks(homework: Homework) -> list[Task]:
    tasks = (one for one in homework.exercises.values() if isinstance(one, Task))
    return [task for task in tasks if task.to_reach is not None]


def task_faults(oracle: LiveOracle, task: Task, seeds: range) -> Iterator[str]:
    names = vars(oracle.solution)

    def tried(runner: InProcess, seed: str) -> Verdict:
        return attempt(Exam(oracle.homework, task, runner, oracle, seed), task, seed)

    for junk in JUNK:
        if tried(Stubborn(names, Reply([plain(junk)])), PUBLIC).passed:
            yield f"returning {junk!r} passes"
    if tried(Stubborn(names), PUBLIC).passed:
        yield "one answer passes every call. Give the task inputs that need different answers"
    scores: list[float] = []
    risk = FOR_SCORES / max(len(score_tasks(oracle.homework)), 1)
    for run in range(DRAWS * len(seeds) if task.to_reach is None else MOST_RUNS):
        verdict = tried(InProcess(names), f"audit {run}" if run else PUBLIC)
        if not verdict.passed:
            yield f"the model solution fails:\n{explain_task(task.name, verdict, None)}"
            return
        scores += verdict.scores
        if task.to_reach is not None and is_safe(scores, len(verdict.scores), task.to_reach, risk):
            return
    if scores:
        yield (
            f"the model solution scores {np.mean(scores):.3f}, so it could miss {task.to_reach:g} "
            "by chance. Lower that, or score more worlds"
        )


def is_safe(scores: list[float], n_worlds: int, to_reach: float, risk: float) -> bool:
    """Do these scores show that a mean of `n_worlds` more falls short with at most this risk?

    It is so if some true mean is too high to fall short, and too low to have given these scores.
    Each has half the risk, by Hoeffding's bound for independent numbers from 0 to 1.
    """
    mean = float(np.mean(scores))
    between = np.linspace(to_reach, mean, 1000)[1:-1]
    high_enough = n_worlds * _divergence(to_reach, between) >= log(2 / risk)
    ruled_out = len(scores) * _divergence(mean, between) >= log(2 * MOST_RUNS / risk)
    return mean > to_reach and bool((high_enough & ruled_out).any())


def _divergence(mean: float, others: Any) -> Any:
    """Kullback and Leibler's, from a coin with this mean to coins with the others."""
    sides = (mean, others), (1 - mean, 1 - others)
    return sum(own * np.log(own / other) for own, other in sides if own)
