"""Put a task to its judge. docs/tasks.md gives the rules, and the reasons for them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from autograder.judge.exam import Exam
from autograder.model.calls import Call, Fault, Reply
from autograder.model.homework import Task
from autograder.model.seeds import generator
from autograder.model.tasks import Miss
from autograder.runner.proxy import Failed, Proxy

PUBLIC = ""  # the seed of a handout, which has no secret
DIGITS = 4  # of a score
WRONG_FORM = "That is not the form of answer that the docstring asks for."
TOO_LOW = "It scored {:g} on {} worlds, and needs {:g}."
WITHHELD = (
    "On the unseen worlds it raised an error, ran out of time or broke a rule of the task, though "
    "not on the practice worlds. No more is shown, since that could give the unseen worlds away."
)


class Verdict(NamedTuple):
    """It has passed unless there is a `miss` or a `fault`."""

    miss: str = ""
    fault: Fault | None = None
    call: Call | None = None  # the one that missed or met the fault
    reply: Reply | None = None
    scores: tuple[float, ...] = ()  # one for each world, in a task with a score to reach
    printed: str = ""

    @property
    def passed(self) -> bool:
        return not (self.miss or self.fault)

    @property
    def reached(self) -> float | None:
        return round(float(np.mean(self.scores)), DIGITS) if self.scores else None


def judge_task(exam: Exam, task: Task, seconds: float) -> Verdict:
    exam.runner.begin(seconds)
    verdict = attempt(exam, task, exam.seed)
    if not exam.oracle.live:
        return verdict
    if task.to_reach is None:  # failures show their inputs, so those could be learned one by one
        return attempt(exam, task, exam.fresh) if verdict.passed else verdict
    # Nothing that the code saw of the unseen worlds may come back, now or through a later task.
    exam.runner.restart()
    if verdict.scores:
        return verdict._replace(printed="")
    practice = attempt(exam, task, PUBLIC)
    return Verdict(WITHHELD) if practice.scores else practice


def attempt(exam: Exam, task: Task, seed: str) -> Verdict:
    """Run the judge once. It runs here, in the grader, and only its calls go to the code."""
    last: Verdict = Verdict()
    # The code's `rng` does not come from the seed, so it cannot give away what the judge draws.
    public = generator(PUBLIC, task.name, "for the code")

    def ask(call: Call) -> Reply:
        nonlocal last
        call = call.reseeded(int(public.integers(10**6)))
        reply = exam.ask(call)
        last = Verdict(call=call, reply=reply)
        return reply

    try:
        with np.errstate(all="ignore"):
            scores = task.core.function(Proxy(ask), generator(seed, task.name))
    except Miss as miss:
        verdict = last._replace(miss=str(miss))
    except Failed as failed:
        verdict = last._replace(fault=failed.fault)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        if not last.reply:  # no answer can be to blame
            raise
        verdict = last._replace(miss=WRONG_FORM)
    else:
        verdict = Verdict() if task.to_reach is None else _scored(task.to_reach, scores)
    return verdict._replace(printed=exam.runner.printed())


def _scored(to_reach: float, scores: list[float]) -> Verdict:
    verdict = Verdict(scores=tuple(map(float, scores)))
    if verdict.reached is None or not all(0 <= score <= 1 for score in verdict.scores):
        raise ValueError("The judge must return a score from 0 to 1 for each world.")
    if verdict.reached < to_reach:
        return verdict._replace(miss=TOO_LOW.format(verdict.reached, len(scores), to_reach))
    return verdict
